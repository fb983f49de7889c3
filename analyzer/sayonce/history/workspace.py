"""The store, settings and project that a command works with, and the part of the history that it is asked about."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from sayonce.agents.registry import formats
from sayonce.history.placement import Placement, storable
from sayonce.history.projects import follow
from sayonce.history.strays import claim_strays
from sayonce.model.events import Evidence
from sayonce.store.projects import known_identity, last_tenant, tenancies
from sayonce.store.recovery import open_store
from sayonce.store.replays import originals
from sayonce.store.sessions import SessionRow, list_sessions
from sayonce.store.snapshot import is_read_only, open_snapshot, read_only_error
from sayonce.system.config import Config, Sensitivity, load_config
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError
from sayonce.system.git import project_root
from sayonce.system.locks import holding

_LOCK_FILE = "memory.lock"
_LOCK_SECONDS = 60

Warn = Callable[[str], None]
Progress = Callable[[str, int, int], None]  # what is being done, how much of it is done, and of how much


@dataclass(frozen=True, slots=True)
class Selection:
    paths: tuple[Path, ...] = ()  # absolute; none means the agents' default places
    pin: bool = False  # the logs under `paths` count as the workspace's project's, whatever folder they name
    all_projects: bool = False
    since: float | None = None
    session: str = ""  # an id, or the start of one
    agent: str = ""
    sensitivity: Sensitivity | None = None
    originals: frozenset[tuple[str, str]] = frozenset()  # source and id of the sessions that `paths` hold copies of

    @property
    def is_narrowed(self) -> bool:
        return bool(self.paths or self.session or self.agent) or self.since is not None

    @property
    def spans_projects(self) -> bool:
        """Whether its sessions may belong to other projects than the workspace's."""
        return self.all_projects or (bool(self.paths) and not self.pin)

    def has_source(self, source: str) -> bool:
        named = map(str, self.paths)
        return not self.paths or any(
            source == path or source.startswith(path.rstrip(os.sep) + os.sep) for path in named
        )

    def has_time(self, time: float | None) -> bool:
        return self.since is None or (time is not None and time >= self.since)

    def has_session(self, session: SessionRow) -> bool:
        return self._has(session.source, session.name, session.agent, session.ended)

    def has_evidence(self, evidence: Evidence) -> bool:
        return self._has(evidence.source, evidence.session, evidence.agent, evidence.time)

    def _has(self, source: str, session: str, agent: str, time: float | None) -> bool:
        return (
            (self.has_source(source) or (source, session) in self.originals)
            and session.startswith(self.session)
            and self.agent in ("", agent)
            and self.has_time(time)
        )


@dataclass(frozen=True, slots=True)
class Workspace:
    environment: Environment
    config: Config
    db: sqlite3.Connection
    project: Path
    warn: Warn
    progress: Progress

    def at(self, project: Path | str) -> "Workspace":
        """The same store and settings, for another project."""
        return replace(self, project=Path(project))

    def followed(self) -> "Workspace":
        """With all that the project had under other paths."""
        name = storable(self.project)
        is_new = known_identity(self.db, name) is None
        follow(self.db, self.environment, self.project)
        if not self.project.is_dir():  # a worktree goes on naming its repository by the old path
            return self.at(last_tenant(self.db, name) or self.project)
        if is_new:
            placement = Placement(self.environment.home, self.config.exclude, self.project, tenancies(self.db))
            claim_strays(self.db, self.project, placement)
        return self

    def locking_files(self) -> AbstractContextManager[None]:
        """Be the only sayonce that changes the person's files, or the journal of those changes."""
        busy = "another sayonce is still writing to a memory file; try again"
        return holding(self.environment.state_folder / _LOCK_FILE, seconds=_LOCK_SECONDS, if_taken=busy)

    def require_lasting_store(self) -> None:
        """Refuse a change that would be lost with the temporary copy that stands in for a read-only store."""
        if is_read_only(self.environment.state_folder):
            raise read_only_error(self.environment.state_folder)

    def sessions(self) -> list[SessionRow]:
        """The project's sessions that count, oldest first."""
        return self.counting(list_sessions(self.db, str(self.project)))

    def counting(self, sessions: list[SessionRow]) -> list[SessionRow]:
        return [session for session in sessions if self.config.include_headless or not session.headless]

    def selected(self, selection: Selection) -> list[SessionRow]:
        """The sessions asked about, headless ones included, oldest first."""
        sessions = list_sessions(self.db, None if selection.spans_projects else str(self.project))
        hidden = str(self.environment.demo_project) if selection.all_projects else None
        sessions = [session for session in sessions if session.project != hidden]
        return list(filter(selection.has_session, sessions)) if selection.is_narrowed else sessions

    def with_originals(self, selection: Selection) -> Selection:
        """A copy's turns count in another log. Whoever names the copy is shown them from there."""
        if not selection.paths:
            return selection
        found = originals(self.db, (session.id for session in self.selected(selection)))
        outside = frozenset((source, name) for source, name in found if not selection.has_source(source))
        if sources := sorted({source for source, _ in outside}):
            others = f" and {len(sources) - 1} more" if sources[1:] else ""
            self.warn(f"what you named is a copy of a conversation read before; showing it from {sources[0]}{others}")
        return replace(selection, originals=outside)

    def projects(self, selection: Selection) -> list["Workspace"]:
        """A workspace for each project that the selection reaches."""
        if not selection.spans_projects:
            return [self]
        names = sorted({session.project for session in self.selected(selection) if session.project})
        return [self.at(name) for name in names] or [self]

    def sought(self, selection: Selection) -> Path | None:
        """The project whose logs are looked for in the agents' own folders; None for every project."""
        return None if selection.all_projects else self.project

    def log_folders(self, selection: Selection) -> list[Path]:
        """The agents' own folders, whether or not they exist."""
        project = self.sought(selection)
        return list(dict.fromkeys(folder for one in formats() for folder in one.folders(self.environment, project)))


def project_folder(named: Path | None) -> Path:
    """The folder that `--project` named, or else the project around the working folder."""
    if named is not None and not named.is_dir():
        raise UserError(f"--project: {named} is not a folder")
    return named.resolve() if named else project_root(Path.cwd())


@contextmanager
def open_workspace(
    project: Path | None = None,
    *,
    environment: Environment | None = None,
    warn: Warn = lambda message: None,
    progress: Progress = lambda step, done, total: None,
) -> Iterator[Workspace]:
    """Work on `project`, or on the project around the working folder."""
    environment = environment or Environment.current()
    config = load_config(environment.config_file)
    root = project_folder(project)
    state = environment.state_folder
    read_only = is_read_only(state)
    with open_snapshot(state) if read_only else open_store(state, warn) as db:
        if read_only:
            warn(f"the state folder {state} is read-only here; working on a temporary copy")
        yield Workspace(environment, config, db, root, warn, progress).followed()
