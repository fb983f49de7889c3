"""Tell whether two instructions are one rule, opposite rules or unrelated."""

import math
from collections.abc import Set
from functools import lru_cache
from typing import Literal, NamedTuple

from sayonce.model.readings import Directive
from sayonce.text.terms import common_terms, rival_groups, terms

Relation = Literal["same", "opposite", "different"]

LIKELY_RULE = 0.3  # the standing from which a statement is taken for more than a passing order
COMMON_WEIGHT = 0.35
ENOUGH_OVERLAP = 0.75  # makes two sentences one rule with no help from similarity
LEAST_OVERLAP = 0.2  # below this, no similarity does
LEAST_SIMILARITY = 0.4
OVERLAP_AND_SIMILARITY = 1.1  # between those two, what their sum must reach
_NO_TERMS: frozenset[str] = frozenset()
_SIGNED_TO_OFFSET = bytes(value ^ 0x80 for value in range(256))


class Sides(NamedTuple):
    """A directive as sets of terms."""

    wanted: frozenset[str]
    unwanted: frozenset[str]
    condition: frozenset[str]
    subject: frozenset[str]  # all three together


@lru_cache(maxsize=16384)
def sides(directive: Directive) -> Sides:
    wanted = frozenset(directive.wanted)
    if not directive.unwanted and not directive.condition:
        return Sides(wanted, _NO_TERMS, _NO_TERMS, wanted)  # most are like this, and sets take room
    unwanted = frozenset(directive.unwanted)
    condition = frozenset(terms(directive.condition)) if directive.condition else _NO_TERMS
    return Sides(wanted, unwanted, condition, wanted | unwanted | condition)


def similarity(a: bytes, b: bytes) -> float | None:
    """The cosine of two int8 vectors, or None where either is missing."""
    if not a or len(a) != len(b):
        return None
    (first, first_norm), (second, second_norm) = _point(a), _point(b)
    if not first_norm or not second_norm:
        return None
    # The law of cosines lets `math.dist` do the loop in C, and spares importing numpy.
    return (first_norm**2 + second_norm**2 - math.dist(first, second) ** 2) / (2 * first_norm * second_norm)


@lru_cache(maxsize=4096)
def _point(vector: bytes) -> tuple[tuple[int, ...], float]:
    point = tuple(vector.translate(_SIGNED_TO_OFFSET))
    return point, math.dist(point, (128,) * len(point))


def relation(a: Directive, b: Directive, similarity: float | None = None) -> Relation:
    """Terms decide. Similarity only moves how many of them two sentences must share."""
    return relate(sides(a), sides(b), similarity)


def relate(a: Sides, b: Sides, similarity: float | None = None) -> Relation:
    if _choose_rivals(a, b):
        return "opposite" if _only_choice_differs(a, b) else "different"
    flipped = (a.wanted & b.unwanted) | (a.unwanted & b.wanted)
    if flipped:
        if _contradict(a, b, similarity):
            return "opposite"
        if is_swap(a, b) or weight(flipped) > weight((a.wanted & b.wanted) | (a.unwanted & b.unwanted)) / 2:
            return "different"
    return "same" if _agree(a, b, similarity) else "different"


def may_relate(a: Sides, b: Sides) -> bool:
    """Whether any similarity would make them one rule or opposites. This is quicker to tell than the similarity."""
    return relate(a, b, math.inf) != "different"


def picks_a_rival(directive: Directive) -> bool:
    """Whether it is a bare choice between tools or conventions of one kind, such as "tabs, not spaces"."""
    group_of = rival_groups()
    wanted, unwanted = ({group_of[t] for t in side if t in group_of} for side in (directive.wanted, directive.unwanted))
    return bool(wanted & unwanted) and len(directive.wanted) + len(directive.unwanted) <= 4


def takes_back(withdrawal: Sides, rule: Sides) -> bool:
    """Whether the rule is about what a withdrawal names, and about little else."""
    named = withdrawal.subject - common_terms()
    is_named = bool(named) and named <= (rule.unwanted if withdrawal.unwanted else rule.subject)
    return is_named and max(overlap(named, rule.subject), overlap(named, rule.unwanted)) >= 0.5


