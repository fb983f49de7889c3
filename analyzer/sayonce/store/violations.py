"""Load the violations of a long history. There can be thousands, of which all are counted and a few are cited."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

import orjson

from sayonce.model.events import Evidence
from sayonce.store import codec
from sayonce.store.codec import AMONG

_Stored = tuple[float | None, bytes, int]  # its time, the result that holds it, and its place there


class Violations(codec.Decoded[_Stored, Evidence]):
    def __init__(self, stored: Iterable[_Stored] = ()) -> None:
        super().__init__(list(stored), lambda item: codec.evidence(orjson.loads(item[1])[item[2]]))

    @classmethod
    def in_results(cls, results: Iterable[bytes]) -> "Violations":
        return cls((item["time"], result, n) for result in results for n, item in enumerate(orjson.loads(result)))

    def when(self, counts: Callable[[float | None], bool]) -> "Violations":
        """Those whose time counts."""
        return Violations(item for item in self._stored if counts(item[0]))


def checked_sessions(db: sqlite3.Connection, sessions: Iterable[int], keys: Collection[str]) -> set[int]:
    """The sessions for which the result of every one of these checks is stored."""
    # The plus has it walk each session's few rows, where it would look up every key.
    query = f"""SELECT session_id FROM analyses JOIN check_results ON analysis_id = id
                WHERE session_id {AMONG} AND +key {AMONG} GROUP BY session_id HAVING count(*) = ?"""
    return {id for (id,) in db.execute(query, (codec.id_list(sessions), codec.id_list(keys), len(keys)))}


def load_violations(db: sqlite3.Connection, sessions: Iterable[int]) -> dict[str, dict[int, bytes]]:
    """The results that hold any, by check and session."""
    query = f"""SELECT key, session_id, violations
                FROM analyses JOIN check_results INDEXED BY check_results_broken ON analysis_id = id
                WHERE session_id {AMONG} AND length(violations) > 2"""
    found: defaultdict[str, dict[int, bytes]] = defaultdict(dict)
    for key, session, violations in db.execute(query, (codec.id_list(sessions),)):
        found[key][session] = violations
    return found
