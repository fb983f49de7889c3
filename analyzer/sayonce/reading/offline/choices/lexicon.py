"""The phrases and names of data/, read and compiled on first use."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

Role = Literal[
    "filler",  # opens a clause and says nothing: "okay, so"
    "assent",  # agrees without naming anything
    "deferral",  # agrees to the agent's advice, which may be a no to its question
    "dissent",  # a plain no
    "no_opinion",  # answers a question without choosing
    "commit",  # settles on what follows it
    "commit_after",  # settles on what precedes it
    "order",  # asks for what follows, which is a choice only if that was in play
    "approval",  # likes what precedes it
    "objection",  # dislikes what precedes it
    "tentative",  # gives what follows a try
    "start",  # begins work on what follows
    "proposal",  # suggests what follows
    "recommended",  # favours what precedes it
    "polite",  # stands before the verb of a request
    "verb",  # opens a request
    "question",  # asks for a choice
    "weak_question",  # does so only with a question mark or two options
    "either_question",  # does so only with two options
    "open_question",  # asks for more than a yes or no
    "dropping",  # does away with what follows it
    "either",  # stands between options
    "between",  # makes `also` stand between options
    "also",
    "comparison",  # a "vs" that offers nothing to choose
    "offer",  # opens an agent's question
    "auxiliary",  # opens a question that asks for a fact
    "pronoun",  # leans on what was said before
    "determiner",  # opens the object of a verb
    "invitation",  # shows that a list is there to choose from
    "open_choice",  # opens a statement of options with "or" between them
    "one_way",  # opens a sentence that states an option
    "other_way",  # opens one that states its rival
    "report_part",  # a heading that names no option
    "label",  # the word before an option's number or letter
    "item",  # the word before the number of a question
    "after_label",  # may follow a bare number or letter
    "first",
    "second",
    "third",
    "last",
    "every",
    "contrast",  # rejects what follows it
    "contrast_after",  # rejects what precedes it
    "preferred_to",  # rejects what follows it, if that is a name
    "change",  # the two halves of "switch from X to Y"
    "change_to",
    "subject",  # says what the choice is for
    "reason",  # the reason follows it
    "reason_after",  # the reason precedes it
    "explanation",  # opens a clause that gives a reason without saying so
    "negation",
    "condition",  # opens a clause that commits to nothing
    "reversal",
    "tradeoff",  # each pattern counts as one distinct marker
    "drawback",  # turns from what is good about an option to what is not
    "temporary",
    "errand",  # a step of the work, as against a way of doing it
    "next_task",  # asks what to do next, not how
    "service",  # offers to do something
    "hold_off",  # the other side of an offer that holds no real alternative
    "weighing",  # shows that alternatives are being weighed
    "stance",  # keeps or drops something
    "narrowing",  # takes less than was offered
    "second_opinion",  # hands over someone else's words to be judged
    "making_do",  # settles for something until later
    "acknowledgement",  # opens the agent's reply to a decision
    "undertaking",  # opens what the agent says that it will do
    "groundwork",  # what it does before it changes anything
]

_DATA = Path(__file__).with_name("data")
_WORD_START = r"(?:(?<![a-z0-9_'])|(?=['(+&]|(?m:^)))"
_WORD_END = r"(?:(?<![a-z0-9])|(?![a-z0-9_]|'[a-z]))"


@dataclass(frozen=True, slots=True)
class Technologies:
    spellings: dict[str, str]  # every spelling, to the first
    kinds: dict[str, str]
    everyday: frozenset[str]


@cache
def data(name: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads((_DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def languages() -> dict[str, dict[str, Any]]:
    entries = (_DATA / "phrases").iterdir()
    codes = sorted(entry.name.removesuffix(".toml") for entry in entries if entry.name.endswith(".toml"))
    return {code: data(f"phrases/{code}") for code in codes}


@cache
def _folding() -> dict[int, str]:
    latin = map(chr, [*range(0x41, 0x5B), *range(0xC0, 0x250)])
    table = {ord(letter): unicodedata.normalize("NFD", letter)[0].lower()[0] for letter in latin}
    ornate = zip("０１２３４５６７８９①②③④⑤⑥⑦⑧⑨？！’", "0123456789123456789?!'", strict=True)
    return table | {ord(sign): plain for sign, plain in ornate}


def fold(text: str) -> str:
    """Lower case without accents, at the same offsets."""
    return text.lower() if text.isascii() else text.translate(_folding())


@cache
def phrase(*roles: Role) -> re.Pattern[str]:
    """The phrases of these roles in all languages, for folded text."""
    return _compile(roles, "(?:{})")


@cache
def numbered_phrase(role: Role) -> re.Pattern[str]:
    """The same, where a match's `lastindex` tells which pattern it was."""
    return _compile((role,), "({})")


def _folded(pattern: str) -> str:
    """Escapes keep their case, since "\\S" is not "\\s"."""
    return re.sub(r"(\\.)|[^\\]+", lambda part: part[1] or fold(part[0]), pattern)


def _compile(roles: tuple[Role, ...], group: str) -> re.Pattern[str]:
    spaced: list[str] = []
    unspaced: list[str] = []
    for language in languages().values():
        patterns = [pattern for role in roles for pattern in language.get(role, {}).get("patterns", ())]
        (spaced if language["spaced"] else unspaced).extend(group.format(_folded(pattern)) for pattern in patterns)
    return re.compile(
        f"{_WORD_START}(?:{'|'.join(spaced) or '(?!)'}){_WORD_END}|(?![ -~])(?:{'|'.join(unspaced) or '(?!)'})"
    )


@cache
def word_list(name: Literal["stopwords", "vague"]) -> frozenset[str]:
    return frozenset(word for language in languages().values() for word in fold(language[name]).split())


def abbreviations() -> dict[str, str]:
    return {short: words for each in languages().values() for short, words in each.get("abbreviations", {}).items()}


@cache
def numerals() -> dict[str, str]:
    """The digit for each number that may be spelled out, as in "option two"."""
    lists = (fold(language.get("numerals", "")).split() for language in languages().values())
    return {word: str(number) for words in lists for number, word in enumerate(words, 1)}


@cache
def qualities() -> dict[str, re.Pattern[str]]:
    """What an option may be picked for, with the words that say it in any language."""
    words: dict[str, list[str]] = {}
    for language in languages().values():
        for quality, forms in language.get("qualities", {}).items():
            words.setdefault(quality, []).extend(map(re.escape, fold(forms).split()))
    return {quality: re.compile(f"{_WORD_START}(?:{'|'.join(forms)}){_WORD_END}") for quality, forms in words.items()}
