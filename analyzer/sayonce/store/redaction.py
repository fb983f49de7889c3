"""Put what is stored through a newer redaction. Reading the logs again would not do, since sessions outlive them."""

import sqlite3
from collections.abc import Callable, Collection
from dataclasses import replace

import orjson

from sayonce.model.events import Event, Tool
from sayonce.model.logs import SessionFacts
from sayonce.model.suggestions import Suggestion
from sayonce.store import codec, erase
from sayonce.store.logs import SELECT_FACTS, load_events, save_session

Redact = Callable[[str], str]


def is_redacted(db: sqlite3.Connection, version: int) -> bool:
    return db.execute("SELECT 1 FROM redaction WHERE version >= ?", (version,)).fetchone() is not None


def sessions_with_secrets(db: sqlite3.Connection, redact: Redact) -> list[int]:
    """This reads all of the store, so call it before the transaction."""
    ids = [id for (id,) in db.execute("SELECT id FROM sessions")]
    return [id for id in ids if any(_event(event, redact) is not event for event in load_events(db, id).values())]


def redact_again(db: sqlite3.Connection, sessions: Collection[int], redact: Redact, version: int) -> bool:
    """Returns whether there was a secret. Call it inside a transaction, and `erase.scrub` afterwards.

    What was written to a memory file is kept as it stands there, or `undo` would not find it.
    """
    chosen = db.execute(f"{SELECT_FACTS} WHERE id {codec.AMONG}", (codec.id_list(sessions),))
    for id, source, *facts in chosen.fetchall():
        events = [_event(event, redact) for event in load_events(db, id).values()]
        save_session(db, source, SessionFacts(*facts), events, append=False)
        db.execute("DELETE FROM analyses WHERE session_id = ?", (id,))
        erase.drop_files(db, [source])  # with its cursor, which holds the last few prompts
    stored = [codec.suggestion(orjson.loads(body)) for (body,) in db.execute("SELECT body FROM suggestions")]
    changed = [new for old in stored if (new := _suggestion(old, redact)) != old]
    if found := bool(sessions or changed):
        erase.erase(db, (), erase.Fallout({}, changed, 0))
    db.execute("INSERT OR IGNORE INTO redaction VALUES (?)", (version,))
    return found


def _event(event: Event, redact: Redact) -> Event:
    """The same object if it holds no secret."""
    paths = tuple(map(redact, event.paths)) if event.tool is Tool.WEB else event.paths
    texts = text, question, description = redact(event.text), redact(event.question), redact(event.description)
    options = tuple(map(redact, event.options))
    if (*texts, options, paths) == (event.text, event.question, event.description, event.options, event.paths):
        return event
    return replace(event, text=text, question=question, options=options, description=description, paths=paths)


def _suggestion(suggestion: Suggestion, redact: Redact) -> Suggestion:
    return replace(
        suggestion,
        text=redact(suggestion.text),
        evidence=tuple(replace(item, quote=redact(item.quote)) for item in suggestion.evidence),
        replaces=suggestion.replaces if suggestion.existing else redact(suggestion.replaces),
        reasons=tuple(map(redact, suggestion.reasons)),
    )
