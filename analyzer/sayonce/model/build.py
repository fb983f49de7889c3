"""Build a session's turns from its events."""

from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b

from sayonce.model.events import Event, EventKind, Session, Turn


def digest(*parts: object, size: int = 8) -> str:
    """A short stable id for the parts, in hexadecimal."""
    return blake2b("\x1f".join(map(str, parts)).encode(errors="replace"), digest_size=size).hexdigest()


def build_session(id: str, agent: str, source: str, events: Iterable[Event], cwd: str = "") -> Session:
    session = Session(id, agent, source, cwd, list(events))
    said: Counter[str] = Counter()
    before: list[Event] = []
    for event in session.events:
        if event.kind is EventKind.COMMAND:
            continue  # neither typed words nor a deed of the agent's
        if event.kind is not EventKind.HUMAN:
            before.append(event)
            continue
        said[event.text] += 1
        key = digest(id, event.text, said[event.text])
        place = (event.line, event.time, len(session.turns))
        session.turns.append(Turn(key, id, agent, source, *place, event.text, event.via, tuple(before), event.question))
        before = []
    return session
