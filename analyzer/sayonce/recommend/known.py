"""Recognise a rule that is already written down, or that was said elsewhere."""

from collections.abc import Iterable
from functools import lru_cache

from sayonce.directives.compare import Relation, relate, relation, sides, similarity
from sayonce.directives.parse import parse_directive
from sayonce.model.suggestions import MemoryRule
from sayonce.model.topics import Directive, Mention


@lru_cache(maxsize=2048)
def directive_of(text: str) -> Directive:
    return parse_directive(text)


def same_rule(a: str, b: str) -> bool:
    """Whether two lines say the same, in whatever words."""
    return a.casefold().split() == b.casefold().split() or relation(directive_of(a), directive_of(b)) == "same"


def restatements(rule: MemoryRule, mentions: Iterable[Mention]) -> list[Mention]:
    """The mentions that say a written rule again or complain that it was broken, in the order given."""
    written = directive_of(rule.text)
    return [m for m in mentions if not m.one_off and relation_to(m, written, rule.vector) == "same"]


def relation_to(mention: Mention, directive: Directive, vector: bytes) -> Relation:
    said, other = sides(mention.directive), sides(directive)
    if said.subject.isdisjoint(other.subject):
        return relate(said, other)
    return relate(said, other, similarity(mention.vector, vector))
