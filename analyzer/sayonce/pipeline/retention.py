"""The `retention_days` setting: sessions go once they have been idle for that long."""

import sqlite3
import time
from contextlib import suppress

from sayonce.config import Config
from sayonce.environment import Environment
from sayonce.pipeline.workspace import Workspace
from sayonce.store import erase
from sayonce.store.database import is_passing, transaction
from sayonce.store.derived import list_sessions


def oldest_kept(config: Config) -> float | None:
    """The moment before which a session must not have ended; None if all are kept."""
    now = time.time()
    return now - min(config.retention_days * 86400, now) if config.retention_days else None


def expire(workspace: Workspace) -> None:
    """Delete every project's expired sessions, and finish any deletion that was cut short. Else two queries."""
    db, cutoff = workspace.db, oldest_kept(workspace.config)
    if cutoff is not None and erase.any_idle_since(db, cutoff):
        _delete_idle(workspace, cutoff)
    if erase.needs_scrubbing(db):
        try:
            erase.scrub(db, patience=0)
        except sqlite3.OperationalError as error:
            if not is_passing(error):
                raise
            workspace.warn(f"cannot clear the remains of deleted text from the store yet: {error}")


def delete_quoting_files(environment: Environment) -> None:
    """Delete the files beside the store that can quote a turn: reports, and the errors of the plugin's worker."""
    hooks = environment.state_folder / "hooks"
    for file in (*environment.report_folder.glob("*"), hooks / "worker.log", hooks / "problem.txt"):
        if not file.is_dir():
            file.unlink(missing_ok=True)


def _delete_idle(workspace: Workspace, cutoff: float) -> None:
    db, demo = workspace.db, str(workspace.environment.demo_project)
    with transaction(db):
        active = erase.last_active(db)
        expired = [row for row in list_sessions(db, None) if active[row.id] < cutoff and row.project != demo]
        if expired:
            erase.erase(db, expired, erase.fallout(db, expired, whole=(), keep_reviewed=True))
            with suppress(OSError):  # a sandbox may leave the state folder read-only
                delete_quoting_files(workspace.environment)
