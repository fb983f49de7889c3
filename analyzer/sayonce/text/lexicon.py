"""The word lists in `words/`, each read when it is first needed."""

from functools import cache
from pathlib import Path


def lines(name: str) -> list[str]:
    text = (Path(__file__).parent / "words" / f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


@cache
def groups(name: str) -> tuple[tuple[str, ...], ...]:
    """The lines of a list, each split at spaces. An underscore joins the words of a phrase."""
    return tuple(tuple(word.replace("_", " ") for word in line.split()) for line in lines(name))


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(word for group in groups(name) for word in group)


@cache
def heads(name: str) -> dict[str, str]:
    """Map each word of a list to the first word of its line."""
    return {word: group[0] for group in groups(name) for word in group[1:]}


def is_verb(word: str) -> bool:
    return word.lower().removeprefix("re-").removeprefix("auto-") in words("verbs")


@cache
def word_class(name: str, listed_in: str = "grammar") -> frozenset[str]:
    """One of the classes of a list whose lines each start with a class's name."""
    return frozenset(word for label, *members in groups(listed_in) if label == name for word in members)
