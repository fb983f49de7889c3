"""Keep what a run worked out for a project, under checksums of all that it depended on."""

import sqlite3
from collections.abc import Callable
from typing import Any

import orjson

from sayonce.model.topics import Matches
from sayonce.store import codec
from sayonce.store.codec import AMONG


class Memo:
    """An answer cannot go stale, since other inputs give another key. Those that a run does not ask for are dropped."""

    def __init__(self, db: sqlite3.Connection, project: str, version: str) -> None:
        self._db, self._project, self._version = db, project, version
        own = "WHERE project = ? AND version = ?"
        row = db.execute(f"SELECT body FROM matches {own}", (project, version)).fetchone()
        self._stored_matches: Matches = dict(zip(*orjson.loads(row[0]), strict=True)) if row else {}
        self.matches = self._stored_matches  # put this run's in their place
        self._unasked: dict[int, bytes] = dict(db.execute(f"SELECT key, body FROM answers {own}", (project, version)))
        self._new: dict[int, bytes] = {}

    def answer(self, key: int, work_out: Callable[[], object]) -> Any:
        """What `work_out` returns, as JSON values. Ask once for each key."""
        body = self._unasked.pop(key, None)
        if body is None:
            body = self._new[key] = codec.encode(work_out())
        return orjson.loads(body)

    @property
    def has_changed(self) -> bool:
        return bool(self._new or self._unasked) or self.matches != self._stored_matches

    def save(self) -> None:
        """Call it inside a transaction."""
        db, own = self._db, (self._project, self._version)
        db.execute(
            "INSERT OR REPLACE INTO matches VALUES (?,?,?)",
            (*own, orjson.dumps((list(self.matches), list(self.matches.values())))),
        )
        db.execute(
            f"DELETE FROM answers WHERE project = ? AND (version != ? OR key {AMONG})",
            (*own, codec.id_list(self._unasked)),
        )
        db.executemany("INSERT OR REPLACE INTO answers VALUES (?,?,?,?)", [(*own, *item) for item in self._new.items()])
