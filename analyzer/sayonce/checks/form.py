"""A check as plain data, for TOML and JSON. docs/checks.md describes the form."""

from typing import Any

from sayonce.checks.bans import Ban, CommandBan, MessageBan, PathBan, TextBan
from sayonce.checks.check import Check
from sayonce.checks.commands import parse_pattern
from sayonce.checks.files import Act
from sayonce.checks.orders import Order
from sayonce.checks.patterns import REGEX, path_regex, regex
from sayonce.checks.vocabulary import CHORES

MAX_VALUES = 200  # in one check
MAX_LENGTH = 300
# The first of these keys that a ban has tells its kind.
_KINDS: dict[str, type[Ban | Order]] = {
    "first": Order,
    "run": CommandBan,
    "path": PathBan,
    "text": TextBan,
    "message": MessageBan,
    "message_without": MessageBan,
}


class FormError(ValueError):
    """Says which key is wrong and why, to follow a colon."""


def to_data(check: Check) -> dict[str, Any]:
    """Defaults are left out, and a list of one is written as its item."""
    parts: list[Ban | Order] = [*check.bans, *check.orders]
    return ({"unless_asked": True} if check.unless_asked else {}) | {"ban": [_ban_data(part) for part in parts]}


def _ban_data(ban: Ban | Order) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in ban._asdict().items():
        if value != ban._field_defaults.get(key):
            data[key] = value if value is True else str(value[0]) if len(value) == 1 else list(map(str, value))
    return data


def from_data(data: object) -> Check:
    """Raises FormError for anything but a whole, valid check."""
    if not isinstance(data, dict) or not isinstance(data.get("ban"), list) or not data["ban"]:
        raise FormError("a check needs `ban`, a list of at least one table")
    _only_keys(data, ["ban", "unless_asked"])
    parts = []
    for number, table in enumerate(data["ban"][: MAX_VALUES + 1], 1):
        try:
            parts.append(_ban(table))
        except FormError as error:
            raise FormError(f"ban {number}: {error}") from None
    if sum(len(value) for part in parts for value in part if isinstance(value, tuple)) > MAX_VALUES:
        raise FormError(f"a check holds at most {MAX_VALUES} values")
    bans = tuple(part for part in parts if not isinstance(part, Order))
    orders = tuple(part for part in parts if isinstance(part, Order))
    return Check(bans, orders, _switch("unless_asked", data.get("unless_asked", False)))


def _ban(table: object) -> Ban | Order:
    if not isinstance(table, dict) or not (kind := next((_KINDS[key] for key in _KINDS if key in table), None)):
        raise FormError("it must be a table with `run`, `path`, `text`, `message` or `message_without`")
    _only_keys(table, list(kind._fields))
    values: dict[str, Any] = {}
    for key in kind._fields:
        if key in table:
            values[key] = (_switch if kind._field_defaults.get(key) is False else _texts)(key, table[key])
        elif key not in kind._field_defaults:
            raise FormError(f"`{key}` is missing")
    return kind(**values)


def _only_keys(table: dict[Any, Any], known: list[str]) -> None:
    for key in table:
        if key not in known:
            raise FormError(f"{str(key)[:40]!r} is no key here; these are: {', '.join(known)}")


def _switch(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise FormError(f"`{key}` must be true or false")
    return value


def _texts(key: str, value: object) -> tuple[str, ...]:
    texts: list[Any] = value if isinstance(value, list) else [value]
    if not 0 < len(texts) <= MAX_VALUES or not all(isinstance(text, str) and text.strip() for text in texts):
        raise FormError(f"`{key}` must be a text, or a list of 1 to {MAX_VALUES} texts, none of them empty")
    for text in texts:
        try:
            _validate(key, text)
        except ValueError as error:
            raise FormError(f"`{key}`: {text[:60]!r} {error}") from None
    return tuple(texts)


def _validate(key: str, text: str) -> None:
    if len(text) > MAX_LENGTH or not text.isprintable():
        raise ValueError(f"must be one line of at most {MAX_LENGTH} printable characters")
    if key == "acts":
        if text not in tuple(Act):
            raise ValueError(f"is none of {', '.join(Act)}")
    elif key in ("run", "allow", "first"):
        if not (key == "first" and text in CHORES) and not parse_pattern(text):
            raise ValueError("is not one simple command: leave out pipes, `&&`, redirects and variables")
    elif (plain := text.removeprefix("!")).startswith(REGEX):
        regex(plain.removeprefix(REGEX))
    elif key in ("path", "files", "folder", "changed") and sum(map(text.count, "*?")) > 8:  # fewer are always small
        regex(path_regex(plain))
