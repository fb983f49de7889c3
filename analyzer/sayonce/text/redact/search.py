"""Try each pattern only where its opening stands, since all stored text passes through here."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby

Span = tuple[int, int]
Finder = Callable[[re.Match[str]], Iterable[Span]]


@dataclass(eq=False)
class Rule:
    openings: Sequence[str]  # in lower case
    pattern: str
    find: Finder

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)


class Rules:
    def __init__(self, *rules: Rule) -> None:
        self._rules = rules
        self._openings = frozenset(opening for rule in rules for opening in rule.openings)
        self._foreign = frozenset(opening for opening in self._openings if not opening[0].isascii())
        self._native = self._openings - self._foreign
        self._opened: dict[str, list[Rule]] = {}

    def _openings_for(self, lowered: str) -> re.Pattern[str]:
        """Each first letter slows the search at every place, so those of other scripts are left out if they can be."""
        is_foreign = not lowered.isascii() and _any_of(self._foreign).search(lowered)
        return _any_of(self._openings if is_foreign else self._native)

    def _opened_by(self, opening: str) -> list[Rule]:
        if opening not in self._opened:
            self._opened[opening] = [rule for rule in self._rules if opening.startswith(tuple(rule.openings))]
        return self._opened[opening]

    def find(self, text: str) -> list[Span]:
        lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
        spans: list[Span] = []
        reached: defaultdict[Rule, int] = defaultdict(int)  # no rule reads a stretch twice
        openings, start = self._openings_for(lowered), -1
        while opening := openings.search(lowered, start + 1):  # openings may overlap
            start = opening.start()
            for rule in self._opened_by(opening[0]):
                if start >= reached[rule] and (match := rule.compiled.match(text, start)):
                    found = list(rule.find(match))
                    reached[rule] = max([match.end(), *(end for _, end in found)])
                    spans += found
        return spans


@cache
def _any_of(words: frozenset[str]) -> re.Pattern[str]:
    return re.compile(_longest_of(sorted(words)))


def _longest_of(words: Sequence[str]) -> str:
    """A pattern for the sorted words that branches letter by letter, which is far faster than a list of them."""
    branches = [
        re.escape(first) + _longest_of([word[1:] for word in group])
        for first, group in groupby(filter(None, words), lambda word: word[0])
    ]
    branches += [""] * ("" in words)
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def secret_if(is_secret: Callable[[str], object]) -> Finder:
    """Find the group named `secret`, if it passes the test."""

    def find(match: re.Match[str]) -> Iterator[Span]:
        if is_secret(match["secret"]):
            yield match.span("secret")

    return find


def line_before(text: str, place: int, most: int) -> str:
    return text[max(0, place - most) : place].rpartition("\n")[2]
