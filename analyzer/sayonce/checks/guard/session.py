"""What the hook remembers of one session: the "run X before Y" steps, and what the person has allowed once."""

import json
import os
import re
import time
from contextlib import suppress
from typing import Any

_KEEP_SECONDS = 30 * 86400
_PASS_SECONDS = 600


def load(file: str) -> dict[str, Any]:
    try:
        with open(file, "rb") as stream:
            return dict(json.load(stream))
    except (OSError, ValueError, TypeError):
        return {}


def save(file: str, value: dict[str, Any]) -> bool:
    """Whether it could be saved. Nothing is flushed, since a host is waiting and little is lost with it."""
    temporary = f"{file}.{os.getpid()}"
    try:
        os.makedirs(os.path.dirname(file), mode=0o700, exist_ok=True)
        with open(temporary, "w", encoding="ascii") as stream:
            json.dump(value, stream)
        os.replace(temporary, file)
    except OSError:
        return False
    return True


class Session:
    def __init__(self, folder: str, id: str) -> None:
        self._folder = folder
        self._stem = os.path.join(folder, _file_name(id))
        self._refused, self._pass = f"{self._stem}.refused", f"{self._stem}.pass"

    def steps(self) -> dict[str, list[str]]:
        """By rule, where the session stands with each of its steps."""
        return load(f"{self._stem}.steps")

    def save_steps(self, steps: dict[str, list[str]]) -> bool:
        return self._save(f"{self._stem}.steps", steps)

    def note_refusal(self, rules: list[str]) -> None:
        self._save(self._refused, {"rules": rules})

    def allow_once(self) -> list[str]:
        """Turn the last refusal into a pass. Returns the rules that it is good for."""
        with suppress(OSError):
            os.utime(self._refused)
            os.replace(self._refused, self._pass)
        return _rules_of(self._pass)

    def allowed(self, call: str) -> list[str]:
        """A host may run both the plugin's hook and one in its settings, so a pass stays good for its one call."""
        return _rules_of(self._pass) or (_rules_of(self._used_by(call)) if call else [])

    def use_pass(self, call: str) -> bool:
        """False if another call was faster."""
        try:
            os.replace(self._pass, self._used_by(call))
        except OSError:
            return bool(call) and os.path.exists(self._used_by(call))
        return True

    def _used_by(self, call: str) -> str:
        return f"{self._stem}.{_file_name(call)}.used"

    def _save(self, file: str, value: dict[str, Any]) -> bool:
        if not os.path.exists(file):
            with suppress(OSError):
                for entry in list(os.scandir(self._folder)):
                    if entry.stat().st_mtime < time.time() - _KEEP_SECONDS:
                        os.unlink(entry.path)
        return save(file, value)


def _rules_of(file: str) -> list[str]:
    with suppress(OSError):
        if os.path.getmtime(file) > time.time() - _PASS_SECONDS:
            return list(load(file).get("rules", ()))
    return []


def _file_name(id: str) -> str:
    return re.sub(r"[^\w-]", "_", id)[:100]
