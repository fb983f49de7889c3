"""Parse JSON as agents write it, and as a crash leaves it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import orjson

from sayonce.logs.limits import MAX_NESTING

_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_OBJECT = re.compile(r'\{\s*"')
_MOST_TRIES = 1_000  # each failure takes time in proportion to the text


def whole_characters(text: str) -> str:
    """Replace the halves of cut emoji, which no encoding can write."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def parse_json(raw: bytes | str) -> Any:
    """Parse despite stray bytes, cut emoji and NaN. Raises ValueError where there is no JSON value."""
    try:
        return orjson.loads(raw)
    except orjson.JSONDecodeError:  # `suppress` costs too much for every line
        return _parse_leniently(raw)


def _parse_leniently(raw: bytes | str) -> Any:
    try:
        return _standard(_LENIENT.decode(raw if isinstance(raw, str) else raw.decode("utf-8-sig", "replace")))
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def parse_start(text: str) -> Any:
    """What a JSON document holds up to the point where it is cut or damaged."""
    import ijson

    builder = ijson.ObjectBuilder()
    with suppress(ijson.JSONError, ValueError):
        for event, value in ijson.basic_parse(text.encode(), use_float=True):
            builder.event(event, value)
            if len(builder.containers) > MAX_NESTING:
                break
    return getattr(builder, "value", None)


def outermost_objects(text: str) -> Iterator[dict[str, Any] | None]:
    """Each whole object that lies in no other whole one, and None for each that is damaged."""
    end = failures = 0
    while failures < _MOST_TRIES and (found := _OBJECT.search(text, end)):
        try:
            value, end = _LENIENT.raw_decode(text, found.start())
            yield _standard(value)
        except (ValueError, RecursionError):
            end, failures = found.end(), failures + 1
            yield None


def _standard(value: Any) -> Any:
    return orjson.loads(whole_characters(json.dumps(value, ensure_ascii=False)))
