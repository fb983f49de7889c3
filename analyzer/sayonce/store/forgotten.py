"""Keep what was forgotten from coming back out of logs that still exist."""

import os
import sqlite3
import time
from collections.abc import Collection
from dataclasses import replace

from sayonce.model.build import digest
from sayonce.model.events import Event, Evidence
from sayonce.model.logs import SessionFacts
from sayonce.store.codec import AMONG, id_list
from sayonce.store.database import transaction
from sayonce.store.marks import SPOKEN, WHOLE_SESSION, name_mark, session_marks


def mark_forgotten(db: sqlite3.Connection, session: int) -> None:
    """Call it inside a transaction, before the session is deleted. Turns that it only copied are not its to forget."""
    query = "SELECT source, name, project, ended, replayed, rendering FROM sessions WHERE id = ?"
    source, name, project, ended, replayed, rendering = db.execute(query, (session,)).fetchone()
    db.execute(
        "INSERT OR REPLACE INTO forgotten_sessions VALUES (?, ?, ?)",
        (digest(source, name), digest(project), max(time.time(), ended or 0)),
    )
    db.execute(
        f"""INSERT OR IGNORE INTO forgotten_marks SELECT mark, ? FROM marks
           WHERE session_id = ? AND offers AND seq NOT {AMONG}""",
        (digest(project), session, replayed),
    )
    if not rendering:
        db.execute("INSERT OR IGNORE INTO forgotten_marks VALUES (?, ?)", (name_mark(name), digest(project)))


def is_forgotten(db: sqlite3.Connection, name: str) -> bool:
    """Whether a session's own transcript was, in any project."""
    return db.execute("SELECT 1 FROM forgotten_marks WHERE mark = ?", (name_mark(name),)).fetchone() is not None


def without_forgotten(
    db: sqlite3.Connection, source: str, facts: SessionFacts, events: dict[int, Event]
) -> dict[int, Event]:
    """The events, less the forgotten turns and what the agent did for them."""
    until, copies = _forgotten_until(db, source, facts.name), _copies(db, facts, events)
    if WHOLE_SESSION in copies:
        return {}
    if until is None and not copies:
        return events
    spoken = {seq: event for seq, event in events.items() if event.kind in SPOKEN}
    gone = copies | {seq for seq, event in spoken.items() if until is not None and (event.time or 0) <= until}
    kept, dropping = {}, until is not None or next(iter(spoken), None) in gone
    for seq, event in events.items():
        if seq in spoken:
            dropping = seq in gone
        if not dropping:
            kept[seq] = event
    return kept


def cites_forgotten(db: sqlite3.Connection, evidence: Collection[Evidence]) -> bool:
    moments = ((item.time or 0, _forgotten_until(db, item.source, item.session)) for item in evidence)
    return any(until is not None and said <= until for said, until in moments)


def count_forgotten(db: sqlite3.Connection, project: str | None) -> int:
    """How many sessions of a project, or of all, are being kept out."""
    query = "SELECT count(*) FROM forgotten_sessions WHERE ?1 IS NULL OR project = ?1"
    return int(db.execute(query, (project and digest(project),)).fetchone()[0])


def readmit(db: sqlite3.Connection, project: str | None) -> None:
    """Have the next scan read every log again, with the forgotten sessions of a project, or of all."""
    with transaction(db):
        for table in ("forgotten_sessions", "forgotten_marks"):
            db.execute(f"DELETE FROM {table} WHERE ?1 IS NULL OR project = ?1", (project and digest(project),))
        db.execute("UPDATE files SET stamp = '', cursor = ''")


def _forgotten_until(db: sqlite3.Connection, source: str, name: str) -> float | None:
    # A log that lies in its project had another path before the project moved.
    moved = db.execute(
        """SELECT folder || substr(?1, length(project) + 1) FROM tenancies
           WHERE is_root AND folder != project AND instr(?1, project || ?2) = 1""",
        (source, os.sep),
    )
    keys = [digest(path, name) for (path,) in ((source,), *moved)]
    (until,) = db.execute(f"SELECT max(until) FROM forgotten_sessions WHERE key {AMONG}", (id_list(keys),)).fetchone()
    return None if until is None else float(until)


def _copies(db: sqlite3.Connection, facts: SessionFacts, events: dict[int, Event]) -> set[int]:
    if not db.execute("SELECT 1 FROM forgotten_marks LIMIT 1").fetchone():
        return set()
    # Marks hold the path that the project had when they were made.
    former = db.execute("SELECT folder FROM tenancies WHERE project = ? AND is_root", (facts.project,))
    paths = {facts.project, *(folder for (folder,) in former)}
    marks = [mark for path in paths for mark in session_marks(replace(facts, project=path), events) if mark.seeks]
    query = f"SELECT mark FROM forgotten_marks WHERE mark {AMONG}"
    known = {value for (value,) in db.execute(query, (id_list(mark.value for mark in marks),))}
    return {mark.seq for mark in marks if mark.value in known}
