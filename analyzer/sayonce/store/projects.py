"""The known projects, the folders that they have had, and the change of a project's path in all that is stored."""

import os
import sqlite3
import time
from collections import defaultdict
from typing import Any

import orjson

from sayonce.model.build import digest
from sayonce.model.projects import Checkout, Identity, Tenancy
from sayonce.store.codec import AMONG, id_list
from sayonce.store.files import drop_files
from sayonce.store.forgotten import count_forgotten
from sayonce.store.logs import load_events, save_session, sessions_where

_PATH_KEYS = ("project", "target", "file", "source")


def known_projects(db: sqlite3.Connection) -> dict[str, tuple[float, Identity]]:
    """By path, each project's identity, and when that was noted."""
    return {path: (seen, Identity(*facts)) for path, seen, *facts in db.execute("SELECT * FROM projects")}


def any_known(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM projects").fetchone() is not None


def known_identity(db: sqlite3.Connection, project: str) -> Identity | None:
    row = db.execute("SELECT * FROM projects WHERE path = ?", (project,)).fetchone()
    return Identity(*row[2:]) if row else None


def save_identity(db: sqlite3.Connection, project: str, identity: Identity) -> None:
    db.execute("INSERT OR REPLACE INTO projects VALUES (?,?,?,?,?,?,?,?)", (project, time.time(), *identity))


def stored_projects(db: sqlite3.Connection) -> list[str]:
    """Every project that has something in the store."""
    query = "SELECT project FROM sessions UNION SELECT project FROM suggestions UNION SELECT project FROM edits"
    return [project for (project,) in db.execute(query)]


def tenancies(db: sqlite3.Connection) -> dict[str, list[Tenancy]]:
    """By folder, oldest first."""
    found = defaultdict(list)
    for folder, project, since in db.execute("SELECT folder, project, since FROM tenancies ORDER BY id"):
        found[folder].append(Tenancy(project, since))
    return dict(found)


def last_tenant(db: sqlite3.Connection, folder: str) -> str:
    row = db.execute("SELECT project FROM tenancies WHERE folder = ? ORDER BY id DESC", (folder,)).fetchone()
    return str(row[0]) if row else ""


def folders_of(db: sqlite3.Connection, project: str) -> list[str]:
    """The other folders that a project has had."""
    query = "SELECT DISTINCT folder FROM tenancies WHERE project = ?1 AND folder != ?1"
    return [folder for (folder,) in db.execute(query, (project,))]


def add_tenancy(db: sqlite3.Connection, folder: str, tenancy: Tenancy, *, is_root: bool) -> None:
    db.execute("INSERT INTO tenancies VALUES (NULL, ?, ?, ?, ?)", (folder, *tenancy, is_root))


def drop_unused(db: sqlite3.Connection) -> None:
    """Keep no path of a project that has nothing stored, unless what it forgot under an earlier path needs it."""
    moved = db.execute("SELECT project FROM tenancies WHERE is_root AND folder != project").fetchall()
    kept = id_list([*stored_projects(db), *(project for (project,) in moved if count_forgotten(db, project))])
    db.execute(f"DELETE FROM projects WHERE path NOT {AMONG}", (kept,))
    db.execute(f"DELETE FROM tenancies WHERE project NOT {AMONG}", (kept,))


def unclaimed_logs(db: sqlite3.Connection) -> dict[str, dict[str, Checkout | None]]:
    """By folder, the logs that were passed over or whose project was never identified, with what is noted of each."""
    rows = db.execute(
        """SELECT folder, path, branch, head, remote FROM (
               SELECT json_extract(passed, '$[0]') AS folder, path FROM files
               WHERE passed != '' AND json_array_length(passed) = 1
               UNION ALL SELECT project, source FROM sessions WHERE project NOT IN (SELECT path FROM projects)
           ) LEFT JOIN checkouts ON source = path
           WHERE path NOT IN (SELECT path FROM files WHERE format LIKE '%-prompts')"""  # these hold every project's
    )
    logs: dict[str, dict[str, Checkout | None]] = defaultdict(dict)
    for folder, source, *facts in rows:
        logs[folder][source] = None if facts[0] is None else Checkout(*facts)
    return logs


def save_checkout(db: sqlite3.Connection, source: str, checkout: Checkout) -> None:
    db.execute("INSERT OR REPLACE INTO checkouts SELECT path, ?, ?, ? FROM files WHERE path = ?", (*checkout, source))


def move_project(db: sqlite3.Connection, old: str, new: str) -> None:
    """Have all that is stored for one path belong to another. Call it inside a transaction."""
    if not db.execute("SELECT 1 FROM tenancies WHERE folder = ?1 AND project = ?1", (old,)).fetchone():
        add_tenancy(db, old, Tenancy(old, 0), is_root=True)
    db.execute("UPDATE OR REPLACE projects SET path = ? WHERE path = ?", (new, old))
    db.execute("UPDATE tenancies SET project = ? WHERE project = ?", (new, old))
    for table in ("forgotten_sessions", "forgotten_marks"):
        db.execute(f"UPDATE {table} SET project = ? WHERE project = ?", (digest(new), digest(old)))
    _move_reviews(db, old, new)
    _move_sessions(db, old, new)


def _move_reviews(db: sqlite3.Connection, old: str, new: str) -> None:
    query = """SELECT id, path FROM edits
               WHERE project = ?1 OR suggestion IN (SELECT id FROM suggestions WHERE project = ?1)"""
    for id, path in db.execute(query, (old,)).fetchall():
        db.execute("UPDATE edits SET path = ? WHERE id = ?", (_moved(path, old, new), id))
    db.execute("UPDATE edits SET project = ? WHERE project = ?", (new, old))
    for id, body in db.execute("SELECT id, body FROM suggestions WHERE project = ?", (old,)).fetchall():
        moved = orjson.dumps(_with_moved_paths(orjson.loads(body), old, new))
        db.execute("UPDATE suggestions SET project = ?, body = ? WHERE id = ?", (new, moved, id))


def _move_sessions(db: sqlite3.Connection, old: str, new: str) -> None:
    for id, source in db.execute("SELECT id, source FROM sessions WHERE project = ?", (old,)).fetchall():
        if (moved := _moved(source, old, new)) != source:  # some agents keep their logs in the project
            db.execute("UPDATE OR IGNORE sessions SET source = ?, dirty = dirty + 1 WHERE id = ?", (moved, id))
            drop_files(db, [source])
    db.execute("UPDATE sessions SET home = ? WHERE home = ?", (new, old))
    db.execute("UPDATE sessions SET project = ? WHERE project = ?", (new, old))
    # The marks by which copies are known hold the project's path, and saving a session makes them anew.
    for id, source, facts in sessions_where(db, "project = ?", new):
        save_session(db, source, facts, load_events(db, id).values(), append=False)


def _with_moved_paths(value: Any, old: str, new: str, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _with_moved_paths(item, old, new, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_with_moved_paths(item, old, new, key) for item in value]
    return _moved(value, old, new) if key in _PATH_KEYS and isinstance(value, str) else value


def _moved(path: str, old: str, new: str) -> str:
    return new + path.removeprefix(old) if (path + os.sep).startswith(old + os.sep) else path
