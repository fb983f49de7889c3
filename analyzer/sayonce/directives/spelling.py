"""Mend slips of the fingers in common English words, and leave every other word alone."""

import re
from functools import lru_cache
from string import ascii_lowercase

from sayonce.directives.lexicon import heads, words

_WORD = re.compile(r"(?<![\w'/.-])(?:w/o?|[A-Za-z][a-z']*)(?![\w/-]|\.\w)")
_BEFORE_A_NAME = ("use ", "using ", "install ", "called ", "named ")
SHORTEST_SWAP = 4
SHORTEST_SLIP = 7


def mend_spelling(sentence: str) -> str:
    return _WORD.sub(_mend, sentence)


def _mend(match: re.Match[str]) -> str:
    typed, before = match[0], match.string[: match.start()]
    if typed[0].isupper() and before.strip():
        return typed
    word = typed.lower()
    mended = heads("typos").get(word) or (word if before.endswith(_BEFORE_A_NAME) else _nearest(word))
    return typed if mended == word else mended


@lru_cache(maxsize=8192)
def _nearest(word: str) -> str:
    if word in words("frequent") or word in words("lookalikes"):
        return word
    meant = near_misses(word) & words("frequent")
    return meant.pop() if len(meant) == 1 else word


def near_misses(word: str) -> set[str]:
    """What was meant if two letters were swapped or, inside a long word, one was added or left out."""
    if not SHORTEST_SWAP <= len(word) <= 20:
        return set()
    inside = range(1, len(word) - 1)
    meant = {word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in inside}
    if len(word) >= SHORTEST_SLIP:
        meant.update(word[:i] + word[i + 1 :] for i in inside)
        meant.update(word[:i] + letter + word[i:] for i in inside for letter in ascii_lowercase)
    return meant - {word}
