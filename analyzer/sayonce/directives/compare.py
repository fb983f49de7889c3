"""Tell whether two instructions are one rule, opposite rules or unrelated."""

import math
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from sayonce.directives.terms import common_terms, rival_groups, terms
from sayonce.model.topics import Directive

Relation = Literal["same", "opposite", "different"]
COMMON_WEIGHT = 0.35
_SIGNED_TO_OFFSET = bytes(value ^ 0x80 for value in range(256))


@dataclass(frozen=True, slots=True)
class Sides:
    """A directive as sets of terms."""

    wanted: frozenset[str]
    unwanted: frozenset[str]
    condition: frozenset[str]
    subject: frozenset[str]


@lru_cache(maxsize=16384)
def sides(directive: Directive) -> Sides:
    wanted, unwanted = frozenset(directive.wanted), frozenset(directive.unwanted)
    condition = frozenset(terms(directive.condition)) if directive.condition else frozenset()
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
    flipped = (a.wanted & b.unwanted) | (a.unwanted & b.wanted)
    agreed = (a.wanted & b.wanted) | (a.unwanted & b.unwanted)
    if _rivals(a, b):
        return "opposite" if _only_choice_differs(a, b) else "different"
    if flipped and _contradict(a, b):
        return "opposite"
    if weight(flipped) > weight(agreed) / 2:
        return "different"
    return "same" if _agree(a, b, similarity) else "different"


def weight(subject: Set[str]) -> float:
    return len(subject) - (1 - COMMON_WEIGHT) * len(subject & common_terms())


def overlap(a: Set[str], b: Set[str]) -> float:
    """Dice's coefficient, with common terms counting for less."""
    shared = a & b
    return 2 * weight(shared) / (weight(a) + weight(b)) if shared else 0.0


def _agree(a: Sides, b: Sides, similarity: float | None) -> bool:
    if _other_conditions(a, b):
        return False
    shared = overlap(a.subject, b.subject)
    if shared >= 0.75 or _is_half_of(a, b) or _is_half_of(b, a):
        return True
    return similarity is not None and shared >= 0.2 and shared + similarity >= 1.1


def _is_half_of(part: Sides, contrast: Sides) -> bool:
    """Whether one is "use bun" or "no npm", and the other "use bun, not npm"."""
    if not (contrast.wanted and contrast.unwanted) or weight(part.subject) < 1:
        return False
    side = contrast.unwanted if part.unwanted else contrast.wanted
    return not (part.wanted and part.unwanted) and overlap(part.subject, side) >= 0.8


def _other_conditions(a: Sides, b: Sides) -> bool:
    return bool(a.condition and b.condition) and not (a.condition & b.subject or b.condition & a.subject)


def _contradict(a: Sides, b: Sides) -> bool:
    # "Push" does not take back "never push without asking".
    if (a.condition or b.condition) and overlap(a.condition, b.condition) < 0.8:
        return False
    swapped = bool(a.wanted & b.unwanted and a.unwanted & b.wanted)
    if swapped:
        return overlap(a.subject, b.subject) >= 0.6
    return max(overlap(a.wanted, b.unwanted), overlap(a.unwanted, b.wanted)) >= 0.8


def _rivals(a: Sides, b: Sides) -> bool:
    group_of = rival_groups()
    chosen = {group_of[term] for term in a.wanted - b.wanted if term in group_of}
    return bool(chosen) and any(group_of.get(term) in chosen for term in b.wanted - a.wanted)


def _only_choice_differs(a: Sides, b: Sides) -> bool:
    rest_of_a, rest_of_b = ({term for term in one.subject if term not in rival_groups()} for one in (a, b))
    if a.wanted & b.unwanted and a.unwanted & b.wanted:
        return not (rest_of_a and rest_of_b) or overlap(rest_of_a, rest_of_b) >= 0.5
    return weight(rest_of_a ^ rest_of_b) < 1
