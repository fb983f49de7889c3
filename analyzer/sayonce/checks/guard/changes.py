"""Change the hosts' settings and the files of guards together."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from sayonce.system.environment import Environment
from sayonce.system.files import real_path, remove_leftovers, replace_file
from sayonce.system.locks import holding

_LOCK_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Change:
    path: Path
    before: bytes | None  # None stands for no file
    after: bytes | None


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
