"""The words that say what a piece of text is about."""

import re
from functools import lru_cache

from sayonce.reading.offline.cues.cue import UNSPACED
from sayonce.reading.offline.cues.loader import word_set

_TERM = re.compile(rf"[^\W\d_{UNSPACED}][^\W_{UNSPACED}]+|[\u30a0-\u30ff\u3400-\u9fff]{{2}}")
_ASCII_TERM = re.compile(r"[a-z][a-z0-9]+")  # the same for most texts, and much quicker


def terms_of(text: str) -> frozenset[str]:
    """Content words in lower case, without their commonest endings."""
    words = (_ASCII_TERM if text.isascii() else _TERM).findall(text.lower())
    return frozenset(map(_stem, set(words) - word_set("common")))


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    if len(word) > 5 and word.endswith(("ing", "ed")):
        return word[: -3 if word[-1] == "g" else -2]
    word = word.removesuffix("s") if len(word) > 3 else word
    return word.removesuffix("e") if len(word) > 4 else word
