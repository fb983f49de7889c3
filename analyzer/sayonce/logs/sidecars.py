"""Read the small files that an agent keeps beside its logs. Each is asked for by name, and may be absent."""

import os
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
