"""Fit the weights that join the model's decision score with the form of a choice, and measure them by project."""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from sayonce.decisions.confidence import features
from sayonce.decisions.detect import DecisionLog
from sayonce.decisions.lexicon import data
from sayonce.decisions.shapes.choice import Choice
from training.labelled import LabelledSession
from training.measure import Judged

_CUTS = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5)


@dataclass(frozen=True)
class Row:
    session: LabelledSession
    choice: Choice
    score: float
    true: bool


def _rows(judged: Judged) -> list[Row]:
    rows = []
    for held, classified in judged:
        labelled, chances = held.labelled, [scores.decision for scores in classified.scores]
        log = DecisionLog(labelled.session, classified.scores)
        for position, choices in log.weighed.items():
            label = labelled.labels[position]
            rows += [Row(labelled, choice, chances[position], bool(label and label.decision)) for choice in choices[:1]]
    return rows


def fit_and_measure(judged: Judged) -> None:
    """Print the [weights] table of analyzer/sayonce/decisions/data/weights.toml."""
    sessions, rows = [held.labelled for held, _ in judged], _rows(judged)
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
