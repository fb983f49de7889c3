"""Recognise a rule that is already written down, or that was said elsewhere."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from copy import copy
from functools import lru_cache
from typing import Generic, TypeVar

from sayonce.findings.compare import (
    LEAST_OVERLAP,
    LIKELY_RULE,
    Relation,
    Sides,
    overlap,
    relate,
    relation,
    sides,
    similarity,
    weight,
)
from sayonce.findings.directives import parse_directive, rule_parts
from sayonce.findings.index import SubjectIndex
from sayonce.model.build import digest
from sayonce.model.signals import Family
from sayonce.model.suggestions import MemoryRule
from sayonce.model.topics import Directive, Gist, Mention

Known = TypeVar("Known")
_ROUNDING = 1e-9


@lru_cache(maxsize=2048)
def directive_of(text: str) -> Directive:
    return parse_directive(text)


def same_rule(a: str, b: str) -> bool:
    """Whether two lines say the same, in whatever words."""
    return a.casefold().split() == b.casefold().split() or relation(directive_of(a), directive_of(b)) == "same"


def restatements(rule: MemoryRule, mentions: Iterable[Mention]) -> list[Mention]:
    """The mentions that say a written rule again or complain that it was broken, in the order given."""
    readings = _readings(rule)
    subject = frozenset[str]().union(*(reading.subject for reading in readings))
    return [
        mention
        for mention in mentions
        if not mention.one_off
        and not (subject.isdisjoint(mention.directive.wanted) and subject.isdisjoint(mention.directive.unwanted))
        and any(_restates(mention, reading, rule.vector) for reading in readings)
    ]


def possible_restatements(rules: Sequence[MemoryRule], gists: Sequence[Gist]) -> list[int]:
    """Oldest first, the places of the mentions that share enough terms with a rule for `restatements` to weigh them."""
    subjects = {reading.subject for rule in rules for reading in _readings(rule)}
    terms = frozenset[str]().union(*subjects)
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for place, gist in enumerate(gists):
        if not gist.one_off:
            for term in terms.intersection(gist.subject):
                holders[term].append(place)
    places: set[int] = set()
    for subject in subjects:
        shared: defaultdict[int, float] = defaultdict(float)
        for term in subject:
            share = weight({term})
            for place in holders[term]:
                shared[place] += share
        own, least = weight(subject), LEAST_OVERLAP - _ROUNDING
        places.update(place for place, both in shared.items() if 2 * both >= least * (own + gists[place].weight))
    return sorted(places, key=lambda n: (gists[n].time, gists[n].source, gists[n].line, gists[n].key))


def _restates(mention: Mention, reading: Sides, vector: bytes) -> bool:
    said = sides(mention.directive)
    # "Commit" or "run the tests" is an errand, and no sign that a rule about commits or tests was broken.
    is_errand = (
        not said.unwanted
        and not said.condition
        and bool(reading.unwanted or reading.condition)
        and not _is_meant(mention)
    )
    if is_errand or overlap(said.subject, reading.subject) < LEAST_OVERLAP:
        return False
    return relate(said, reading, similarity(mention.vector, vector)) == "same"


def _is_meant(mention: Mention) -> bool:
    return mention.standing >= LIKELY_RULE or any(kind.family is Family.FRUSTRATION for kind in mention.kinds)


def _readings(rule: MemoryRule) -> list[Sides]:
    return [sides(directive_of(part)) for part in rule_parts(rule.text)]


class KnownRules(Generic[Known]):
    """Written rules, or mentions from other projects, indexed by what they are about."""

    def __init__(self, entries: Iterable[tuple[Known, Sides, bytes]]) -> None:
        self._entries = list(entries)
        self._index = SubjectIndex()
        for _, said, _ in self._entries:
            self._index.add(said)
        # The same wherever `related` would give the same verdicts.
        self.checksum = digest(*((*map(sorted, said[:3]), vector.hex()) for _, said, vector in self._entries))

    def without(self, numbers: Set[int]) -> "KnownRules[Known]":
        """A view without the entries at these places."""
        view = copy(self)
        view._index, view.checksum = self._index.without(numbers), digest(self.checksum, sorted(numbers))
        return view

    def related(self, mention: Mention) -> Iterator[tuple[Relation, Known]]:
        """Those that could be the mention's rule or its opposite. Its wording is tried too, being free of the task."""
        if not self._entries:
            return
        for directive in (mention.directive, directive_of(mention.wording)):
            said = sides(directive)
            for number in self._index.nearest(said):
                known, other, vector = self._entries[number]
                yield relate(said, other, similarity(mention.vector, vector)), known


def index_written(rules: Sequence[MemoryRule]) -> KnownRules[MemoryRule]:
    return KnownRules((rule, reading, rule.vector) for rule in rules for reading in _readings(rule))


class SaidRules:
    """The likely rules among all projects' mentions. They are indexed once, however many projects ask."""

    def __init__(self, mentions: Iterable[tuple[int, Mention]]) -> None:
        """Each mention follows the id of its session."""
        likely = [(session, m) for session, m in mentions if m.standing >= LIKELY_RULE and not m.one_off]
        likely.sort(key=lambda pair: (-pair[1].standing, pair[1].key))
        self._known = KnownRules((mention, sides(mention.directive), mention.vector) for _, mention in likely)
        self._places: defaultdict[int, list[int]] = defaultdict(list)
        for number, (session, _) in enumerate(likely):
            self._places[session].append(number)

    def outside(self, sessions: Iterable[int]) -> KnownRules[Mention]:
        return self._known.without({number for session in sessions for number in self._places.get(session, ())})
