"""The ledger of requests to a reader: what they cost, which turns they hold, and how they ended."""

import sqlite3
import time
from collections import Counter
from collections.abc import Iterable

from sayonce.store.codec import AMONG, id_list

_KEPT_SECONDS = 14 * 86400
_IS_LATEST = "id = (SELECT max(id) FROM requests later WHERE later.reader = requests.reader AND NOT deadline)"


def open_request(db: sqlite3.Connection, reader: str, turns: Iterable[str], tokens: int, seconds: float) -> int:
    now = time.time()
    db.execute("DELETE FROM requests WHERE sent < ?", (now - _KEPT_SECONDS,))
    query = "INSERT INTO requests (reader, sent, tokens, turns, deadline) VALUES (?,?,?,?,?)"
    return db.execute(query, (reader, now, tokens, id_list(turns), now + seconds)).lastrowid or 0


def close_request(db: sqlite3.Connection, id: int, tokens: int | None, failure: str = "") -> None:
    """With no `tokens`, the estimate stands."""
    query = "UPDATE requests SET deadline = 0, tokens = coalesce(?, tokens), failure = ? WHERE id = ?"
    db.execute(query, (tokens, failure, id))


def spent_since(db: sqlite3.Connection, moment: float) -> int:
    return int(db.execute("SELECT total(tokens) FROM requests WHERE sent >= ?", (moment,)).fetchone()[0])


def turns_under_way(db: sqlite3.Connection) -> set[str]:
    rows = db.execute("SELECT value FROM requests, json_each(turns) WHERE deadline > ?", (time.time(),))
    return {turn for (turn,) in rows}


def failed_turns(db: sqlite3.Connection, failures: Iterable[str]) -> Counter[str]:
    """How often each turn was in a request that ended in one of these ways."""
    rows = db.execute(f"SELECT value FROM requests, json_each(turns) WHERE failure {AMONG}", (id_list(failures),))
    return Counter(turn for (turn,) in rows)


def last_sent(db: sqlite3.Connection, reader: str) -> float:
    return float(db.execute("SELECT coalesce(max(sent), 0) FROM requests WHERE reader = ?", (reader,)).fetchone()[0])


def failures_in_a_row(db: sqlite3.Connection, reader: str) -> int:
    query = """SELECT count(*) FROM requests WHERE reader = ?1 AND failure != '' AND id >
               (SELECT coalesce(max(id), 0) FROM requests WHERE reader = ?1 AND failure = '' AND NOT deadline)"""
    return int(db.execute(query, (reader,)).fetchone()[0])


def standing_failures(db: sqlite3.Connection, *, untold: bool = False) -> dict[str, str]:
    """For each reader whose last request failed, how it did."""
    query = f"SELECT reader, failure FROM requests WHERE failure != '' AND NOT (? AND told) AND {_IS_LATEST}"
    return dict(db.execute(query, (untold,)))


def mark_told(db: sqlite3.Connection, reader: str) -> None:
    db.execute("UPDATE requests SET told = 1 WHERE reader = ? AND failure != ''", (reader,))
