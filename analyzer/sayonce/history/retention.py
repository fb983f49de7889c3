"""What may stay in the store: no session idle for longer than `retention_days`, and no secret that can be told."""

import sqlite3
import time
from contextlib import suppress

from sayonce.history.quoting_files import delete_quoting_files
from sayonce.history.workspace import Workspace
from sayonce.store import erase
from sayonce.store.database import is_passing, transaction
from sayonce.store.sessions import list_sessions
from sayonce.system.config import Config

REDACTION_VERSION = 3  # raise it when `text/redact` hides more, to have all that is stored redacted again


def oldest_kept(config: Config) -> float | None:
    """The moment before which a session must not have ended; None if all are kept."""
    now = time.time()
    return now - min(config.retention_days * 86400, now) if config.retention_days else None


def expire(workspace: Workspace) -> None:
    """Delete every project's expired sessions, and finish any deletion that was cut short. Else two queries."""
    db, cutoff = workspace.db, oldest_kept(workspace.config)
    if cutoff is not None and erase.any_idle_since(db, cutoff):
        _delete_idle(workspace, cutoff)
    _scrub(workspace)


def redact_stored(workspace: Workspace) -> None:
    """Hide the secrets that an earlier version let through, in every project. Else one query."""
    db = workspace.db
    if erase.is_redacted(db, REDACTION_VERSION):
        return
    from sayonce.store import redaction  # with all the patterns

    sessions = redaction.sessions_with_secrets(db)
    with transaction(db):
        if redaction.redact_again(db, sessions, REDACTION_VERSION):
            with suppress(OSError):  # a sandbox may leave the state folder read-only
                delete_quoting_files(workspace.environment)
    _scrub(workspace)


def _scrub(workspace: Workspace) -> None:
    if erase.needs_scrubbing(workspace.db):
        try:
            erase.scrub(workspace.db, patience=0)
        except sqlite3.OperationalError as error:
            if not is_passing(error):
                raise
            workspace.warn(f"cannot clear the remains of deleted text from the store yet: {error}")


def _delete_idle(workspace: Workspace, cutoff: float) -> None:
    db, demo = workspace.db, str(workspace.environment.demo_project)
    with transaction(db):
        active = erase.last_active(db)
        expired = [row for row in list_sessions(db, None) if active[row.id] < cutoff and row.project != demo]
        if expired:
            erase.erase(db, expired, erase.fallout(db, expired, whole=(), keep_reviewed=True))
            with suppress(OSError):  # a sandbox may leave the state folder read-only
                delete_quoting_files(workspace.environment)
