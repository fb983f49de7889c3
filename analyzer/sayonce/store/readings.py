"""A language model's readings. They cost money and cannot be made again the same, so they are kept like events."""

import sqlite3
from collections.abc import Collection, Iterable
from dataclasses import replace

from sayonce.model.readings import Reading, Statement, turn_id
from sayonce.store import codec
from sayonce.store.database import transaction
from sayonce.store.logs import load_session


def load_readings(db: sqlite3.Connection, session: str) -> dict[str, Reading]:
    """Those of the session with this name, by turn id."""
    rows = db.execute("SELECT turn, body FROM readings WHERE session = ?", (session,))
    return {turn: codec.decode(body, Reading) for turn, body in rows}


def count_readings(db: sqlite3.Connection) -> dict[str, int]:
    return dict(db.execute("SELECT session, count(*) FROM readings GROUP BY session"))


def kept_statements(db: sqlite3.Connection, sessions: Iterable[str]) -> list[Statement]:
    query = f"SELECT body FROM readings WHERE session {codec.AMONG} AND instr(body, CAST('wording' AS BLOB))"
    rows = db.execute(query, (codec.id_list(sessions),))
    return [statement for (body,) in rows for statement in codec.decode(body, Reading).statements or ()]


def save_readings(db: sqlite3.Connection, readings: Iterable[Reading]) -> None:
    """Their sessions are then analysed again. One that was forgotten while it was being read leaves nothing."""
    with transaction(db):
        for reading in readings:
            if db.execute("UPDATE sessions SET dirty = dirty + 1 WHERE name = ?", (reading.session,)).rowcount:
                row = (reading.session, reading.turn, codec.encode(reading))
                db.execute("INSERT OR REPLACE INTO readings VALUES (?,?,?)", row)


def drop_opposed(db: sqlite3.Connection, wordings: Collection[str]) -> None:
    """A reading names the rule that it opposes by that rule's words, which have to go with their own turn."""
    for (body,) in db.execute("SELECT body FROM readings WHERE instr(body, CAST('opposes' AS BLOB))").fetchall():
        reading = codec.decode(body, Reading)
        left = tuple(replace(one, opposes="") if one.opposes in wordings else one for one in reading.statements or ())
        if left and left != reading.statements:
            save_readings(db, [replace(reading, statements=left)])
            query = "DELETE FROM analyses WHERE session_id IN (SELECT id FROM sessions WHERE name = ?)"
            db.execute(query, (reading.session,))


def drop_orphans(db: sqlite3.Connection, sessions: Iterable[str]) -> None:
    """Delete these sessions' readings whose turns are gone. A log that moves keeps them, so no foreign key can."""
    query = f"SELECT DISTINCT session FROM readings WHERE session {codec.AMONG}"
    for (name,) in db.execute(query, (codec.id_list(sessions),)).fetchall():
        copies = db.execute("SELECT id FROM sessions WHERE name = ?", (name,)).fetchall()
        left = codec.id_list(turn_id(turn.key) for (id,) in copies for turn in load_session(db, id).turns)
        db.execute(f"DELETE FROM readings WHERE session = ? AND turn NOT {codec.AMONG}", (name, left))
