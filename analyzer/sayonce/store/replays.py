"""Decide which of several copies of a turn counts. The outcome does not depend on the order of reading."""

import math
import os
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

import orjson

from sayonce.model.events import Event, EventKind
from sayonce.store.marks import SPOKEN, WHOLE_SESSION, Mark


class _Holder(NamedTuple):
    """A session that has a mark."""

    id: int
    name: str
    source: str
    rendering: bool
    headless: bool
    length: int
    started: float | None
    ended: float | None
    replayed: set[int]
    gone: bool  # whether its log is no longer there


def replace_marks(db: sqlite3.Connection, session: int, marks: Collection[Mark]) -> None:
    """Give a session its marks, and settle it and the sessions that this can change."""
    stored = set(db.execute("SELECT seq, mark, offers, seeks FROM marks WHERE session_id = ?", (session,)))
    db.executemany(
        "INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?)", [(session, *m) for m in marks if m not in stored]
    )
    judge = _Judge(db)
    affected = judge.affected_by(session)  # while it has both its old marks and its new
    gone = {mark[:2] for mark in stored} - {mark[:2] for mark in marks}
    db.executemany("DELETE FROM marks WHERE session_id = ? AND seq = ? AND mark = ?", [(session, *m) for m in gone])
    for id in {session, *affected}:
        _settle(db, id, judge.replayed(id))


def originals(db: sqlite3.Connection, sessions: Iterable[int]) -> set[tuple[str, str]]:
    """The source and name of the sessions that count in place of those among these that are copies."""
    judge = _Judge(db)
    return {(original.source, original.name) for id in sessions for original in judge.originals(id)}


def counted_events(events: Mapping[int, Event], replayed: Collection[int]) -> Iterator[Event]:
    """Leave out replayed turns and what the agent did for them, but keep what the next new turn answers."""
    first = next((seq for seq, event in events.items() if event.kind in SPOKEN), WHOLE_SESSION)
    copying = first in replayed
    context: list[Event] = []
    for seq, event in events.items():
        if event.kind in SPOKEN:
            copying = seq in replayed
            if not copying:
                yield from context
            context = []
        if not copying:
            yield event
        elif event.kind is EventKind.AGENT:
            context = [event]
        elif event.kind is EventKind.INTERRUPT:
            context.append(event)


def _settle(db: sqlite3.Connection, session: int, replayed: set[int]) -> None:
    kinds = dict(db.execute("SELECT seq, kind FROM events WHERE session_id = ? AND kind IN (?, ?)", (session, *SPOKEN)))
    if WHOLE_SESSION in replayed:
        replayed.update(kinds)
    turns = sum(kind == EventKind.HUMAN and seq not in replayed for seq, kind in kinds.items())
    db.execute(
        "UPDATE sessions SET dirty = dirty + (replayed != :seqs), replayed = :seqs, turns = :turns WHERE id = :id",
        {"seqs": orjson.dumps(sorted(replayed)).decode(), "turns": turns, "id": session},
    )


class _Judge:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._holder = cache(self._load_holder)
        self._winner = cache(self._find_winner)

    def replayed(self, session: int) -> set[int]:
        """The seq of each turn and pick in a session that counts in another."""
        return {seq for seq, _ in self._losses(session)}

    def originals(self, session: int) -> list[_Holder]:
        """A resumed session that goes on to say something new is no copy, though it starts with one."""
        own = self._holder(session)
        if not own.replayed:
            return []
        (turns,) = self._db.execute("SELECT turns FROM sessions WHERE id = ?", (session,)).fetchone()
        winners = map(self._holder, {winner for _, winner in self._losses(session)})
        return [winner for winner in winners if not turns or own.rendering or winner.name == own.name]

    def _losses(self, session: int) -> list[tuple[int, int]]:
        """Each seq that counts in another session, with that session."""
        rows = self._db.execute(
            """SELECT own.seq, json_group_array(other.session_id) FROM marks own
               CROSS JOIN marks other ON other.mark = own.mark AND other.session_id != own.session_id AND other.offers
               WHERE own.session_id = ? AND own.seeks GROUP BY own.seq, own.mark""",
            (session,),
        )
        won = ((seq, self._winner(frozenset((session, *orjson.loads(rivals))))) for seq, rivals in rows)
        return [(seq, winner) for seq, winner in won if winner != session]

    def affected_by(self, session: int) -> set[int]:
        """Of the sessions that share a mark with this one, those that can lose a turn to it or win one back."""
        rows = self._db.execute(
            """SELECT own.mark, other.session_id, other.seq FROM marks own
               CROSS JOIN marks other ON other.mark = own.mark AND other.seeks = 1
               WHERE own.session_id = ? AND own.offers AND other.session_id != own.session_id""",
            (session,),
        )
        affected = set()
        seekers: dict[int, set[int]] = defaultdict(set)
        for mark, rival, seq in rows:
            seekers[mark].add(rival)
            if seq == WHOLE_SESSION or seq not in self._holder(rival).replayed:
                affected.add(rival)
        for group in set(map(frozenset, seekers.values())):
            affected |= {self._winner(group), self._winner(group | {session})}
        return affected

    def _find_winner(self, sessions: frozenset[int]) -> int:
        """Of copies of one session the fullest stands; of different sessions, the one that came first."""
        holders = sorted(
            map(self._holder, sessions), key=lambda one: (one.rendering, -one.length, one.gone, one.source)
        )
        fullest = {holder.name: holder for holder in reversed(holders)}
        return min(fullest.values(), key=_seniority).id

    def _load_holder(self, id: int) -> _Holder:
        name, source, rendering, headless, length, started, ended, replayed = self._db.execute(
            "SELECT name, source, rendering, headless, length, started, ended, replayed FROM sessions WHERE id = ?",
            (id,),
        ).fetchone()
        seqs, gone = set(orjson.loads(replayed)), not os.path.exists(source)
        return _Holder(id, name, source, rendering, headless, length, started, ended, seqs, gone)


def _seniority(holder: _Holder) -> tuple[bool, bool, float, float, int, str]:
    started, ended = holder.started or math.inf, holder.ended or math.inf
    return holder.rendering, holder.headless, started, ended, holder.length, holder.source
