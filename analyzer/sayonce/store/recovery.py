"""Set a damaged store aside, and put a sound one in its place."""

import os
import re
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from sayonce.store.database import (
    FILE_NAME,
    Store,
    connect_read_only,
    is_emptied,
    is_passing,
    open_database,
    opening_lock,
    refuse_newer,
)
from sayonce.store.status import UNREADABLE, damage
from sayonce.system.errors import StoreReplaced, UserError

Warn = Callable[[str], None]
_ASIDE = "damaged-"
_WORK_FOLDER = f"{_ASIDE}salvage"  # it holds a copy, so one that a crash left behind counts as set aside
# The state folder may hold the person's own files too, and `forget` deletes what matches.
_ASIDE_NAME = re.compile(rf"{_ASIDE}\d{{8}}-\d{{6}}-\w+|{_WORK_FOLDER}")


@contextmanager
def open_store(folder: Path, warn: Warn, *, thorough: bool = False) -> Iterator[Store]:
    """The store in `folder`. Damage that shows only within the block ends it with `StoreReplaced`.

    With `thorough`, all of the store is checked first.
    """
    db = _open_sound(folder, warn, thorough)
    try:
        with closing(db):
            yield db
    except UNREADABLE as error:
        if not is_passing(error):
            _replace_if_damaged(folder, warn)
            db.check_in_place()
        raise


def set_aside_stores(folder: Path) -> list[Path]:
    """The folder of each store that was set aside, oldest first."""
    return sorted(path for path in folder.glob(f"{_ASIDE}*") if _ASIDE_NAME.fullmatch(path.name))


def _open_sound(folder: Path, warn: Warn, thorough: bool) -> Store:
    _finish_interrupted(folder)
    try:
        db = open_database(folder)
        if not thorough:
            return db
        db.close()
    except (*UNREADABLE, StoreReplaced) as error:
        if is_passing(error):
            raise
    _replace_if_damaged(folder, warn)
    return open_database(folder)


def _finish_interrupted(folder: Path) -> None:
    """A process that was killed between moving the old store out and the new one in left the new one whole."""
    store, new = folder / FILE_NAME, folder / _WORK_FOLDER / FILE_NAME
    if os.path.exists(new):
        with opening_lock(folder):
            if new.exists() and not store.exists():
                _move_in(new, store, max(set(set_aside_stores(folder)) - {new.parent}, default=new.parent))
            shutil.rmtree(new.parent, ignore_errors=True)


def _replace_if_damaged(folder: Path, warn: Warn) -> None:
    store = folder / FILE_NAME
    with opening_lock(folder):
        # Looked at afresh, since another process may have replaced it while this one waited.
        if not store.exists():
            return
        complaint = "the file is empty" if is_emptied(store) else _complaint(store)
        if not complaint:
            return
        try:
            aside = _replace(store)
        except (OSError, sqlite3.OperationalError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise UserError(f"{store} is damaged ({complaint}), and cannot be set aside: {reason}") from error
    warn(f"the store was damaged ({complaint}); it is set aside in {aside}, and a new one has what could be saved")


def _complaint(store: Path) -> str:
    with suppress(*UNREADABLE):
        refuse_newer(store)  # or one that was migrated under this process would seem to have the wrong tables
    with closing(connect_read_only(store)) as db:
        db.execute("PRAGMA writable_schema = OFF")
        return damage(db)


def _replace(store: Path) -> Path:
    """Nothing moves until the new store is whole."""
    from sayonce.store.salvage import salvage

    work = store.with_name(_WORK_FOLDER)
    shutil.rmtree(work, ignore_errors=True)
    try:
        new = salvage(store, work)
        aside = Path(mkdtemp(prefix=f"{_ASIDE}{time.strftime('%Y%m%d-%H%M%S')}-", dir=store.parent))
        os.rename(store, aside / FILE_NAME)
    except BaseException:
        shutil.rmtree(work, ignore_errors=True)
        raise
    _move_in(new, store, aside)
    shutil.rmtree(work, ignore_errors=True)
    return aside


def _move_in(new: Path, store: Path, aside: Path) -> None:
    with suppress(FileNotFoundError):
        os.rename(f"{store}-wal", aside / f"{FILE_NAME}-wal")
    Path(f"{store}-shm").unlink(missing_ok=True)
    os.rename(new, store)
