"""Carry over from a damaged store what no log can give back: verdicts, the journal, readings and sessions."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from sayonce.model.logs import SessionFacts
from sayonce.store import codec
from sayonce.store.database import FILE_NAME, HEADER_BYTES, connect_read_only, is_passing, open_database, transaction
from sayonce.store.logs import SELECT_FACTS, load_events, save_session
from sayonce.store.status import BODIES, UNREADABLE

# Parents first.
_COPIED = (
    "readings",
    "requests",
    "suggestions",
    "undone",
    "edits",
    "forgotten_sessions",
    "forgotten_marks",
    "projects",
    "tenancies",
)
_PAGE_COUNT = slice(28, 32)


def salvage(damaged: Path, folder: Path) -> Path:
    """Make a new store in `folder` with all that can be read of the damaged one, and return its path."""
    open_database(folder).close()
    copy = _readable_copy(damaged, folder)
    with closing(open_database(folder)) as new, closing(connect_read_only(copy)) as old, transaction(new):
        for table in _COPIED:
            _copy_table(old, new, table)
        _copy_sessions(old, new)
    return folder / FILE_NAME


def _readable_copy(damaged: Path, folder: Path) -> Path:
    """SQLite reads nothing of a file whose header is wrong, so the copy gets the new store's."""
    header = bytearray((folder / FILE_NAME).read_bytes()[:HEADER_BYTES])
    header[_PAGE_COUNT] = bytes(4)  # zero has it go by the file's size
    copy = folder / "damaged.db"
    shutil.copyfile(damaged, copy)
    with suppress(FileNotFoundError):
        shutil.copyfile(f"{damaged}-wal", f"{copy}-wal")
    with copy.open("r+b") as file:
        file.write(header)
    return copy


def _copy_table(old: sqlite3.Connection, new: sqlite3.Connection, table: str) -> None:
    columns = [row[1] for row in new.execute(f"PRAGMA table_info({table})")]
    for row in _rows(old, f"SELECT {', '.join(columns)} FROM {table}"):
        with _if_readable():
            if table in BODIES:
                codec.decode(row[columns.index("body")], BODIES[table])
            new.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def _copy_sessions(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    for id, source, *facts in _rows(old, SELECT_FACTS):
        new.execute("SAVEPOINT session")
        with _if_readable():
            save_session(new, source, SessionFacts(*facts), load_events(old, id).values(), append=False)
            new.execute("RELEASE session")
            continue
        new.execute("ROLLBACK TO session")
        new.execute("RELEASE session")


def _rows(db: sqlite3.Connection, query: str) -> list[tuple[Any, ...]]:
    """The rows up to the first damage, and those from the end back to the last."""
    rows: dict[tuple[Any, ...], None] = {}
    for direction in ("ASC", "DESC"):
        with _if_readable():
            for row in db.execute(f"{query} ORDER BY 1 {direction}"):
                rows[row] = None
            break
    return list(rows)


@contextmanager
def _if_readable() -> Iterator[None]:
    try:
        yield
    except UNREADABLE as error:
        if is_passing(error):
            raise
