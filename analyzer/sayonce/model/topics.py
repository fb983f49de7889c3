"""Instructions that the person gave, and patterns among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from sayonce.model.events import Evidence
from sayonce.model.signals import FAMILIES, Family, Kind

Steps = tuple[str, ...]
# By a checksum of all that a comparison depended on: the checksum of the mention whose rule it found to be the same
# (0 for none), then those of the opposite ones.
Matches = dict[int, list[int]]
_REQUESTS = frozenset(FAMILIES[Family.REQUEST])


@dataclass(frozen=True, slots=True)
class Directive:
    """What an instruction asks for, as normalised terms that decide between "same rule" and "opposite rule"."""

    wanted: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()
    condition: str = ""


@dataclass(frozen=True, slots=True)
class Mention:
    """One sentence of one turn that may state a rule."""

    key: str  # the turn's key and the sentence's offset
    evidence: Evidence
    position: int  # of the turn in its session
    standing: float  # the probability that this is a lasting rule, before recurrence is counted
    directive: Directive
    wording: str  # as a line for a memory file; empty where none can be made
    intensity: float = 0.0
    kinds: tuple[Kind, ...] = ()  # the turn's signals of medium confidence or more
    one_off: bool = False  # "yet", "for now": never suggested
    vector: bytes = b""  # what the sentence is about: a unit vector times 127, as int8
    reasons: tuple[str, ...] = ()

    @property
    def asks(self) -> bool:
        """Whether its turn makes a request."""
        return not _REQUESTS.isdisjoint(self.kinds)


class Gist(NamedTuple):
    """What is needed of a mention to tell whether it must be looked at. Gists sort with the likeliest rule first."""

    one_off: bool
    rank: float  # the standing, negated
    key: str
    time: float
    source: str
    line: int
    turn: str  # its turn's key, or else its own
    subject: Sequence[str]  # the terms of its directive
    weight: float  # of the subject
    directive: int  # a checksum of those terms with the side that each is on
    checksum: int  # of all that decides its place in the order, and how it compares with another


@dataclass(frozen=True, slots=True)
class Topic:
    """The mentions of one rule, oldest first."""

    mentions: tuple[Mention, ...]
    replaces: tuple[Mention, ...] = ()  # older mentions that asked for the opposite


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
    mentions: tuple[str, ...] = ()  # the keys of the mentions, where the pattern is about one rule
    intensities: tuple[float, ...] = ()  # one for each piece of evidence, where the pattern is a course over time


@dataclass(frozen=True, slots=True)
class Chain:
    """A sequence of tools, with how often one session ran it."""

    steps: Steps
    count: int
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class ChainTally:
    """A sequence of tools, with how often a project's sessions ran it."""

    steps: Steps
    count: int
    sessions: int
    evidence: tuple[Evidence, ...]  # the latest, at least
