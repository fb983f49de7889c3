"""Keep each project's path in the store true, so that all other code can name a project by its path."""

import os
import sqlite3
import time
from itertools import count
from pathlib import Path

from sayonce.history.identity import carries_on, identify, is_copy, is_renamed
from sayonce.history.placement import storable
from sayonce.logs.places import subfolders
from sayonce.model.projects import Identity, Tenancy
from sayonce.store import projects
from sayonce.store.database import transaction
from sayonce.system.birth import birth_time
from sayonce.system.environment import Environment
from sayonce.system.git import project_root, worktrees

_Known = dict[str, tuple[float, Identity]]


def follow(db: sqlite3.Connection, environment: Environment, project: Path | None) -> None:
    """Notice that a project (None: any stored one) has moved, or that another has taken its place."""
    if project is None or not projects.any_known(db):  # as after an upgrade
        for stored in filter(os.path.isabs, projects.stored_projects(db)):
            _look_at(db, environment, Path(stored))
    if project is not None:
        _look_at(db, environment, project)
        for former in filter(os.path.isdir, projects.folders_of(db, storable(project))):
            if (tenant := project_root(Path(former))) != project:
                _look_at(db, environment, tenant)


def _look_at(db: sqlite3.Connection, environment: Environment, folder: Path) -> None:
    name, found = storable(folder), identify(folder)
    if found is None or folder == environment.demo_project:  # which is made anew each time
        return
    if projects.known_identity(db, name) != found:
        with transaction(db):
            _recognise(db, folder, found)
    for worktree in worktrees(folder):
        tenant = projects.last_tenant(db, storable(worktree))
        # A copy of a repository lists the worktrees of its original, and git lists those that are gone.
        if tenant != name and (project_root(worktree) == folder if os.path.isdir(worktree) else not tenant):
            projects.add_tenancy(db, storable(worktree), Tenancy(name, birth_time(worktree)), is_root=False)


def _recognise(db: sqlite3.Connection, folder: Path, found: Identity) -> None:
    name, known = storable(folder), projects.known_projects(db)
    seen, resident = known.pop(name, (0, None))
    if not (resident and is_renamed(resident, found)):
        if resident and not carries_on(resident, found, folder):
            projects.move_project(db, name, _retired_name(name, known))
        if former := _former_path(db, known, folder, found):
            projects.move_project(db, former, name)
    if projects.last_tenant(db, name) != name:
        projects.add_tenancy(db, name, Tenancy(name, _arrival(folder, found, seen)), is_root=True)
    projects.save_identity(db, name, found)


def _former_path(db: sqlite3.Connection, known: _Known, folder: Path, found: Identity) -> str:
    """The known project that has come to this folder, if just one can have."""
    earlier_here = {tenancy.project for tenancy in projects.tenancies(db).get(storable(folder), ())}
    renamed = [path for path, (_, identity) in known.items() if is_renamed(identity, found)]
    others = [
        path
        for path, (seen, identity) in known.items()
        if (path in earlier_here and found.born and carries_on(identity, found, folder))
        # A copy that was made before its original was last seen has had a life of its own.
        or ((found.git_born or seen) >= seen and is_copy(identity, found, folder))
    ]
    left = [path for path in renamed or others if not _lives_on(known[path][1], Path(path), folder)]
    return left[0] if len(left) == 1 else ""


def _lives_on(known: Identity, old: Path, new: Path) -> bool:
    """Whether a project is still at its path, or next to it under another name."""
    if os.path.realpath(old) == str(new):
        return False  # a link was left behind
    if (there := identify(old)) and (is_renamed(known, there) or is_copy(known, there, old)):
        return not _is_respelled(old, new)
    beside = (folder for folder in subfolders(old.parent) if birth_time(folder) == known.born)
    return any(
        (there := identify(folder)) and is_renamed(known, there) and not folder.samefile(new) for folder in beside
    )


def _is_respelled(old: Path, new: Path) -> bool:
    """Where the file system ignores case, a folder still answers to its old name."""
    return str(old).casefold() == str(new).casefold() and old.samefile(new)


def _retired_name(path: str, known: _Known) -> str:
    """Where a project is kept whose folder another has taken, until it turns up again."""
    day = time.strftime("%Y-%m-%d")
    names = (f"{path} (until {day}{f', {number}' * (number > 1)})" for number in count(1))
    return next(name for name in names if name not in known)


def _arrival(folder: Path, found: Identity, predecessor_seen: float) -> float:
    """When a project came to its folder: at its birth, or else no later than the folder last changed."""
    born = found.git_born or found.born
    return born if born and born >= predecessor_seen else min(folder.stat().st_ctime, folder.parent.stat().st_ctime)
