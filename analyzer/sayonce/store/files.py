"""Remember each file that was looked at, and how far it was read."""

import sqlite3

import orjson

from sayonce.model.logs import Cursor, KnownFile


def known_file(db: sqlite3.Connection, path: str) -> KnownFile:
    row = db.execute("SELECT stamp, format, skipped, passed FROM files WHERE path = ?", (path,)).fetchone()
    if row is None:
        return KnownFile()
    stamp, format, skipped, passed = row
    return KnownFile(stamp, format, skipped, tuple(orjson.loads(passed)) if passed else ())


def settled_stamps(db: sqlite3.Connection) -> dict[str, str]:
    """The stamps of the files that need nothing until they change: all their sessions are stored, and placed."""
    query = """SELECT path, stamp FROM files
               WHERE passed = '' AND path NOT IN (SELECT source FROM sessions WHERE project = '')"""
    return dict(db.execute(query))


def load_cursor(db: sqlite3.Connection, path: str) -> Cursor | None:
    row = db.execute("SELECT cursor FROM files WHERE path = ?", (path,)).fetchone()
    return Cursor(**orjson.loads(row[0])) if row and row[0] else None


def save_file(db: sqlite3.Connection, path: str, file: KnownFile, cursor: Cursor | None) -> None:
    db.execute(
        """INSERT INTO files (path, stamp, format, skipped, passed, cursor) VALUES (?, ?, ?, ?, ?, ?)
           ON CONFLICT (path) DO UPDATE SET stamp = excluded.stamp, format = excluded.format,
               skipped = excluded.skipped, passed = excluded.passed, cursor = excluded.cursor""",
        (path, file.stamp, file.format, file.skipped, _json(file.passed), _json(cursor)),
    )


def _json(value: object) -> str:
    return orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS).decode() if value else ""
