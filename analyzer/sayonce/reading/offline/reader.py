"""Read a whole session: cues and the two models on each turn, then the layer that weighs them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sayonce.model.build import digest
from sayonce.model.decisions import Decision
from sayonce.model.events import Session
from sayonce.model.readings import Reading, turn_id
from sayonce.model.scores import TurnScores
from sayonce.model.signals import Signal
from sayonce.reading.dialogue import review_answers
from sayonce.reading.offline.choices.detect import find_decisions
from sayonce.reading.offline.encoder.calibration import Calibration, calibration
from sayonce.reading.offline.encoder.inputs import EncoderInput, compact, encoder_input
from sayonce.reading.offline.encoder.network import Encoder, Encoding, encoder
from sayonce.reading.offline.encoder.ngrams import NgramModel, ngram_model
from sayonce.reading.offline.features import Scored, turn_features
from sayonce.reading.offline.signals.blend import blend
from sayonce.reading.offline.signals.cues import find_signals
from sayonce.reading.offline.statements.finding import find_statements

Encodings = Mapping[str, str]  # the encoder's output by a digest of its input, so that it runs once for each turn


def score_turns(
    session: Session, known: Encodings, network: Encoder | None = None, ngrams: NgramModel | None = None
) -> tuple[list[Scored], Encodings]:
    """What the first stages make of each turn, with the shipped models unless training passes others."""
    inputs = [encoder_input(turn) for turn in session.turns]
    keys = [digest(shown.context, *shown.pieces, size=10) for shown in inputs]
    distinct = dict(zip(keys, inputs, strict=True))
    # A loop of its own: Python runs markedly slower in between the encoder's calls.
    packed = {key: known.get(key) or (network or encoder()).encode(shown).pack() for key, shown in distinct.items()}
    scored = [
        Scored(turn, shown, Encoding.unpack(packed[key]), (ngrams or ngram_model()).score(shown), cues)
        for turn, shown, key, cues in zip(session.turns, inputs, keys, find_signals(session.turns), strict=True)
    ]
    return scored, packed


def weigh(scored: Sequence[Scored], layer: Calibration) -> tuple[list[list[Signal]], list[TurnScores]]:
    """Each turn's signals, and how likely it is to settle a choice."""
    signals, scores = [], []
    for turn, features in zip(scored, turn_features(scored) if scored else (), strict=True):
        *kinds, decision = layer.turn(features).round(4).tolist()
        signals.append(blend(turn, kinds, layer.cuts))
        scores.append(TurnScores(decision))
    return signals, scores


def read_session(session: Session, scored: Sequence[Scored], layer: Calibration | None = None) -> list[Reading]:
    """A reading of each turn, then one that holds the picks made in dialogs."""
    layer = layer or calibration()
    signals, scores = weigh(scored, layer)
    decisions: defaultdict[str, list[Decision]] = defaultdict(list)
    for decision in find_decisions(session, scores):
        decisions[decision.evidence[-1].turn].append(decision)
    answers = review_answers(session)  # what the person says about suggestions must not become evidence for more
    statements = find_statements(scored, signals, layer.sentence)
    readings = [
        Reading(
            session.id,
            turn_id(turn.key),
            tuple(found),
            () if turn.key in answers else tuple(stated),
            tuple(decisions[turn.key]),
        )
        for turn, found, stated in zip(session.turns, signals, statements, strict=True)
    ]
    return [*readings, Reading(session.id, "", decisions=tuple(decisions[""]))]


def embed(text: str) -> bytes:
    """A written rule's meaning, comparable with a statement's."""
    return bytes(encoder().encode(EncoderInput("", (compact(text),), ())).vectors[0].tobytes())
