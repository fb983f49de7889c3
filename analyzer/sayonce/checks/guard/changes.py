"""Change the hosts' settings and the list of guards together."""

import subprocess
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sayonce.checks.guard import settings
from sayonce.checks.guard.records import HOOK_MODULE
from sayonce.checks.guard.settings import Host
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError
from sayonce.system.files import read_for_writing, real_path, remove_leftovers, replace_file
from sayonce.system.locks import holding

_LOCK_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Change:
    path: Path
    before: bytes | None  # None stands for no file
    after: bytes | None


def hook_change(host: Host, record: Path) -> Change:
    """What makes the host run this installation's hook on the guards in `record`."""
    before = read_for_writing(host.file)
    command = settings.hook_command(_launcher(), host, record)
    return Change(host.file, before, settings.with_hook(before, host, record, command))


def locked(environment: Environment) -> AbstractContextManager[None]:
    """Projects share settings files, so one lock serves them all."""
    for folder in (environment.guards_folder.parent, environment.guards_folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    busy = "another sayonce is still changing guards; try again"
    return holding(environment.guards_folder.with_suffix(".lock"), seconds=_LOCK_SECONDS, if_taken=busy)


def make_all(changes: Sequence[Change]) -> None:
    """Make all of the changes, or none, within `locked`."""
    made: list[Change] = []
    try:
        for change in changes:
            remove_leftovers(real_path(change.path))
            replace_file(change.path, change.after, expected=change.before)
            made.append(change)
    except BaseException:
        for change in reversed(made):
            replace_file(change.path, change.before, expected=change.after)
        raise


@cache
def _launcher() -> tuple[str, ...]:
    """This Python, shut off from the project's files as far as still lets it find the hook."""
    if sys.platform == "win32":
        raise UserError("guards need a POSIX shell, and are not available on Windows")
    for flags in (("-I",), ("-E", "-P")):  # -I also hides packages installed with `pip install --user`
        launcher = (sys.executable, *flags)
        trial = [*launcher, "-c", f"import {HOOK_MODULE}, tree_sitter_bash"]
        if subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0:
            return launcher
    raise UserError(f"a hook could not start sayonce with {sys.executable}; install sayonce with pip, pipx or uv")
