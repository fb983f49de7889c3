"""Fit the linear model on words and word pairs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from sayonce.reading.offline.encoder.ngrams import BUCKETS, NgramModel, buckets_of, feature_value, turn_buckets
from training.sample import Sample

_STRENGTH = 8.0  # of the inverse L2 penalty


def fit_ngrams(samples: Sequence[Sample], held_out: int) -> NgramModel:
    chosen = [sample for sample in samples if sample.turn and sample.fold != held_out]
    turns, pieces = [], []
    for sample in chosen:
        buckets = [buckets_of(piece) for piece in sample.pieces]
        turns.append((turn_buckets(sample.context, buckets), sample.turn, sample.weight))
        graded = zip(buckets, sample.piece_grades, strict=True)
        pieces += [(each, [grade >= 1, grade == 2], sample.weight) for each, grade in graded if grade >= 0]
    return NgramModel(_fit(turns), _fit(pieces))


def _fit(rows: Sequence[tuple[set[int], Sequence[Any], float]]) -> NDArray[np.float16]:
    buckets, targets, weights = zip(*rows, strict=True)
    columns = [bucket for row in buckets for bucket in sorted(row)]
    values = [feature_value(row) for row in buckets for _ in row]
    features = csr_matrix((values, columns, np.cumsum([0, *map(len, buckets)])), (len(rows), BUCKETS))
    model = LogisticRegression(C=_STRENGTH, solver="liblinear", random_state=0)
    fitted = [model.fit(features, truth, weights).coef_[0].copy() for truth in np.array(targets).T]
    return np.array(fitted, np.float16).T.copy()
