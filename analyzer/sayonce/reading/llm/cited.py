"""Find the typed turns that an answer cites."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from sayonce.findings.compare import overlap
from sayonce.model.events import Session, Turn
from sayonce.model.readings import turn_id
from sayonce.reading.base import Unread
from sayonce.reading.llm.answer import Place
from sayonce.reading.llm.excerpts import Excerpt, excerpts
from sayonce.reading.llm.prompt import log_name
from sayonce.store.sessions import SessionRow
from sayonce.system.errors import UserError
from sayonce.text.terms import terms

Shown = Callable[[], Sequence[Excerpt]]  # of one session
_SPAN = re.compile(r"(log-[0-9a-f]{8}):(\d{1,9})-(\d{1,9})")
_TURN_ID = re.compile(r"t[0-9a-f]{8}")


class Citable:
    """The turns that a model may have been shown, by their log's path or short name."""

    def __init__(self, sessions: Iterable[tuple[str, str, Shown]]) -> None:
        """Each session comes as its source, its name, and what is shown of it."""
        self._all: list[Shown] = []
        self._by_name: defaultdict[str, list[Shown]] = defaultdict(list)
        for source, name, shown in sessions:
            self._all.append(shown)
            self._by_name[source].append(shown)
            self._by_name[log_name(source, name)].append(shown)

    @classmethod
    def on_page(cls, page: Sequence[Excerpt]) -> "Citable":
        by_session: defaultdict[tuple[str, str], list[Excerpt]] = defaultdict(list)
        for excerpt in page:
            by_session[excerpt.turn.source, excerpt.turn.session].append(excerpt)
        return cls((source, name, shown.copy) for (source, name), shown in by_session.items())

    @classmethod
    def in_store(cls, rows: Iterable[SessionRow], load: Callable[[int], Session]) -> "Citable":
        """A session is loaded when it is first cited."""

        def shown(id: int) -> Shown:
            return cache(lambda: list(excerpts(Unread(session := load(id), session.turns))))

        return cls((row.source, row.name, shown(row.id)) for row in rows)

    def at(self, place: Place, about: str) -> Turn:
        """Where one record holds several turns, the one that shares most words with what is said `about` it."""
        found = [excerpt.turn for excerpt in self.around(place) if excerpt.turn.line == place.line]
        if not found:
            raise UserError(f"line {place.line} of {place.source} is not a typed turn")
        return max(found, key=lambda turn: overlap(set(terms(about)), set(terms(turn.text[:2000]))))

    def around(self, place: Place) -> list[Excerpt]:
        """All that is shown of the place's log."""
        sessions = self._by_name.get(place.source.strip()) or self._by_name.get(as_path(place.source))
        if not sessions:
            raise UserError(f"{place.source} is no log with typed turns")
        return [excerpt for shown in sessions for excerpt in shown()]

    def named(self, names: Sequence[str]) -> dict[str, list[Turn]]:
        """The turns for those of the names that are a turn's id, or a span such as `log-3fa2c1d0:5-88`."""
        found: dict[str, list[Turn]] = {}
        for span in filter(None, map(_SPAN.fullmatch, names)):
            turns = (excerpt.turn for shown in self._by_name.get(span[1], ()) for excerpt in shown())
            if within := [turn for turn in turns if int(span[2]) <= turn.line <= int(span[3])]:
                found[span[0]] = within
        ids = set(filter(_TURN_ID.fullmatch, names))
        for shown in self._all:
            if not ids:
                break
            found |= {id: [excerpt.turn] for excerpt in shown() if (id := turn_id(excerpt.turn.key)) in ids}
            ids -= found.keys()
        return found


def spans(page: Sequence[Excerpt]) -> list[str]:
    """The names for all the turns of a page."""
    lines: defaultdict[str, list[int]] = defaultdict(list)
    for excerpt in page:
        lines[log_name(excerpt.turn.source, excerpt.turn.session)].append(excerpt.turn.line)
    return [f"{name}:{min(numbers)}-{max(numbers)}" for name, numbers in lines.items()]


def as_path(source: str) -> str:
    try:
        return os.path.realpath(os.path.expanduser(source))
    except ValueError:  # a NUL or a lone surrogate
        return ""
