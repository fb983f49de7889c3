"""Classify a whole session: cues and the two models on each turn, then the layer that weighs them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sayonce.model.build import digest
from sayonce.model.events import Session
from sayonce.model.scores import TurnScores
from sayonce.model.signals import Signal
from sayonce.model.topics import Mention
from sayonce.reading.offline.encoder.calibration import Calibration
from sayonce.reading.offline.encoder.inputs import EncoderInput, compact, encoder_input
from sayonce.reading.offline.encoder.network import Encoding, encoder
from sayonce.reading.offline.encoder.ngrams import ngram_model
from sayonce.reading.offline.features import Reading, turn_features
from sayonce.reading.offline.signals.blend import blend
from sayonce.reading.offline.signals.cues import find_signals
from sayonce.reading.offline.statements.mentions import find_mentions


@dataclass(frozen=True, slots=True)
class Classified:
    signals: list[list[Signal]]
    mentions: list[Mention]
    scores: list[TurnScores]


def read_session(session: Session, known: Mapping[str, str]) -> tuple[list[Reading], dict[str, str]]:
    """The turns' readings, and the encodings to pass as `known` when the session has grown."""
    inputs = [encoder_input(turn) for turn in session.turns]
    keys = [digest(shown.context, *shown.pieces, size=10) for shown in inputs]
    distinct = dict(zip(keys, inputs, strict=True))
    # A loop of its own: Python runs markedly slower in between the encoder's calls.
    packed = {key: known.get(key) or encoder().encode(shown).pack() for key, shown in distinct.items()}
    readings = [
        Reading(turn, shown, Encoding.unpack(packed[key]), ngram_model().score(shown), cues)
        for turn, shown, key, cues in zip(session.turns, inputs, keys, find_signals(session.turns), strict=True)
    ]
    return readings, packed


def classify(readings: Sequence[Reading], layer: Calibration) -> Classified:
    if not readings:
        return Classified([], [], [])
    signals, scores = [], []
    for reading, features in zip(readings, turn_features(readings), strict=True):
        *kinds, decision = layer.turn(features).round(4).tolist()
        signals.append(blend(reading, kinds, layer.cuts))
        scores.append(TurnScores(decision))
    return Classified(signals, find_mentions(readings, signals, layer.sentence), scores)


def embed(text: str) -> bytes:
    """A written rule's meaning, comparable with a mention's."""
    return bytes(encoder().encode(EncoderInput("", (compact(text),), ())).vectors[0].tobytes())
