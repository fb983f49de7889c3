"""Load all that was derived from a project's sessions, decoding as little as a long history allows."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from heapq import nlargest

import orjson

from sayonce.model.decisions import Decision
from sayonce.model.events import Evidence
from sayonce.model.topics import ChainTally, Gist, Mention, Pattern, Steps
from sayonce.store import codec
from sayonce.store.codec import AMONG
from sayonce.store.database import reading, transaction
from sayonce.store.derived import SessionRow
from sayonce.store.memo import Memo

_MENTIONS = "SELECT body, vector FROM mentions WHERE analysis_id = ? ORDER BY rowid"
_SERIALS_AN_ANALYSIS = 2**24


@dataclass(frozen=True, slots=True)
class Summariser:
    """Works out what is kept of each mention and decision, under the version of the code that does."""

    version: str
    gist_of: Callable[[Mention], Gist]


class History:
    """All is in the order of the sessions. A session's summary is made when it is first needed."""

    def __init__(
        self, db: sqlite3.Connection, sessions: Sequence[SessionRow], summariser: Summariser, memo: Memo
    ) -> None:
        self._db, self._summariser, self.memo = db, summariser, memo
        self.serials: list[int] = []  # one for each mention: never given to another, nor kept when it changes
        self.gists: list[Gist] = []  # one for each mention
        self.mentions: Sequence[Mention] = codec.Decoded(self.serials, partial(_mention, db))
        self.decisions: list[Decision] = []
        self.patterns: list[Pattern] = []
        self.chain_counts: list[tuple[SessionRow, dict[str, int]]] = []
        self._analyses: list[int] = []
        self._new_summaries: dict[int, bytes] = {}
        rows = db.execute(
            f"""SELECT session_id, id, patterns, decisions, body
                FROM analyses LEFT JOIN summaries s ON analysis_id = id AND s.version = ? WHERE session_id {AMONG}""",
            (summariser.version, codec.id_list(session.id for session in sessions)),
        )
        analyses = {row[0]: row[1:] for row in rows}
        for session in sessions:
            if session.id in analyses:
                self._add(session, *analyses.pop(session.id))

    def save(self) -> None:
        """Nothing is kept if an analysis that it came from has gone meanwhile: it may have been forgotten."""
        if not (self._new_summaries or self.memo.has_changed):
            return
        db, version = self._db, self._summariser.version
        with transaction(db):
            left = db.execute(f"SELECT count(*) FROM analyses WHERE id {AMONG}", (codec.id_list(self._analyses),))
            if left.fetchone()[0] == len(self._analyses):
                rows = [(id, version, body) for id, body in self._new_summaries.items()]
                db.executemany("INSERT OR REPLACE INTO summaries VALUES (?,?,?)", rows)
                self.memo.save()

    def _add(self, session: SessionRow, analysis: int, patterns: bytes, decided: bytes, summary: bytes | None) -> None:
        decisions = list(map(codec.decision, orjson.loads(decided)))
        gists, counts = orjson.loads(summary or self._summarise(analysis))
        first = analysis * _SERIALS_AN_ANALYSIS
        self._analyses.append(analysis)
        self.serials += range(first, first + len(gists))
        self.gists += map(Gist._make, gists)
        self.decisions += decisions
        self.patterns += map(codec.pattern, orjson.loads(patterns))
        self.chain_counts.append((session, counts))

    def _summarise(self, analysis: int) -> bytes:
        (chains,) = self._db.execute("SELECT chains FROM analyses WHERE id = ?", (analysis,)).fetchone()
        mentions = (
            codec.mention(orjson.loads(body), vector) for body, vector in self._db.execute(_MENTIONS, (analysis,))
        )
        gists = [tuple(self._summariser.gist_of(mention)) for mention in mentions]
        counts = {name: count for name, (count, _) in orjson.loads(chains).items()}
        self._new_summaries[analysis] = orjson.dumps((gists, counts))
        return self._new_summaries[analysis]


@contextmanager
def open_history(
    db: sqlite3.Connection, project: str, sessions: Sequence[SessionRow], summariser: Summariser
) -> Iterator[History]:
    """Mentions are loaded as they are asked for, so the block sees the store as at one moment, and must not write."""
    with reading(db):
        history = History(db, sessions, summariser, Memo(db, project, summariser.version))
        yield history
    history.save()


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


def _mention(db: sqlite3.Connection, serial: int) -> Mention:
    body, vector = db.execute(f"{_MENTIONS} LIMIT 1 OFFSET ?", divmod(serial, _SERIALS_AN_ANALYSIS)).fetchone()
    return codec.mention(orjson.loads(body), vector)


def _latest_runs(db: sqlite3.Connection, sessions: Sequence[SessionRow], name: str, cited: int) -> tuple[Evidence, ...]:
    """Go back through the sessions until the rest ended too early to count."""
    found: dict[int, tuple[Evidence, ...]] = {}
    times: list[float] = []
    for row in sorted(sessions, key=lambda row: row.ended or 0, reverse=True):
        if len(times) == cited and times[-1] > (row.ended or 0):
            break
        (chains,) = db.execute("SELECT chains FROM analyses WHERE session_id = ?", (row.id,)).fetchone()
        found[row.id] = codec.chain(name, orjson.loads(chains)[name], row.source, row.name, row.agent).evidence
        times = nlargest(cited, [*times, *(item.time or 0 for item in found[row.id])])
    return tuple(item for row in sessions if row.id in found for item in found[row.id])
