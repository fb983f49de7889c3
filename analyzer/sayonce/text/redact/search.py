"""Try each pattern only where its opening stands, since all stored text passes through here."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ahocorasick_rs import AhoCorasick, Implementation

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
        self._rules = [rule for rule in rules for _ in rule.openings]
        openings = [opening for rule in rules for opening in rule.openings]
        self._openings = AhoCorasick(openings, implementation=Implementation.DFA)

    def find(self, text: str) -> list[Span]:
        lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
        spans: list[Span] = []
        reached: defaultdict[Rule, int] = defaultdict(int)  # no rule reads a stretch twice
        for index, start, _ in self._openings.find_matches_as_indexes(lowered, overlapping=True):
            rule = self._rules[index]
            if start >= reached[rule] and (match := rule.compiled.match(text, start)):
                found = list(rule.find(match))
                reached[rule] = max([match.end(), *(end for _, end in found)])
                spans += found
        return spans


def secret_if(is_secret: Callable[[str], object]) -> Finder:
    """Find the group named `secret`, if it passes the test."""

    def find(match: re.Match[str]) -> Iterator[Span]:
        if is_secret(match["secret"]):
            yield match.span("secret")

    return find


def line_before(text: str, place: int, most: int) -> str:
    return text[max(0, place - most) : place].rpartition("\n")[2]
