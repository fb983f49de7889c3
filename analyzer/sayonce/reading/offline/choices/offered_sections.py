"""Options that bear no number or bullet: each is a heading, a paragraph that opens in bold, or a row of a table."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, takewhile

from sayonce.reading.offline.choices.agent_prose import sentences_of
from sayonce.reading.offline.choices.lexicon import Role
from sayonce.reading.offline.choices.lists import Item, Listing, is_item
from sayonce.reading.offline.choices.options import MOST_LISTED, split_name
from sayonce.reading.offline.choices.words import Words
from sayonce.text.options import specific_terms

_NOT_AMONG_RIVALS: tuple[Role, ...] = ("next_task", "errand", "first")
_HEADING = re.compile(r"(?P<style>#{2,6}) (?P<text>.+)")
_BOLD_OPENING = re.compile(r"(?P<text>(?P<style>\*\*)[^*]{2,80}(?::\*\*|\*\*(?::| [—–-]| \(|$)).*)")
_TABLE_RULE = re.compile(r"\|[ :|-]+$")


def unmarked_listing(lines: list[str], closing: str) -> Listing | None:
    """A report has headings and tables too, so these count only where the agent asks which to take."""
    asking = Words.of(closing)
    asks_which = asking.opens_with("invitation") and asking.opens_with("open_question")
    if not asks_which or any(map(asking.find, _NOT_AMONG_RIVALS)):
        return None
    runs = chain(_table_rows(lines), _sections(lines, _HEADING), _sections(lines, _BOLD_OPENING))
    return next((Listing(False, items) for items in runs if 1 < len(items) <= MOST_LISTED), None)


def _table_rows(lines: list[str]) -> Iterator[list[Item]]:
    for at in reversed(range(1, len(lines))):
        if _TABLE_RULE.match(lines[at]) and Words.of(lines[at - 1].strip("| *")).opens_with("label"):
            rows = enumerate(lines[at + 1 : at + 2 + MOST_LISTED], at + 1)  # one more shows that it is too long
            yield [Item(row, "", line) for row, line in takewhile(lambda pair: pair[1].startswith("|"), rows)]


def _sections(lines: list[str], opening: re.Pattern[str]) -> Iterator[list[Item]]:
    found = [(at, section) for at, line in enumerate(lines[:-1]) if (section := opening.match(line))]
    for _, run in groupby(reversed(found), key=lambda pair: pair[1]["style"]):
        items = [Item(at, "", section["text"]) for at, section in run][::-1]
        if not any(is_item(lines[item.line]) for item in items):
            yield [item for item in items if _names_an_option(item)]


def _names_an_option(item: Item) -> bool:
    name = Words.of(split_name(item.text)[0])
    asks = sentences_of(item.text)[0].rstrip("*").endswith(("?", "？"))
    return bool(specific_terms(item.text)) and not (asks or name.find("report_part") or name.find("invitation"))
