"""Find cues in a sentence. Only the cues that start with one of its words are tried."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from sayonce.cues.cue import UNSPACED, WORD, Cue, Place, compiled
from sayonce.cues.loader import cues_of, word_set

_CLAUSE_BREAK = re.compile(r"[,;:()—–…，、；：!?¿¡]|\.\.| -|- |\. ")


class Hit(NamedTuple):
    cue: Cue
    start: int
    end: int
    object: str  # what the cue's `object` group caught: the thing that is ruled out


def fold(text: str) -> str:
    """Lower case at the same offsets."""
    return text.replace("İ", "I").lower()


def find_hits(sentence: str, languages: tuple[str, ...], opens_turn: bool) -> Iterator[Hit]:
    """The cues in one folded sentence, from left to right."""
    index = _index(languages)
    for word, start, place in placed_words(sentence, opens_turn):
        for cue, phrases in index.get(word, ()):
            if place < cue.at:
                continue
            for phrase in phrases:
                end = start + len(word) if phrase is None else _phrase_end(phrase, sentence, start)
                if end and (rest := cue.match_around(sentence, start, end)):
                    yield Hit(cue, start, rest.end(), rest.groupdict().get("object") or "")
                    break


def placed_words(sentence: str, opens_turn: bool = False) -> Iterator[tuple[str, int, Place]]:
    """Each word with its offset and its place."""
    fillers, joiners, leads, lead_ins = map(word_set, ("filler", "joiner", "lead", "lead_in"))
    place = Place.OPENING if opens_turn else Place.CLAUSE
    leading, previous_end = True, 0  # `leading`: the clause so far could be the lead-in to a request
    for match in WORD.finditer(sentence):
        word, start = match[0], match.start()
        if place < Place.CLAUSE and _breaks_clause(sentence[previous_end:start]):
            place, leading = Place.CLAUSE, True
        yield word, start, max(place, Place.CLAUSE) if word in joiners else place
        previous_end = match.end()
        if word in joiners:
            place, leading = max(place, Place.CLAUSE), True
        elif leading and word in leads:
            place = Place.REQUEST
        elif leading and word in lead_ins:
            place = Place.REQUEST if place is Place.REQUEST else Place.ANYWHERE
        elif word not in fillers:
            place, leading = Place.ANYWHERE, False


def _breaks_clause(gap: str) -> bool:
    return gap != " " and _CLAUSE_BREAK.search(gap) is not None


def _phrase_end(phrase: str, sentence: str, start: int) -> int:
    """Where the phrase ends if it stands at `start`, else 0."""
    if not sentence.startswith(phrase, start):
        return 0
    end = start + len(phrase)
    return 0 if compiled(rf"[^\W{UNSPACED}]{{2}}").match(sentence, end - 1) else end


@cache
def _index(languages: tuple[str, ...]) -> dict[str, list[tuple[Cue, list[str | None]]]]:
    """For each first word, the cues and their phrases that start with it; None is the word alone."""
    phrases: dict[str, dict[Cue, list[str | None]]] = defaultdict(lambda: defaultdict(list))
    for language in languages:
        for cue in cues_of(language):
            spellings = {spelling for phrase in cue.words for spelling in (phrase, phrase.replace("'", ""))}
            for spelling in sorted(spellings, key=lambda text: (-len(text), text)):
                first = WORD.findall(spelling)[0]
                phrases[first][cue].append(None if first == spelling else spelling)
    return {word: list(cues.items()) for word, cues in phrases.items()}
