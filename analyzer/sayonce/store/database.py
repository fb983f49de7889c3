"""Open the store, bring its schema up to date, and write to it in transactions."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sayonce.errors import UserError

SCHEMA_VERSION = 1
FILE_NAME = "sayonce.db"
_MIGRATIONS = Path(__file__).with_name("migrations")
_BUSY_SECONDS = 60


def open_database(folder: Path, warn: Callable[[str], None] = lambda message: None) -> sqlite3.Connection:
    """Open the store in `folder`, making both if need be, readable by the user alone."""
    path = folder / FILE_NAME
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            folder.chmod(0o700)
            os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
    except OSError as error:
        raise UserError(f"cannot use the state folder {folder}: {error.strerror}; set SAYONCE_HOME") from error
    db = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
    try:
        _prepare(db, path)
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Hold the write lock for the block, and keep all of its changes or none. Inner blocks join the outer one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


def _prepare(db: sqlite3.Connection, path: Path) -> None:
    version = _version(db)
    if version > SCHEMA_VERSION:
        raise UserError(f"{path} was written by a newer sayonce (format {version}); upgrade sayonce to use it")
    _use_write_ahead_log(db)
    db.execute("PRAGMA synchronous = NORMAL")
    db.execute("PRAGMA foreign_keys = ON")
    if version < SCHEMA_VERSION:
        with transaction(db):
            # Another process may have migrated while this one waited for the lock.
            for number in range(_version(db) + 1, SCHEMA_VERSION + 1):
                _migrate(db, number)


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    # SQLite's busy timeout does not cover a change of journal mode.
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _migrate(db: sqlite3.Connection, number: int) -> None:
    # executescript would commit, and a migration must be all or nothing.
    for script in sorted(_MIGRATIONS.glob(f"{number:03}_*.sql")):
        statement = ""
        for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                db.execute(statement)
                statement = ""
    db.execute(f"PRAGMA user_version = {number}")
