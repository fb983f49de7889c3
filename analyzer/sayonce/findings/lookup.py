"""Look a rule up among many, in time that does not grow with their number."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from sayonce.findings.compare import Relation, Sides, relate, sides
from sayonce.findings.directives import rule_parts
from sayonce.findings.index import SubjectIndex
from sayonce.findings.known import directive_of
from sayonce.model.suggestions import MemoryRule, Suggestion

Item = TypeVar("Item")


def plain(text: str) -> str:
    """The text without the differences that never matter: case, spacing, backticks and a full stop."""
    return " ".join(text.casefold().replace("`", "").split()).rstrip(".")


class RuleLookup(Generic[Item]):
    def __init__(self, entries: Iterable[tuple[str, Item]]) -> None:
        self._entries = list(entries)
        self._exact = {plain(text): item for text, item in reversed(self._entries)}

    def same(self, text: str) -> Item | None:
        """The item whose rule this is, in whatever words."""
        exact = self._exact.get(plain(text))
        return self._related(text, "same") if exact is None else exact

    def opposite(self, text: str) -> Item | None:
        return self._related(text, "opposite")

    def _related(self, text: str, wanted: Relation) -> Item | None:
        if not self._entries:
            return None
        said = sides(directive_of(text))
        near = self._index.nearest(said)
        return next((self._entries[n][1] for n in near if relate(said, self._readings[n]) == wanted), None)

    @cached_property
    def _readings(self) -> list[Sides]:
        return [sides(directive_of(text)) for text, _ in self._entries]

    @cached_property
    def _index(self) -> SubjectIndex:
        index = SubjectIndex()
        for reading in self._readings:
            index.add(reading)
        return index


def written_lookup(rules: Sequence[MemoryRule]) -> RuleLookup[MemoryRule]:
    return RuleLookup((text, rule) for rule in rules for text in dict.fromkeys((rule.text, *rule_parts(rule.text))))


def not_yet_said(
    choices: Sequence[Suggestion], stated: Sequence[Suggestion], written: Sequence[MemoryRule]
) -> list[Suggestion]:
    """The suggestions made from decisions that are neither a stated rule nor a written one, whatever their reasons."""
    if not choices:
        return []
    lines = [item.text for item in stated] + [rule.text for rule in written]
    known = RuleLookup((text, True) for line in lines for text in rule_parts(line))
    return [item for item in choices if not any(map(known.same, (item.text, *rule_parts(item.text)[1:2])))]
