"""Collect the events of a conversation as a format goes through its log."""

from collections.abc import Mapping, Sequence

from sayonce.logs.toolcalls import arguments_of, describe_calls
from sayonce.logs.typed import is_interrupt, typed_text
from sayonce.logs.values import as_list, as_text, content_text, dicts, dig, parse_time
from sayonce.model.build import digest
from sayonce.model.events import Event, EventKind, Via


class Recorder:
    """Each event gets the current `line` and `time`. With `by_position`, `line` counts the turns from 1 instead."""

    def __init__(self, by_position: bool = False) -> None:
        self.events: list[Event] = []
        self.line = 0
        self.time: float | None = None
        self._by_position = by_position

    def at(self, line: int, time: object = None) -> None:
        if not self._by_position:
            self.line = line
        self.time = parse_time(time)

    def take(self) -> list[Event]:
        """The events so far. Positions go on counting, so that they are unique in a file of many conversations."""
        events, self.events = self.events, []
        return events

    def add(self, kind: EventKind, text: str = "", id: object = "") -> Event:
        if self._by_position and kind is EventKind.HUMAN:
            self.line += 1
        event = Event(kind, max(self.line, 1), self.time, text, as_text(id))
        self.events.append(event)
        return event

    def typed(self, raw: str, id: object = "", via: Via = Via.PROMPT) -> Event | None:
        """Record a user message, less what the client put there."""
        if is_interrupt(raw):
            self.interrupt()
        text = typed_text(raw)
        if not text:
            return None
        event = self.add(EventKind.HUMAN, text, id)
        event.via = via
        return event

    def command(self, name: str) -> None:
        """Record that a slash command or skill was run, after its arguments if it had any."""
        if name:
            self.add(EventKind.COMMAND, name)

    def reply(self, text: str, id: object = "") -> None:
        if text := text.strip():
            self.add(EventKind.AGENT, text, id)

    def call(self, name: object, arguments: object, id: object = "") -> Event:
        """Returns the first event, where a patch to several files gives several."""
        first, id = len(self.events), as_text(id)
        for index, call in enumerate(describe_calls(as_text(name), arguments_of(arguments))):
            event = self.add(EventKind.CALL, id=f"{id}#{index}" if id and index else id)
            event.tool, event.text, event.paths = call
        return self.events[first]

    def blocks(self, content: object) -> None:
        """Record an agent's content in the form of Anthropic's API: text, or a list of blocks."""
        self.reply(content_text(content))
        for block in dicts(content):
            if block.get("type") == "tool_use":
                self.call(block.get("name"), block.get("input"), block.get("id"))
            elif block.get("type") == "tool_result" and block.get("is_error") is True:
                self.failure(block.get("tool_use_id"))

    def failure(self, call: object = "") -> None:
        self.add(EventKind.FAILURE, id=call)

    def denial(self, call: object = "", reason: str = "") -> None:
        self.add(EventKind.DENIAL, id=call)
        self.typed(reason, via=Via.DENIAL)

    def interrupt(self) -> None:
        self.add(EventKind.INTERRUPT)

    def answer(
        self, question: str, options: Sequence[str], answer: str, descriptions: Mapping[str, str] | None = None
    ) -> None:
        """Record what a dialog was told: the options that lead the answer are picks, and the rest was typed."""
        rest = answer.strip()
        events = []
        while label := max((option for option in options if _leads(option, rest)), key=len, default=""):
            events.append(self.add(EventKind.PICK, label))
            events[-1].description = descriptions.get(label.strip(), "") if descriptions else ""
            rest = rest[len(label) + 2 :]
        typed = self.typed(rest, via=Via.DIALOG)
        for event in [*events, typed] if typed else events:
            event.question, event.options = question, tuple(options)


def option_labels(options: object) -> list[str]:
    """The labels of a dialog's options, which are strings or objects with a `label`."""
    return [label for option in as_list(options) if (label := as_text(option) or as_text(dig(option, "label")))]


def option_descriptions(options: object) -> dict[str, str]:
    """What a dialog says of its options, by label."""
    described = ((as_text(option.get("label")), as_text(option.get("description"))) for option in dicts(options))
    return {label.strip(): description for label, description in described if description}


def opening_digest(text: str) -> str:
    """Tells whether two prompts start alike, as one does that is sent again after a rewind, edited or not."""
    return digest("".join(filter(str.isalnum, text[:400].lower()))[:40], size=4)


def _leads(option: str, answer: str) -> bool:
    return bool(option) and (answer == option or answer.startswith(f"{option}, "))
