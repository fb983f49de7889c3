"""Match text against the English in english.toml. In any pattern, %name% stands for that entry of [words]."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from sayonce.checks.bans import Ban
from sayonce.checks.form import from_data

ENGLISH = tomllib.loads(files(__package__).joinpath("english.toml").read_text(encoding="utf-8"))


@cache
def pattern(source: str) -> re.Pattern[str]:
    return re.compile(_expanded(source), re.IGNORECASE)


def _expanded(source: str) -> str:
    return re.sub(r"%(\w+)%", lambda name: f"(?:{_expanded('|'.join(ENGLISH['words'][name[1]]))})", source)


def whole(source: str, text: str) -> re.Match[str] | None:
    return pattern(source).fullmatch(text)


def holds(source: str, text: str) -> bool:
    return pattern(source).search(text) is not None


def cut(source: str, text: str) -> str:
    return pattern(source).sub("", text).strip(" ,")


def look_up(table: str, phrase: str) -> tuple[str, ...] | None:
    """What a table says for the first of its wordings that fits all of the phrase."""
    return next((tuple(found) for wording, found in ENGLISH[table].items() if whole(wording, phrase)), None)


def bans_in(entry: dict[str, Any]) -> list[Ban]:
    return list(from_data({"ban": entry["ban"]}).bans)
