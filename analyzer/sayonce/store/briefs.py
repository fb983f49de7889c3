"""The page that each turn was on when a brief was begun."""

import sqlite3
from collections.abc import Mapping

from sayonce.store.database import transaction


def load_pages(db: sqlite3.Connection, brief: str) -> dict[str, int]:
    return dict(db.execute("SELECT candidate, page FROM brief_pages WHERE brief = ?", (brief,)))


def save_pages(db: sqlite3.Connection, brief: str, pages: Mapping[str, int]) -> None:
    with transaction(db):
        db.execute("DELETE FROM brief_pages WHERE brief = ?", (brief,))
        db.executemany("INSERT INTO brief_pages VALUES (?,?,?)", [(brief, *place) for place in pages.items()])
