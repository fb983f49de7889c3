"""Keep each session's mistakes, until the session changes, and a model's wordings of lessons."""

import sqlite3
from collections.abc import Iterable, Sequence

from sayonce.model.mistakes import MISTAKES_VERSION, Mistake, Wording
from sayonce.store import codec

_OF_SESSIONS = f"""FROM mistakes m JOIN analyses a INDEXED BY analyses_in_brief ON a.id = analysis_id
                   WHERE session_id {codec.AMONG} AND m.version = {MISTAKES_VERSION}"""


def load_mistakes(db: sqlite3.Connection, sessions: Iterable[int]) -> dict[int, list[Mistake]]:
    """By session, for those that have been looked through."""
    rows = db.execute(f"SELECT session_id, made {_OF_SESSIONS}", (codec.id_list(sessions),))
    return {session: codec.decode(made, list[Mistake]) for session, made in rows}


def save_mistakes(db: sqlite3.Connection, analysis: int, made: Sequence[Mistake], worked: Iterable[str]) -> None:
    """If the session has changed since its analysis, nothing is kept."""
    query = "INSERT OR REPLACE INTO mistakes SELECT id, ?, ?, ? FROM analyses WHERE id = ?"
    db.execute(query, (MISTAKES_VERSION, codec.encode(made), "\n".join(("", *sorted(worked), "")), analysis))


def has_worked(db: sqlite3.Connection, sessions: Iterable[int], subject: str) -> bool:
    query = f"SELECT 1 {_OF_SESSIONS} AND instr(worked, ?)"
    return db.execute(query, (codec.id_list(sessions), f"\n{subject}\n")).fetchone() is not None


def load_wordings(db: sqlite3.Connection, sessions: Iterable[int]) -> dict[str, str]:
    """By the lesson's key."""
    return dict(db.execute(f"SELECT lesson, text FROM wordings WHERE second {codec.AMONG}", (codec.id_list(sessions),)))


def save_wordings(db: sqlite3.Connection, wordings: Iterable[Wording]) -> None:
    """One from a session that was forgotten meanwhile is not kept."""
    query = "INSERT INTO wordings SELECT ?, a.id, b.id, ? FROM sessions a, sessions b WHERE a.id = ? AND b.id = ?"
    db.executemany(query, ((one.lesson, one.text, *one.sessions) for one in wordings))
