"""Tell a choice of technology or convention from one about today's task."""

import re
from collections.abc import Sequence

from sayonce.findings.lasting import is_one_off
from sayonce.model.decisions import Decision
from sayonce.text.lexicon import words
from sayonce.text.options import fold, is_name, kinds_of, known_names, option_terms, specific_terms
from sayonce.text.regex import lazy_regex

_MOST_OTHER_TERMS = 1
_LONGEST_QUOTE = 400
_PLACE = lazy_regex(r"/|\w\.(?!js\b)[a-z]")
_ADOPTING_VERB = lazy_regex(
    r"^(?:use|using|adopt|keep|(?:switch|migrate|move) to|(?:stay|stick|go) with|(?:stay|standardi[sz]e) on) ",
    re.IGNORECASE,
)
_WHICH_TO_USE = lazy_regex(r"\b(?:should|shall|do|would|whether)\b.{0,20}\b(?:use|adopt|(?:switch|migrate) to)\b")
_REFUSING = frozenset(("no", "not", "never", "neither", "don't", "without", "avoid", "ditch", "scrap"))
_FOR_ONE_TASK = lazy_regex(
    r"\b(?:today|hoy|hoje|aujourd'hui|heute|for starters|temporary|one-off|throwaway|here"
    r"|(?:this|the) (?:pr|task|branch|commit|ticket|bug|demo|spike|experiment|prototype)"
    r"|this (?:one|test|file|script|function|run|migration|fix|change))\b|今天|今日|先用"
)
_SUBJECT = lazy_regex(
    r"\b(?:for(?! (?:now|me|us|this|that|it|its|their|today|sure|the moment)\b)|para|pour|fur) "
    r"(?P<subject>.+?)(?=[.,;:!?](?: |$)|[\n—–，。(]| - |$"
    r"| (?:because|since|as|so|instead|rather|not|or|vs|versus|porque|parce|weil|o|ou|oder)\b)"
)
_A_REASON = lazy_regex(r"\b(?:support|performance|simplicity|ecosystem|speed|safety|consistency|reliability|reasons)\b")
_WHOLE_PROJECT = "project app repo codebase everything new"


def settling_words(decision: Decision) -> str:
    """What the person typed to settle it. The words of a dialog are the agent's."""
    return decision.evidence[-1].quote[:_LONGEST_QUOTE] if decision.via == "typed" else ""


def product_in(option: str) -> str:
    """The "Redis" of "Switch to Redis"."""
    return _ADOPTING_VERB.sub("", option)


def is_technology(option: str) -> bool:
    """Whether the option is to use a known technology or convention, and little else."""
    product = product_in(option)
    names = known_names(product)
    if not names or len(option_terms(product) - names) > _MOST_OTHER_TERMS or ";" in product or _PLACE.search(product):
        return False
    first = fold(product).split()[0]
    # "Remove Redis" is a task, but "rebase" is a name.
    return not (first in words("verbs") or first in _REFUSING) or bool(known_names(first))


def are_rivals(chosen: str, alternatives: Sequence[str]) -> bool:
    return is_technology(chosen) and any(
        kinds_of(chosen) & kinds_of(other) and known_names(other) != known_names(chosen) for other in alternatives
    )


def is_lasting(decision: Decision) -> bool:
    said = f"{decision.question}\n{settling_words(decision)}"
    if not decision.chosen or decision.confidence == "low" or is_one_off(said) or _FOR_ONE_TASK.search(fold(said)):
        return False
    if is_technology(decision.chosen):
        return True
    # Names that no list knows count where the question was which of them to use.
    products = all(is_name(each) and not _PLACE.search(each) for each in (decision.chosen, *decision.alternatives))
    return bool(decision.alternatives and products and _WHICH_TO_USE.search(fold(decision.question)))


def subject_of(decision: Decision) -> str:
    """What the choice is for, as in "Redis or Memcached for sessions?"; empty if it is for the whole project."""
    said = settling_words(decision)
    at = fold(said).find(fold(decision.chosen)) if decision.chosen else -1
    after_name = said[at + len(decision.chosen) :].lstrip("` ,") if at >= 0 else ""
    for text, find in ((after_name, _SUBJECT.match), (decision.question, _SUBJECT.search)):
        found = find(fold(text))
        if found and subject_terms(text[slice(*found.span("subject"))]) and not _A_REASON.search(found[0]):
            return text[slice(*found.span())]
    return ""


def subject_terms(subject: str) -> frozenset[str]:
    return specific_terms(subject) - option_terms(_WHOLE_PROJECT)
