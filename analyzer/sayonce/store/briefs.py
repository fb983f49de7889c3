"""What was handed to a language model, and which turns it found no rule in."""

import sqlite3
from collections.abc import Iterable, Mapping

import orjson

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


def sessions_naming_sayonce(db: sqlite3.Connection, ids: Iterable[int]) -> list[int]:
    """Those of the sessions in which a shell command names this tool or its launcher."""
    query = """SELECT value FROM json_each(?) WHERE value IN (
                   SELECT session_id FROM events
                   WHERE tool = 'shell' AND (instr(text, 'sayonce') OR instr(text, 'scripts/launch.py')))"""
    return [id for (id,) in db.execute(query, (orjson.dumps(list(ids)).decode(),))]
