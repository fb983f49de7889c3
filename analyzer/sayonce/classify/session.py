"""Classify a whole session."""

from dataclasses import dataclass

from sayonce.classify.cues import find_signals
from sayonce.directives.lasting import is_one_off, lasting_cue
from sayonce.directives.parse import parse_directive
from sayonce.directives.wording import word_rule
from sayonce.model.events import Session
from sayonce.model.scores import TurnScores
from sayonce.model.signals import MEDIUM, Family, Signal
from sayonce.model.topics import Mention
from sayonce.text.prose import sentences


@dataclass(frozen=True, slots=True)
class Classified:
    signals: list[list[Signal]]
    mentions: list[Mention]
    scores: list[TurnScores] | None
    encodings: dict[str, str]


def embed(text: str) -> bytes:
    return b""


def classify_session(session: Session, encodings: dict[str, str]) -> Classified:
    signals = find_signals(session.turns)
    mentions = []
    for turn, found in zip(session.turns, signals, strict=True):
        asking = [signal for signal in found if signal.kind.family in (Family.REQUEST, Family.FRUSTRATION)]
        kinds = tuple(signal.kind for signal in found if signal.confidence >= MEDIUM)
        for start, end in sentences(turn.text):
            if any(start <= signal.start < end for signal in asking):
                quote = turn.text[start:end]
                mentions.append(
                    Mention(
                        f"{turn.key}:{start}",
                        turn.evidence(quote),
                        turn.position,
                        0.75 if lasting_cue(quote) else 0.3,
                        parse_directive(quote),
                        word_rule(turn.text, start, end),
                        max(signal.intensity for signal in asking),
                        kinds,
                        is_one_off(quote),
                    )
                )
    return Classified(signals, mentions, None, encodings)
