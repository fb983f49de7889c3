"""Read turns with the cues and the n-gram model alone, and tell which of them the encoder should read too."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sayonce.model.events import Session
from sayonce.reading.offline.encoder.calibration import Calibration
from sayonce.reading.offline.encoder.inputs import encoder_input
from sayonce.reading.offline.encoder.network import VECTOR_SIZE, Encoding
from sayonce.reading.offline.encoder.ngrams import NgramModel, NgramScores
from sayonce.reading.offline.features import Scored, turn_features
from sayonce.reading.offline.signals.cues import find_signals

_RULE_BIAS = -5.5  # puts the n-gram model's logits on the scale of the encoder's
_RULE_ODDS_EVEN = 4.0  # the n-gram model's logit at which a sentence is as likely a rule as not
_RULE_WEIGHT, _DECISION_WEIGHT = 3, 2
_CONTEXT_COST = 100  # the encoder takes as long over the agent's last words as over this many typed characters
_LEAST_DOUBT = 0.47  # `python -m training` prints what it costs


def sketches(session: Session, ngrams: NgramModel) -> list[Scored]:
    """Each turn with the n-gram model standing in for the encoder."""
    turns = []
    for turn, cues in zip(session.turns, find_signals(session.turns), strict=True):
        shown = encoder_input(turn)
        scores = ngrams.score(shown)
        turns.append(Scored(turn, shown, _stand_in(scores), scores, cues))
    return turns


def settled(turns: Sequence[Scored], layer: Calibration) -> list[Scored]:
    rows = turn_features(turns) if turns else ()
    return [replace(turn, plain=layer.turn(row)) for turn, row in zip(turns, rows, strict=True)]


def needs_encoder(turn: Scored) -> bool:
    """Whether the doubt that is left, above all about a rule or a decision, repays the reading of a turn this long."""
    if turn.plain is None:
        return True
    rule = 1 / (1 + math.exp(_RULE_ODDS_EVEN - turn.ngrams.rules[:, 0].max()))
    doubt = turn.plain @ (1 - turn.plain) + _RULE_WEIGHT * rule + _DECISION_WEIGHT * turn.plain[-1]
    return bool(doubt >= _LEAST_DOUBT * math.sqrt(1 + sum(map(len, turn.shown.pieces)) / _CONTEXT_COST))


def _stand_in(scores: NgramScores) -> Encoding:
    no_vectors = np.zeros((len(scores.rules), VECTOR_SIZE), np.int8)
    return Encoding(scores.turn.astype(np.float16), (scores.rules + _RULE_BIAS).astype(np.float16), no_vectors)
