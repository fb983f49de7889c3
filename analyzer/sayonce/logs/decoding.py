"""Turn bytes that are not quite UTF-8, or not quite JSON, into clean values."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

import orjson

from sayonce.logs.limits import MAX_DOCUMENT_BYTES, MAX_NESTING, MIB

_UNDECODED = re.compile("[\udc80-\udcff]+")
_WINDOWS_TEXT = re.compile(rb"[\x80\x85\x91-\x97\xa0-\xbf]?[\xc0-\xfd]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_BETWEEN_ITEMS = re.compile(r"[\s,\x00\ufeff]*")
_SCALAR = r'\s*:\s*(?:"(?:[^"\\]|\\.)*+"|[\w.+-]+)\s*,\s*'
_FIRST_KEYS = re.compile(rf'\{{\s*("\w+")(?:{_SCALAR}("\w+"))?')
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def wide_encoding(start: bytes) -> str | None:
    """The UTF-16 or UTF-32 encoding that a file's first bytes show, if any."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = start[0:8:2], start[1:8:2]
    if len(odd) == 4 and all(even) and not any(odd):
        return "utf-16-le"
    if len(odd) == 4 and all(odd) and not any(even):
        return "utf-16-be"
    return None


def decode(raw: bytes) -> str:
    """UTF-8. Stray bytes are read as Windows-1252 where they look like its text, and otherwise replaced."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return _mend_bytes(raw.decode(errors="surrogateescape"))


def _mend_bytes(text: str) -> str:
    def mend(match: re.Match[str]) -> str:
        stray = match[0].encode(errors="surrogateescape")
        return stray.decode("cp1252") if _WINDOWS_TEXT.fullmatch(stray) else "\ufffd"

    return _UNDECODED.sub(mend, text)


def whole_characters(text: str) -> str:
    """Replace the halves of cut emoji, which no encoding can write."""
    try:
        if not text.isascii():
            text.encode("utf-16")  # the quickest way to learn that there are none
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def parse_json(raw: bytes) -> Any:
    """Parse despite stray bytes, cut emoji and NaN. Raises ValueError where there is no JSON value."""
    try:
        return orjson.loads(raw)
    except orjson.JSONDecodeError:
        pass
    try:
        return _mended(_LENIENT.decode(decode(raw).lstrip("\ufeff")))
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def _mended(value: Any, depth: int = 0) -> Any:
    if depth > MAX_NESTING:
        raise RecursionError
    if isinstance(value, str):
        return whole_characters(value)
    if isinstance(value, list | dict):
        for key in range(len(value)) if isinstance(value, list) else value:
            value[key] = _mended(value[key], depth + 1)
    return value


def parse_start(text: str) -> Any:
    """What a JSON document holds up to the point where it is cut or damaged."""
    import ijson

    builder = ijson.ObjectBuilder()
    depth = 0
    try:
        for event, value in ijson.basic_parse(text.encode(), use_float=True):
            depth += event.startswith("start_") - event.startswith("end_")
            if depth > MAX_NESTING:
                break
            builder.event(event, value)
    except (ijson.JSONError, ValueError):
        pass
    return getattr(builder, "value", None)


class Damaged:
    """Stands for an item of an array that could not be parsed."""


def array_items(stream: TextIO) -> Iterator[Any]:
    """The items of a top-level array, holding one at a time in memory, and going on after a damaged one."""
    window = _Window(stream)
    if window.next_character() != "[":
        yield Damaged
        return
    window.at += 1
    opening, lost = None, False
    while (character := window.next_character()) != "]" or lost:
        if opening is None and (keys := _FIRST_KEYS.match(window.text, window.at)):
            second = rf"{_SCALAR}{re.escape(keys[2])}" if keys[2] else ""
            opening = re.compile(rf"\{{\s*{re.escape(keys[1])}{second}")
        if not lost or character == "{":
            item = window.value() if character else Damaged
            yield item
            if item is not Damaged:
                continue
        # From here on a bracket may close something nested, so only the end of the stream ends the array.
        lost = True
        if not (opening and window.seek(opening)):
            return


class _Window:
    """The part of a stream that is being parsed."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.text = ""
        self.at = 0

    def _grow(self) -> bool:
        more = self._stream.read(max(MIB, len(self.text) - self.at))
        self.text, self.at = self.text[self.at :] + (more if more.isascii() else _mend_bytes(more)), 0
        return bool(more)

    def next_character(self) -> str:
        while True:
            gap = _BETWEEN_ITEMS.match(self.text, self.at)
            self.at = gap.end() if gap else self.at
            if self.at < len(self.text) or not self._grow():
                return self.text[self.at : self.at + 1]

    def value(self) -> Any:
        while True:
            try:
                value, end = _LENIENT.raw_decode(self.text, self.at)
                if end < len(self.text) or not self._grow():
                    self.at = min(end, len(self.text))
                    return _mended(value)
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or error.pos > len(self.text) - 16
                if not cut or len(self.text) - self.at > MAX_DOCUMENT_BYTES or not self._grow():
                    return Damaged
            except (RecursionError, ValueError):
                return Damaged

    def seek(self, opening: re.Pattern[str]) -> bool:
        """Move to where the next item seems to start."""
        self.at += 1
        while not (found := opening.search(self.text, self.at)):
            self.at = max(self.at, len(self.text) - 4096)
            if not self._grow():
                return False
        self.at = found.start()
        return True
