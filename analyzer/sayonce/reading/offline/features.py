"""The inputs of the calibrating layer: the two models' logits, the cues, and what none of them can see."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sayonce.findings.lasting import asks_to_remember, is_one_off, lasting_cue
from sayonce.model.events import Turn, Via
from sayonce.model.signals import TURN_KINDS, Signal
from sayonce.reading.offline.encoder.inputs import EncoderInput
from sayonce.reading.offline.encoder.network import Encoding
from sayonce.reading.offline.encoder.ngrams import NgramScores

Vector = NDArray[np.float64]
_RECENT_TURNS = 8
_LOGIT_LIMIT = 9.0


@dataclass(frozen=True, slots=True)
class Reading:
    """A turn with all that the first stages made of it."""

    turn: Turn
    shown: EncoderInput
    encoding: Encoding
    ngrams: NgramScores
    cues: Sequence[Signal]


class Lasting(NamedTuple):
    """What a sentence's words say about how long it holds."""

    cue: str
    one_off: bool
    to_remember: bool


@lru_cache(maxsize=16)
def lasting_of(sentence: str) -> Lasting:
    return Lasting(lasting_cue(sentence), is_one_off(sentence), asks_to_remember(sentence))


def turn_features(readings: Sequence[Reading]) -> list[Vector]:
    """One row for each turn of a session. A row depends on no later turn."""
    meanings = np.array([_meaning(reading) for reading in readings])
    logits = _logits(np.array([reading.encoding.turn for reading in readings]))
    probabilities = 1 / (1 + np.exp(-logits))
    rows: list[Vector] = []
    for position, reading in enumerate(readings):
        cues = {signal.kind: signal.confidence for signal in reading.cues}
        nearness = meanings[max(position - _RECENT_TURNS, 0) : position] @ meanings[position]
        earlier = probabilities[position - 1] if position else np.zeros(len(TURN_KINDS) + 1)
        nearest = nearness.max(initial=-np.inf)
        history = (nearness[-1], nearness[-3:].mean(), nearest, nearest**2) if position else (0.0,) * 4
        parts = (
            logits[position],
            reading.ngrams.turn,
            _logits(reading.encoding.rules.max(0)),
            [cues.get(kind, 0.0) for kind in TURN_KINDS],
            _circumstances(reading),
            history,
            earlier,
        )
        rows.append(np.concatenate(parts))
    return rows


def sentence_features(reading: Reading, index: int, wording: str) -> Vector:
    start, end = reading.shown.spans[index]
    sentence = reading.turn.text[start:end]
    cue, one_off, to_remember = lasting_of(sentence)
    own = bool(cue), one_off, to_remember, bool(wording), sentence.endswith("?"), math.log1p(len(sentence))
    scores = (_logits(reading.encoding.rules[index]), reading.ngrams.rules[index], _logits(reading.encoding.turn))
    return np.concatenate([*scores, own, _circumstances(reading)])


def _circumstances(reading: Reading) -> list[float]:
    turn, prose = reading.turn, " ".join(reading.shown.pieces)
    return [
        turn.position == 0,
        math.log1p(turn.position),
        turn.stopped_agent,
        turn.via is Via.QUEUE,
        turn.via is Via.DIALOG,
        turn.last_call_failed,
        bool(turn.agent_text),
        "?" in turn.agent_text[-200:],
        math.log1p(len(prose)),
        len(turn.text) > 2 * len(prose) + 40,
        sum(map(str.isupper, prose)) > 0.4 * len(prose) > 4,
    ]


def _meaning(reading: Reading) -> Vector:
    total: Vector = np.array([len(piece) for piece in reading.shown.pieces], np.float64) @ reading.encoding.vectors
    return total / (float(np.linalg.norm(total)) or 1.0)


def _logits(values: NDArray[np.float16]) -> Vector:
    return values.astype(np.float64).clip(-_LOGIT_LIMIT, _LOGIT_LIMIT)
