"""Find, among many directives, the few that could be about the same thing as another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from copy import copy
from itertools import chain, filterfalse, islice

from sayonce.findings.compare import COMMON_WEIGHT, LEAST_OVERLAP, Sides, weight
from sayonce.text.terms import common_terms

# These two bound the work of one look-up, so that comparing all with all stays linear.
ENTRIES_PER_TERM = 24
CANDIDATES = 4


class SubjectIndex:
    """Directives are numbered from 0 as they are added. Add those that matter most first."""

    def __init__(self) -> None:
        self._weights: list[float] = []
        self._by_term: defaultdict[str, list[int]] = defaultdict(list)
        self._checksums: defaultdict[str, int] = defaultdict(int)
        self._shown: dict[str, list[int]] = {}
        self._hidden: Set[int] = frozenset()

    def add(self, said: Sides) -> None:
        self.add_subject(said.subject, weight(said.subject))

    def add_subject(self, subject: Iterable[str], its_weight: float, checksum: int = 0) -> None:
        number, checksums = len(self._weights), self._checksums
        for term in subject:
            entries = self._by_term[term]
            entries.append(number)
            if len(entries) <= ENTRIES_PER_TERM:
                checksums[term] = hash((checksums[term], checksum))
        self._weights.append(its_weight)

    def checksum(self, subject: Iterable[str]) -> int:
        """Covers the checksums of all the entries that `nearest` could choose among. It does not hold for a view."""
        return sum(map(self._checksums.__getitem__, subject))

    def without(self, numbers: Set[int]) -> "SubjectIndex":
        """A view that answers as if these had never been added."""
        view = copy(self)
        view._hidden, view._shown = numbers, {}
        return view

    def nearest(self, said: Sides, least_overlap: float = LEAST_OVERLAP) -> list[int]:
        telling = said.subject - common_terms()
        share = 1 if telling else COMMON_WEIGHT
        shared = Counter(chain.from_iterable(map(self._entries, telling or said.subject)))
        own, weights = weight(said.subject), self._weights
        least = least_overlap / 2
        scored = [
            (-count * share / both, number)
            for number, count in shared.items()
            if count * share >= least * (both := own + weights[number])
        ]
        return [number for _, number in sorted(scored)[:CANDIDATES]]

    def _entries(self, term: str) -> list[int]:
        entries = self._by_term.get(term, [])
        if not self._hidden:
            return entries[:ENTRIES_PER_TERM]
        if term not in self._shown:
            self._shown[term] = list(islice(filterfalse(self._hidden.__contains__, entries), ENTRIES_PER_TERM))
        return self._shown[term]
