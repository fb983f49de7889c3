"""Recognise a rule among known ones: those that are written down, rejected, or said in another project."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from sayonce.findings.compare import (
    LIKELY_RULE,
    Relation,
    Sides,
    may_relate,
    relate,
    says_again,
    sides,
    similarity,
    takes_back,
    weight,
)
from sayonce.findings.containing import contains, differs_in_reach
from sayonce.findings.directives import parse_directive, rule_parts
from sayonce.findings.index import SubjectIndex
from sayonce.model.readings import Statement
from sayonce.model.signals import MEDIUM, Family
from sayonce.model.suggestions import MemoryRule
from sayonce.text.terms import comparable

Item = TypeVar("Item")
_REACH = 200
_LEAST_PART = 2  # terms; "no exceptions" is not the rule that it ends
_LINES_SEARCHED = 20  # a long line ranks low for a short rule, though it may contain it
_BLAMES = re.compile(r"(?i)\b(?:you(?! can| may)|again|i (?:\w+ )?(?:said|told))\b")
_RULES_RESTATED_AT_ONCE = 8  # a rule can stand in several files, and in several parts of a line


def sides_of(text: str) -> Sides:
    return sides(parse_directive(text))


class Known(NamedTuple, Generic[Item]):
    item: Item
    text: str
    said: Sides
    vector: bytes = b""
    is_part: bool = False  # of a longer line


class KnownRules(Generic[Item]):
    """A look-up takes no longer for there being many. Give those that matter most first."""

    def __init__(self, rules: Iterable[Known[Item]]) -> None:
        self._exact: defaultdict[str, list[Item]] = defaultdict(list)
        self._index = SubjectIndex[Known[Item]](_REACH)
        for known in rules:
            self._exact[comparable(known.text)].append(known.item)
            self._index.add(known.said, known)

    def exactly(self, text: str) -> list[Item]:
        return self._exact.get(comparable(text), []) if text else []

    def same(self, text: str) -> Item | None:
        """The item whose rule this is, in whatever words."""
        return next((item for verdict, item in self.related(text) if verdict == "same"), None)

    def related(self, text: str) -> Iterator[tuple[Relation, Item]]:
        """The items that could be this rule or its opposite, each with which it is."""
        yield from (("same", item) for item in self.exactly(text))
        yield from self._compare(text, sides_of(text), b"") if self._exact else ()

    def about(self, statement: Statement) -> Iterator[tuple[Relation, Item]]:
        """As `related`. What its reader said comes first."""
        if statement.withdraws and not statement.wording:  # it names only what the rule was about
            named = sides(statement.directive)
            yield from (("same", known.item) for known in self._index.nearest(named) if takes_back(named, known.said))
            return
        yield from (("same", item) for item in self.exactly(statement.wording))
        yield from (("opposite", item) for item in self.exactly(statement.opposes))
        if self._exact:
            text = statement.wording or statement.evidence.quote
            yield from self._compare(text, sides(statement.directive), _meaning(statement))

    def restated_by(self, statement: Statement) -> Iterator[Item]:
        """The items whose rule the statement says again, or complains was broken."""
        if statement.one_off or statement.withdraws or (statement.worded_by == "llm" and statement.standing < MEDIUM):
            return
        if statement.worded_by == "llm":
            yield from self.exactly(statement.wording)
        if _demands(statement):
            said = sides(statement.directive)
            for known in self._index.nearest(said, most=_RULES_RESTATED_AT_ONCE):
                is_fragment = known.is_part and weight(known.said.subject) < _LEAST_PART
                if not is_fragment and says_again(said, known.said):
                    yield known.item

    def _compare(self, text: str, said: Sides, vector: bytes) -> Iterator[tuple[Relation, Item]]:
        for known in self._index.nearest(said):
            yield relate(said, known.said, similarity(vector, known.vector)), known.item


class _WrittenRules(KnownRules[MemoryRule]):
    """A rule is written already if a line contains it, and is not if it narrows or widens the line."""

    def __init__(self, rules: Iterable[Known[MemoryRule]], vector_of: Callable[[str], bytes]) -> None:
        super().__init__(rules)
        self._vector_of = cache(vector_of)

    def _compare(self, text: str, said: Sides, vector: bytes) -> Iterator[tuple[Relation, MemoryRule]]:
        for known in self._index.nearest(said):
            needs_vector = vector and may_relate(said, known.said)
            closeness = similarity(vector, self._vector_of(known.item.text)) if needs_vector else None
            verdict = relate(said, known.said, closeness)
            if verdict != "same" or not differs_in_reach(known.text, text):
                yield verdict, known.item
        for known in self._index.nearest(said, 0, _LINES_SEARCHED):
            if contains(known.text, text):
                yield "same", known.item


def known_lines(lines: Iterable[tuple[str, Item]]) -> KnownRules[Item]:
    return KnownRules(Known(item, text, sides_of(text)) for text, item in lines)


def known_written(rules: Iterable[MemoryRule], vector_of: Callable[[str], bytes]) -> KnownRules[MemoryRule]:
    """Each sentence of a line counts, and so does its order without the reason. `vector_of` takes a rule's text."""
    parts = ((rule, part) for rule in rules for part in rule_parts(rule.text))
    return _WrittenRules(
        (Known(rule, part, sides_of(part), is_part=part != rule.text) for rule, part in parts), vector_of
    )


def known_statements(statements: Iterable[Statement]) -> KnownRules[Statement]:
    lasting = (item for item in statements if not (item.one_off or item.withdraws))
    likeliest_first = sorted(lasting, key=lambda item: (-item.standing, item.key))
    return KnownRules(Known(item, item.wording, sides(item.directive), _meaning(item)) for item in likeliest_first)


def restatements(written: KnownRules[MemoryRule], statements: Sequence[Statement]) -> dict[str, list[Statement]]:
    """By a rule's id, a statement of each turn that says it again, oldest first."""
    found: defaultdict[str, dict[tuple[str, str], Statement]] = defaultdict(dict)
    pairs = [(rule, statement) for statement in statements for rule in written.restated_by(statement)]
    for rule, statement in sorted(pairs, key=lambda pair: moment(pair[1])):
        found[rule.id][statement.evidence.source, statement.evidence.turn] = statement
    return {id: list(by_turn.values()) for id, by_turn in found.items()}


def moment(statement: Statement) -> tuple[float, str, int, str]:
    """A key that sorts the oldest first."""
    return statement.evidence.time or 0.0, statement.evidence.source, statement.position, statement.key


def _meaning(statement: Statement) -> bytes:
    """A language model has seen the known rules, so mere likeness does not overrule it."""
    return b"" if statement.worded_by == "llm" else statement.vector


def _demands(statement: Statement) -> bool:
    """An errand ("run the tests") or a report ("I ran the tests") is no sign that a rule about tests was broken."""
    if statement.wording:
        return statement.standing >= LIKELY_RULE or bool(statement.directive.unwanted) or _complains(statement)
    return _complains(statement) and _BLAMES.search(statement.evidence.quote) is not None


def _complains(statement: Statement) -> bool:
    return any(kind.family is Family.FRUSTRATION for kind in statement.kinds)
