"""A linear model on hashed words and word pairs. It errs differently from the encoder, and reads any script."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sayonce.reading.offline.cues.cue import WORD
from sayonce.reading.offline.encoder.inputs import EncoderInput
from sayonce.reading.offline.encoder.network import WEIGHTS

NGRAMS_FILE = WEIGHTS / "ngrams.npz"
BUCKETS = 2**15
_TOKEN = re.compile(rf"{WORD.pattern}|[?!]")
_CONTEXT_WORDS = 8


@dataclass(frozen=True, slots=True)
class NgramScores:
    """Logits without their bias, which the calibrating layer supplies."""

    turn: NDArray[np.float64]  # the 15 signals, then "settles a decision"
    rules: NDArray[np.float64]  # for each piece: states any rule; states a clear rule


@dataclass(frozen=True, slots=True)
class NgramModel:
    turn: NDArray[np.float16]  # bucket, output
    rule: NDArray[np.float16]

    def score(self, shown: EncoderInput) -> NgramScores:
        pieces = [buckets_of(piece) for piece in shown.pieces]
        rules = np.array([_total(self.rule, buckets) for buckets in pieces])
        return NgramScores(_total(self.turn, turn_buckets(shown.context, pieces)), rules)


def buckets_of(piece: str) -> set[int]:
    words = _TOKEN.findall(piece.lower())
    return _buckets([*words, *map(" ".join, pairwise(["^", *words, "$"]))])


def turn_buckets(context: str, pieces: list[set[int]]) -> set[int]:
    closing = _TOKEN.findall(context[-20 * _CONTEXT_WORDS :].lower())[-_CONTEXT_WORDS:]
    return _buckets([f"<{word}" for word in closing]).union(*pieces)


def feature_value(buckets: set[int]) -> float:
    """What each of the buckets counts for, so that a long text weighs as much as a short one."""
    return float(len(buckets) ** -0.5)


def _buckets(grams: list[str]) -> set[int]:
    return {crc32(gram.encode()) % BUCKETS for gram in grams}


def _total(weights: NDArray[np.float16], buckets: set[int]) -> NDArray[np.float64]:
    # Half-precision values add up exactly in double precision, so their order does not matter.
    rows = weights.take(np.fromiter(buckets, np.intp, len(buckets)), 0).astype(np.float64)
    total: NDArray[np.float64] = np.add.reduce(rows) * feature_value(buckets)
    return total


@cache
def ngram_model() -> NgramModel:
    with np.load(NGRAMS_FILE) as stored:
        return NgramModel(stored["turn"], stored["rule"])
