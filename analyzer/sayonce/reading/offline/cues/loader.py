"""Read the cue files. Patterns are compiled when first needed, or all at once by `check_patterns`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, get_args

from sayonce.model.signals import TURN_KINDS, Kind
from sayonce.reading.offline.cues.cue import Cue, Place, Standing, compiled

FOLDER = Path(__file__).parent
LANGUAGES = ("en", "es", "pt", "fr", "de", "zh", "ja")

_PATTERNS = ("after", "not_after", "then", "unless")
_REQUIRED = ("id", "about", "confidence", "intensity", "words", "examples", "counterexamples")
_OPTIONAL = ("at", "needs", "adjust", "stands", *_PATTERNS)
_NAME = re.compile(r"\{([a-z_]+)\}")
_LINE_BREAK = re.compile(r"\n\s*")


class CueError(Exception):
    """A fault in a cue file; the message names the file and the cue."""


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """What all cue files share."""

    lists: dict[str, tuple[str, ...]]  # words and phrases, for `{name}` in `words` or in a pattern
    fragments: dict[str, str]  # for `{name}` in a pattern
    circumstances: dict[str, str]  # how `explain` words each one
    adjust: dict[str, dict[str, float]]  # for each kind, unless a cue sets its own


@cache
def vocabulary() -> Vocabulary:
    words, context = read_toml(FOLDER / "vocabulary.toml"), read_toml(FOLDER / "circumstances.toml")
    lists = {name: _phrases(text) for name, text in words["lists"].items()}
    return Vocabulary(lists, words["fragments"], context["circumstances"], context["adjust"])


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(vocabulary().lists[name])


def cue_files(language: str) -> list[Path]:
    folder = FOLDER / language
    return sorted(folder.glob("*.toml")) if folder.is_dir() else [FOLDER / f"{language}.toml"]


@cache
def cues_of(language: str) -> tuple[Cue, ...]:
    return tuple(cue for path in cue_files(language) for cue in load_cues(path, language))


@cache
def cue_named(id: str) -> Cue | None:
    """None for a reading that comes from code."""
    suffix = id.rpartition(".")[2]
    return next((cue for cue in cues_of(suffix if suffix in LANGUAGES else "en") if cue.id == id), None)


def load_cues(path: Path, language: str) -> list[Cue]:
    cues: dict[str, Cue] = {}
    for number, entry in enumerate(read_toml(path).get("cue", []), 1):
        name = entry.get("id", f"number {number}")
        try:
            if name in cues:
                raise ValueError("the id is used twice")
            cues[name] = _build(entry, language)
        except (ValueError, TypeError, AttributeError) as error:
            raise CueError(f"{path}: cue {name}: {error}") from error
    return list(cues.values())


def check_patterns(path: Path, cues: Iterable[Cue]) -> None:
    for cue in cues:
        for key in _PATTERNS:
            try:
                compiled(getattr(cue, key))
            except re.error as error:
                raise CueError(f"{path}: cue {cue.id}: {key}: {error}") from error


def read_toml(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise CueError(f"{path}: {error}") from error


def _build(entry: dict[str, Any], language: str) -> Cue:
    if missing := [key for key in _REQUIRED if not entry.get(key)]:
        raise ValueError(f"{missing[0]} is missing")
    if unknown := [key for key in entry if key not in _REQUIRED + _OPTIONAL]:
        raise ValueError(f"unknown key {unknown[0]}")
    if (kind := entry["id"].partition(".")[0]) not in TURN_KINDS:
        raise ValueError("the id must start with the kind of signal")
    if (place := entry.get("at", "anywhere").upper()) not in Place.__members__:
        raise ValueError(f"unknown place {entry['at']}")
    if (stands := entry.get("stands", "in_short_turn")) not in get_args(Standing):
        raise ValueError(f"stands cannot be {stands}")
    if not (0 < entry["confidence"] <= 1 and 0 < entry["intensity"] <= 1):
        raise ValueError("confidence and intensity must lie between 0 and 1")
    shared = vocabulary()
    needs, adjust = tuple(entry.get("needs", ())), shared.adjust.get(kind, {}) | entry.get("adjust", {})
    if unknown := [name for name in (*needs, *adjust) if name not in shared.circumstances]:
        raise ValueError(f"unknown circumstance {unknown[0]}")
    after, not_after, then, unless = (_expand(entry.get(key, "")) for key in _PATTERNS)
    return Cue(
        id=entry["id"] if language == "en" else f"{entry['id']}.{language}",
        kind=Kind(kind),
        language=language,
        about=entry["about"],
        confidence=entry["confidence"],
        intensity=entry["intensity"],
        words=tuple(word for phrase in _phrases(entry["words"]) for word in _listed(phrase)),
        at=Place[place],
        after=after,
        not_after=not_after,
        then=then,
        unless=unless,
        needs=needs,
        adjust={name: shift for name, shift in adjust.items() if shift},
        examples=tuple(entry["examples"]),
        counterexamples=tuple(entry["counterexamples"]),
        stands=stands,
    )


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(phrase.strip() for phrase in text.split(",") if phrase.strip())


def _listed(phrase: str) -> tuple[str, ...]:
    name = _NAME.fullmatch(phrase)
    return _list(name[1]) if name else (phrase,)


def _list(name: str) -> tuple[str, ...]:
    if name not in vocabulary().lists:
        raise ValueError(f"unknown word list {name}")
    return vocabulary().lists[name]


def _expand(pattern: str) -> str:
    return _NAME.sub(lambda name: _fragment(name[1]), _LINE_BREAK.sub("", pattern))


@cache
def _fragment(name: str) -> str:
    if name in vocabulary().fragments:
        return f"(?:{_expand(vocabulary().fragments[name])})"
    return "(?:" + "|".join(_list(name)).replace("'", "'?") + r")\b"
