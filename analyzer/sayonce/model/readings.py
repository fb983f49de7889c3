"""What a reader makes of a typed turn."""

from dataclasses import dataclass
from typing import Literal

from sayonce.model.decisions import Decision
from sayonce.model.events import Evidence
from sayonce.model.signals import FAMILIES, Family, Kind, Signal
from sayonce.model.suggestions import Scope

_REQUESTS = frozenset(FAMILIES[Family.REQUEST])


@dataclass(frozen=True, slots=True)
class Directive:
    """What an instruction asks for, as normalised terms that decide between "same rule" and "opposite rule"."""

    wanted: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()
    condition: str = ""


@dataclass(frozen=True, slots=True)
class Statement:
    """One telling of a rule: a sentence of one turn."""

    key: str  # the turn's key and the sentence's offset
    evidence: Evidence
    wording: str  # as a line for a memory file; empty where none can be made. A repeat has the known rule's
    standing: float  # the probability that this is a lasting rule, before recurrence is counted
    worded_by: Literal["person", "llm"] = "person"
    opposes: str = ""  # the text of a known rule that it contradicts, if the reader can tell
    withdraws: bool = False  # it takes the rule back
    scope: Scope | None = None  # if the reader can tell
    one_off: bool = False  # "yet", "for now": never suggested
    reasons: tuple[str, ...] = ()
    vector: bytes = b""  # what the sentence is about: a unit vector times 127, as int8
    directive: Directive = Directive()  # a model's is read from its wording
    # The rest is filled in from the turn, whichever reader made the statement.
    position: int = 0  # of the turn in its session
    kinds: tuple[Kind, ...] = ()  # the turn's signals of medium confidence or more
    intensity: float = 0.0

    @property
    def asks(self) -> bool:
        """Whether its turn makes a request."""
        return not _REQUESTS.isdisjoint(self.kinds)


@dataclass(frozen=True, slots=True)
class Reading:
    """What one reader made of one turn. An empty part says that there is none; None leaves it to the offline reader."""

    session: str
    turn: str  # the turn's id; empty for the picks made in a session's dialogs, which are no turns
    signals: tuple[Signal, ...] | None = None
    statements: tuple[Statement, ...] | None = None
    decisions: tuple[Decision, ...] | None = None

    def over(self, other: "Reading") -> "Reading":
        """This reading, with the other's parts where it has none."""
        return Reading(
            self.session,
            self.turn,
            other.signals if self.signals is None else self.signals,
            other.statements if self.statements is None else self.statements,
            other.decisions if self.decisions is None else self.decisions,
        )


def turn_id(turn_key: str) -> str:
    """A turn's short name, which a reader's answer can cite."""
    return f"t{turn_key[:8]}" if turn_key else ""
