"""Keep what the rules' checks found in each session, and the rules' dates."""

import sqlite3
from collections.abc import Collection, Mapping

import orjson

from sayonce.model.adherence import Replay
from sayonce.model.events import Evidence
from sayonce.store.codec import AMONG, id_list
from sayonce.store.database import transaction

_NOTHING = Replay()


def analysis_ids(db: sqlite3.Connection, sessions: Collection[int]) -> dict[int, int]:
    """The current analysis of each session that has one."""
    return dict(db.execute(f"SELECT session_id, id FROM analyses WHERE session_id {AMONG}", (id_list(sessions),)))


def load_results(
    db: sqlite3.Connection, analyses: Collection[int], *, with_occasions: bool
) -> dict[tuple[int, str], Replay]:
    """The stored results, by analysis and check."""
    columns = f"analysis_id, key, violations, {'occasions' if with_occasions else 'NULL'}"
    rows = db.execute(f"SELECT {columns} FROM check_results WHERE analysis_id {AMONG}", (id_list(analyses),))
    return {(analysis, key): _replay(violations, occasions) for analysis, key, violations, occasions in rows}


def save_results(db: sqlite3.Connection, analysis: int, results: Mapping[str, Replay], in_use: Collection[str]) -> None:
    """Add results, and drop those of checks no longer in use. If the session has changed since, nothing is kept."""
    with transaction(db):
        db.execute(f"DELETE FROM check_results WHERE analysis_id = ? AND key NOT {AMONG}", (analysis, id_list(in_use)))
        db.executemany(
            "INSERT OR REPLACE INTO check_results SELECT id, ?, ?, ? FROM analyses WHERE id = ?",
            [
                (key, orjson.dumps(one.violations), orjson.dumps(one.occasions), analysis)
                for key, one in results.items()
            ],
        )


def load_check_keys(db: sqlite3.Connection, rules: Collection[str]) -> dict[str, str]:
    return dict(db.execute(f"SELECT rule, key FROM rule_checks WHERE rule {AMONG}", (id_list(rules),)))


def save_check_keys(db: sqlite3.Connection, keys: Mapping[str, str]) -> None:
    with transaction(db):
        db.executemany("INSERT OR REPLACE INTO rule_checks VALUES (?,?)", keys.items())


def load_dates(db: sqlite3.Connection, file: str, stamp: str) -> dict[str, float] | None:
    row = db.execute("SELECT dates FROM rule_dates WHERE file = ? AND stamp = ?", (file, stamp)).fetchone()
    return dict(orjson.loads(row[0])) if row else None


def save_dates(db: sqlite3.Connection, file: str, stamp: str, dates: Mapping[str, float]) -> None:
    db.execute("INSERT OR REPLACE INTO rule_dates VALUES (?,?,?)", (file, stamp, orjson.dumps(dates)))


def _replay(violations: bytes, occasions: bytes | None) -> Replay:
    if violations == b"[]" and occasions in (None, b"[]"):
        return _NOTHING
    cited = tuple(Evidence(**item) for item in orjson.loads(violations))
    return Replay(cited, occasions=tuple(orjson.loads(occasions or b"[]")))
