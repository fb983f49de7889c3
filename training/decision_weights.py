"""Fit the weights that join the model's decision score with the form of a choice, and measure them by project.

    python -m training.decision_weights CORPUS SCORES

SCORES has one JSON line for each turn, `{"project", "text", "decision"}`, from a model that had not seen the project.
The weights are printed as the [weights] table of analyzer/sayonce/decisions/data/weights.toml.
"""

import argparse
import json
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from sayonce.decisions.confidence import features
from sayonce.decisions.detect import DecisionLog
from sayonce.decisions.lexicon import data
from sayonce.decisions.shapes.choice import Choice
from sayonce.model.scores import TurnScores
from training.labelled import MADE_UP, LabelledSession, load_all

_CUTS = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5)


@dataclass(frozen=True)
class Row:
    session: LabelledSession
    choice: Choice
    score: float
    true: bool


def rows_of(sessions: Sequence[LabelledSession], scores: Path) -> list[Row]:
    scored: dict[tuple[str, str], deque[float]] = defaultdict(deque)
    for line in map(json.loads, scores.read_bytes().splitlines()):
        scored[line["project"], line["text"]].append(line["decision"])
    rows = []
    for labelled in sessions:
        queues = (scored[labelled.project, turn.text] for turn in labelled.session.turns)
        chances = [queue.popleft() if queue else 0.0 for queue in queues]
        log = DecisionLog(labelled.session, [TurnScores(decision=chance) for chance in chances])
        for position, choices in log.weighed.items():
            label = labelled.labels[position]
            rows += [Row(labelled, choice, chances[position], bool(label and label.decision)) for choice in choices[:1]]
    return rows


def fit_and_measure(sessions: Sequence[LabelledSession], rows: Sequence[Row]) -> None:
    names = list(data("weights")["weights"])
    doubtful = [row for row in rows if not row.choice.certain and not row.choice.unclear]
    inputs = np.array([[features(row.choice, row.score).get(name, 0.0) for name in names] for row in doubtful])
    truth = np.array([row.true for row in doubtful])
    model = LogisticRegression(fit_intercept=False)
    print("[weights]")
    for name, weight in zip(names, model.fit(inputs, truth).coef_[0], strict=True):
        print(f"{name} = {weight:.2f}")

    projects = [row.session.project for row in doubtful]
    held_out = cross_val_predict(model, inputs, truth, groups=projects, cv=LeaveOneGroupOut(), method="predict_proba")
    marked = sum(bool(label and label.decision) for each in sessions if each.has_log for label in each.labels)
    print("\n# On the whole logs, each project with weights fitted on the others")
    for cut in _CUTS:
        shown = [row for row in rows if row.choice.certain]
        shown += [row for row, chance in zip(doubtful, held_out[:, 1], strict=True) if chance >= cut]
        right = [row.true for row in shown if row.session.has_log]
        print(f"# cut {cut:.2f}: precision {np.mean(right):.3f}, recall {sum(right) / marked:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("scores", type=Path)
    arguments = parser.parse_args()
    sessions = [session for session in load_all(arguments.corpus) if session.project != MADE_UP]
    fit_and_measure(sessions, rows_of(sessions, arguments.scores))


if __name__ == "__main__":
    main()
