"""Find cues in a sentence. Only the cues that start with one of its words are tried."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from sayonce.reading.offline.cues.cue import UNSPACED, WORD, Cue, Place
from sayonce.reading.offline.cues.loader import cues_of, word_set

_CLAUSE_BREAK = re.compile(r"[,;:()—–…，、；：!?¿¡]|\.\.| -|- |\. ")
_WITHIN_WORD = re.compile(rf"[^\W{UNSPACED}]{{2}}")


class Hit(NamedTuple):
    cue: Cue
    start: int
    end: int
    object: str  # what the cue's `object` group caught: the thing that is ruled out


class _Entry(NamedTuple):
    """The cues that can start with one word."""

    cues: list[tuple[Cue, tuple[str, ...]]]  # each with those of its phrases, longest first
    phrases: list[tuple[str, ...]]  # for each place, all that may stand there


def fold(text: str) -> str:
    """Lower case at the same offsets."""
    return text.replace("İ", "I").lower()


def find_hits(sentence: str, languages: tuple[str, ...], opens_turn: bool) -> Iterator[Hit]:
    """The cues in one folded sentence, from left to right."""
    index = _index(languages)
    for word, start, place in placed_words(sentence, opens_turn):
        entry = index.get(word)
        if entry is None or not sentence.startswith(entry.phrases[place], start):
            continue
        for cue, phrases in entry.cues:
            if place >= cue.at and sentence.startswith(phrases, start) and (hit := _hit(cue, phrases, sentence, start)):
                yield hit


def placed_words(sentence: str, opens_turn: bool = False) -> Iterator[tuple[str, int, Place]]:
    """Each word with its offset and its place."""
    fillers, joiners, leads, lead_ins = _small_words()
    anywhere, request, clause = Place.ANYWHERE, Place.REQUEST, Place.CLAUSE
    place = Place.OPENING if opens_turn else clause
    leading, end = True, 0  # `leading`: the clause so far could be the lead-in to a request
    for match in WORD.finditer(sentence):
        word, start = match[0], match.start()
        joins = word in joiners
        if place < clause and (joins or (sentence[end:start] != " " and _CLAUSE_BREAK.search(sentence, end, start))):
            place, leading = clause, True
        yield word, start, place
        end = start + len(word)
        if joins or not leading:
            continue
        if word in leads:
            place = request
        elif word in lead_ins:
            place = request if place is request else anywhere
        elif word not in fillers:
            place, leading = anywhere, False


@cache
def _small_words() -> tuple[frozenset[str], ...]:
    return tuple(map(word_set, ("filler", "joiner", "lead", "lead_in")))


def _hit(cue: Cue, phrases: tuple[str, ...], sentence: str, start: int) -> Hit | None:
    for phrase in phrases:
        end = start + len(phrase)
        whole = sentence.startswith(phrase, start) and not _WITHIN_WORD.match(sentence, end - 1)
        if whole and (rest := cue.match_around(sentence, start, end)):
            return Hit(cue, start, rest.end(), rest.groupdict().get("object") or "")
    return None


@cache
def _index(languages: tuple[str, ...]) -> dict[str, _Entry]:
    starting: dict[str, dict[Cue, list[str]]] = defaultdict(lambda: defaultdict(list))
    for language in languages:
        for cue in cues_of(language):
            spellings = {spelling for phrase in cue.words for spelling in (phrase, phrase.replace("'", ""))}
            for spelling in sorted(spellings, key=lambda text: (-len(text), text)):
                starting[WORD.findall(spelling)[0]][cue].append(spelling)
    return {word: _entry(cues) for word, cues in starting.items()}


def _entry(cues: dict[Cue, list[str]]) -> _Entry:
    allowed = [tuple(phrase for cue in cues if place >= cue.at for phrase in cues[cue]) for place in Place]
    return _Entry([(cue, tuple(phrases)) for cue, phrases in cues.items()], allowed)
