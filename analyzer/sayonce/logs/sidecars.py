"""Read the small files that an agent keeps beside its logs. Each is asked for by name, and may be absent."""

import os
import sqlite3
from pathlib import Path
from typing import Any

from sayonce.logs.logfile import open_log
from sayonce.logs.unpacking import UnreadableLog


def sidecar_json(path: Path) -> Any:
    """What can be read of a JSON file, or None."""
    if not os.path.isfile(path):
        return None
    try:
        with open_log(path) as log:
            return log.document()
    except (OSError, UnreadableLog):
        return None


def sidecar_lines(path: Path) -> list[str]:
    if not os.path.isfile(path):
        return []
    try:
        with open_log(path) as log:
            return [line for _, line in log.lines()]
    except (OSError, UnreadableLog):
        return []


def open_read_only(path: Path) -> sqlite3.Connection:
    """SQLite would create a journal beside a closed database, unless told that it cannot change."""
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "mode=ro&immutable=1"
    db = sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True, timeout=5, isolation_level=None)
    db.text_factory = lambda raw: raw.decode(errors="replace")
    db.row_factory = sqlite3.Row
    return db
