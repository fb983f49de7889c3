"""Results about memory files that can be made again, but only by loading code that a run with nothing new can spare."""

import sqlite3
from collections.abc import Callable, Iterable
from typing import TypeVar

from sayonce.model.build import digest
from sayonce.store import codec
from sayonce.store.database import transaction

Value = TypeVar("Value")


def cached(
    db: sqlite3.Connection, version: str, inputs: Iterable[str], shape: type[Value], work_out: Callable[[str], Value]
) -> dict[str, Value]:
    """The result for each input. `version` names the job and all else that its results depend on."""
    keys = {digest(version, text): text for text in inputs}
    rows = dict(db.execute(f"SELECT key, body FROM cache WHERE key {codec.AMONG}", (codec.id_list(keys),)))
    if new := {key: codec.encode(work_out(text)) for key, text in keys.items() if key not in rows}:
        with transaction(db):
            db.executemany("INSERT OR REPLACE INTO cache VALUES (?,?)", new.items())
    return {keys[key]: codec.decode(body, shape) for key, body in (rows | new).items()}
