"""What a turn expresses."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

Level = Literal["high", "medium", "low"]
HIGH, MEDIUM, LOW = 0.8, 0.5, 0.2


def level_of(confidence: float) -> Level:
    return "high" if confidence >= HIGH else "medium" if confidence >= MEDIUM else "low"


def with_odds(probability: float, factor: float) -> float:
    """The probability after its odds are multiplied by the factor."""
    return probability * factor / (probability * factor + 1 - probability)


class Family(StrEnum):
    SUCCESS = "success"
    FRUSTRATION = "frustration"
    WORKFLOW = "workflow"
    REQUEST = "request"


class Kind(StrEnum):
    PRAISE = "praise"
    CONTINUATION = "continuation"
    ADOPTION = "adoption"
    ACCEPTANCE = "acceptance"
    CORRECTION = "correction"
    REVERSION = "reversion"
    REPETITION = "repetition"
    EXPLICIT_FRUSTRATION = "explicit_frustration"
    SEQUENCE = "sequence"
    STAGE_TRANSITION = "stage_transition"
    CONTEXT_SWITCH = "context_switch"
    TOOL_CHAIN = "tool_chain"  # found in tool calls, so reported as a pattern and never on a turn
    PROHIBITION = "prohibition"
    REQUIREMENT = "requirement"
    PREFERENCE = "preference"
    CONDITIONAL = "conditional"

    @property
    def family(self) -> Family:
        return _FAMILY_OF[self]


FAMILIES = {
    Family.SUCCESS: (Kind.PRAISE, Kind.CONTINUATION, Kind.ADOPTION, Kind.ACCEPTANCE),
    Family.FRUSTRATION: (Kind.CORRECTION, Kind.REVERSION, Kind.REPETITION, Kind.EXPLICIT_FRUSTRATION),
    Family.WORKFLOW: (Kind.SEQUENCE, Kind.STAGE_TRANSITION, Kind.CONTEXT_SWITCH, Kind.TOOL_CHAIN),
    Family.REQUEST: (Kind.PROHIBITION, Kind.REQUIREMENT, Kind.PREFERENCE, Kind.CONDITIONAL),
}
_FAMILY_OF = {kind: family for family, kinds in FAMILIES.items() for kind in kinds}
TURN_KINDS = tuple(kind for kind in Kind if kind is not Kind.TOOL_CHAIN)


@dataclass(frozen=True, slots=True)
class Signal:
    kind: Kind
    confidence: float  # how sure the reading is
    intensity: float  # how strongly it is put, from 0 to 1; escalation follows this
    start: int  # the span of the turn's text that shows it
    end: int
    cue: str  # the id of the cue that fired, or "model"
    reasons: tuple[str, ...] = ()  # what moved the score, for `explain`

    @property
    def level(self) -> Level:
        return level_of(self.confidence)
