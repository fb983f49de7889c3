"""Put what is stored through a newer redaction. Reading the logs again would not do, since sessions outlive them."""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial

from sayonce.model.build import build_session
from sayonce.model.events import Event, Evidence, Tool, Turn
from sayonce.model.readings import Reading, Statement, turn_id
from sayonce.model.suggestions import Suggestion
from sayonce.store import codec, erase
from sayonce.store.logs import load_events, load_session, save_session, sessions_where
from sayonce.store.readings import load_readings, save_readings
from sayonce.text.redact import REDACTED, redact, secrets_in


def sessions_with_secrets(db: sqlite3.Connection) -> list[int]:
    """This reads all of the store, so call it before the transaction."""
    ids = [id for (id,) in db.execute("SELECT id FROM sessions")]
    return [id for id in ids if any(_event(event) is not event for event in load_events(db, id).values())]


def redact_again(db: sqlite3.Connection, sessions: Collection[int], version: int) -> bool:
    """Returns whether there was a secret. Call it inside a transaction, and `erase.scrub` afterwards."""
    turns = _ChangedTurns()
    for id, source, facts in sessions_where(db, f"id {codec.AMONG}", codec.id_list(sessions)):
        old = load_session(db, id)
        turns.add(old.turns, build_session(old.id, old.agent, source, map(_event, old.events)).turns)
        save_session(db, source, facts, map(_event, load_events(db, id).values()), append=False)
        save_readings(db, (_reading(reading, turns) for reading in load_readings(db, old.id).values()))
        erase.drop_what_quotes(db, id, source, old.id)
    fallout = _fallout(db, turns)
    _redact_journal(db)
    if sessions or db.execute("SELECT 1 FROM files UNION ALL SELECT 1 FROM suggestions").fetchone():
        db.execute("UPDATE files SET cursor = ''")  # it can hold a prompt that is still queued
        erase.drop_caches(db, everything=False)
        erase.erase(db, (), fallout)
    db.execute("INSERT OR IGNORE INTO redaction VALUES (?)", (version,))
    return bool(sessions or fallout.trimmed or fallout.deleted)


class _ChangedTurns:
    """A turn's key is a digest of its words, so what cites the turn has to follow, or a verdict would be lost."""

    def __init__(self) -> None:
        self._by_old_key: dict[str, tuple[Turn, Turn]] = {}

    def add(self, old: Sequence[Turn], new: Sequence[Turn]) -> None:
        self._by_old_key |= {was.key: (was, now) for was, now in zip(old, new, strict=True) if was.key != now.key}

    def key(self, key: str) -> str:
        """The new key of a turn, or of a statement: its turn's key and the place where its sentence starts."""
        turn, colon, start = key.partition(":")
        if turn not in self._by_old_key:
            return key
        was, now = self._by_old_key[turn]
        return now.key + colon + (str(len(redact(was.text[: int(start)]))) if start.isdigit() else start)

    def id(self, id: str) -> str:
        return next((turn_id(now.key) for was, now in self._by_old_key.values() if turn_id(was.key) == id), id)

    def hidden(self, text: str, evidence: Iterable[Evidence]) -> str:
        """Words that came from the cited turns, and may lack those that gave a secret away."""
        changed = (self._by_old_key[item.turn][0] for item in evidence if item.turn in self._by_old_key)
        for secret in sorted({secret for turn in changed for secret in secrets_in(turn.text)}, key=len, reverse=True):
            text = text.replace(secret, REDACTED)
        return redact(text)

    def cited(self, evidence: Evidence) -> Evidence:
        return replace(evidence, quote=self.hidden(evidence.quote, [evidence]), turn=self.key(evidence.turn))


def _fallout(db: sqlite3.Connection, turns: _ChangedTurns) -> erase.Fallout:
    deleted, changed = {}, []
    for id, status, body in db.execute("SELECT id, status, body FROM suggestions").fetchall():
        old = codec.decode(body, Suggestion)
        new = _suggestion(old, turns)
        if status == "pending" and REDACTED in new.text:
            deleted[id] = status
        elif new != old:
            changed.append(new)
    return erase.Fallout(deleted, changed, 0)


def _redact_journal(db: sqlite3.Connection) -> None:
    """`undo` finds an entry by its redacted words. The words that it replaced stay, as `undo` has to put them back."""
    for id, entry in db.execute("SELECT id, entry FROM edits WHERE state IN ('done', 'kept')").fetchall():
        if REDACTED in (hidden := redact(entry)):
            query = "UPDATE edits SET entry = ?1, inserted = replace(inserted, entry, ?1) WHERE id = ?2"
            db.execute(query, (hidden, id))
    for id, text in db.execute("SELECT id, accepted_text FROM suggestions WHERE accepted_text != ''").fetchall():
        db.execute("UPDATE suggestions SET accepted_text = ? WHERE id = ?", (redact(text), id))


def _event(event: Event) -> Event:
    """The same object if it holds no secret."""
    paths = tuple(map(redact, event.paths)) if event.tool is Tool.WEB else event.paths
    text, question, description, old = map(redact, (event.text, event.question, event.description, event.replaced))
    options = tuple(map(redact, event.options))
    safe = replace(
        event, text=text, question=question, options=options, description=description, paths=paths, replaced=old
    )
    return event if safe == event else safe


def _suggestion(suggestion: Suggestion, turns: _ChangedTurns) -> Suggestion:
    hidden = partial(turns.hidden, evidence=suggestion.evidence)
    return replace(
        suggestion,
        text=hidden(suggestion.text),
        evidence=tuple(map(turns.cited, suggestion.evidence)),
        keys=tuple(map(turns.key, suggestion.keys)),
        existing=suggestion.existing and replace(suggestion.existing, text=redact(suggestion.existing.text)),
        replaces=hidden(suggestion.replaces),
        reasons=tuple(map(hidden, suggestion.reasons)),
    )


def _reading(reading: Reading, turns: _ChangedTurns) -> Reading:
    def statement(old: Statement) -> Statement:
        wording, opposes = turns.hidden(old.wording, [old.evidence]), redact(old.opposes)
        return replace(
            old, key=turns.key(old.key), evidence=turns.cited(old.evidence), wording=wording, opposes=opposes
        )

    id = turns.id(reading.turn)
    decisions = reading.decisions if id == reading.turn else None  # the offline reader's stand in
    return Reading(
        reading.session, id, None, reading.statements and tuple(map(statement, reading.statements)), decisions
    )
