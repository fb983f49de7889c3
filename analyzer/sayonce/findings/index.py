"""Find, among many rules, the few that could be about the same thing as another."""

from collections import Counter, defaultdict
from itertools import chain
from typing import Generic, TypeVar

from sayonce.findings.compare import COMMON_WEIGHT, LEAST_OVERLAP, Sides, weight
from sayonce.text.terms import common_terms

Item = TypeVar("Item")
CANDIDATES = 4


class SubjectIndex(Generic[Item]):
    """A term leads to the first `reach` items that have it, so that comparing all with all stays linear."""

    def __init__(self, reach: int) -> None:
        self._reach = reach
        self._items: list[Item] = []
        self._weights: list[float] = []
        self._by_term: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, said: Sides, item: Item) -> None:
        for term in said.subject:
            if len(numbers := self._by_term[term]) < self._reach:
                numbers.append(len(self._items))
        self._items.append(item)
        self._weights.append(weight(said.subject))

    def nearest(self, said: Sides, least_overlap: float = LEAST_OVERLAP, most: int = CANDIDATES) -> list[Item]:
        telling = said.subject - common_terms()
        holders = [self._by_term[term] for term in telling or said.subject if term in self._by_term]
        if not holders:
            return []
        share, own, weights = 1 if telling else COMMON_WEIGHT, weight(said.subject), self._weights
        least = least_overlap / 2
        scored = [
            (-count * share / both, number)
            for number, count in Counter(chain.from_iterable(holders)).items()
            if count * share >= least * (both := own + weights[number])
        ]
        return [self._items[number] for _, number in sorted(scored)[:most]]
