"""Tell a choice of technology or convention from one about today's task."""

from collections.abc import Sequence

from sayonce.decisions.words import Words, is_name, kinds_of, known_names, terms

_MOST_OTHER_TERMS = 1


def is_technology(option: str) -> bool:
    """Whether the option is a known technology or convention, and little else."""
    names = known_names(option)
    return bool(names) and len(terms(option) - names) <= _MOST_OTHER_TERMS and ";" not in option


def are_rivals(chosen: str, alternatives: Sequence[str]) -> bool:
    return is_technology(chosen) and any(
        kinds_of(chosen) & kinds_of(other) and known_names(other) != known_names(chosen) for other in alternatives
    )


def is_lasting(chosen: str, alternatives: Sequence[str], question: str, said: str) -> bool:
    if not chosen or Words.of(f"{question}\n{said}").find("temporary"):
        return False
    if is_technology(chosen):
        return True
    products = [option for option in (chosen, *alternatives) if is_name(option) and not _names_a_place(option)]
    asked = Words.of(question).without("filler")
    return len(products) == len(alternatives) + 1 > 1 and asked.opens_with("question") is not None


def _names_a_place(option: str) -> bool:
    return "/" in option or "." in option.strip("`").removesuffix(".js")
