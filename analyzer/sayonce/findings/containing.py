"""Tell a rule that a written line already contains from one that narrows or widens the line."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from sayonce.findings.compare import weight
from sayonce.findings.directives import LONGEST_SENTENCE, parse_directive
from sayonce.text import lexicon
from sayonce.text.terms import common_terms, term_set, token_terms, tokens

_PLACES = frozenset(
    ("in", "on", "for", "under", "inside", "within", "during", "when", "while", "if", "unless", "except")
)
_TIMES = frozenset(("before", "after", "without", "until"))  # they limit a ban, but only say when to follow an order
_JOINS = frozenset((",", "and", "or", "nor"))
_COMMAND = re.compile(r"`([^`]+)`")
_EVERYWHERE = term_set("project repo repository codebase future general case time session")


def contains(line: str, rule: str) -> bool:
    """Whether the line says all that the rule does: as one stretch of it, or as one item of a list in it."""
    for command in _COMMAND.findall(line[:LONGEST_SENTENCE]):  # typed bare, "make" in "make lint" is no term
        if " " in command and f" {command} " in f" {rule.rstrip('.!')} ":
            rule = rule.replace(command, f"`{command}`")
    whole, part = parse_directive(line), parse_directive(rule)
    if weight({*part.wanted, *part.unwanted}) < 1 or not term_set(part.condition) <= term_set(line):
        return False
    words = tokens(line[:LONGEST_SENTENCE])
    for own, written in ((part.wanted, whole.wanted), (part.unwanted, whole.unwanted)):
        asked = [term for term in own if term not in _EVERYWHERE]
        starts = (start for start in range(len(words)) if set(asked) <= set(written) and _reads(words, start, asked))
        if own and all(_is_limited(words, start, rule, bool(part.unwanted)) for start in starts):
            return False
    return True


def differs_in_reach(line: str, rule: str) -> bool:
    """Whether they are one order, which one of them limits to a place or a case that the other does not name."""
    shorter, longer = sorted((line, rule), key=lambda text: len(term_set(text)))
    if not term_set(shorter) <= term_set(longer):
        return False
    markers = _PLACES | _TIMES if longer is rule or parse_directive(rule).unwanted else _PLACES
    return any(limit.isdisjoint(term_set(shorter)) for limit in _limits(tokens(longer[:LONGEST_SENTENCE]), markers))


def _reads(words: Sequence[str], start: int, asked: Sequence[str]) -> bool:
    """Whether these terms follow from `start` as whole phrases, with only other items of a list between them."""
    left, may_go_on = list(asked), True
    if not left or token_terms(words[start])[:1] != (left[0],) or (start and _names_something(words[start - 1])):
        return False
    if len(asked) == 1:  # one word says little, unless it is all that its clause says
        before, after = (takewhile(_is_in_clause, side) for side in (reversed(words[:start]), words[start + 1 :]))
        return not any(map(_names_something, (*before, *after)))
    for word in words[start:]:
        if not left:
            return not _names_something(word)
        found = list(token_terms(word))
        if found and may_go_on and left[: len(found)] == found:
            del left[: len(found)]
        elif word in _JOINS or _names_something(word):
            may_go_on = word in _JOINS
    return not left


def _is_in_clause(word: str) -> bool:
    return word not in _JOINS | _PLACES | _TIMES and word not in ";:.(—"


def _names_something(word: str) -> bool:
    directive = parse_directive(word)
    return word not in _JOINS | _PLACES | _TIMES and not common_terms().issuperset(directive.wanted)


def _is_limited(words: Sequence[str], start: int, rule: str, is_ban: bool) -> bool:
    """Whether a limit that opens the line, or the first in the order at `start`, is one that the rule lacks."""
    markers = _PLACES | _TIMES if is_ban else _PLACES
    orders = (
        at for at in range(start + 1, len(words)) if words[at - 1] == "and" and words[at] in lexicon.words("verbs")
    )
    last = max(at for at, word in enumerate(words) if not term_set(rule).isdisjoint(token_terms(word)))
    own = words[start : next((at for at in orders if at > last), None)]
    own = list(takewhile(lambda word: word in markers or word not in _TIMES, own))
    stretches = (words, own) if words[0] in markers else (own,)
    firsts = (next(_limits(stretch, markers), None) for stretch in stretches)
    return any(limit and limit.isdisjoint(term_set(rule)) for limit in firsts)


def _limits(words: Sequence[str], markers: frozenset[str]) -> Iterator[frozenset[str]]:
    """The terms of each phrase such as "on Fridays" or "in tests", up to the end of the first sentence."""
    for at, word in enumerate(words):
        if word in (".", ";", "because", "so"):
            return
        if word in markers:
            phrase = re.split(rf" (?:[;:.(—]|{'|'.join(_PLACES | _TIMES)}|so|because) ", " ".join(words[at:]))[0]
            if limit := term_set(phrase.partition(" ")[2].partition(" , ")[0]) - _EVERYWHERE:
                yield limit
