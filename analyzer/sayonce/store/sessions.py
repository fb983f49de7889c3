"""List the stored sessions."""

import re
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from sayonce.store.codec import AMONG, id_list


class SessionRow(NamedTuple):
    id: int
    name: str
    agent: str
    source: str
    project: str
    headless: bool
    turns: int
    started: float | None
    ended: float | None
    changes: int  # how often it changed since it was last analysed
    unread: int  # turns that only the offline reader has read
    uncovered: int  # those of them in a language that it does not know
    cwd: str = ""
    client: str = ""  # its version; empty where that is not known


def list_sessions(db: sqlite3.Connection, project: str | None) -> list[SessionRow]:
    """The sessions of a project, or all of them, oldest first."""
    return _sessions(db, _in_project(project), project)


def stale_sessions(db: sqlite3.Connection, project: str | None, versions: Iterable[str]) -> list[SessionRow]:
    """Those of `list_sessions` that have changed since they were analysed, or that none of `versions` analysed."""
    is_stale = f"dirty OR coalesce(version, '') NOT {AMONG}"
    return _sessions(db, f"({_in_project(project)}) AND ({is_stale})", project, id_list(versions))


def note_client(db: sqlite3.Connection, source: str, name: str, version: str) -> None:
    if found := re.match(r"\d{1,9}(?:\.\d{1,9}){1,2}", version, re.ASCII):
        db.execute("UPDATE sessions SET client = ? WHERE source = ? AND name = ?", (found[0], source, name))


def skipped_lines(db: sqlite3.Connection) -> dict[str, int]:
    return dict(db.execute("SELECT path, skipped FROM files WHERE skipped > 0"))


def working_folders(db: sqlite3.Connection) -> dict[int, str]:
    return dict(db.execute("SELECT id, cwd FROM sessions"))


def _in_project(project: str | None) -> str:
    return "?1 IS NULL" if project is None else "project = ?1 OR home = ?1"  # joined, they would use no index


def _sessions(db: sqlite3.Connection, condition: str, *values: str | None) -> list[SessionRow]:
    rows = db.execute(
        f"""SELECT s.id, name, agent, source, project, headless, turns, started, ended, dirty,
                   coalesce(unread, turns), coalesce(uncovered, 0), cwd, client
            FROM sessions s LEFT JOIN analyses a INDEXED BY analyses_in_brief ON a.session_id = s.id
            WHERE {condition} ORDER BY started, source, name""",
        values,
    )
    return list(map(SessionRow._make, rows))