def says_again(said: Sides, rule: Sides) -> bool:
    """Whether it is the rule itself: most of the rule's terms, each on its side, and hardly any others."""
    if relate(said, rule) != "same":
        return False
    if not rival_groups().keys().isdisjoint(said.subject & rule.subject) and (
        _is_half_of(said, rule) or _is_half_of(rule, said)
    ):
        return True
    is_whole = weight(said.subject & rule.subject) >= ENOUGH_OVERLAP * weight(rule.subject)
    return is_whole and weight(said.subject - rule.subject) < 1


def is_swap(a: Sides, b: Sides) -> bool:
    """Whether one says "this, not that" and the other "that, not this"."""
    return not a.wanted.isdisjoint(b.unwanted) and not a.unwanted.isdisjoint(b.wanted)


def weight(subject: Set[str]) -> float:
    return len(subject) - (1 - COMMON_WEIGHT) * len(subject & common_terms())


def overlap(a: Set[str], b: Set[str]) -> float:
    """Dice's coefficient, with common terms counting for less."""
    shared = a & b
    return 2 * weight(shared) / (weight(a) + weight(b)) if shared else 0.0


def _agree(a: Sides, b: Sides, similarity: float | None) -> bool:
    shared = overlap(a.subject, b.subject)
    if shared < LEAST_OVERLAP:
        return False
    is_close = similarity is not None and similarity >= max(LEAST_SIMILARITY, OVERLAP_AND_SIMILARITY - shared)
    if _is_half_of(a, b) or _is_half_of(b, a):
        return not _other_conditions(a, b)
    return (shared >= ENOUGH_OVERLAP or is_close) and not _other_conditions(a, b) and not _other_objects(a, b)


def _is_half_of(part: Sides, contrast: Sides) -> bool:
    """Whether one is "use bun" or "no npm", and the other "use bun, not npm"."""
    if not (contrast.wanted and contrast.unwanted) or (part.wanted and part.unwanted):
        return False
    side = contrast.unwanted if part.unwanted else contrast.wanted
    return weight(part.subject) >= 1 and overlap(part.subject, side) >= 0.8


def _other_conditions(a: Sides, b: Sides) -> bool:
    return bool(a.condition and b.condition) and not (a.condition & b.subject or b.condition & a.subject)


def _other_objects(a: Sides, b: Sides) -> bool:
    """Whether each names something that the other does not, as "not on Fridays" and "not without a review" do."""
    return _names_more(a, b) and _names_more(b, a)


def _names_more(a: Sides, b: Sides) -> bool:
    own = (a.subject - common_terms() | a.condition) - b.subject
    if not own:
        return False
    openings = {term[:5] for term in b.subject if term.isalpha()}  # "validate" and "validation" are one
    return any(not term.isalpha() or term[:5] not in openings for term in own)


def _contradict(a: Sides, b: Sides, similarity: float | None) -> bool:
    # "Push" does not take back "never push without asking".
    if (a.condition or b.condition) and overlap(a.condition, b.condition) < 0.8:
        return False
    if is_swap(a, b):
        return overlap(a.subject, b.subject) >= 0.6 and not _other_objects(a, b)
    if a.wanted & b.wanted or a.unwanted & b.unwanted or (similarity is not None and similarity < LEAST_SIMILARITY):
        return False
    return max(overlap(a.wanted, b.unwanted), overlap(a.unwanted, b.wanted)) >= 0.85


def _choose_rivals(a: Sides, b: Sides) -> bool:
    group_of = rival_groups()
    if group_of.keys().isdisjoint(a.wanted):
        return False
    chosen = {group_of[term] for term in a.wanted - b.wanted if term in group_of}
    return any(group_of.get(term) in chosen for term in b.wanted - a.wanted)


def _only_choice_differs(a: Sides, b: Sides) -> bool:
    rest_of_a, rest_of_b = (one.subject - rival_groups().keys() for one in (a, b))
    if is_swap(a, b):
        return not (rest_of_a and rest_of_b) or overlap(rest_of_a, rest_of_b) > 0.5
    return weight(rest_of_a ^ rest_of_b) < 1
