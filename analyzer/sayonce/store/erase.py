"""Delete sessions with all that quotes them, and leave no remains in the store's files."""

import os
import sqlite3
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sayonce.model.events import Evidence
from sayonce.model.suggestions import MAX_ENTRY_LENGTH, Suggestion
from sayonce.store import codec
from sayonce.store.analyses import load_statements
from sayonce.store.codec import AMONG, id_list
from sayonce.store.database import BUSY_SECONDS
from sayonce.store.files import drop_files
from sayonce.store.logs import delete_session, load_events, save_session, sessions_where
from sayonce.store.readings import drop_opposed, drop_orphans, kept_statements
from sayonce.store.sessions import SessionRow
from sayonce.text.terminal import one_line

_PROJECTLESS = ("files", "readings", "requests", "brief_pages", "announced")


@dataclass(frozen=True, slots=True)
class Fallout:
    """What the loss of some sessions does to the suggestions."""

    deleted: dict[str, str]  # the status of each, by id
    trimmed: list[Suggestion]  # as they will be
    writes: int  # that can no longer be undone


def last_active(db: sqlite3.Connection) -> dict[int, float]:
    """By session, the time of its last event or, where its log has no times, of its last change."""
    return dict(db.execute("SELECT id, coalesce(ended, changed) FROM sessions"))


def any_idle_since(db: sqlite3.Connection, moment: float) -> bool:
    return db.execute("SELECT 1 FROM sessions WHERE coalesce(ended, changed) < ?", (moment,)).fetchone() is not None


def fallout(
    db: sqlite3.Connection, sessions: Sequence[SessionRow], *, whole: Collection[str] | None, keep_reviewed: bool
) -> Fallout:
    """`whole` names the projects that lose all of their suggestions; None stands for every project."""
    loss = _Loss(db, sessions)
    written = {id for (id,) in db.execute("SELECT suggestion FROM edits")}
    undone = {id for (id,) in db.execute("SELECT suggestion FROM undone")}
    deleted, trimmed = {}, []
    for id, status, body in db.execute("SELECT id, status, body FROM suggestions").fetchall():
        suggestion = codec.decode(body, Suggestion)
        entirely = whole is None or suggestion.project in whole
        left = () if entirely else tuple(item for item in suggestion.evidence if not loss.takes(suggestion, item))
        if not entirely and left == suggestion.evidence and not loss.may_have_worded(suggestion):
            continue
        reviewed = status in ("accepted", "rejected") or id in written
        reviewed |= id in undone and suggestion.worded_by != "llm"  # which `auto_accept` has to go on knowing
        # Any other is worked out again from the sessions that are left.
        lasting = reviewed or status == "dismissed" or suggestion.worded_by == "llm"
        if (reviewed and keep_reviewed) or (lasting and left):
            replaces = suggestion.replaces if suggestion.existing else ""
            bare = replace(suggestion, text=_text(suggestion, left), evidence=left, reasons=(), replaces=replaces)
            trimmed += [bare] * (bare != suggestion)
        else:
            deleted[id] = status
    query = f"SELECT count(*) FROM edits WHERE state = 'done' AND suggestion {AMONG}"
    return Fallout(deleted, trimmed, db.execute(query, (id_list(deleted),)).fetchone()[0])


def _text(suggestion: Suggestion, left: Sequence[Evidence]) -> str:
    """With no wording its text is a quote, which has to go with its turn."""
    quotes = [one_line(item.quote, MAX_ENTRY_LENGTH) for item in left]
    return suggestion.text if not suggestion.needs_wording or suggestion.text in quotes else next(iter(quotes), "")


def erase(db: sqlite3.Connection, sessions: Sequence[SessionRow], fallout: Fallout) -> None:
    """Call it inside a transaction, and `scrub` afterwards."""
    said = {statement.wording for statement in kept_statements(db, (session.name for session in sessions))}
    for session in sessions:
        delete_session(db, session.id)
    drop_orphans(db, (session.name for session in sessions))
    db.execute(f"DELETE FROM suggestions WHERE id {AMONG}", (id_list(fallout.deleted),))
    db.execute(f"DELETE FROM edits WHERE suggestion {AMONG}", (id_list(fallout.deleted),))
    db.executemany("UPDATE suggestions SET body = ? WHERE id = ?", ((codec.encode(s), s.id) for s in fallout.trimmed))
    if said := said - {text for (text,) in db.execute("SELECT accepted_text FROM suggestions")}:
        drop_opposed(db, said)
    # A cursor holds the last few prompts of its log, even of a log that no session was stored from.
    sources = {session.source for session in sessions}
    db.execute(
        f"UPDATE files SET cursor = '' WHERE path {AMONG} OR path NOT IN (SELECT source FROM sessions)",
        (id_list(sources),),
    )
    drop_files(db, [source for source in sources if not os.path.exists(source)])
    db.execute("INSERT INTO unscrubbed VALUES (?)", (time.time(),))


