"""Collect the events of a conversation as a format goes through its log."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sayonce.logs.failures import error_excerpt, has_complaint, stated_exit_code
from sayonce.logs.limits import MAX_CALL_CHARS
from sayonce.logs.toolcalls import arguments_of, describe_calls
from sayonce.logs.typed import is_interrupt, typed_text
from sayonce.logs.values import as_list, as_text, content_text, dicts, dig, parse_time
from sayonce.model.build import digest
from sayonce.model.calls import Call
from sayonce.model.events import Event, EventKind, Tool, Via

_MAX_RUNNING = 32  # some logs never say how a call ended


class Recorder:
    """Each event gets the current `line` and `time`. With `by_position`, `line` counts the turns from 1 instead.

    A format whose logs are read on from a cursor passes `log.state`, since a result can come in a later read.
    """

    def __init__(self, by_position: bool = False, state: dict[str, Any] | None = None) -> None:
        self.events: list[Event] = []
        self.line = 0
        self.time: float | None = None
        self.folder = self.branch = ""  # of the calls to come, where the log tells
        self._by_position = by_position
        # The shell commands that have not ended, by id. Where calls have no ids, only the latest can end.
        self._running: dict[str, str] = {} if state is None else state.setdefault("running_commands", {})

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
        return self.calls(describe_calls(as_text(name), arguments_of(arguments)), id)

    def calls(self, parts: Iterable[Call], id: object = "") -> Event:
        """Record one call that the format has already put into the common form. It has at least one part."""
        first, id = len(self.events), as_text(id)
        for index, part in enumerate(parts):
            event = self.add(EventKind.CALL, id=f"{id}#{index}" if id and index else id)
            event.tool, event.text, event.paths, event.replaced = part
            event.folder, event.branch = self.folder if event.tool is Tool.SHELL else "", self.branch
        self._running.pop("", None)
        scripts = [event.text for event in self.events[first:] if event.tool is Tool.SHELL and not event.paths]
        if scripts:
            self._running[id] = "\n".join(scripts)[:MAX_CALL_CHARS]
        if len(self._running) > _MAX_RUNNING:
            del self._running[next(iter(self._running))]
        return self.events[first]

    def result(self, call: object = "", output: str = "", failed: bool = False, exit_code: object = None) -> None:
        """Record how a call ended. Give every result, as the log has it: the text may show a failure that no flag does.

        Only a failure leaves an event, and only that of a shell command given to `call` or `calls` keeps any output.
        """
        script = self._running.pop(as_text(call), None)
        code = exit_code if type(exit_code) is int and abs(exit_code) < 2**32 else None
        if script is not None and code is None:
            code = stated_exit_code(script, output, failed)
        if not failed and not code:
            if script is None or not has_complaint(script, output):
                return
            code = 0
        event = self.add(EventKind.FAILURE, "" if script is None else error_excerpt(script, output), call)
        event.exit_code = code

    def blocks(self, content: object) -> None:
        """Record an agent's content in the form of Anthropic's API: text, or a list of blocks."""
        self.reply(content_text(content))
        for block in dicts(content):
            if block.get("type") == "tool_use":
                self.call(block.get("name"), block.get("input"), block.get("id"))
            elif block.get("type") == "tool_result":
                self.result(block.get("tool_use_id"), content_text(block.get("content")), block.get("is_error") is True)

    def denial(self, call: object = "", reason: str = "") -> None:
        self._running.pop(as_text(call), None)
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
