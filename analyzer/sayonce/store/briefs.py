"""What was handed to a language model, and which turns it found no rule in."""

import sqlite3
from collections.abc import Mapping

from sayonce.store.database import transaction


def dismissed_turns(db: sqlite3.Connection) -> set[str]:
    return {id for (id,) in db.execute("SELECT id FROM dismissed_turns")}


def dismiss_turn(db: sqlite3.Connection, id: str, session_id: int) -> None:
    db.execute("INSERT OR IGNORE INTO dismissed_turns SELECT ?, id FROM sessions WHERE id = ?", (id, session_id))


def load_pages(db: sqlite3.Connection, brief: str) -> dict[str, int]:
    return dict(db.execute("SELECT candidate, page FROM brief_pages WHERE brief = ?", (brief,)))


def save_pages(db: sqlite3.Connection, brief: str, pages: Mapping[str, int]) -> None:
    with transaction(db):
        db.execute("DELETE FROM brief_pages WHERE brief = ?", (brief,))
        db.executemany("INSERT INTO brief_pages VALUES (?,?,?)", [(brief, *place) for place in pages.items()])
