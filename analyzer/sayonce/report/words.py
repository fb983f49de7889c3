"""Dates, places and rules, as the page words them."""

import re
from datetime import datetime
from pathlib import Path

from markupsafe import Markup

from sayonce.text.redact import mask_emails
from sayonce.text.terminal import counted, one_line

_CODE_SPAN = re.compile(r"`([^`]+)`")
_UNITS = (("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60))


def day(moment: float | None, *, with_year: bool = True) -> str:
    if moment is None:
        return "undated"
    date = datetime.fromtimestamp(moment)
    return f"{date.day} {date:%b %Y}" if with_year else f"{date.day} {date:%b}"


def span(first: float | None, last: float | None) -> str:
    if day(first) == day(last):
        return day(first)
    return f"{day(first, with_year=day(first)[-4:] != day(last)[-4:])} – {day(last)}"


def later(before: float | None, after: float | None) -> str:
    """Such as "4 days later"; empty where the logs cannot tell."""
    if before is None or after is None:
        return ""
    for unit, seconds in _UNITS:
        if after - before >= seconds:
            return f"{counted(round((after - before) / seconds), unit)} later"
    return ""


def number(value: float) -> str:
    return f"{round(value):,}" if value >= 10 else f"{value:.2g}"


def percent(part: int, whole: int) -> str:
    share = 100 * part / whole if whole else 0
    return "<1%" if 0 < share < 1 else ">99%" if 99 < share < 100 else f"{share:.0f}%"


def place(path: Path | str, project: Path | str, home: Path) -> str:
    """A file as its owner would name it. The page is for others too, so it spells out no more than it must."""
    file = Path(path)
    for folder, prefix in ((project, ""), (home, "~/")):
        if folder and file.is_relative_to(folder):
            return prefix + file.relative_to(folder).as_posix()
    return file.name


def from_home(command: str, home: Path) -> str:
    """A tool call without the name of the home folder, which is the person's."""
    return re.sub(rf"(?<![\w./-]){re.escape(str(home))}(?=[/\\])", "~", command)


def curled(summary: str) -> str:
    """A pattern's summary, with the rule that opens it quoted as the rest of the page quotes."""
    return re.sub(r'^"(.*)"', r"“\1”", summary)


def line(text: str, limit: int = 200) -> str:
    """Addresses are masked before the cut, which could leave half of one."""
    return one_line(mask_emails(text), limit)


def with_code(text: str, limit: int = 400) -> Markup:
    """The text with its code spans marked up. All other Markdown, links above all, stays text."""
    parts = _CODE_SPAN.split(line(text, limit))
    return Markup().join(Markup("<code>%s</code>") % part if index % 2 else part for index, part in enumerate(parts))
