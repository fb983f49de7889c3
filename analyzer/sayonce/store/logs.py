"""Keep the sessions that the logs held, and their events."""

import os
import sqlite3
import time
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import orjson

from sayonce.model.build import build_session
from sayonce.model.events import Event, EventKind, Session, Tool, Via
from sayonce.model.logs import SessionFacts
from sayonce.store.files import drop_files
from sayonce.store.forgotten import without_forgotten
from sayonce.store.marks import session_marks
from sayonce.store.replays import counted_events, replace_marks

# Each session's id and source, then its `SessionFacts`.
SELECT_FACTS = "SELECT id, source, name, agent, cwd, home, project, headless, rendering FROM sessions"
_INSERT_EVENT = "INSERT OR REPLACE INTO events VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)"
_KINDS = {kind.value: kind for kind in EventKind}
_TOOLS = {tool.value: tool for tool in Tool}
_VIAS = {via.value: via for via in Via}


class StoredSession(NamedTuple):
    id: int
    cwd: str
    home: str
    project: str


def load_session(db: sqlite3.Connection, id: int) -> Session:
    """A stored session without its replayed history; an empty one if it is no longer stored."""
    row = db.execute("SELECT name, agent, source, cwd, replayed FROM sessions WHERE id = ?", (id,)).fetchone()
    name, agent, source, cwd, replayed = row or ("", "", "", "", "[]")
    events = load_events(db, id)
    seqs = set(orjson.loads(replayed))
    return build_session(name, agent, source, counted_events(events, seqs) if seqs else events.values(), cwd)


def sessions_in(db: sqlite3.Connection, source: str) -> dict[str, StoredSession]:
    """The sessions stored from one log, by name."""
    rows = db.execute("SELECT name, id, cwd, home, project FROM sessions WHERE source = ?", (source,))
    return {name: StoredSession(*rest) for name, *rest in rows}


def sessions_where(db: sqlite3.Connection, condition: str, *values: object) -> list[tuple[int, str, SessionFacts]]:
    """The id, source and facts of each, which is all that it takes to save one again."""
    rows = db.execute(f"{SELECT_FACTS} WHERE {condition}", values)
    return [(id, source, SessionFacts(*facts)) for id, source, *facts in rows]


def save_session(
    db: sqlite3.Connection,
    source: str,
    facts: SessionFacts,
    events: Iterable[Event],
    *,
    append: bool,
    retracted: Collection[str] = (),
) -> bool:
    """Add events to a session, or replace those that it has. Call it inside a transaction.

    Returns False if some were left out as forgotten.
    """
    row = db.execute("SELECT id FROM sessions WHERE source = ? AND name = ?", (source, facts.name)).fetchone()
    stored = load_events(db, row[0]) if row else {}
    kept = {seq: event for seq, event in stored.items() if event.native_id not in retracted} if append else {}
    offered = _merge(kept, events)
    merged = without_forgotten(db, source, facts, offered)
    if not merged:
        if row:
            delete_session(db, row[0])
        return not offered
    id = row[0] if row else _insert_session(db, source, facts)
    changed = [(seq, event) for seq, event in merged.items() if stored.get(seq) != event]
    db.executemany("DELETE FROM events WHERE session_id = ? AND seq = ?", ((id, s) for s in stored if s not in merged))
    db.executemany(_INSERT_EVENT, (_row(id, *row) for row in changed))
    _update_session(db, id, facts, merged, changed=bool(changed) or len(merged) != len(stored))
    replace_marks(db, id, session_marks(facts, merged))
    if not row:
        _drop_moved_copies(db, facts)
    return len(merged) == len(offered)


def move_session(db: sqlite3.Connection, id: int, project: str) -> None:
    """Count a session for another project. Call it inside a transaction."""
    db.execute("UPDATE sessions SET project = ?, dirty = dirty + 1 WHERE id = ?", (project, id))
    for _, _, facts in sessions_where(db, "id = ?", id):
        replace_marks(db, id, session_marks(facts, load_events(db, id)))


def delete_session(db: sqlite3.Connection, id: int) -> None:
    """Remove a session; copies of its turns in other logs then count instead. Call it inside a transaction."""
    replace_marks(db, id, ())
    db.execute("DELETE FROM sessions WHERE id = ?", (id,))


