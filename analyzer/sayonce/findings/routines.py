"""Tell a routine order, such as "commit and release", from a rule. It recurs, but the person chooses each moment."""

import re
from collections.abc import Iterable
from functools import cache

from sayonce.findings.directives import parse_directive
from sayonce.findings.lasting import asks_to_remember, lasting_cue
from sayonce.model.readings import Directive, Statement
from sayonce.text.terms import term_set

_STEPS = "commit push pull merge rebase release publish deploy ship tag bump pr build test lint continue proceed"
_AROUND_THEM = (
    "run cut open create make change code work fix new branch main master origin remote version patch minor "
    "production staging skill command everything"
)
_SLASH_COMMAND = re.compile(r"/[\w:-]+")
ADVICE = "A routine, so nothing to write down. If it has several steps, a script or slash command saves typing them."


@cache
def _terms() -> tuple[frozenset[str], frozenset[str]]:
    return term_set(_STEPS), term_set(f"{_STEPS} {_AROUND_THEM}")


def is_routine(sentence: str) -> bool:
    """Whether it only names steps of checking and shipping, with no ban, no condition and no word that it lasts."""
    if _SLASH_COMMAND.fullmatch(sentence.strip()):
        return True
    said = parse_directive(sentence)
    if said.unwanted or said.condition or _names_more(said) or _terms()[0].isdisjoint(said.wanted):
        return False
    return not (lasting_cue(sentence) or asks_to_remember(sentence))


def are_routine(statements: Iterable[Statement]) -> bool:
    """Whether every telling is a routine order. A language model that takes one for a rule has seen more than this."""
    return all(
        item.worded_by != "llm" and _may_be_routine(item) and is_routine(item.evidence.quote) for item in statements
    )


def _may_be_routine(statement: Statement) -> bool:
    """Its stored terms spare most quotes the parsing."""
    return statement.evidence.quote.lstrip().startswith("/") or not _names_more(statement.directive)


def _names_more(said: Directive) -> bool:
    return not all(term in _terms()[1] or term.startswith("-") for term in said.wanted)
