"""Add, replace or take out an item of a JSON document, leaving every other character as it was."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//[^\r\n]*|/\*.*?(?:\*/|\Z)|\A\ufeff', re.DOTALL)
_GAP = re.compile(r"[\s,:]*")


@dataclass(frozen=True, slots=True)
class _Item:
    key: str | int
    start: int  # of the key, where it has one
    value: int
    end: int


def parse(text: str, *, comments: bool) -> Any:
    """Raises ValueError for a text that is no JSON."""
    return json.loads(_without_comments(text) if comments else text.removeprefix("\ufeff"))


def append(text: str, path: Sequence[str], value: object) -> str:
    """Add `value` to the list at `path`, making the list and the objects above it where they are missing."""
    plain = _without_comments(text)
    start = _skip(plain, 0)
    for depth, key in enumerate(path):
        item = _find(plain, start, key)
        if item is None:
            nested: object = [value]
            for inner in reversed(path[depth + 1 :]):
                nested = {inner: nested}
            return _insert(text, plain, start, depth + 1, f"{json.dumps(key)}: ", nested)
        start = item.value
    return _insert(text, plain, start, len(path) + 1, "", value)


def replace(text: str, path: Sequence[str | int], value: str) -> str:
    """Give the item at `path`, which must exist, another value."""
    plain = _without_comments(text)
    item = _required(plain, _container(plain, path), path[-1])
    return text[: item.value] + json.dumps(value) + text[item.end :]


def remove(text: str, path: Sequence[str | int]) -> str:
    """Take out the item at `path`, which must exist."""
    plain = _without_comments(text)
    start = _container(plain, path)
    items, item = _items(plain, start), _required(plain, start, path[-1])
    place = items.index(item)
    first = len(text[: item.start].rstrip())
    if plain[first - 1] != text[first - 1]:  # a comment ends there, and needs its line break
        first = item.start
    if place:
        comma = plain.index(",", items[place - 1].end)
        return text[:comma] + text[comma + 1 : first] + text[item.end :]
    if len(items) > 1:
        comma = plain.index(",", item.end)
        return text[:first] + text[item.end : comma] + text[comma + 1 :]
    return text[:first] + text[item.end :]


def _container(plain: str, path: Sequence[str | int]) -> int:
    """Where the object or list that holds the item at `path` opens."""
    start = _skip(plain, 0)
    for key in path[:-1]:
        start = _required(plain, start, key).value
    return start


def _without_comments(text: str) -> str:
    return _STRING_OR_COMMENT.sub(lambda match: match[1] or " " * len(match[0]), text)


def _skip(plain: str, position: int) -> int:
    gap = _GAP.match(plain, position)
    return gap.end() if gap else position


def _items(plain: str, start: int) -> list[_Item]:
    """The items of the object or list that opens at `start`."""
    decode, position = json.JSONDecoder().raw_decode, _skip(plain, start + 1)
    items: list[_Item] = []
    while plain[position] not in "]}":
        key, after = decode(plain, position) if plain[start] == "{" else (len(items), position)
        value = _skip(plain, after)
        items.append(_Item(key, position, value, decode(plain, value)[1]))
        position = _skip(plain, items[-1].end)
    return items


def _find(plain: str, start: int, key: str | int) -> _Item | None:
    # Of two equal keys, parsers take the last.
    return next((item for item in reversed(_items(plain, start)) if item.key == key), None)


def _required(plain: str, start: int, key: str | int) -> _Item:
    item = _find(plain, start, key)
    if item is None:
        raise KeyError(key)
    return item


def _insert(text: str, plain: str, start: int, depth: int, label: str, value: object) -> str:
    items = _items(plain, start)
    position = items[-1].end if items else start + 1
    if "\n" in text[start : json.JSONDecoder().raw_decode(plain, start)[1]]:
        indented = re.search(r'\n([ \t]+)"', text)
        step = indented[1] if indented else "  "
        newline = ("\r\n" if "\r\n" in text else "\n") + step * depth
        new = newline + label + json.dumps(value, indent=step).replace("\n", newline)
    else:
        new = " " * bool(items) + label + json.dumps(value)
    return text[:position] + "," * bool(items) + new + text[position:]
