"""What statements and signals add up to."""

from dataclasses import dataclass
from enum import StrEnum

from sayonce.model.decisions import Decision
from sayonce.model.events import Evidence
from sayonce.model.readings import Statement
from sayonce.model.signals import Signal

Steps = tuple[str, ...]


class PatternKind(StrEnum):
    ESCALATION = "escalation"
    DE_ESCALATION = "de_escalation"
    CYCLICAL = "cyclical"
    POSITIVE_REINFORCEMENT = "positive_reinforcement"
    LEARNING_CURVE = "learning_curve"
    PERSISTENT_VIOLATION = "persistent_violation"
    WORKFLOW_OPTIMIZATION = "workflow_optimization"
    BLOCKED_PROGRESS = "blocked_progress"
    TOOL_CHAIN = "tool_chain"


@dataclass(frozen=True, slots=True)
class Pattern:
    kind: PatternKind
    summary: str  # what happened, in a few words
    recommendation: str
    evidence: tuple[Evidence, ...]  # oldest first
    confidence: float
    statements: tuple[str, ...] = ()  # their keys, where the pattern is about one rule
    intensities: tuple[float, ...] = ()  # one for each piece of evidence, where the pattern is a course over time


@dataclass(frozen=True, slots=True)
class Topic:
    """The statements of one rule, oldest first."""

    statements: tuple[Statement, ...]
    replaces: tuple[Statement, ...] = ()  # older statements that asked for the opposite
    patterns: tuple[Pattern, ...] = ()


@dataclass(frozen=True, slots=True)
class Chain:
    """A sequence of tools, with how often one session ran it, and where it first did."""

    steps: Steps
    count: int
    line: int
    quote: str
    time: float | None


@dataclass(frozen=True, slots=True)
class SessionAnalysis:
    """The readings that count for one session, and the patterns within it."""

    signals: list[tuple[Signal, ...]]  # one for each turn
    statements: list[Statement]
    decisions: list[Decision]
    patterns: list[Pattern]
    chains: list[Chain]
    unread: int  # turns that only the offline reader has read
    uncovered: int  # those of them in a language that it does not know
