"""Keep and load each session's analysis. All of it can be made again from the events and the kept readings."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from sayonce.model.decisions import Decision
from sayonce.model.readings import Statement
from sayonce.model.signals import Signal
from sayonce.model.topics import Chain, Pattern, SessionAnalysis
from sayonce.store import codec
from sayonce.store.codec import AMONG
from sayonce.store.database import transaction
from sayonce.store.sessions import SessionRow

Part = TypeVar("Part")


def save_analysis(db: sqlite3.Connection, session: SessionRow, version: str, analysis: SessionAnalysis) -> None:
    """Store the analysis, unless the session has changed or been analysed since `session` was listed."""
    parts = (analysis.patterns, analysis.chains, analysis.decisions, analysis.signals)
    with transaction(db):
        unchanged = "UPDATE sessions SET dirty = 0 WHERE id = ? AND dirty = ?"
        if not db.execute(unchanged, (session.id, session.changes)).rowcount:
            return
        db.execute("DELETE FROM analyses WHERE session_id = ?", (session.id,))
        id = db.execute(
            "INSERT INTO analyses VALUES (NULL,?,?,?,?,?,?,?,?)",
            (session.id, version, analysis.unread, analysis.uncovered, *map(codec.encode, parts)),
        ).lastrowid
        rows = [(id, statement.standing, codec.encode(statement)) for statement in analysis.statements]
        db.executemany("INSERT INTO statements VALUES (?,?,?)", rows)


def load_statements(db: sqlite3.Connection, sessions: Iterable[SessionRow], least: float = 0.0) -> list[Statement]:
    """Those with a standing of at least `least`, in no particular order."""
    rows = db.execute(
        f"""SELECT body FROM statements JOIN analyses a INDEXED BY analyses_in_brief ON a.id = analysis_id
            WHERE session_id {AMONG} AND standing >= ?""",
        (codec.id_list(session.id for session in sessions), least),
    )
    return codec.decode(b"[%b]" % b",".join(body for (body,) in rows), list[Statement])


def load_signals(db: sqlite3.Connection, session: SessionRow) -> list[tuple[Signal, ...]]:
    return [turn for _, turn in _parts(db, "signals", [session], list[tuple[Signal, ...]])]


def load_patterns(db: sqlite3.Connection, sessions: Iterable[SessionRow]) -> list[Pattern]:
    return [pattern for _, pattern in _parts(db, "patterns", sessions, list[Pattern])]


def load_decisions(db: sqlite3.Connection, sessions: Iterable[SessionRow]) -> list[Decision]:
    return [decision for _, decision in _parts(db, "decisions", sessions, list[Decision])]


def load_chains(db: sqlite3.Connection, sessions: Iterable[SessionRow]) -> Iterator[tuple[SessionRow, Chain]]:
    return _parts(db, "chains", sessions, list[Chain])


def load_encodings(db: sqlite3.Connection, session: int, weights: str) -> dict[str, str]:
    """The encoder's output for a session's turns, by a digest of its input, if these weights made it."""
    row = db.execute("SELECT body FROM encodings WHERE session_id = ? AND weights = ?", (session, weights)).fetchone()
    return codec.decode(row[0], dict[str, str]) if row else {}


def save_encodings(db: sqlite3.Connection, session: int, weights: str, encodings: Mapping[str, str]) -> None:
    query = "INSERT OR REPLACE INTO encodings SELECT id, ?, ? FROM sessions WHERE id = ?"
    db.execute(query, (weights, codec.encode(encodings), session))


def _parts(
    db: sqlite3.Connection, column: str, sessions: Iterable[SessionRow], shape: type[list[Part]]
) -> Iterator[tuple[SessionRow, Part]]:
    rows = list(sessions)
    query = f"SELECT session_id, {column} FROM analyses WHERE session_id {AMONG}"
    bodies = dict(db.execute(query, (codec.id_list(row.id for row in rows),)))
    return ((row, part) for row in rows if row.id in bodies for part in codec.decode(bodies[row.id], shape))
