"""The wordings that only look like a signal."""

import re
from dataclasses import dataclass
from functools import cache

from sayonce.model.signals import TURN_KINDS, Kind
from sayonce.reading.offline.cues.loader import FOLDER, read_toml


@dataclass(frozen=True, slots=True)
class Lookalike:
    pattern: re.Pattern[str]
    kinds: frozenset[Kind]
    examples: tuple[str, ...]
    overrules_cues: bool


@cache
def lookalikes() -> list[Lookalike]:
    entries = read_toml(FOLDER / "lookalikes.toml")["lookalike"]
    return [
        Lookalike(
            re.compile(entry["pattern"]),
            frozenset(kind for kind in TURN_KINDS if kind in entry["not"] or kind.family in entry["not"]),
            tuple(entry["examples"]),
            entry.get("overrules_cues", False),
        )
        for entry in entries
    ]


def ruled_out(text: str, *, despite_cues: bool = False) -> set[Kind]:
    """The kinds that a short text, in lower case, only seems to show."""
    entries = (entry for entry in lookalikes() if entry.overrules_cues or not despite_cues)
    return {kind for entry in entries if entry.pattern.search(text) for kind in entry.kinds}
