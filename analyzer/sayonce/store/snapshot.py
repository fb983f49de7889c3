"""A private, temporary copy of the store, for where a sandbox leaves the state folder read-only."""

import errno
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from sayonce.store.database import FILE_NAME
from sayonce.store.recovery import open_store
from sayonce.system.errors import UserError

_DENIED = (errno.EROFS, errno.EACCES, errno.EPERM)
_ATTEMPTS = 20
_LOG_HEADER_BYTES = 32  # they change whenever the write-ahead log starts again
_REFUSAL = "the store is a temporary copy"
# What the person decides would be lost with the copy, so it is refused. All else can be worked out again.
_DECISIONS = ("INSERT ON edits", "UPDATE OF state ON edits", "DELETE ON edits", "UPDATE OF status ON suggestions")


def is_read_only(folder: Path) -> bool:
    """Found by trying, since a sandbox can refuse what the permissions allow."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        return error.errno in _DENIED
    return os.path.exists(folder / FILE_NAME) and not os.access(folder / FILE_NAME, os.W_OK)


def read_only_error(folder: Path) -> UserError:
    return UserError(
        f"nothing was changed, because the state folder {folder} is read-only here; run the same command outside "
        f"the sandbox (an agent can ask for approval to), or make that folder writable (`codex --add-dir`)"
    )


@contextmanager
def open_snapshot(folder: Path) -> Iterator[sqlite3.Connection]:
    """A copy of the store in `folder`, or an empty store. A change that has to last ends in a UserError."""
    try:
        scratch = TemporaryDirectory(prefix="sayonce-")
    except OSError as error:
        raise UserError(
            f"the state folder {folder} is read-only here, and so is the temporary folder; "
            "run the same command outside the sandbox"
        ) from error

    def refuse(damage: str) -> None:
        raise UserError(f"the store in {folder} is damaged; run `sayonce doctor` outside the sandbox to replace it")

    with scratch as name:
        _copy(folder / FILE_NAME, Path(name, FILE_NAME))
        with open_store(Path(name), refuse) as db:
            for number, change in enumerate(_DECISIONS):
                refusal = f"SELECT RAISE(ABORT, '{_REFUSAL}')"
                db.execute(f"CREATE TEMP TRIGGER refuse_{number} BEFORE {change} BEGIN {refusal}; END")
            try:
                yield db
            except (sqlite3.IntegrityError, OSError) as error:
                if str(error) == _REFUSAL or _was_denied_in(folder, error):
                    raise read_only_error(folder) from error
                raise


def _was_denied_in(folder: Path, error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in _DENIED and str(error.filename).startswith(str(folder))


def _copy(store: Path, copy: Path) -> None:
    """SQLite cannot open the store without writing beside it, so the files are copied between two checkpoints."""
    for _ in range(_ATTEMPTS):
        before = _checkpoint(store)
        for suffix in ("", "-wal"):
            Path(f"{copy}{suffix}").unlink(missing_ok=True)
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{store}{suffix}", f"{copy}{suffix}")
        if _checkpoint(store) == before:
            return
        time.sleep(0.1)
    raise UserError(f"another sayonce keeps changing {store}; try again when it is done")


def _checkpoint(store: Path) -> tuple[int, int, bytes]:
    size, modified, header = 0, 0, b""
    with suppress(FileNotFoundError):
        status = store.stat()
        size, modified = status.st_size, status.st_mtime_ns
        with open(f"{store}-wal", "rb") as log:
            header = log.read(_LOG_HEADER_BYTES)
    return size, modified, header
