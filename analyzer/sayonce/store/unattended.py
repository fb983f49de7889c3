"""What the watcher and the plugin's worker remember between runs."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from sayonce.model.suggestions import Scope
from sayonce.store.database import transaction


class Offer(NamedTuple):
    """A suggestion as it was put to the person in a session."""

    suggestion: str
    session: str
    number: int  # within the session
    text: str
    scope: Scope
    replaces: str


def save_noticed(db: sqlite3.Connection, project: str, ids: Iterable[str]) -> None:
    """Have the next start in a project count these. Settled ones are kept, to count again if they are undone."""
    with transaction(db):
        db.execute(
            "DELETE FROM noticed WHERE suggestion IN (SELECT id FROM suggestions WHERE project = ? AND status = ?)",
            (project, "pending"),
        )
        db.executemany("INSERT OR IGNORE INTO noticed SELECT id FROM suggestions WHERE id = ?", ((id,) for id in ids))


def was_announced(db: sqlite3.Connection, subject: str, content: str) -> bool:
    query = "SELECT 1 FROM announced WHERE subject = ? AND content = ?"
    return db.execute(query, (subject, content)).fetchone() is not None


def save_announced(db: sqlite3.Connection, subject: str, content: str) -> None:
    db.execute("INSERT OR REPLACE INTO announced VALUES (?, ?)", (subject, content))


def undone_ids(db: sqlite3.Connection) -> set[str]:
    return {id for (id,) in db.execute("SELECT suggestion FROM undone")}


def save_offer(db: sqlite3.Connection, offer: Offer) -> bool:
    """False for a suggestion that was offered before."""
    return bool(db.execute("INSERT OR IGNORE INTO offers VALUES (?, ?, ?, ?, ?, ?)", offer).rowcount)


def offers_in(db: sqlite3.Connection, session: str) -> list[Offer]:
    return list(map(Offer._make, db.execute("SELECT * FROM offers WHERE session = ? ORDER BY number", (session,))))