def erase_copies(db: sqlite3.Connection) -> None:
    """Cut forgotten turns out of the sessions that replay them. Call it inside a transaction."""
    copies = "SELECT session_id FROM forgotten_marks JOIN marks USING (mark) WHERE seeks"
    for id, source, facts in sessions_where(db, f"id IN ({copies})"):
        save_session(db, source, facts, load_events(db, id).values(), append=False)
        drop_what_quotes(db, id, source, facts.name)


def drop_what_quotes(db: sqlite3.Connection, session: int, source: str, name: str) -> None:
    """Delete all that may quote what has been cut out of a session, down to the last prompts in its log's cursor."""
    for table in ("analyses", "encodings"):
        db.execute(f"DELETE FROM {table} WHERE session_id = ?", (session,))
    db.execute("DELETE FROM wordings WHERE ? IN (first, second)", (session,))
    drop_orphans(db, [name])
    drop_files(db, [source])


def drop_caches(db: sqlite3.Connection, *, everything: bool) -> None:
    """Drop what was worked out from memory files and, with `everything`, the other rows that belong to no session."""
    for table in ("cache", *(_PROJECTLESS if everything else ())):
        db.execute(f"DELETE FROM {table}")
    if everything:
        db.execute("DELETE FROM edits WHERE suggestion NOT IN (SELECT id FROM suggestions)")


def is_redacted(db: sqlite3.Connection, version: int) -> bool:
    return db.execute("SELECT 1 FROM redaction WHERE version >= ?", (version,)).fetchone() is not None


def needs_scrubbing(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM unscrubbed").fetchone() is not None


def scrub(db: sqlite3.Connection, patience: float) -> bool:
    """Rewrite the file and empty its log. Returns False if another process kept reading for `patience` seconds."""
    (latest,) = db.execute("SELECT max(since) FROM unscrubbed").fetchone()
    if not _empty_log(db, patience):
        return False
    db.execute("VACUUM")  # secure_delete misses the stale copies that moving a row within the file leaves
    if not _empty_log(db, patience):
        return False
    db.execute("DELETE FROM unscrubbed WHERE since <= ?", (latest,))
    return True


def _empty_log(db: sqlite3.Connection, patience: float) -> bool:
    deadline = time.monotonic() + patience
    db.execute("PRAGMA busy_timeout = 100")  # while it waits it keeps writers out, so it waits in short spells
    try:
        while db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.05)
        return True
    finally:
        db.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")


class _Loss:
    """Tells which evidence goes with some sessions."""

    def __init__(self, db: sqlite3.Connection, sessions: Sequence[SessionRow]) -> None:
        ids = id_list([session.id for session in sessions])
        self._cited = {(session.source, session.name) for session in sessions}
        self._staying = {name for (name,) in db.execute(f"SELECT name FROM sessions WHERE id NOT {AMONG}", (ids,))}
        places = db.execute(f"SELECT project, home FROM sessions WHERE id {AMONG}", (ids,))
        self._projects = {project for place in places for project in place}
        self._keys = {statement.key for statement in load_statements(db, sessions)}

    def takes(self, suggestion: Suggestion, evidence: Evidence) -> bool:
        if (evidence.source, evidence.session) in self._cited:
            return True
        if suggestion.existing and evidence.source == str(suggestion.existing.file):
            return False
        # A reviewed suggestion still cites the path that its log had then.
        return suggestion.project in self._projects and evidence.session not in self._staying

    def may_have_worded(self, suggestion: Suggestion) -> bool:
        """A suggestion can hold words from a turn that it does not cite."""
        replaces_a_turn = bool(suggestion.replaces) and not suggestion.existing
        return not self._keys.isdisjoint(suggestion.keys) or (replaces_a_turn and suggestion.project in self._projects)
