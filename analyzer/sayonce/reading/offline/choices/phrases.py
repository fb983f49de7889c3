"""The phrases of languages/, and the stretches of text in which they are looked for."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from sayonce.text.options import CODE, EDGES, fold

Role = Literal[
    "filler",  # opens a clause and says nothing: "okay, so"
    "assent",  # agrees without naming anything
    "commit",  # settles on what follows it
    "commit_after",  # settles on what precedes it
    "order",  # asks for what follows, which is a choice only if that was in play
    "approval",  # likes what precedes it
    "objection",  # is against what the clause names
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
    "keeping",  # holds on to it
    "either",  # stands between options
    "between",  # makes `also` stand between options
    "also",
    "comparison",  # a "vs" that offers nothing to choose
    "offer",  # opens an agent's question
    "auxiliary",  # opens a question that asks for a fact
    "pronoun",  # leans on what was said before
    "invitation",  # shows that a list is there to choose from
    "label",  # the word before an option's number or letter
    "item",  # the word before the number of a question
    "after_label",  # may follow a bare number or letter
    "first",
    "second",
    "third",
    "last",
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
    "errand",  # a step of the work, as against a way of doing it
    "next_task",  # asks what to do next, not how
    "service",  # offers to do something
    "second_opinion",  # hands over someone else's words to be judged
]

_CLAUSE_END = re.compile(r"[.,;:!?](?: |$)|[\n—–，。(]| - ")
_WORD_START = r"(?:(?<![a-z0-9_'])|(?=['(+&]|(?m:^)))"
_WORD_END = r"(?:(?<![a-z0-9])|(?![a-z0-9_]|'[a-z]))"


@dataclass(frozen=True, slots=True)
class Words:
    """Text as it was written, beside the folded copy with code masked in which phrases are looked for."""

    text: str
    shape: str

    @staticmethod
    def of(text: str) -> "Words":
        masked = CODE.sub(lambda code: f"`{'x' * (len(code[0]) - 2)}`", text) if "`" in text else text
        return Words(text, fold(masked))

    def __bool__(self) -> bool:
        return bool(self.text)

    def cut(self, start: int = 0, end: int | None = None) -> "Words":
        """A part, without the spaces and punctuation at its ends."""
        part = self.shape[start:end]
        kept = part.lstrip(EDGES)
        start += len(part) - len(kept)
        kept = kept.rstrip(EDGES)
        return Words(self.text[start : start + len(kept)], kept)

    def find(self, role: Role) -> re.Match[str] | None:
        return phrase(role).search(self.shape)

    def opens_with(self, role: Role) -> re.Match[str] | None:
        return phrase(role).match(self.shape)

    def without(self, role: Role) -> "Words":
        """What follows the phrases of that role at the start."""
        rest = self.cut()
        for _ in range(8):
            if not (opening := rest.opens_with(role)):
                break
            rest = rest.cut(opening.end())
        return rest

    def before(self, role: Role) -> "Words":
        found = self.find(role)
        return self.cut(0, found.start()) if found else self

    def first_clause(self) -> "Words":
        return self.split(_CLAUSE_END)[0]

    def split(self, separator: re.Pattern[str]) -> list["Words"]:
        parts, start = [], 0
        for found in separator.finditer(self.shape):
            parts.append(self.cut(start, found.start()))
            start = found.end()
        return [*parts, self.cut(start)]


def read_data(name: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads((Path(__file__).parent / name).read_text(encoding="utf-8"))


@cache
def languages() -> dict[str, dict[str, Any]]:
    files = sorted(Path(__file__).with_name("languages").glob("*.toml"))
    return {file.stem: read_data(f"languages/{file.name}") for file in files}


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
