"""Fit the calibrating layers on what the models said about projects that they had not seen."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve

from sayonce.model.signals import TURN_KINDS
from sayonce.reading.offline.encoder.calibration import Calibration, Layers, Logistic
from sayonce.reading.offline.encoder.network import Encoder
from sayonce.reading.offline.encoder.ngrams import NgramModel
from sayonce.reading.offline.features import Scored, Vector, sentence_features, turn_features
from sayonce.reading.offline.plain import sketches
from sayonce.reading.offline.reader import Encodings, encoded
from sayonce.reading.offline.statements.finding import LEAST_LOGIT, ranked, wording_of
from training.labelled import LabelledSession
from training.sample import TURN_OUTPUTS

_LEAST_CUT = 0.25  # a signal that is wrong three times in four is not of medium confidence
_STRENGTH = 0.02  # of the inverse L2 penalty, on standardised features
_OWN_LOGIT_SCALE = 10.0  # an output's own logit is hardly penalised


class Row(NamedTuple):
    features: Vector
    truth: list[bool]
    weight: float


@dataclass(frozen=True)
class Rows:
    turns: list[Row]
    sentences: list[Row]


@dataclass(frozen=True)
class HeldOut:
    """A real session as read by models that never saw its project, with the rows that it gives each layer."""

    labelled: LabelledSession
    fold: int
    sketches: list[Scored]
    encodings: Encodings
    encoded_rows: Rows
    plain_rows: Rows


def held_out(labelled: LabelledSession, fold: int, weight: float, encoder: Encoder, ngrams: NgramModel) -> HeldOut:
    sketched = sketches(labelled.session, ngrams)
    scored, encodings = encoded(sketched, lambda _: True, {}, encoder.encode)
    encoded_rows, plain_rows = (_rows(labelled, turns, weight) for turns in (scored, sketched))
    return HeldOut(labelled, fold, sketched, encodings, encoded_rows, plain_rows)


def _rows(labelled: LabelledSession, scored: list[Scored], weight: float) -> Rows:
    rows = Rows([], [])
    for turn, features, label in zip(scored, turn_features(scored), labelled.labels, strict=True):
        if label is None:
            continue
        rows.turns.append(Row(features, [*(kind in label.kinds for kind in TURN_KINDS), label.decision], weight))
        for index in ranked(turn)[:1]:
            if turn.encoding.rules[index, 0] >= LEAST_LOGIT:
                features = sentence_features(turn, index, wording_of(turn, index))
                grade = max((rule.grade for rule in label.rules), default=0)
                rows.sentences.append(Row(features, [grade >= 1, grade == 2], weight))
    return rows


def fit_layers(sessions: Sequence[HeldOut]) -> Layers:
    return Layers(
        _fit_calibration([each.encoded_rows for each in sessions]),
        _fit_calibration([each.plain_rows for each in sessions]),
    )


def _fit_calibration(sessions: Sequence[Rows]) -> Calibration:
    features, truth, weights = _columns(row for session in sessions for row in session.turns)
    turn = _with_plain_decision(_fit(features, truth, weights), features, truth, weights)
    probabilities = turn(features)
    cuts = [_best_cut(truth[:, kind], probabilities[:, kind], weights) for kind in range(len(TURN_KINDS))]
    return Calibration(turn, cuts, _fit(*_columns(row for session in sessions for row in session.sentences)))


def _columns(rows: Iterable[Row]) -> Iterator[Vector]:
    return map(np.array, zip(*rows, strict=True))


def layers_document(layers: Layers) -> dict[str, Any]:
    def rounded(logistic: Logistic) -> dict[str, Any]:
        return {"weights": logistic.weights.round(5).tolist(), "bias": logistic.bias.round(5).tolist()}

    return {
        name: {"turn": rounded(layer.turn), "cuts": layer.cuts, "sentence": rounded(layer.sentence)}
        for name, layer in (("encoded", layers.encoded), ("plain", layers.plain))
    }


def _fit(features: Vector, truth: Vector, weights: Vector) -> Logistic:
    """The first features are the encoder's logits for the outputs, in the outputs' order."""
    centre, spread = features.mean(0), np.maximum(features.std(0), 0.2)
    slopes, biases = [], []
    for output in range(truth.shape[1]):
        scale = 1 / spread
        scale[output] *= _OWN_LOGIT_SCALE
        model = LogisticRegression(C=_STRENGTH, solver="newton-cholesky")
        model.fit((features - centre) * scale, truth[:, output], weights)
        slopes.append(model.coef_[0] * scale)
        biases.append(model.intercept_[0] - slopes[-1] @ centre)
    return Logistic(np.array(slopes).T, np.array(biases))


def _with_plain_decision(layer: Logistic, features: Vector, truth: Vector, weights: Vector) -> Logistic:
    """The decision score joins only the two models' logits: the decision weights judge the circumstances better."""
    own = [TURN_OUTPUTS - 1, 2 * TURN_OUTPUTS - 1]
    model = LogisticRegression().fit(features[:, own], truth[:, -1], weights)
    slopes, bias = layer.weights.copy(), layer.bias.copy()
    slopes[:, -1] = 0
    slopes[own, -1], bias[-1] = model.coef_[0], model.intercept_[0]
    return Logistic(slopes, bias)


def _best_cut(truth: Vector, probabilities: Vector, weights: Vector) -> float:
    # For calibrated probabilities F1 peaks at half its best value, which is steadier than the cut that happened to win.
    precision, recall, _ = precision_recall_curve(truth, probabilities, sample_weight=weights)
    return round(max(float((precision * recall / (precision + recall + 1e-9)).max()), _LEAST_CUT), 3)
