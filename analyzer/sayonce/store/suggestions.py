"""The suggestions that were shown, and what the person decided about them."""

import sqlite3
import time
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from sayonce.model.build import digest
from sayonce.model.suggestions import Status, Suggestion
from sayonce.store import codec
from sayonce.store.database import transaction
from sayonce.store.forgotten import cites_forgotten
from sayonce.system.errors import UserError


@dataclass(frozen=True, slots=True)
class Record:
    suggestion: Suggestion
    status: Status
    accepted_text: str  # what was written, which the person may have reworded


def find(db: sqlite3.Connection, id: str) -> Record:
    records = _records(db, "WHERE id = ?", id.strip().lower())
    if not records:
        raise UserError(f"no suggestion has the id {id!r}; run `sayonce` to list the pending ones")
    return records[0]


def of_project(db: sqlite3.Connection, project: str) -> list[Record]:
    return _records(db, "WHERE project = ? ORDER BY id", project)


def rejected_elsewhere(db: sqlite3.Connection, project: str) -> list[Record]:
    return _records(db, "WHERE project != ? AND status = 'rejected' ORDER BY id", project)


def new_id(db: sqlite3.Connection, key: str) -> str:
    """An unused id that depends only on `key`, unless that one is taken."""
    candidates = (digest(key, attempt, size=3) for attempt in count())
    return next(id for id in candidates if not db.execute("SELECT 1 FROM suggestions WHERE id = ?", (id,)).fetchone())


def save(db: sqlite3.Connection, suggestions: Iterable[Suggestion]) -> None:
    """Add the suggestions as pending, or update them while they still are."""
    with transaction(db):
        # `forget` may have run since they were worked out.
        suggestions = [suggestion for suggestion in suggestions if not cites_forgotten(db, suggestion.evidence)]
        db.executemany(
            """INSERT INTO suggestions (id, project, body) VALUES (?,?,?) ON CONFLICT (id)
               DO UPDATE SET body = excluded.body WHERE status = 'pending' AND body != excluded.body""",
            [(suggestion.id, suggestion.project, codec.encode(suggestion)) for suggestion in suggestions],
        )


def set_status(db: sqlite3.Connection, id: str, status: Status, accepted_text: str = "") -> None:
    decided_at = None if status == "pending" else time.time()
    query = "UPDATE suggestions SET status = ?, accepted_text = ?, decided_at = ? WHERE id = ?"
    db.execute(query, (status, accepted_text, decided_at, id))


def _records(db: sqlite3.Connection, condition: str, value: str) -> list[Record]:
    rows = db.execute(f"SELECT body, status, accepted_text FROM suggestions {condition}", (value,))
    return [Record(codec.decode(body, Suggestion), *rest) for body, *rest in rows]
