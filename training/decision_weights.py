"""Fit the weights that join the model's decision score with the clues of a choice, and measure them by project."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from sayonce.reading.offline.choices.confidence import Clues
from sayonce.reading.offline.choices.detect import DecisionLog
from sayonce.reading.offline.choices.picks import Choice, Shape
from training.labelled import LabelledSession
from training.measure import Judged

_CUTS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.55)
_STRENGTH = 0.3  # of the inverse L2 penalty


@dataclass(frozen=True)
class Row:
    session: LabelledSession
    fold: int
    choice: Choice
    clues: Clues
    true: bool


def _rows(judged: Judged) -> list[Row]:
    rows = []
    for held, classified in judged:
        for position, (choice, clues) in DecisionLog(held.labelled.session, classified.scores).weighed.items():
            label = held.labelled.labels[position]
            rows.append(Row(held.labelled, held.fold, choice, clues, bool(label and label.decision)))
    return rows


def fit_and_measure(judged: Judged) -> None:
    """Print the [weights] table of analyzer/sayonce/reading/offline/choices/weights.toml."""
    rows, names = _rows(judged), DictVectorizer(sparse=False)
    inputs = names.fit_transform([row.clues for row in rows])
    truth = np.array([row.true for row in rows])
    model = LogisticRegression(C=_STRENGTH, solver="newton-cholesky").fit(inputs, truth)
    print("[weights]")
    for name, weight in zip(names.feature_names_, model.coef_[0], strict=True):
        # Every choice has one shape, so the shapes carry the bias.
        print(f"{name} = {weight + model.intercept_[0] * (name in get_args(Shape)):.2f}")

    folds = PredefinedSplit([row.fold for row in rows])
    chances = cross_val_predict(model, inputs, truth, cv=folds, method="predict_proba")[:, 1]
    for title, has_log in (("whole logs", True), ("turns without their logs", False)):
        print(f"\n# On {title}, each fold with weights fitted on the others")
        labels = [label for held, _ in judged if held.labelled.has_log == has_log for label in held.labelled.labels]
        marked = sum(bool(label and label.decision) for label in labels)
        for cut in _CUTS:
            right = [
                row.true
                for row, chance in zip(rows, chances, strict=True)
                if row.session.has_log == has_log and (row.choice.certain or chance >= cut)
            ]
            print(f"# cut {cut:.2f}: precision {np.mean(right):.3f}, recall {sum(right) / marked:.3f}")
