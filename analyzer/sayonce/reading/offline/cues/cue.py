"""One wording that shows a signal."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import Literal

from sayonce.model.signals import Kind

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[^\W{UNSPACED}]+|[{UNSPACED}]")
_LOOK_BACK = 80

# When a cue's own confidence is kept, rather than the learned model's.
Standing = Literal["in_short_turn", "unless_model_is_surer", "always"]


class Place(IntEnum):
    """Where a word stands. Each place also counts as all the ones above it."""

    ANYWHERE = 0
    REQUEST = 1  # after a lead-in such as "can you" or "let's"
    CLAUSE = 2  # first in its clause, apart from fillers such as "please"
    OPENING = 3  # first in the turn, apart from fillers


@dataclass(frozen=True, slots=True, eq=False)
class Cue:
    """Matches one of `words` standing `at` a place, preceded by `after` and followed by `then`, in lower-case text."""

    id: str
    kind: Kind
    language: str
    about: str
    confidence: float
    intensity: float
    words: tuple[str, ...]
    at: Place = Place.ANYWHERE
    after: str = ""
    not_after: str = ""
    then: str = ""
    unless: str = ""  # anywhere in the sentence
    needs: tuple[str, ...] = ()  # circumstances without which it is no cue
    adjust: dict[str, float] = field(default_factory=dict)  # what each circumstance adds to the confidence
    examples: tuple[str, ...] = ()
    counterexamples: tuple[str, ...] = ()
    stands: Standing = "in_short_turn"

    def match_around(self, sentence: str, start: int, end: int) -> re.Match[str] | None:
        """Check the surroundings of one of `words`, found at `start:end`. The match is that of `then`."""
        rest = compiled(self.then).match(sentence, end)
        if rest is None or (self.unless and compiled(self.unless).search(sentence)):
            return None
        if self.after and not _ends_with(self.after, sentence, start):
            return None
        return None if self.not_after and _ends_with(self.not_after, sentence, start) else rest


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _ends_with(pattern: str, sentence: str, end: int) -> bool:
    return compiled(rf"(?:{pattern})\s*$").search(sentence, max(0, end - _LOOK_BACK), end) is not None
