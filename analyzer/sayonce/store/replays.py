"""Decide which of several copies of a turn counts. The outcome does not depend on the order of reading."""

import math
import os
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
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


def replace_marks(db: sqlite3.Connection, session: int, marks: Collection[Mark]) -> None:
    """Give a session its marks, and settle it and every session that shares one, or did."""
    affected = _seekers(db, session)
    stored = set(db.execute("SELECT seq, mark, offers, seeks FROM marks WHERE session_id = ?", (session,)))
    db.executemany(
        "DELETE FROM marks WHERE session_id = ? AND seq = ? AND mark = ?",
        ((session, seq, mark) for seq, mark, *_ in stored.difference(marks)),
    )
    db.executemany("INSERT INTO marks VALUES (?, ?, ?, ?, ?)", ((session, *m) for m in marks if m not in stored))
    for id in {session} | affected | _seekers(db, session):
        _settle(db, id)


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


def _seekers(db: sqlite3.Connection, session: int) -> set[int]:
    rows = db.execute(
        """SELECT DISTINCT other.session_id FROM marks own
           CROSS JOIN marks other ON other.mark = own.mark AND other.seeks = 1
           WHERE own.session_id = ? AND own.offers""",
        (session,),
    )
    return {id for (id,) in rows}


def _settle(db: sqlite3.Connection, session: int) -> None:
    replayed = _replayed(db, session)
    kinds = dict(db.execute("SELECT seq, kind FROM events WHERE session_id = ? AND kind IN (?, ?)", (session, *SPOKEN)))
    if WHOLE_SESSION in replayed:
        replayed.update(kinds)
    turns = sum(kind == EventKind.HUMAN and seq not in replayed for seq, kind in kinds.items())
    db.execute(
        "UPDATE sessions SET dirty = dirty + (replayed != :seqs), replayed = :seqs, turns = :turns WHERE id = :id",
        {"seqs": orjson.dumps(sorted(replayed)).decode(), "turns": turns, "id": session},
    )


def _replayed(db: sqlite3.Connection, session: int) -> set[int]:
    rows = db.execute(
        """SELECT own.seq, own.mark, other.session_id FROM marks own
           CROSS JOIN marks other ON other.mark = own.mark AND other.session_id != own.session_id AND other.offers
           WHERE own.session_id = ? AND own.seeks""",
        (session,),
    )
    rivals: dict[tuple[int, int], set[int]] = defaultdict(set)
    for seq, mark, rival in rows:
        rivals[seq, mark].add(rival)
    winners = {group: _winner(db, {session, *group}) for group in set(map(frozenset, rivals.values()))}
    return {seq for (seq, _), group in rivals.items() if winners[frozenset(group)] != session}


def _winner(db: sqlite3.Connection, sessions: set[int]) -> int:
    """Of copies of one session the fullest stands; of different sessions, the one that came first."""
    query = f"SELECT {', '.join(_Holder._fields)} FROM sessions WHERE id = ?"
    holders = [_Holder(*db.execute(query, (id,)).fetchone()) for id in sessions]
    holders.sort(key=lambda held: (held.rendering, -held.length, not os.path.exists(held.source), held.source))
    fullest = {holder.name: holder for holder in reversed(holders)}
    return min(fullest.values(), key=_seniority).id


def _seniority(holder: _Holder) -> tuple[bool, bool, float, float, int, str]:
    started, ended = holder.started or math.inf, holder.ended or math.inf
    return holder.rendering, holder.headless, started, ended, holder.length, holder.source
