"""Stretches of text, and the terms by which an option is recognised."""

import re
from dataclasses import dataclass

from sayonce.reading.offline.choices.lexicon import (
    Role,
    fold,
    languages,
    phrase,
    word_list,
)

_EDGES = " \t\n,;:.!?¿¡…*—–，、。：；！？"
_CLAUSE_END = re.compile(r"[.,;:!?](?: |$)|[\n—–，。(]| - ")
_CODE = re.compile(r"`[^`\n]{1,200}`")


@dataclass(frozen=True, slots=True)
class Words:
    """Text as it was written, beside the folded copy with code masked in which phrases are looked for."""

    text: str
    shape: str

    @staticmethod
    def of(text: str) -> "Words":
        masked = _CODE.sub(lambda code: f"`{'x' * (len(code[0]) - 2)}`", text) if "`" in text else text
        return Words(text, fold(masked))

    def __bool__(self) -> bool:
        return bool(self.text)

    def cut(self, start: int = 0, end: int | None = None) -> "Words":
        """A part, without the spaces and punctuation at its ends."""
        part = self.shape[start:end]
        kept = part.lstrip(_EDGES)
        start += len(part) - len(kept)
        kept = kept.rstrip(_EDGES)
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


def is_prose(text: str) -> bool:
    """Whether the text is a sentence, as a pasted command is not."""
    return not text.isascii() or not word_list("stopwords").isdisjoint(text.lower().split())


def is_english(text: str) -> bool:
    words = set(fold(text).split())
    counts = {code: len(words.intersection(language["stopwords"].split())) for code, language in languages().items()}
    return all(letter.isascii() for letter in text if letter.isalpha()) and counts["en"] >= max(counts.values())
