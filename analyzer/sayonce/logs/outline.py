"""The shape of a file's start, parsed once for all the formats that are asked about it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sayonce.logs.decoding import parse_json, parse_start

_LINES = 40
_REPLY = re.compile(r'"(?:role|type|kind|speaker|author|sender)": ?"(?:assistant|gemini|agent_?message)', re.IGNORECASE)
_REPLY_HEADING = re.compile(r"[#*_ ]+(?:Assistant|Agent)\b")
_DELEGATED = re.compile(r'"(?:subagent|teammate)"|"isSidechain": ?true|"parentID": ?"ses_| - sidechain')
_PROSE = re.compile(r"\w \w")
_TITLE_CHARS = 400


@dataclass(frozen=True, slots=True)
class Outline:
    """At most one of `records` and `document` is set, except for a file of one line, which is both."""

    lines: tuple[str, ...]  # the first that are not blank, shortened
    records: tuple[dict[str, Any], ...] = ()
    document: Any = None  # as far as the head goes

    @property
    def items(self) -> list[dict[str, Any]]:
        """The first objects of a document that is an array."""
        return [item for item in self.document[:_LINES] if isinstance(item, dict)] if self.is_array else []

    @property
    def is_array(self) -> bool:
        return isinstance(self.document, list)

    @property
    def is_text(self) -> bool:
        return not self.records and not self.document


@lru_cache(maxsize=1)
def outline(head: str) -> Outline:
    lines = [line for line in head.lstrip().split("\n", 4 * _LINES)[: 4 * _LINES] if line.strip()][:_LINES]
    shown = tuple(line[:300].rstrip() for line in lines)
    if not lines:
        return Outline(shown)
    if shown[0].startswith(("[", "{")) and _value(lines[0]) is None:
        document = parse_start(head)
        if shown[0].startswith("[") or len(lines) == 1 or not shown[1].startswith("{") or shown[0].endswith("["):
            return Outline(shown, document=document) if document else Outline(shown, _records(lines))
    if len(lines) == 1:
        return Outline(shown, _records(lines), _value(lines[0]) if shown[0].startswith(("[", "{")) else None)
    return Outline(shown, _records(lines))


def shows_reply(head: str) -> bool:
    """Whether a model seems to answer a person, whatever the format. A client's stock reply is no model's."""
    if _DELEGATED.search(head):
        return False
    lines = (line for line in head.split("\n") if '"<synthetic>"' not in line)
    return any(_REPLY.search(line) or _REPLY_HEADING.match(line) for line in lines)


def shows_words(head: str) -> bool:
    """Whether a file of no known format holds more than the ids and title that a client notes for an unused session."""
    if not head.lstrip().startswith(("{", "[")):
        return bool(head.strip())
    lines = (line for line in head.split("\n") if len(line) > _TITLE_CHARS or "title" not in line.lower())
    return shows_reply(head) or any(map(_PROSE.search, lines))


def _records(lines: list[str]) -> tuple[dict[str, Any], ...]:
    # Prose may quote a record, but not in its first lines.
    if not any(line.lstrip().startswith("{") for line in lines[:3]):
        return ()
    starts = [line for line in lines if line.lstrip().startswith("{")]
    if 2 * len(starts) < len(lines):
        return ()
    return tuple(value for value in map(_value, starts) if isinstance(value, dict))


def _value(line: str) -> Any:
    try:
        return parse_json(line)
    except ValueError:
        return None
