"""What happened in a session, in a form that is the same for every agent."""

from dataclasses import dataclass, field
from enum import StrEnum

from sayonce.model.calls import Tool as Tool


class EventKind(StrEnum):
    HUMAN = "human"  # words that the person typed: the only kind that can carry a signal
    AGENT = "agent"  # the agent's prose
    CALL = "call"  # a tool call
    FAILURE = "failure"  # a tool call ended in an error; `native_id` is that call's
    DENIAL = "denial"  # the person or the host refused a tool call; `native_id` is that call's
    INTERRUPT = "interrupt"  # the person stopped the agent
    COMMAND = "command"  # the person ran a slash command or skill, which `text` names; its arguments are a HUMAN event
    PICK = "pick"  # an option chosen in a question dialog: the agent wrote its words


class Via(StrEnum):
    """Where the person typed."""

    PROMPT = "prompt"
    QUEUE = "queue"  # while the agent was working
    DENIAL = "denial"  # as the reason for refusing a tool call
    DIALOG = "dialog"  # as a free answer in a question dialog
    COMMAND = "command"  # as the arguments of a slash command


@dataclass(slots=True)
class Event:
    """One step of a session.

    `text` is the typed words (HUMAN), the prose (AGENT), the chosen label (PICK), or for a CALL the shell command
    (SHELL), the text that it adds to a file (EDIT, WRITE) or the tool's own name (the rest). The FAILURE of a shell
    command has the few lines of its output that say why.
    """

    kind: EventKind
    line: int
    time: float | None = None  # seconds since the epoch
    text: str = ""
    native_id: str = ""  # the agent's own id for the message or call; a later event of this kind and id replaces it
    tool: Tool | None = None
    paths: tuple[str, ...] = ()  # the files that a call reads or changes, as the log names them
    via: Via = Via.PROMPT
    question: str = ""  # what a dialog asked (PICK, and HUMAN via DIALOG)
    options: tuple[str, ...] = ()  # the labels that it offered
    description: str = ""  # what it said of the chosen option (PICK)
    exit_code: int | None = None  # of a FAILURE, if known; 0 where only the output shows it, as behind a pipe
    folder: str = ""  # in which a shell command began, if the log tells
    branch: str = ""  # what the log last said was checked out, which a checkout since may have outdated
    replaced: str = ""  # the lines that an edit takes away


@dataclass(frozen=True, slots=True)
class Evidence:
    """A place in a log, with the words found there."""

    source: str
    line: int
    quote: str
    session: str = ""
    agent: str = ""
    time: float | None = None
    turn: str = ""  # the key of the turn; empty for a tool call or a pick


@dataclass(frozen=True, slots=True)
class Turn:
    """One message that the person typed, with what the agent did since the one before."""

    key: str  # stays the same when the log is read again or moved
    session: str
    agent: str
    source: str
    line: int
    time: float | None
    position: int  # counts the session's turns from 0
    text: str
    via: Via = Via.PROMPT
    before: tuple[Event, ...] = ()
    question: str = ""  # of the dialog in which it was typed

    @property
    def agent_text(self) -> str:
        """The last thing that the agent said."""
        return next((event.text for event in reversed(self.before) if event.kind is EventKind.AGENT), "")

    @property
    def calls(self) -> list[Event]:
        return [event for event in self.before if event.kind is EventKind.CALL]

    @property
    def stopped_agent(self) -> bool:
        """Whether the person interrupted the agent or refused a call just before typing this."""
        stops = (EventKind.INTERRUPT, EventKind.DENIAL)
        return self.via is Via.DENIAL or any(event.kind in stops for event in self.before[-2:])

    @property
    def last_call_failed(self) -> bool:
        """Whether the host showed the person that it did."""
        shown = (event.kind for event in reversed(self.before) if event.exit_code != 0)
        return next((kind for kind in shown if kind in (EventKind.CALL, EventKind.FAILURE)), None) is EventKind.FAILURE

    def evidence(self, quote: str | None = None) -> Evidence:
        words = self.text if quote is None else quote
        return Evidence(self.source, self.line, words, self.session, self.agent, self.time, self.key)


@dataclass(slots=True)
class Session:
    """One conversation, redacted and without replayed history. `turns` has one item for each HUMAN event."""

    id: str
    agent: str
    source: str
    cwd: str = ""
    events: list[Event] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)

    def evidence(self, event: Event, quote: str | None = None) -> Evidence:
        """Cite an event that is no turn."""
        return Evidence(
            self.source, event.line, event.text if quote is None else quote, self.id, self.agent, event.time
        )
