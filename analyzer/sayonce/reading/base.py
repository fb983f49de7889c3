"""What a reader is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from sayonce.model.events import Session, Turn
from sayonce.model.mistakes import Wording
from sayonce.model.readings import Reading
from sayonce.system.errors import UserError

Failure = Literal["rate limit", "logout", "timeout", "bad answer"]


@dataclass(frozen=True, slots=True)
class Unread:
    """Turns of one session, in order, that only the offline reader has read."""

    session: Session
    turns: Sequence[Turn]


@dataclass(frozen=True, slots=True)
class KnownRule:
    text: str
    state: Literal["written", "said", "taken back"]


@dataclass(frozen=True, slots=True)
class Refusal:
    subject: str  # a rule's text, or an id
    reason: str


@dataclass(slots=True)
class Batch:
    """What is stored in one step, so that a later failure loses none of it."""

    readings: list[Reading] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    wordings: list[Wording] = field(default_factory=list)
    tokens: int | None = None  # what it cost, where that was reported


@dataclass(frozen=True, slots=True)
class Job:
    """One request, not yet sent."""

    turns: Sequence[Turn]
    send: Callable[[], Batch]  # raises `ReaderError`
    tokens: int = 0  # about what it will cost
    text: str = ""
    known: Sequence[KnownRule] = ()


class ReaderError(UserError):
    def __init__(self, failure: Failure, message: str, tokens: int | None = None) -> None:
        super().__init__(message)
        self.failure, self.tokens = failure, tokens


class Reader(Protocol):
    """A reader whose answers are kept, and count before the offline reader's."""

    @property
    def name(self) -> str: ...

    @property
    def destination(self) -> str:
        """Who gets the text, as the person is told."""

    def jobs(self, unread: Iterable[Unread], known: Sequence[KnownRule]) -> Iterator[Job]: ...


Readers = Callable[[str], Reader | None]  # for an agent's name, the reader of its turns
