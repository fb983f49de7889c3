"""Read a whole session: cues and the two models on each turn, then the layer that weighs them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from sayonce.model.build import digest
from sayonce.model.decisions import Decision
from sayonce.model.events import Session
from sayonce.model.readings import Reading, turn_id
from sayonce.model.scores import TurnScores
from sayonce.model.signals import Signal
from sayonce.reading.dialogue import review_answers
from sayonce.reading.installed import has_encoder
from sayonce.reading.offline.choices.detect import find_decisions
from sayonce.reading.offline.encoder.calibration import Layers, shipped_layers
from sayonce.reading.offline.encoder.inputs import EncoderInput, compact
from sayonce.reading.offline.encoder.network import Encoding, encoder
from sayonce.reading.offline.encoder.ngrams import ngram_model
from sayonce.reading.offline.features import Scored, turn_features
from sayonce.reading.offline.plain import needs_encoder, settled, sketches
from sayonce.reading.offline.signals.blend import blend
from sayonce.reading.offline.statements.finding import find_statements

Encodings = Mapping[str, str]  # the encoder's output by a digest of its input, so that it runs once for each turn


def score_turns(session: Session, known: Encodings) -> tuple[list[Scored], Encodings]:
    """What the first stages make of each turn. The encoder, if it is installed, reads those that are not plain."""
    scored = settled(sketches(session, ngram_model()), shipped_layers().plain)
    if not has_encoder():
        return scored, known
    return encoded(scored, needs_encoder, known, lambda shown: encoder().encode(shown))


def encoded(
    scored: Sequence[Scored],
    is_chosen: Callable[[Scored], bool],
    known: Encodings,
    encode: Callable[[EncoderInput], Encoding],
) -> tuple[list[Scored], Encodings]:
    turns, packed = list(scored), {}
    for position, turn in enumerate(scored):
        if is_chosen(turn):
            key = digest(turn.shown.context, *turn.shown.pieces, size=10)
            if key not in packed:
                packed[key] = known.get(key) or encode(turn.shown).pack()
            turns[position] = replace(turn, encoding=Encoding.unpack(packed[key]), plain=None)
    return turns, packed


def weigh(scored: Sequence[Scored], layers: Layers) -> tuple[list[list[Signal]], list[TurnScores]]:
    """Each turn's signals, and how likely it is to settle a choice."""
    signals, scores = [], []
    for turn, features in zip(scored, turn_features(scored) if scored else (), strict=True):
        *kinds, decision = (layers.encoded.turn(features) if turn.plain is None else turn.plain).round(4).tolist()
        signals.append(blend(turn, kinds, layers.of(turn).cuts))
        scores.append(TurnScores(decision))
    return signals, scores


def read_session(session: Session, scored: Sequence[Scored], layers: Layers | None = None) -> list[Reading]:
    """A reading of each turn, then one that holds the picks made in dialogs."""
    layers = layers or shipped_layers()
    signals, scores = weigh(scored, layers)
    decisions: defaultdict[str, list[Decision]] = defaultdict(list)
    for decision in find_decisions(session, scores):
        decisions[decision.evidence[-1].turn].append(decision)
    answers = review_answers(session)  # what the person says about suggestions must not become evidence for more
    statements = find_statements(scored, signals, [layers.of(turn).sentence for turn in scored])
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
