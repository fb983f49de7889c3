"""Load all that was derived from a project's sessions, decoding as little as a long history allows."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from heapq import nlargest

import orjson

from sayonce.model.decisions import Decision, DecisionKeys
from sayonce.model.events import Evidence
from sayonce.model.topics import ChainTally, Gist, Matches, Mention, Pattern, Steps
from sayonce.store import codec
from sayonce.store.database import reading, transaction
from sayonce.store.derived import SessionRow

_AMONG = "IN (SELECT value FROM json_each(?))"

StoredMention = tuple[bytes, bytes]  # its body and its vector


@dataclass(frozen=True, slots=True)
class Summariser:
    """Works out what is kept of each mention and decision, under the version of the code that does."""

    version: str
    gist_of: Callable[[Mention], Gist]
    keys_of: Callable[[Decision], DecisionKeys]


@dataclass(slots=True)
class History:
    """All is in the order of the sessions."""

    mentions: Sequence[Mention]
    gists: list[Gist] = field(default_factory=list)  # one for each mention
    decisions: list[Decision] = field(default_factory=list)
    decision_keys: list[DecisionKeys] = field(default_factory=list)  # one for each decision
    patterns: list[Pattern] = field(default_factory=list)
    chain_counts: list[tuple[SessionRow, dict[str, int]]] = field(default_factory=list)


def load_history(db: sqlite3.Connection, sessions: Sequence[SessionRow], summariser: Summariser) -> History:
    """A session's summary is made when it is first needed, and goes with its analysis."""
    with reading(db):
        rows = db.execute(
            f"""SELECT session_id, id, patterns, decisions, body, CASE WHEN body IS NULL THEN chains END
                FROM analyses LEFT JOIN summaries s ON analysis_id = id AND s.version = ? WHERE session_id {_AMONG}""",
            (summariser.version, codec.id_list(session.id for session in sessions)),
        )
        analyses = {row[0]: row for row in rows}
        mentions_of = _stored_mentions(db, [row[1] for row in analyses.values()])
    mentions: list[StoredMention] = []
    history, new = History(codec.Decoded(mentions, _mention)), {}
    for session in sessions:
        if session.id not in analyses:
            continue
        _, id, patterns, decided, summary, chains = analyses[session.id]
        decisions = list(map(codec.decision, orjson.loads(decided)))
        if summary is None:
            summary = new[id] = _summary(mentions_of[id], decisions, chains, summariser)
        gists, keys, counts = orjson.loads(summary)
        mentions += mentions_of[id]
        history.gists += map(Gist._make, gists)
        history.decisions += decisions
        history.decision_keys += keys
        history.patterns += map(codec.pattern, orjson.loads(patterns))
        history.chain_counts.append((session, counts))
    if new:
        _save_summaries(db, new, summariser.version)
    return history


def tally_chains(
    db: sqlite3.Connection, history: History, choose: Callable[[Counter[Steps]], Collection[Steps]], cited: int
) -> list[ChainTally]:
    """The chains that `choose` takes, given how often each ran in all, with the evidence of the `cited` latest."""
    totals: defaultdict[str, int] = defaultdict(int)
    for _, counts in history.chain_counts:
        for name, count in counts.items():
            totals[name] += count
    tallies = []
    for steps in choose(Counter({codec.chain_steps(name): count for name, count in totals.items()})):
        name = codec.chain_name(steps)
        sessions = [session for session, counts in history.chain_counts if name in counts]
        evidence = _latest_runs(db, sessions, name, cited)
        tallies.append(ChainTally(steps, totals[name], len({session.name for session in sessions}), evidence))
    return tallies


def load_matches(db: sqlite3.Connection, project: str, version: str) -> Matches:
    row = db.execute("SELECT body FROM matches WHERE project = ? AND version = ?", (project, version)).fetchone()
    return dict(zip(*orjson.loads(row[0]), strict=True)) if row else {}


def save_matches(
    db: sqlite3.Connection, project: str, version: str, matches: Matches, sessions: Sequence[SessionRow]
) -> None:
    """Nothing is kept if one of the sessions that they came from has been deleted meanwhile."""
    body = orjson.dumps((list(matches), list(matches.values())))
    query = f"SELECT count(*) FROM sessions WHERE id {_AMONG}"
    with transaction(db):
        if db.execute(query, (codec.id_list(session.id for session in sessions),)).fetchone()[0] == len(sessions):
            db.execute("INSERT OR REPLACE INTO matches VALUES (?,?,?)", (project, version, body))


def _stored_mentions(db: sqlite3.Connection, analyses: Sequence[int]) -> defaultdict[int, list[StoredMention]]:
    query = f"SELECT analysis_id, body, vector FROM mentions WHERE analysis_id {_AMONG} ORDER BY analysis_id, rowid"
    found = defaultdict(list)
    for id, body, vector in db.execute(query, (codec.id_list(analyses),)):
        found[id].append((body, vector))
    return found


def _mention(stored: StoredMention) -> Mention:
    return codec.mention(orjson.loads(stored[0]), stored[1])


def _summary(mentions: list[StoredMention], decisions: list[Decision], chains: bytes, summariser: Summariser) -> bytes:
    gists = [tuple(summariser.gist_of(_mention(stored))) for stored in mentions]
    counts = {name: count for name, (count, _) in orjson.loads(chains).items()}
    return orjson.dumps((gists, list(map(summariser.keys_of, decisions)), counts))


def _save_summaries(db: sqlite3.Connection, summaries: dict[int, bytes], version: str) -> None:
    """That of an analysis which has been deleted meanwhile is not kept."""
    with transaction(db):
        db.executemany(
            "INSERT OR REPLACE INTO summaries SELECT id, ?, ? FROM analyses WHERE id = ?",
            [(version, body, id) for id, body in summaries.items()],
        )


def _latest_runs(db: sqlite3.Connection, sessions: Sequence[SessionRow], name: str, cited: int) -> tuple[Evidence, ...]:
    """Go back through the sessions until the rest ended too early to count."""
    found: dict[int, tuple[Evidence, ...]] = {}
    times: list[float] = []
    for row in sorted(sessions, key=lambda row: row.ended or 0, reverse=True):
        if len(times) == cited and times[-1] > (row.ended or 0):
            break
        stored = db.execute("SELECT chains FROM analyses WHERE session_id = ?", (row.id,)).fetchone()
        if fields := stored and orjson.loads(stored[0]).get(name):  # unless another process has changed it since
            found[row.id] = codec.chain(name, fields, row.source, row.name, row.agent).evidence
            times = nlargest(cited, [*times, *(item.time or 0 for item in found[row.id])])
    return tuple(item for row in sessions if row.id in found for item in found[row.id])
