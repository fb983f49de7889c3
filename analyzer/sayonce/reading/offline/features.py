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
_USUAL_NEARNESS = 0.32  # of two turns of one session; it stands in where either has no vector


@dataclass(frozen=True, slots=True)
class Scored:
    """A turn with all that the first stages made of it."""

    turn: Turn
    shown: EncoderInput
    encoding: Encoding  # for a plain turn, a stand-in that has no vectors
    ngrams: NgramScores
    cues: Sequence[Signal]
    plain: Vector | None = None  # the turn's probabilities, where they were settled without the encoder


class Lasting(NamedTuple):
    """What a sentence's words say about how long it holds."""

    cue: str
    one_off: bool
    to_remember: bool


@lru_cache(maxsize=16)
def lasting_of(sentence: str) -> Lasting:
    return Lasting(lasting_cue(sentence), is_one_off(sentence), asks_to_remember(sentence))


def turn_features(turns: Sequence[Scored]) -> list[Vector]:
    """One row for each turn of a session. A row depends on no later turn."""
    meanings = np.array([_meaning(scored) for scored in turns])
    logits = _logits(np.array([scored.encoding.turn for scored in turns]))
    encoded = 1 / (1 + np.exp(-logits))
    probabilities = [own if scored.plain is None else scored.plain for scored, own in zip(turns, encoded, strict=True)]
    rows: list[Vector] = []
    for position, scored in enumerate(turns):
        cues = {signal.kind: signal.confidence for signal in scored.cues}
        nearness = meanings[max(position - _RECENT_TURNS, 0) : position] @ meanings[position]
        nearness[nearness == 0] = _USUAL_NEARNESS
        earlier = probabilities[position - 1] if position else np.zeros(len(TURN_KINDS) + 1)
        nearest = nearness.max(initial=-np.inf)
        history = (nearness[-1], nearness[-3:].mean(), nearest, nearest**2) if position else (0.0,) * 4
        parts = (
            logits[position],
            scored.ngrams.turn,
            _logits(scored.encoding.rules.max(0)),
            [cues.get(kind, 0.0) for kind in TURN_KINDS],
            _circumstances(scored),
            history,
            earlier,
        )
        rows.append(np.concatenate(parts))
    return rows


def sentence_features(scored: Scored, index: int, wording: str) -> Vector:
    start, end = scored.shown.spans[index]
    sentence = scored.turn.text[start:end]
    cue, one_off, to_remember = lasting_of(sentence)
    own = bool(cue), one_off, to_remember, bool(wording), sentence.endswith("?"), math.log1p(len(sentence))
    scores = (_logits(scored.encoding.rules[index]), scored.ngrams.rules[index], _logits(scored.encoding.turn))
    return np.concatenate([*scores, own, _circumstances(scored)])


def _circumstances(scored: Scored) -> list[float]:
    turn, prose = scored.turn, " ".join(scored.shown.pieces)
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


def _meaning(scored: Scored) -> Vector:
    total: Vector = np.array([len(piece) for piece in scored.shown.pieces], np.float64) @ scored.encoding.vectors
    return total / (float(np.linalg.norm(total)) or 1.0)


def _logits(values: NDArray[np.float16]) -> Vector:
    return values.astype(np.float64).clip(-_LOGIT_LIMIT, _LOGIT_LIMIT)
