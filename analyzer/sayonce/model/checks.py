"""Whether a written rule is being kept."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sayonce.model.events import Evidence
from sayonce.model.suggestions import MemoryRule

# Raise this when rules compile or replay differently, so that stored results are made again.
CHECKS_VERSION = 7

# broken: the agent broke it. restated: the person had to say it again. kept: neither, over enough occasions.
# untested: neither, but the agent has hardly had occasion to break it. uncheckable: not restated, and no more is known.
Verdict = Literal["broken", "restated", "kept", "untested", "uncheckable"]

Form = dict[str, Any]  # a check as data


class Answer(NamedTuple):
    """What the compiler or a model makes of a rule."""

    form: Form  # empty where there is no check
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Replay:
    """What a check found in one session."""

    violations: tuple[Evidence, ...] = ()
    excused: tuple[Evidence, ...] = ()  # asked for, or harmless: no violations, though a guard would refuse them
    occasions: tuple[float | None, ...] = ()  # the times of the calls that could have broken the rule, or did
    refused: tuple[Evidence, ...] = ()  # would have broken it, had a guard, the host or the person not stopped them


@dataclass(frozen=True, slots=True)
class SessionTally:
    session: str
    agent: str
    source: str
    started: float | None
    violations: tuple[Evidence, ...] = ()
    restated: tuple[Evidence, ...] = ()
    occasions: int = 0
    refused: tuple[Evidence, ...] = ()


@dataclass(frozen=True, slots=True)
class Period:
    """The time before a rule was written, or since. A session that spans that moment has a part in both."""

    sessions: tuple[SessionTally, ...] = ()  # all of them, oldest first

    @property
    def violations(self) -> list[Evidence]:
        return [item for session in self.sessions for item in session.violations]

    @property
    def refused(self) -> list[Evidence]:
        return [item for session in self.sessions for item in session.refused]

    @property
    def restated(self) -> list[Evidence]:
        return [item for session in self.sessions for item in session.restated]

    @property
    def occasions(self) -> int:
        return sum(session.occasions for session in self.sessions)


@dataclass(frozen=True, slots=True)
class RuleReport:
    rule: MemoryRule  # with `written` set where the date is known
    checkable: bool
    check: str  # a sentence: what counts as a violation, or why nothing can
    verdict: Verdict
    before: Period  # empty where the date is unknown
    since: Period
    guardable: bool = False
    duplicates: tuple[MemoryRule, ...] = ()
    contradictions: tuple[MemoryRule, ...] = ()
    warnings: tuple[str, ...] = ()  # about the size of its file

    @property
    def failing(self) -> bool:
        return self.verdict in ("broken", "restated")
