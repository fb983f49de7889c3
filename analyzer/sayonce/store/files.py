"""Remember each file that was looked at, and how far it was read."""

import sqlite3
from collections.abc import Collection, Iterable

import orjson

from sayonce.model.logs import Cursor, KnownFile
from sayonce.store.codec import AMONG, id_list


def known_file(db: sqlite3.Connection, path: str) -> KnownFile:
    query = "SELECT stamp, format, skipped, passed, not_understood, mute FROM files WHERE path = ?"
    row = db.execute(query, (path,)).fetchone()
    if row is None:
        return KnownFile()
    stamp, format, skipped, passed, not_understood, mute = row
    return KnownFile(stamp, format, skipped, tuple(orjson.loads(passed)) if passed else (), not_understood, bool(mute))


def doubtful_files(db: sqlite3.Connection) -> dict[str, KnownFile]:
    """Those that may hold typed turns which were not read."""
    paths = db.execute("SELECT path FROM files WHERE not_understood OR mute ORDER BY path").fetchall()
    return {path: known_file(db, path) for (path,) in paths}


def without_prompts(db: sqlite3.Connection, sessions: Iterable[int]) -> set[int]:
    """Those in which the agent worked, though the person seems to have asked for nothing."""
    query = """SELECT max(kind IN ('agent', 'call')) AND NOT max(kind IN ('human', 'command'))
               FROM events WHERE session_id = ?"""
    return {id for id in sessions if db.execute(query, (id,)).fetchone()[0]}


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
        """INSERT OR REPLACE INTO files (path, stamp, format, skipped, passed, not_understood, mute, cursor)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
        (
            path,
            file.stamp,
            file.format,
            file.skipped,
            _json(file.passed),
            file.not_understood,
            file.mute,
            _json(cursor),
        ),
    )


def drop_files(db: sqlite3.Connection, sources: Collection[str]) -> None:
    """A process that is reading one of these logs just now sees the change, and starts it again."""
    db.execute(f"DELETE FROM files WHERE path {AMONG}", (id_list(sources),))


def _json(value: object) -> str:
    return orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS).decode() if value else ""
