"""A command that an agent got wrong because of the machine or the project, and not because of its task."""

from dataclasses import dataclass
from typing import Literal

from sayonce.model.build import digest
from sayonce.model.events import Evidence

MISTAKES_VERSION = 1  # raise it when the same events would give other mistakes
_MOST_CITED = 20

Cause = Literal["program", "module", "option", "subcommand", "permission", "folder", "drift", "quoting", "other"]


@dataclass(frozen=True, slots=True)
class Mistake:
    cause: Cause
    subject: str  # the words of the command that were wrong, such as "cat -A"
    evidence: Evidence
    command: str  # the simple command that failed
    fix: str = ""  # what then worked in the subject's place; for "folder", where
    following: tuple[str, ...] = ()  # the next commands that did not fail


@dataclass(frozen=True, slots=True)
class Lesson:
    """One mistake, made in several sessions."""

    cause: Cause
    subject: str
    fix: str
    mistakes: tuple[Mistake, ...]  # oldest first

    @property
    def key(self) -> str:
        return digest("lesson", self.cause, self.subject)

    @property
    def sessions(self) -> int:
        return len({mistake.evidence.session for mistake in self.mistakes})

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return tuple(mistake.evidence for mistake in self.mistakes[-_MOST_CITED:])

    @property
    def confidence(self) -> float:
        return 0.66 + 0.06 * bool(self.fix) + 0.02 * min(self.sessions - 2, 5)

    @property
    def reasons(self) -> tuple[str, ...]:
        failed = f"the agent made this mistake {len(self.mistakes)} times in {self.sessions} sessions"
        return (failed, f"what then worked: `{self.fix}`") if self.fix else (failed,)


@dataclass(frozen=True, slots=True)
class Wording:
    """What a language model made of a lesson."""

    lesson: str  # its key
    sessions: tuple[int, int]  # those whose commands it was shown
    text: str  # empty where it saw nothing to learn, or its answer was refused
