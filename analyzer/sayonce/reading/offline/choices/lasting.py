"""Tell a choice of technology or convention from one about today's task."""

import re
from collections.abc import Sequence

from sayonce.reading.offline.choices.words import Words, is_name, kinds_of, known_names, terms

_MOST_OTHER_TERMS = 1
_PLACE = re.compile(r"/|\w\.(?!js\b)[a-z]")
_ADOPTING_VERB = re.compile(
    r"^(?:use|using|adopt|keep|(?:switch|migrate|move) to|(?:stay|stick|go) with|(?:stay|standardi[sz]e) on) ",
    re.IGNORECASE,
)
_ADOPTING = re.compile(r"\b(?:use|using|adopt|adopting|(?:switch|migrate) to)\b")


def product_in(option: str) -> str:
    """The "Redis" of "Switch to Redis"."""
    return _ADOPTING_VERB.sub("", option)


def is_technology(option: str) -> bool:
    """Whether the option is to use a known technology or convention, and little else."""
    product = product_in(option)
    names, words = known_names(product), Words.of(product)
    if not names or len(terms(product) - names) > _MOST_OTHER_TERMS or ";" in product or _PLACE.search(product):
        return False
    acts = words.opens_with("verb") or words.opens_with("start") or words.opens_with("negation")
    return not acts or bool(known_names(acts[0]))  # "Remove Redis" is a task, but "rebase" is a name


def are_rivals(chosen: str, alternatives: Sequence[str]) -> bool:
    return is_technology(chosen) and any(
        kinds_of(chosen) & kinds_of(other) and known_names(other) != known_names(chosen) for other in alternatives
    )


def is_lasting(chosen: str, alternatives: Sequence[str], question: str, said: str) -> bool:
    if not chosen or Words.of(f"{question}\n{said}").find("temporary"):
        return False
    if is_technology(chosen):
        return True
    # Names that no list knows count where the question was which of them to use.
    products = all(is_name(option) and not _PLACE.search(option) for option in (chosen, *alternatives))
    asked = Words.of(question)
    return bool(alternatives and products and asked.find("question") and _ADOPTING.search(asked.shape))
