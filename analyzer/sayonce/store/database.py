"""Open the store, bring its schema up to date, and write to it in transactions."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sayonce.system.errors import StoreReplaced, UserError

SCHEMA_VERSION = 4
FILE_NAME = "sayonce.db"
BUSY_SECONDS = 60
HEADER_BYTES = 100
_LOCK_NAME = "store.lock"
_MIGRATIONS = Path(__file__).with_name("migrations")
# Failures of the moment or of the machine, which say nothing about the file.
_PASSING = (
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_INTERRUPT),
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM),
)


class Store(sqlite3.Connection):
    """A connection that can tell when its file is no longer the store."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, timeout=BUSY_SECONDS, isolation_level=None)
        self.path, self._file = path, path.stat()

    def check_in_place(self) -> None:
        try:
            if os.path.samestat(self._file, self.path.stat()):
                return
        except FileNotFoundError:
            pass
        raise StoreReplaced


def open_database(folder: Path) -> Store:
    """Open the store in `folder`, making both if need be, readable by the user alone."""
    path = folder / FILE_NAME
    with opening_lock(folder):
        if not path.exists():
            _create_store(path)
        if is_emptied(path):
            raise sqlite3.DatabaseError("the file is empty")
        refuse_newer(path)
        db = Store(path)
        try:
            _prepare(db)
        except BaseException:
            db.close()
            raise
    return db


@contextmanager
def opening_lock(folder: Path) -> Iterator[None]:
    """Keep others from opening the store, which is three files that cannot be exchanged in one step.

    The lock is SQLite's own, on an empty file, since filelock takes too long to import for every run.
    """
    path = folder / _LOCK_NAME
    if not path.exists():
        _create(path)
    with closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as lock:
        if path.stat().st_size:
            os.truncate(path, 0)  # whatever damaged the store may have written here too
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Hold the write lock for the block, and keep all of its changes or none. Inner blocks join the outer one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    try:
        if isinstance(db, Store):
            db.check_in_place()
        yield
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


def is_passing(error: BaseException) -> bool:
    """Whether SQLite failed for a reason such as a full disk or a busy store."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _PASSING


def connect_read_only(path: Path) -> sqlite3.Connection:
    """A connection that changes no byte of the store, and reads what it can of a file that was cut short."""
    # On closing, one that may write folds a leftover log into the file, and one that may not leaves a new log behind.
    mode = "ro" if os.path.exists(f"{path}-wal") else "rw"
    db = sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", uri=True, timeout=BUSY_SECONDS)
    db.execute("PRAGMA writable_schema = ON")
    return db


def is_emptied(path: Path) -> bool:
    """SQLite would take such a file for a new database, and delete the log beside it."""
    return path.stat().st_size < HEADER_BYTES


def refuse_newer(path: Path) -> None:
    with closing(connect_read_only(path)) as db:
        version = schema_version(db)
    if version > SCHEMA_VERSION:
        raise UserError(f"{path} was written by a newer sayonce (format {version}); upgrade sayonce to use it")


def schema_version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Run the scripts up to `version` in the order of their names, all of them or none."""
    with transaction(db):
        for number in range(schema_version(db) + 1, version + 1):
            for script in sorted(_MIGRATIONS.glob(f"{number:03}_*.sql")):
                _run_script(db, script)
            db.execute(f"PRAGMA user_version = {number}")


def _create_store(path: Path) -> None:
    """It gets its name only once it has a header, so that an empty one is always a damaged one."""
    new = path.with_suffix(".new")
    _create(new)
    os.truncate(new, 0)
    with closing(sqlite3.connect(new)) as db:
        db.execute("PRAGMA journal_mode = OFF")
        db.execute("PRAGMA user_version = 0")
    for left_over in (f"{path}-wal", f"{path}-shm"):  # of a store that was deleted
        Path(left_over).unlink(missing_ok=True)
    os.replace(new, path)


def _create(path: Path) -> None:
    folder = path.parent
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(folder.iterdir()):  # any other may be shared, and all that is put in it is private anyway
            folder.chmod(0o700)
        os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
    except OSError as error:
        raise UserError(f"cannot use the state folder {folder}: {error.strerror}; set SAYONCE_HOME") from error


def _prepare(db: sqlite3.Connection) -> None:
    _use_write_ahead_log(db)
    db.execute("PRAGMA synchronous = NORMAL")
    db.execute("PRAGMA secure_delete = ON")
    if schema_version(db) < SCHEMA_VERSION:
        migrate(db, SCHEMA_VERSION)
    db.execute("PRAGMA foreign_keys = ON")  # not earlier, or a script that rebuilds a table would empty its children


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    # SQLite's busy timeout does not cover a change of journal mode.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _run_script(db: sqlite3.Connection, script: Path) -> None:
    # executescript would commit.
    statement = ""
    for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""
    db.execute(statement)  # a last statement needs no semicolon
