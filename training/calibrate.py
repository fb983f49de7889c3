"""Fit the calibrating layer on what the models said about projects that they had not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve

from sayonce.model.signals import TURN_KINDS
from sayonce.reading.offline.encoder.calibration import Calibration, Logistic
from sayonce.reading.offline.encoder.network import Encoder
from sayonce.reading.offline.encoder.ngrams import NgramModel
from sayonce.reading.offline.features import Scored, Vector, sentence_features, turn_features
from sayonce.reading.offline.plain import sketches
from sayonce.reading.offline.reader import encoded
from sayonce.reading.offline.statements.finding import LEAST_LOGIT, ranked, wording_of
from training.labelled import LabelledSession
from training.sample import TURN_OUTPUTS

_LEAST_CUT = 0.25  # a signal that is wrong three times in four is not of medium confidence
_STRENGTH = 0.02  # of the inverse L2 penalty, on standardised features
_OWN_LOGIT_SCALE = 10.0  # an output's own logit is hardly penalised


@dataclass(frozen=True)
class HeldOut:
    """A real session as read by models that never saw its project, with the rows that it gives the layer."""

    labelled: LabelledSession
    fold: int
    scored: list[Scored]
    turn_rows: list[tuple[Vector, list[bool]]]
    sentence_rows: list[tuple[Vector, list[bool]]]


def held_out(labelled: LabelledSession, fold: int, encoder: Encoder | None, ngrams: NgramModel) -> HeldOut:
    scored = sketches(labelled.session, ngrams)
    if encoder:
        scored, _ = encoded(scored, lambda _: True, {}, encoder.encode)
    session = HeldOut(labelled, fold, scored, [], [])
    for turn, features, label in zip(scored, turn_features(scored), labelled.labels, strict=True):
        if label is None:
            continue
        session.turn_rows.append((features, [*(kind in label.kinds for kind in TURN_KINDS), label.decision]))
        for index in ranked(turn)[:1]:
            if turn.encoding.rules[index, 0] >= LEAST_LOGIT:
                wording = wording_of(turn, index)
                grade = max((rule.grade for rule in label.rules), default=0)
                session.sentence_rows.append((sentence_features(turn, index, wording), [grade >= 1, grade == 2]))
    return session


def fit_calibration(sessions: Sequence[HeldOut]) -> Calibration:
    features, truth = map(np.array, zip(*(row for session in sessions for row in session.turn_rows), strict=True))
    turn = _with_plain_decision(_fit(features, truth), features, truth)
    probabilities = turn(features)
    cuts = [_best_cut(truth[:, kind], probabilities[:, kind]) for kind in range(len(TURN_KINDS))]
    rows = zip(*(row for session in sessions for row in session.sentence_rows), strict=True)
    return Calibration(turn, cuts, _fit(*map(np.array, rows)))


def calibration_document(layer: Calibration) -> dict[str, Any]:
    def rounded(logistic: Logistic) -> dict[str, Any]:
        return {"weights": logistic.weights.round(5).tolist(), "bias": logistic.bias.round(5).tolist()}

    return {"turn": rounded(layer.turn), "cuts": layer.cuts, "sentence": rounded(layer.sentence)}


def _fit(features: Vector, truth: Vector) -> Logistic:
    """The first features are the encoder's logits for the outputs, in the outputs' order."""
    centre, spread = features.mean(0), np.maximum(features.std(0), 0.2)
    weights, biases = [], []
    for output in range(truth.shape[1]):
        scale = 1 / spread
        scale[output] *= _OWN_LOGIT_SCALE
        model = LogisticRegression(C=_STRENGTH, solver="newton-cholesky")
        model.fit((features - centre) * scale, truth[:, output])
        weights.append(model.coef_[0] * scale)
        biases.append(model.intercept_[0] - weights[-1] @ centre)
    return Logistic(np.array(weights).T, np.array(biases))


def _with_plain_decision(layer: Logistic, features: Vector, truth: Vector) -> Logistic:
    """The decision score joins only the two models' logits: the decision weights judge the circumstances better."""
    own = [TURN_OUTPUTS - 1, 2 * TURN_OUTPUTS - 1]
    model = LogisticRegression().fit(features[:, own], truth[:, -1])
    weights, bias = layer.weights.copy(), layer.bias.copy()
    weights[:, -1] = 0
    weights[own, -1], bias[-1] = model.coef_[0], model.intercept_[0]
    return Logistic(weights, bias)


def _best_cut(truth: Vector, probabilities: Vector) -> float:
    # For calibrated probabilities F1 peaks at half its best value, which is steadier than the cut that happened to win.
    precision, recall, _ = precision_recall_curve(truth, probabilities)
    return round(max(float((precision * recall / (precision + recall + 1e-9)).max()), _LEAST_CUT), 3)
