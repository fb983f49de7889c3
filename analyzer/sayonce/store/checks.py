"""Keep what the rules' checks found in each session, until the session or the checks change."""

import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import replace

from sayonce.model.checks import Replay
from sayonce.store import codec


def analysis_ids(db: sqlite3.Connection, sessions: Iterable[int]) -> dict[int, int]:
    """The current analysis of each session that has one."""
    query = f"SELECT session_id, id FROM analyses WHERE session_id {codec.AMONG}"
    return dict(db.execute(query, (codec.id_list(sessions),)))


def load_results(
    db: sqlite3.Connection, analyses: Iterable[int], checks: str, *, with_occasions: bool
) -> dict[int, dict[str, Replay]]:
    """By analysis and check, what the set of checks named `checks` found."""
    query = f"""SELECT analysis_id, {"whole" if with_occasions else "broken"} FROM check_results
                WHERE analysis_id {codec.AMONG} AND checks = ?"""
    rows = db.execute(query, (codec.id_list(analyses), checks))
    return {analysis: codec.decode(body, dict[str, Replay]) for analysis, body in rows}


def save_results(db: sqlite3.Connection, analysis: int, checks: str, results: Mapping[str, Replay]) -> None:
    """If the session has changed since its analysis, nothing is kept."""
    broken = {key: Replay(one.violations) for key, one in results.items() if one.violations}
    whole = {key: replace(one, excused=()) for key, one in results.items() if one.occasions or one.refused}
    query = "INSERT OR REPLACE INTO check_results SELECT id, ?, ?, ? FROM analyses WHERE id = ?"
    db.execute(query, (checks, codec.encode(broken), codec.encode(whole), analysis))
