"""Take values out of records whose fields may be missing or of the wrong type."""

import json
import re
import unicodedata
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from sayonce.logs.decoding import parse_json

UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LAST_SECOND = 32_503_680_000  # the year 3000


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def dicts(value: object) -> list[dict[str, Any]]:
    """The objects in a list."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def dig(value: object, *keys: str) -> Any:
    """The value under a chain of keys, or None."""
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def json_value(text: object) -> Any:
    """What a field holds as JSON text of its own, or None."""
    try:
        return parse_json(text if isinstance(text, bytes) else as_text(text))
    except ValueError:
        return None


def record_type(record: dict[str, Any]) -> str:
    return tidied(as_text(record.get("type")))


@lru_cache(maxsize=64)
def tidied(name: str) -> str:
    """A name in lower case, whatever an edit by hand did to its width or edges."""
    return (name if name.isascii() else unicodedata.normalize("NFKC", name)).strip(" .").lower()


def content_text(content: object) -> str:
    """The prose of a message whose content is a string, or a list of strings and blocks with a `text`."""
    if isinstance(content, str):
        return content
    parts = (part if isinstance(part, str) else as_text(dig(part, "text")) for part in as_list(content))
    return "\n".join(part for part in parts if part)


def first_string(head: str, key: str) -> str:
    """The first string under `key` in JSON text that may be cut short."""
    found = re.search(rf'"{key}": ?("(?:[^"\\\n]|\\.)*+")', head)
    try:
        return str(json.loads(found[1])) if found else ""
    except ValueError:
        return ""


def parse_time(value: object) -> float | None:
    """Seconds since the epoch, from ISO 8601 text (UTC unless it says otherwise) or a count since the epoch."""
    if isinstance(value, str):
        try:
            moment = datetime.fromisoformat(value.strip())
            seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        except (ValueError, OverflowError):
            return parse_time(int(value)) if value.isdecimal() and 9 <= len(value) <= 19 else None
        return seconds if 0 < seconds < _LAST_SECOND else None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    for per_second in (1, 10**3, 10**6, 10**9):
        if 0 < value < _LAST_SECOND * per_second:
            return value / per_second
    return None
