"""Delete what is stored about some sessions, for good."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from sayonce.history.placement import storable
from sayonce.history.quoting_files import delete_quoting_files
from sayonce.history.workspace import Workspace
from sayonce.store import erase, forgotten, projects
from sayonce.store.database import transaction
from sayonce.store.files import drop_files
from sayonce.store.recovery import set_aside_stores
from sayonce.store.sessions import SessionRow, list_sessions
from sayonce.system.errors import UserError

_PATIENCE_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Request:
    all_projects: bool = False
    session: str = ""  # an id, or the start of one
    agent: str = ""
    since: float | None = None  # these two go by a session's last activity
    before: float | None = None
    keep_reviewed: bool = False

    @property
    def is_narrowed(self) -> bool:
        return bool(self.session or self.agent) or self.since is not None or self.before is not None

    @property
    def is_everything(self) -> bool:
        return self.all_projects and not self.is_narrowed


@dataclass(frozen=True, slots=True)
class Erasure:
    sessions: list[SessionRow]
    suggestions: erase.Fallout
    damaged_deleted: list[Path]  # stores that were set aside
    damaged_left: list[Path]

    @property
    def is_empty(self) -> bool:
        return not (self.sessions or self.suggestions.deleted or self.suggestions.trimmed or self.damaged_deleted)


def plan(workspace: Workspace, request: Request) -> Erasure:
    """What `forget` would delete. No log is read for it."""
    project = _project(workspace, request.all_projects)
    sessions = _chosen_sessions(workspace, request)
    whole = () if request.is_narrowed else None if project is None else (project,)
    suggestions = erase.fallout(workspace.db, sessions, whole=whole, keep_reviewed=request.keep_reviewed)
    aside = set_aside_stores(workspace.environment.state_folder)
    return Erasure(sessions, suggestions, *((aside, []) if request.is_everything else ([], aside)))


def forget(workspace: Workspace, request: Request) -> Erasure:
    workspace.require_lasting_store()
    db = workspace.db
    with workspace.locking_files(), transaction(db):
        erasure = plan(workspace, request)
        for session in erasure.sessions:
            if session.project != str(workspace.environment.demo_project):  # or the demo would stay empty
                forgotten.mark_forgotten(db, session.id)
        erase.erase(db, erasure.sessions, erasure.suggestions)
        drop_files(db, {session.source for session in erasure.sessions})
        erase.erase_copies(db)
        erase.drop_caches(db, everything=request.is_everything)
        if request.is_everything:
            projects.drop_unused(db)
        if request.is_everything or not erasure.is_empty:
            delete_quoting_files(workspace.environment)  # before the commit, after which nothing would call for it
    for folder in erasure.damaged_deleted:
        shutil.rmtree(folder)
    if not erase.scrub(db, _PATIENCE_SECONDS):
        raise UserError(
            "the data is deleted, but remains of it stay on disk while another program is reading the store; "
            "close that program, and run this again"
        )
    return erasure


def reread(workspace: Workspace, *, all_projects: bool, dry_run: bool) -> int:
    """Let forgotten and expired sessions be read again, and return how many had been forgotten."""
    project = _project(workspace, all_projects)
    count = forgotten.count_forgotten(workspace.db, project)
    if not dry_run:
        workspace.require_lasting_store()
        forgotten.readmit(workspace.db, project)
    return count


def kept_out(workspace: Workspace, *, all_projects: bool) -> int:
    return forgotten.count_forgotten(workspace.db, _project(workspace, all_projects))


def _project(workspace: Workspace, all_projects: bool) -> str | None:
    return None if all_projects else storable(workspace.project)


def _chosen_sessions(workspace: Workspace, request: Request) -> list[SessionRow]:
    rows = list_sessions(workspace.db, _project(workspace, request.all_projects))
    active = erase.last_active(workspace.db)
    rows = [
        row
        for row in rows
        if row.id in active
        and request.agent in ("", row.agent)
        and (request.since is None or active[row.id] >= request.since)
        and (request.before is None or active[row.id] < request.before)
    ]
    return _named(rows, request.session) if request.session else rows


def _named(rows: list[SessionRow], start: str) -> list[SessionRow]:
    """One session, with any copies of it."""
    names = {row.name for row in rows if row.name.startswith(start)}
    if start in names:
        names = {start}
    elif len(names) > 1:
        raise UserError(f"--session: {len(names)} sessions start with {start!r}; give more of the id")
    return [row for row in rows if row.name in names]