def has_transcript(db: sqlite3.Connection, name: str) -> bool:
    return db.execute("SELECT 1 FROM sessions WHERE name = ? AND NOT rendering", (name,)).fetchone() is not None


def drop_stand_ins(db: sqlite3.Connection, name: str, cwd: str) -> None:
    """If a session's own log is stored, remove its copies under `cwd`: marks do not reach across projects."""
    copies = db.execute("SELECT id FROM sessions WHERE name = ? AND cwd = ? AND rendering", (name, cwd)).fetchall()
    if copies and has_transcript(db, name):
        for (id,) in copies:
            delete_session(db, id)


def _merge(merged: dict[int, Event], events: Iterable[Event]) -> dict[int, Event]:
    places = {(event.kind, event.native_id): seq for seq, event in merged.items() if event.native_id}
    end = max(merged, default=-1) + 1
    for event in events:
        seq = places.setdefault((event.kind, event.native_id), end) if event.native_id else end
        if seq == end:
            end += 1
        elif merged[seq].text == event.text and event.kind is EventKind.HUMAN:
            continue  # a replay within the log: the turn keeps its first line and time
        merged[seq] = event
    return merged


def _insert_session(db: sqlite3.Connection, source: str, facts: SessionFacts) -> int:
    query = "INSERT INTO sessions (name, agent, source) VALUES (?, ?, ?)"
    return db.execute(query, (facts.name, facts.agent, source)).lastrowid or 0


def _update_session(
    db: sqlite3.Connection, id: int, facts: SessionFacts, events: dict[int, Event], *, changed: bool
) -> None:
    times = [event.time for event in events.values() if event.time is not None]
    placing = (facts.agent, facts.cwd, facts.home, facts.project, facts.headless)
    db.execute(
        """UPDATE sessions SET dirty = dirty + (? OR (agent, cwd, home, project, headless) != (?, ?, ?, ?, ?)),
               agent = ?, cwd = ?, home = ?, project = ?, headless = ?,
               rendering = ?, length = ?, started = ?, ended = ?, changed = max(changed, ?)
           WHERE id = ?""",
        (
            changed,
            *placing,
            *placing,
            facts.rendering,
            len(events),
            min(times, default=None),
            max(times, default=None),
            time.time() if changed else 0,
            id,
        ),
    )


def _drop_moved_copies(db: sqlite3.Connection, facts: SessionFacts) -> None:
    """A log that was moved or compressed leaves nothing behind under its old path."""
    copies = db.execute(
        """SELECT id, source FROM sessions INDEXED BY sessions_by_name
           WHERE name = ? AND project = ? AND rendering = ? AND turns = 0 AND replayed != '[]'""",
        (facts.name, facts.project, facts.rendering),
    )
    for id, source in copies.fetchall():
        if not os.path.exists(source):
            delete_session(db, id)
            if not sessions_in(db, source):
                drop_files(db, [source])


def _row(session: int, seq: int, event: Event) -> tuple[Any, ...]:
    details = ""
    if event.paths or event.via is not Via.PROMPT or event.question or event.options:
        described = (event.description,) if event.description else ()
        details = orjson.dumps((event.paths, event.via, event.question, event.options, *described)).decode()
    kind, tool = str(event.kind), str(event.tool or "")
    later = event.exit_code, event.folder, event.branch, event.replaced
    return session, seq, kind, event.line, event.time, event.native_id, tool, details, event.text, *later


def load_events(db: sqlite3.Connection, session: int) -> dict[int, Event]:
    # Recovery reads stores of earlier formats too, which end before the exit code.
    rows = db.execute("SELECT * FROM events WHERE session_id = ? ORDER BY seq", (session,))
    events = {}
    for _, seq, kind, line, moment, native_id, tool, details, text, *later in rows:
        event = events[seq] = Event(_KINDS[kind], line, moment, text, native_id, _TOOLS.get(tool))
        if later:
            event.exit_code, event.folder, event.branch, event.replaced = later
        if details:
            paths, via, event.question, options, *described = orjson.loads(details)
            event.description = "".join(described)
            event.paths, event.via, event.options = tuple(paths), _VIAS[via], tuple(options)
    return events
