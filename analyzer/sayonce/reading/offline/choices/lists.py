"""The lists in an agent's message: numbered, lettered, "Option 1" headings, table rows and bullets."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache

from sayonce.reading.offline.choices.lexicon import fold, numerals, phrase

_BULLET = re.compile(r"[-*•] +(?=\S)")
_HOT_KEY = re.compile(r"\[[C-Z]\]")
_ORNATE_NUMBER = re.compile("^([ #*]{0,8})([1-9](?=\ufe0f?\u20e3)|[①-⑨❶-❾])[\ufe0f\u20e3]*[.:)]? ?")
_LABEL_WITHIN = 40  # characters from the start of a line
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5}


@dataclass(frozen=True, slots=True)
class Item:
    line: int
    label: str  # empty for a bullet
    text: str


@dataclass(slots=True)
class Listing:
    worded: bool  # its items say "Option 1", not just "1."
    items: list[Item] = field(default_factory=list)


@cache
def _labelled() -> re.Pattern[str]:
    word = phrase("label").pattern
    return re.compile(
        r"(?P<style> {0,8}(?:#{1,6} |[-*•] |\| ?)?)[^\w(\[`]{0,6}"
        rf"(?:(?:\d\. \**)?(?P<word>{word}) ?[#(]?(?P<worded>\d\d?|[a-h])(?![a-z0-9])"
        rf"|(?P<item>(?:(?:{phrase('item').pattern}) ?|[qd])(?=\d))?"
        r"[(\[]?(?P<bare>\d\d?|[a-h]|i{1,3}|iv|v)(?:[.)\]:](?=[ *])|[、）：]|\** [—–|-](?= )))"
    )


@cache
def _spelled() -> re.Pattern[str]:
    return re.compile(
        rf"\W{{0,10}}(?:{phrase('label').pattern}) ?(?P<numeral>{'|'.join(numerals())})\** ?[:：(（—–、|-]"
    )


def is_item(line: str) -> bool:
    """A line such as "Question 2: …" does not count, since it may head a list of its own."""
    found = _labelled().match(fold(line[:_LABEL_WITHIN]))
    return found is not None and not found["item"]


def with_plain_number(line: str) -> str:
    """A keycap or a circled digit becomes "1.", and "Option two:" becomes "Option 2:"."""
    if spelled := _spelled().match(fold(line[:_LABEL_WITHIN])):
        return line[: spelled.start("numeral")] + numerals()[spelled["numeral"]] + line[spelled.end("numeral") :]
    return _ORNATE_NUMBER.sub(lambda found: f"{found[1]}{unicodedata.digit(found[2])}. ", line)


def is_bullet(line: str) -> bool:
    return _BULLET.match(line) is not None


def find_lists(lines: list[str]) -> list[Listing]:
    """Runs of lines of one style whose labels count up, and runs of bullets."""
    found: list[Listing] = []
    running: dict[tuple[str, bool, int], Listing] = {}
    bullets: Listing | None = None
    for number, line in enumerate(lines):
        if item := _labelled().match(fold(line[:_LABEL_WITHIN])):
            label = item["worded"] or item["bare"]
            series, rank = _place(label)
            style = (item["style"] + (item["item"] or ""), bool(item["word"]), series)
            current = running.get(style)
            if current is None or rank <= _place(current.items[-1].label)[1]:
                current = running[style] = Listing(bool(item["word"]))
                found.append(current)
            bold = "**" * (line.count("**", 0, item.end()) % 2)
            text = bold + line[item.end() :].lstrip(" :.)—–-|：")
            current.items.append(Item(number, label, text.removeprefix("****")))
            bullets = None
        elif bullet := _BULLET.match(line):
            if bullets is None:
                found.append(bullets := Listing(False))
            bullets.items.append(Item(number, "", line[bullet.end() :]))
        elif not line.startswith(" "):
            bullets = None
    return [listing for listing in found if len(listing.items) > 1 and not _is_menu(listing, lines)]


def _is_menu(listing: Listing, lines: list[str]) -> bool:
    """Whether the letters are hot keys, as in "[C] Continue": moving through a menu decides nothing."""
    labels = "".join(item.label for item in listing.items)
    in_order = labels.isdigit() or (len(labels) > 2 and "abcdefgh".startswith(labels))
    return not in_order and any(_HOT_KEY.search(lines[item.line], 0, _LABEL_WITHIN) for item in listing.items)


def _place(label: str) -> tuple[int, int]:
    """Which series the label belongs to, and where in it."""
    return (0, int(label)) if label.isdigit() else (1, _ROMAN[label]) if label in _ROMAN else (2, ord(label))
