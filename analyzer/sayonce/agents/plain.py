"""Plain `{"role", "content"}` messages, as JSON or JSON Lines, so that any agent can feed in."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sayonce.agents.base import Agent
from sayonce.logs.content import user_prose
from sayonce.logs.exports import ExportFormat
from sayonce.logs.format import Log, Transcript
from sayonce.logs.logfile import read_head
from sayonce.logs.outline import outline
from sayonce.logs.recorder import Recorder
from sayonce.logs.values import as_dict, as_list, as_text, content_text, dicts, dig
from sayonce.model.build import digest

_PERSON = ("user", "human")
_AGENT = ("assistant", "ai", "model")
_ROLES = (*_PERSON, *_AGENT, "system", "developer", "tool", "function")
_CLINE_CONTEXT = "<environment_details>"  # Cline keeps such a copy of each task beside its own log


class PlainJsonFormat(ExportFormat):
    name = "plain-json"
    agent = "plain"

    def recognises(self, path: Path, head: str) -> bool:
        shape = outline(head)
        if shape.is_array:
            return any(_is_message(item) or _is_conversation(item) for item in shape.items) and (
                _CLINE_CONTEXT not in head
            )
        return _is_conversation(as_dict(shape.document))

    def read(self, log: Log) -> Iterator[Transcript]:
        items = log.items() if read_head(log.path).lstrip().startswith("[") else [log.document()]
        return _transcripts(log, ((0, item) for item in items), Recorder(by_position=True))


class PlainLinesFormat(ExportFormat):
    name = "plain-jsonl"
    agent = "plain"
    appends = True

    def recognises(self, path: Path, head: str) -> bool:
        shape = outline(head)
        return not _is_conversation(as_dict(shape.document)) and any(
            _is_message(record) or _is_conversation(record) for record in shape.records
        )

    def read(self, log: Log) -> Iterator[Transcript]:
        return _transcripts(log, log.records(), Recorder(state=log.state))


def _role(message: dict[str, Any]) -> str:
    return as_text(message.get("role")).strip().lower()


def _is_message(record: dict[str, Any]) -> bool:
    # The first Codex logs have the same two keys, and a type.
    return _role(record) in _ROLES and "content" in record and "type" not in record


def _is_conversation(record: dict[str, Any]) -> bool:
    return any(map(_is_message, dicts(record.get("messages"))[:20]))


def _transcripts(log: Log, items: Iterable[tuple[int, Any]], recorder: Recorder) -> Iterator[Transcript]:
    """Whole conversations as they come, and at the end the single messages, gathered by session."""
    sessions: dict[str, Transcript] = {}
    file = digest(log.path.absolute())
    for number, (line, item) in enumerate(items, 1):
        if not isinstance(item, dict):
            log.skip()
        elif "messages" in item:
            for message in as_list(item["messages"]):
                _record(recorder, log, line, message)
            id = _session(item) or _name(item.get("id")) or digest(file, line or number)
            yield Transcript(id, as_text(item.get("cwd")), recorder.take())
        else:
            id = log.state["session"] = _session(item) or log.state.get("session") or file
            session = sessions.setdefault(id, Transcript(id))
            session.cwd = session.cwd or as_text(item.get("cwd"))
            _record(recorder, log, line, item)
            session.events += recorder.take()
    yield from sessions.values()


def _session(item: dict[str, Any]) -> str:
    return _name(item.get("session") or item.get("session_id"))


def _name(value: object) -> str:
    return str(value) if isinstance(value, str | int) else ""


def _record(recorder: Recorder, log: Log, line: int, message: object) -> None:
    if not isinstance(message, dict):
        log.skip()
        return
    recorder.at(line, message.get("timestamp") or message.get("time") or message.get("created_at"))
    role, content = _role(message), message.get("content")
    if role in _PERSON:
        recorder.blocks([block for block in dicts(content) if block.get("type") == "tool_result"])
        recorder.typed(user_prose(log, content))
    elif role in _AGENT:
        recorder.blocks(content)
        for call in dicts(message.get("tool_calls")):
            recorder.call(dig(call, "function", "name"), dig(call, "function", "arguments"), call.get("id"))
    elif role == "tool":
        failed = message.get("is_error") is True
        recorder.result(message.get("tool_call_id"), content_text(content), failed, message.get("exit_code"))
    elif role not in _ROLES:
        log.skip()


AGENT = Agent("plain", (PlainJsonFormat(), PlainLinesFormat()))
