"""Tell whether the store is damaged. This reads all of it, so it is for `doctor` and for after a failure."""

import sqlite3
from contextlib import closing

import orjson

from sayonce.model.events import EventKind
from sayonce.model.readings import Reading, Statement
from sayonce.model.suggestions import Suggestion
from sayonce.store import codec
from sayonce.store.database import is_passing, migrate, schema_version

UNREADABLE = (sqlite3.DatabaseError, ValueError, LookupError, TypeError, AttributeError)  # what damage can raise
_JSON_COLUMNS = {
    "files": ("passed", "cursor"),
    "sessions": ("replayed",),
    "events": ("details",),
    "analyses": ("patterns", "chains", "decisions", "signals"),
    "check_results": ("broken", "whole"),
    "mistakes": ("made",),
    "encodings": ("body",),
    "cache": ("body",),
}
BODIES: dict[str, type] = {"suggestions": Suggestion, "readings": Reading, "statements": Statement}


def damage(db: sqlite3.Connection) -> str:
    """The first thing found wrong; empty if there is none."""
    try:
        verdict = str(db.execute("PRAGMA integrity_check(1)").fetchone()[0])
        if verdict != "ok":
            return verdict.splitlines()[-1]
        tables = _tables(db)
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as model:
            migrate(model, schema_version(db))
            if tables != _tables(model):
                return "its tables are not those of its format"
        for table in tables:
            _read_through(db, table)
    except UNREADABLE as error:
        if is_passing(error):
            raise
        # Python's own messages quote the row.
        return str(error) if hasattr(error, "sqlite_errorcode") else "a row is garbled"
    return ""


def _tables(db: sqlite3.Connection) -> dict[str, set[str]]:
    names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'").fetchall()
    return {name: {row[1] for row in db.execute("SELECT * FROM pragma_table_info(?)", (name,))} for (name,) in names}


def _read_through(db: sqlite3.Connection, table: str) -> None:
    """SQLite keeps no checksums, so damage within a value shows only once the value is decoded."""
    rows = db.execute(f"SELECT * FROM {table}")
    columns = [column[0] for column in rows.description]
    for values in rows:
        row = dict(zip(columns, values, strict=True))
        for name in _JSON_COLUMNS.get(table, ()):
            if row.get(name):
                orjson.loads(row[name])
        if table == "events":
            EventKind(row["kind"])
        elif table in BODIES:
            codec.decode(row["body"], BODIES[table])
