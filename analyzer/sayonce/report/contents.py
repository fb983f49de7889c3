"""Everything that the page shows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sayonce.model.checks import RuleReport
from sayonce.model.decisions import Decision
from sayonce.model.signals import FAMILIES, MEDIUM, Family, Kind, Signal
from sayonce.model.suggestions import Suggestion
from sayonce.model.topics import Pattern

CORRECTIONS = FAMILIES[Family.FRUSTRATION]
# A turn that shows several kinds counts once, as the one that says most about what went wrong.
_MOST_TELLING_FIRST = (Kind.REPETITION, Kind.REVERSION, Kind.EXPLICIT_FRUSTRATION, Kind.CORRECTION)


@dataclass(frozen=True, slots=True)
class SessionCount:
    session: str
    agent: str
    started: float | None
    ended: float | None
    turns: int
    by_kind: dict[Kind, int]  # the turns that corrected the agent

    @property
    def corrections(self) -> int:
        return sum(self.by_kind.values())


@dataclass(frozen=True, slots=True)
class ProjectRule:
    report: RuleReport
    project: Path
    guarded: tuple[str, ...] = ()  # the agents whose hosts enforce it


@dataclass(frozen=True, slots=True)
class Contents:
    projects: Sequence[Path]
    home: Path
    made: float
    sessions: Sequence[SessionCount] = ()  # oldest first, after those with no date
    suggestions: Sequence[Suggestion] = ()  # best first
    rules: Sequence[ProjectRule] = ()
    patterns: Sequence[Pattern] = ()
    decisions: Sequence[Decision] = ()
    narrowed: Sequence[str] = ()  # how the selection was narrowed, such as "agent codex"
    left_out: dict[str, int] = field(default_factory=dict)  # how many of what, such as "damaged line"
    with_doubtful: bool = False  # the sensitivity is at its highest
    made_up: bool = False  # the demo
    version: str = ""


def count_corrections(turns: Iterable[Iterable[Signal]]) -> dict[Kind, int]:
    shown = ({signal.kind for signal in signals if signal.confidence >= MEDIUM} for signals in turns)
    counted = (next((kind for kind in _MOST_TELLING_FIRST if kind in kinds), None) for kinds in shown)
    return dict(Counter(filter(None, counted)))
