"""Mend slips of the fingers in common English words, and leave every other word alone."""

import re
from functools import lru_cache
from string import ascii_lowercase

from sayonce.reading.offline.statements.verbs import base_form
from sayonce.text.lexicon import heads, words

_WORD = re.compile(r"(?<![\w'/.-])(?:w/o?|[A-Za-z][a-z']*)(?![\w/-]|\.\w)")
_BEFORE_A_NAME = ("use ", "using ", "install ", "called ", "named ")
_AFTER_A_VARIABLE = re.compile(r",| (?:and|or|as|is|for|in)\b|$")
SHORTEST_SWAP = 4
SHORTEST_SLIP = 6
LONGEST_WORD = 20


def is_plain_word(word: str) -> bool:
    """Whether a lower-case word is everyday English rather than a name."""
    return (
        word in words("stop")
        or word.removesuffix("s") in words("frequent")
        or word in words("frequent")
        or bool(base_form(word))
    )


def mend_spelling(sentence: str) -> str:
    return _WORD.sub(_mend, sentence)


def _mend(match: re.Match[str]) -> str:
    typed, before = match[0], match.string[: match.start()]
    if typed[0].isupper() and before.strip():
        return typed
    word = typed.lower()
    if word in ("i", "u") and _AFTER_A_VARIABLE.match(match.string, match.end()):
        return typed
    mended = heads("typos").get(word) or (word if before.endswith(_BEFORE_A_NAME) else _nearest(word))
    return typed if mended == word else mended


@lru_cache(maxsize=8192)
def _nearest(word: str) -> str:
    if word in words("frequent") or word in words("lookalikes"):
        return word
    meant = near_misses(word) & words("frequent")
    return meant.pop() if len(meant) == 1 else word


def near_misses(word: str) -> set[str]:
    """What was meant if two letters were swapped or, inside a longer word, one was doubled or left out."""
    if not SHORTEST_SWAP <= len(word) <= LONGEST_WORD or not word.isalpha():
        return set()
    inside = range(1, len(word) - 1)
    meant = {word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in inside}
    if len(word) >= SHORTEST_SLIP:
        meant.update(word[:i] + word[i + 1 :] for i in inside if word[i] == word[i + 1])
        meant.update(word[:i] + letter + word[i:] for i in inside for letter in ascii_lowercase)
        meant.add(word[:-1] if word[-1] == word[-2] else f"{word}g" if word.endswith("in") else word)
    return meant - {word}
