"""Work out from a Gemini log's records which messages there were.

The log mirrors what the model is sent, so messages get patched, removed and written again under new ids. What the
person typed stays typed all the same: removals are ignored here, and copies are left out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sayonce.logs.format import Log
from sayonce.logs.values import as_dict, as_list, as_text, dicts, parse_time

_BURST_SECONDS = 0.1
_WORDLESS_PARTS = frozenset({"functionResponse", "inlineData", "fileData", "thought"})
_TYPES = ("user", "gemini", "info", "warning", "error")
_REPLAY_OPENINGS = ("<session_context>", "<state_snapshot>", "Got it. Thanks for the additional context")
INTERRUPTED = "[The previous response was interrupted"


@dataclass(slots=True)
class Message:
    line: int
    record: dict[str, Any]
    time: float | None
    from_snapshot: bool  # first seen in a rewrite of the whole history
    rewound: bool = False

    @property
    def type(self) -> str:
        return as_text(self.record.get("type"))

    @property
    def text(self) -> str:
        return "".join(texts_of(self.record.get("content"))).strip()


def texts_of(content: object) -> list[str]:
    """The text of each part, but for the model's thoughts."""
    parts = content if isinstance(content, list) else [content]
    texts = (part.get("text") if isinstance(part, dict) and not part.get("thought") else part for part in parts)
    return [text for text in texts if isinstance(text, str)]


class History:
    def __init__(self, log: Log) -> None:
        self.header: dict[str, Any] = {}
        self._messages: dict[str, Message] = {}
        self._log = log

    def add(self, line: int, record: dict[str, Any]) -> None:
        if "$rewindTo" in record:
            self._rewind(as_text(record["$rewindTo"]))
        elif "type" in record:
            self._put(line, record, from_snapshot=False)
        else:
            fields = as_dict(record.get("$set", record))
            for key in ("sessionId", "projectHash", "kind"):
                if isinstance(fields.get(key), str):
                    self.header.setdefault(key, fields[key])
            rewrites = bool(self._messages)
            for message in as_list(fields.get("messages")):
                if isinstance(message, dict):
                    self._put(line, message, from_snapshot=rewrites)
                else:
                    self._log.skip()

    def messages(self) -> Iterator[Message]:
        said: set[str] = set()
        for burst in self._bursts():
            for message in burst[_replayed(burst, said) :]:
                if message.type == "user":
                    if message.from_snapshot and message.text in said:
                        continue
                    said.add(message.text)
                yield message

    def _put(self, line: int, record: dict[str, Any], *, from_snapshot: bool) -> None:
        if record.get("type") == "user" and not _is_known(record.get("content")):
            self._log.not_understood()
            return
        if "content" in record and record.get("type") not in _TYPES:
            self._log.skip()
            return
        id = as_text(record.get("id")) or f"#{len(self._messages)}"
        earlier = self._messages.get(id)
        if earlier is None:
            self._messages[id] = Message(line, record, parse_time(record.get("timestamp")), from_snapshot)
        elif not from_snapshot:
            earlier.record = earlier.record | record
        elif dicts(record.get("toolCalls")):  # a snapshot's text may have been masked or merged since
            earlier.record = earlier.record | {"toolCalls": record["toolCalls"]}

    def _rewind(self, id: str) -> None:
        if id in self._messages:
            for key in reversed(self._messages):
                self._messages[key].rewound = True
                if key == id:
                    break

    def _bursts(self) -> Iterator[list[Message]]:
        """Runs of messages that were written in the same instant."""
        burst: list[Message] = []
        for message in self._messages.values():
            last = burst[-1].time if burst else None
            if burst and (last is None or message.time is None or abs(message.time - last) > _BURST_SECONDS):
                yield burst
                burst = []
            burst.append(message)
        yield burst


def _is_known(content: object) -> bool:
    parts = content if isinstance(content, list) else [content]
    return bool(texts_of(parts)) or all(_WORDLESS_PARTS & as_dict(part).keys() for part in parts)


def _replayed(burst: list[Message], said: set[str]) -> int:
    """How many of a burst's first messages are old history, written again after compression or `/chat resume`."""
    end = max((at for at, message in enumerate(burst, 1) if _is_copied_reply(message)), default=0)
    texts = (message.text for message in burst[:end])
    return end if any(text.startswith(_REPLAY_OPENINGS) or (text and text in said) for text in texts) else 0


def _is_copied_reply(message: Message) -> bool:
    """A reply fresh from the model names it, and its content is plain text."""
    record = message.record
    if message.type != "gemini" or record.get("model") or not isinstance(record.get("content"), list):
        return False
    calls = any("functionCall" in part for part in dicts(record["content"]))
    return calls or (bool(message.text) and not message.text.startswith(INTERRUPTED))
