"""Which agents the person uses in a project, in which folders and in which versions."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sayonce.agents.parts.memory import Start
from sayonce.memory.loading import Loader, memory_places
from sayonce.store.sessions import SessionRow
from sayonce.system.environment import Environment
from sayonce.system.files import real_path
from sayonce.system.git import worktrees

RECENT_SESSIONS = 50  # of each agent
_LATEST_SESSIONS = 5  # a worktree that none of these ran in is taken to be done with


def loaders_in_use(environment: Environment, project: Path, sessions: Sequence[SessionRow]) -> dict[Loader, int]:
    """Each way in which an agent is started here, with its number of sessions. `sessions` come oldest first."""
    linked = live_worktrees(project)
    latest = (worktree_around(Path(session.cwd), linked) for session in reversed(sessions[-_LATEST_SESSIONS:]))
    worktree = worktree_around(Path.cwd(), linked) or next(filter(None, latest), None) if linked else None
    loaders = {}
    for name, places in memory_places().items():
        recent = [session for session in sessions if session.agent == name][-RECENT_SESSIONS:]
        folders: Counter[Path] = Counter()
        for cwd, count in Counter(session.cwd for session in recent).items():
            folders[_subfolder(cwd, project, linked)] += count
        if not folders and places.has_plugin and places.has_plugin(environment):
            folders[Path()] = 1
        version = _version(recent)
        # The project's own files get every rule too, as they outlast a worktree.
        for top in filter(None, (worktree, project)):
            for folder, count in folders.items():
                start = Start(environment, top, top / folder if os.path.isdir(top / folder) else top, version)
                loaders[Loader(name, places, start)] = count
    return loaders


def live_worktrees(project: Path) -> list[Path]:
    return [folder for folder in worktrees(project) if os.path.isfile(folder / ".git")]


def worktree_around(folder: Path, linked: Sequence[Path]) -> Path | None:
    return next((top for top in linked if folder.is_absolute() and real_path(folder).is_relative_to(top)), None)


def _subfolder(cwd: str, project: Path, linked: Sequence[Path]) -> Path:
    """A working folder, from the top of its checkout. One that is gone or elsewhere counts as the top."""
    if not (os.path.isabs(cwd) and os.path.isdir(cwd)):
        return Path()
    folder, top = real_path(Path(cwd)), worktree_around(Path(cwd), linked) or project
    return folder.relative_to(top) if folder.is_relative_to(top) else Path()


def _version(sessions: Sequence[SessionRow]) -> tuple[int, ...]:
    """The oldest client that has run since the newest first did: an editor may bring its own."""
    versions = [tuple(map(int, re.findall(r"\d{1,9}", row.client)[:3])) for row in sessions if row.client]
    return min(versions[versions.index(max(versions)) :]) if versions else ()
