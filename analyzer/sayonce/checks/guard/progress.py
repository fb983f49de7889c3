"""Remember, between the hook's runs in one session, which "run X before Y" steps are done."""

import json
import os
import re
import time
from contextlib import suppress
from pathlib import Path

from sayonce.system.files import write_private

_KEEP_SECONDS = 30 * 86400


def progress_folder(guards_file: str) -> str:
    return guards_file.removesuffix(".json") + ".sessions"


def progress_file(guards_file: str, session: str) -> str:
    return os.path.join(progress_folder(guards_file), re.sub(r"[^\w-]", "_", session)[:100] + ".json")


def load_progress(file: str) -> dict[str, list[str]]:
    """By guard, where the session stands with each of its steps."""
    try:
        with open(file, "rb") as stream:
            return dict(json.load(stream))
    except (OSError, ValueError, TypeError):
        return {}


def save_progress(file: str, progress: dict[str, list[str]]) -> bool:
    """Whether it could be saved."""
    folder = os.path.dirname(file)
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        if not os.path.exists(file):
            _drop_old_sessions(folder)
        write_private(Path(file), json.dumps(progress).encode())
    except OSError:
        return False
    return True


def _drop_old_sessions(folder: str) -> None:
    for entry in list(os.scandir(folder)):
        with suppress(OSError):
            if entry.stat().st_mtime < time.time() - _KEEP_SECONDS:
                os.unlink(entry.path)
