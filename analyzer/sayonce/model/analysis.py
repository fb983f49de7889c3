"""Everything that is derived from one session."""

from dataclasses import dataclass

from sayonce.model.decisions import Decision
from sayonce.model.signals import Signal
from sayonce.model.topics import Chain, Mention, Pattern


@dataclass(frozen=True, slots=True)
class SessionAnalysis:
    signals: list[list[Signal]]  # one list for each turn
    mentions: list[Mention]
    patterns: list[Pattern]
    chains: list[Chain]
    decisions: list[Decision]
    uncovered: int  # turns in a language that the classifier does not know
    encodings: dict[str, str]  # the encoder's output by a digest of its input, so that it runs once for each turn
