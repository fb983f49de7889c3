"""Let one process at a time do a job."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sayonce.system.errors import UserError


@contextmanager
def holding(file: Path, *, seconds: float, if_taken: str) -> Iterator[None]:
    """Hold the lock on `file`. If it is still taken after `seconds`, raise `if_taken` as a UserError."""
    from filelock import FileLock, Timeout  # slow to import, and most runs take no lock

    lock = FileLock(file, mode=0o600)
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        raise UserError(if_taken) from None
    try:
        yield
    finally:
        lock.release()
