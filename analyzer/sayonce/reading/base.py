"""What a reader is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from sayonce.model.events import Session, Turn
from sayonce.model.readings import Reading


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


class Reader(Protocol):
    """A reader whose answers are kept, and count before the offline reader's."""

    def read(self, unread: Iterable[Unread], known: Callable[[], Sequence[KnownRule]]) -> Iterator[Batch]:
        """`known` includes the rules of the batches so far. Raise `UserError` to stop, and to say why."""
