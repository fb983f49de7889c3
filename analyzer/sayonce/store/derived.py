"""Keep and load what was derived from each session."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

import orjson

from sayonce.model.analysis import SessionAnalysis
from sayonce.model.decisions import Decision
from sayonce.model.signals import Signal
from sayonce.model.topics import Chain, Mention, Pattern, Steps
from sayonce.store import codec
from sayonce.store.database import transaction

_AMONG = f"session_id {codec.AMONG}"
_ANALYSES = "analyses a INDEXED BY analyses_in_brief"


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
    version: str | None  # of the code that analysed it


def list_sessions(db: sqlite3.Connection, project: str | None) -> list[SessionRow]:
    """The sessions of a project, or all of them, oldest first."""
    return _sessions(db, _in_project(project), project)


def sessions_elsewhere(db: sqlite3.Connection, project: str) -> list[SessionRow]:
    """The sessions that count for any other project, oldest first."""
    return _sessions(db, "project != ?", project)


def stale_sessions(db: sqlite3.Connection, project: str | None, version: str) -> list[SessionRow]:
    """Those of `list_sessions` that have changed since they were analysed, or that this version has not analysed."""
    return _sessions(db, f"({_in_project(project)}) AND (dirty OR version IS NOT ?2)", project, version)


def _in_project(project: str | None) -> str:
    return "?1 IS NULL" if project is None else "project = ?1 OR home = ?1"  # joined, they would use no index


def _sessions(db: sqlite3.Connection, condition: str, *values: str | None) -> list[SessionRow]:
    rows = db.execute(
        f"""SELECT s.id, name, agent, source, project, headless, turns, started, ended, dirty, version
            FROM sessions s LEFT JOIN {_ANALYSES} ON a.session_id = s.id
            WHERE {condition} ORDER BY started, source, name""",
        values,
    )
    return list(map(SessionRow._make, rows))


def skipped_lines(db: sqlite3.Connection) -> dict[str, int]:
    return dict(db.execute("SELECT path, skipped FROM files WHERE skipped > 0"))


def save_analysis(db: sqlite3.Connection, session: SessionRow, version: str, analysis: SessionAnalysis) -> None:
    """Store the analysis, unless the session has changed or been analysed since `session` was listed."""
    with transaction(db):
        if not db.execute(
            "UPDATE sessions SET dirty = 0 WHERE id = ? AND dirty = ?", (session.id, session.changes)
        ).rowcount:
            return
        db.execute("DELETE FROM analyses WHERE session_id = ?", (session.id,))
        summary = map(codec.encode, (analysis.patterns, codec.chain_fields(analysis.chains), analysis.decisions))
        row = db.execute(
            "INSERT INTO analyses (session_id, version, uncovered, patterns, chains, decisions) VALUES (?,?,?,?,?,?)",
            (session.id, version, analysis.uncovered, *summary),
        ).lastrowid
        db.execute(
            "INSERT INTO turn_results VALUES (?,?,?)",
            (row, codec.encode(analysis.signals), codec.encode(analysis.encodings)),
        )
        db.executemany(
            "INSERT INTO mentions VALUES (?,?,?,?)",
            [(row, mention.standing, codec.encode(mention), mention.vector) for mention in analysis.mentions],
        )


def load_signals(db: sqlite3.Connection, session_id: int) -> list[list[Signal]]:
    return [[codec.signal(item) for item in turn] for turn in _turn_result(db, "signals", session_id) or []]


def load_encodings(db: sqlite3.Connection, session_id: int) -> dict[str, str]:
    return _turn_result(db, "encodings", session_id) or {}


def load_mentions(db: sqlite3.Connection, sessions: Iterable[SessionRow]) -> list[Mention]:
    """The sessions' mentions, in an order that does not depend on reading order."""
    mentions = (mention for _, mention in mentions_by_session(db, sessions, 0.0))
    return sorted(mentions, key=lambda m: (m.evidence.time or 0, m.evidence.source, m.evidence.line, m.key))


def mentions_by_session(
    db: sqlite3.Connection, sessions: Iterable[SessionRow], least: float
) -> list[tuple[int, Mention]]:
    """The sessions' mentions with a standing of at least `least`, each after the id of its session."""
    rows = db.execute(
        f"""SELECT session_id, body, vector FROM mentions m JOIN {_ANALYSES} ON a.id = analysis_id
            WHERE {_AMONG} AND standing >= ?""",
        (_ids(sessions), least),
    )
    return [(id, codec.mention(orjson.loads(body), vector)) for id, body, vector in rows]


def load_patterns(db: sqlite3.Connection, sessions: Iterable[SessionRow]) -> list[Pattern]:
    return [codec.pattern(item) for item in _items(db, "patterns", sessions)]


def load_chains(
    db: sqlite3.Connection, sessions: Iterable[SessionRow], choose: Callable[[Counter[Steps]], Collection[Steps]]
) -> list[Chain]:
    """The chains that `choose` takes, given how often each ran in all. Of a long history's many, few are shown."""
    counts: Counter[str] = Counter()
    stored = list(_blobs(db, "chains", sessions))
    for _, chains in stored:
        for name, (count, _) in chains.items():
            counts[name] += count
    chosen = choose(Counter({codec.chain_steps(name): count for name, count in counts.items()}))
    return [
        codec.chain(name, chains[name], row.source, row.name, row.agent)
        for name in map(codec.chain_name, chosen)
        for row, chains in stored
        if name in chains
    ]


def load_decisions(db: sqlite3.Connection, sessions: Iterable[SessionRow]) -> list[Decision]:
    return [codec.decision(item) for item in _items(db, "decisions", sessions)]


def count_uncovered(db: sqlite3.Connection, sessions: Iterable[SessionRow]) -> int:
    return int(db.execute(f"SELECT total(uncovered) FROM {_ANALYSES} WHERE {_AMONG}", (_ids(sessions),)).fetchone()[0])


def load_rule_vectors(db: sqlite3.Connection, keys: Iterable[str]) -> dict[str, bytes]:
    query = f"SELECT key, vector FROM rule_vectors WHERE key {codec.AMONG}"
    return dict(db.execute(query, (codec.id_list(keys),)))


def save_rule_vectors(db: sqlite3.Connection, vectors: dict[str, bytes]) -> None:
    with transaction(db):
        db.executemany("INSERT OR REPLACE INTO rule_vectors VALUES (?,?)", vectors.items())


def _ids(sessions: Iterable[SessionRow]) -> str:
    return codec.id_list(session.id for session in sessions)


def _items(db: sqlite3.Connection, column: str, sessions: Iterable[SessionRow]) -> Iterator[codec.Fields]:
    return (item for _, items in _blobs(db, column, sessions) for item in items)


def _blobs(db: sqlite3.Connection, column: str, sessions: Iterable[SessionRow]) -> Iterator[tuple[SessionRow, Any]]:
    """The column of each session where it is not empty."""
    rows = list(sessions)
    query = f"SELECT session_id, {column} FROM analyses WHERE {_AMONG} AND length({column}) > 2"
    blobs = dict(db.execute(query, (_ids(rows),)))
    return ((row, orjson.loads(blobs[row.id])) for row in rows if row.id in blobs)


def _turn_result(db: sqlite3.Connection, column: str, session_id: int) -> Any:
    query = f"SELECT {column} FROM turn_results JOIN analyses a ON a.id = analysis_id WHERE session_id = ?"
    row = db.execute(query, (session_id,)).fetchone()
    return row and orjson.loads(row[0])
