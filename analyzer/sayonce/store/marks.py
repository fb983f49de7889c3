"""Fingerprint a session's turns, so that a copy of one in another log is known for what it is.

The same words alone prove nothing: people do repeat themselves. A mark joins the words to something that only a copy
would share: the message's id, its time, its session's id, or what the agent wrote around it.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from hashlib import blake2b
from typing import NamedTuple

from sayonce.model.events import Event, EventKind
from sayonce.model.logs import SessionFacts

WHOLE_SESSION = -1  # stands for a seq
SPOKEN = (EventKind.HUMAN, EventKind.PICK)

_UNIQUE_ID_CHARS = 20
_UNIQUE_NAME_CHARS = 12
_UNIQUE_PROSE_CHARS = 100
_UNIQUE_REPLY_CHARS = 250  # the same request often gets the same opening
_INSTANT_SECONDS = 0.05
_RESTAMPING_AGENTS = ("claude", "codex")


class Mark(NamedTuple):
    seq: int
    value: int
    offers: bool
    seeks: bool


class _Exchange:
    """A turn or pick with its surroundings."""

    def __init__(self, seq: int, event: Event, prose_before: str) -> None:
        self.seq, self.event, self.prose_before = seq, event, prose_before
        self.reply: Event | None = None


def session_marks(facts: SessionFacts, events: Mapping[int, Event]) -> set[Mark]:
    """Marks hold the project, since a copy kept for another project must count there too."""
    project, name, rendering = facts.project, facts.name, facts.rendering
    exchanges = _exchanges(events)
    restamped = _restamped(exchanges) if facts.agent in _RESTAMPING_AGENTS and not rendering else set()
    marks = {Mark(WHOLE_SESSION, _hash(project, "native", name), not rendering, rendering)}
    said: Counter[str] = Counter()
    # A text export has no ids or times, and shows the agent's prose reformatted.
    earlier = _letters(next((event.text for event in events.values() if event.kind is EventKind.AGENT), ""))
    for exchange in exchanges:
        words = exchange.event.question + "".join(exchange.event.text.split())
        said[words] += 1
        for proof in _proofs(exchange, facts, said[words]):
            marks.add(Mark(exchange.seq, _hash(project, words, proof), True, True))
        likeness = _hash(project, words, "likeness", exchange.prose_before)
        marks.add(Mark(exchange.seq, likeness, True, exchange.seq in restamped))
        time = exchange.event.time
        if rendering and time is not None:  # a prompt history's time is a moment off the transcript's
            nearby = (f"time {int(time) + seconds}" for seconds in (-1, 1))
            marks.update(Mark(exchange.seq, _hash(project, words, proof), False, True) for proof in nearby)
        if facts.agent == "claude" and exchange.event.kind is EventKind.HUMAN:
            if not rendering or time is None:
                marks.add(Mark(exchange.seq, _hash(project, words, "follows", earlier), not rendering, rendering))
            earlier = words
    return marks


def name_mark(name: str) -> int:
    """Stands for a session in whatever project."""
    return _hash("name", name)


def _letters(prose: str) -> str:
    return "".join(filter(str.isalpha, prose[:300]))[:60]


def _proofs(exchange: _Exchange, facts: SessionFacts, occurrence: int) -> Iterator[str]:
    event, reply = exchange.event, exchange.reply
    if len(event.native_id) >= _UNIQUE_ID_CHARS:
        yield f"id {event.native_id}"
    if event.time is not None:
        yield f"time {int(event.time)}"
    if len(facts.name) >= _UNIQUE_NAME_CHARS:
        yield f"session {facts.name} {occurrence}"
    if reply and len(reply.native_id) >= _UNIQUE_ID_CHARS:
        yield f"reply {reply.native_id}"
    if facts.headless:
        return  # a script asks the same thing over and over, and may well get the same answer
    if len(exchange.prose_before) >= _UNIQUE_PROSE_CHARS:
        yield f"after {exchange.prose_before}"
    if reply and reply.kind is EventKind.AGENT and len(reply.text) >= _UNIQUE_REPLY_CHARS:
        yield f"before {_gist(reply.text)}"


def _exchanges(events: Mapping[int, Event]) -> list[_Exchange]:
    exchanges: list[_Exchange] = []
    prose = ""
    for seq, event in events.items():
        if event.kind in SPOKEN:
            exchanges.append(_Exchange(seq, event, _gist(prose)))
        elif event.kind in (EventKind.AGENT, EventKind.CALL):
            if exchanges and exchanges[-1].reply is None:
                exchanges[-1].reply = event
            if event.kind is EventKind.AGENT:
                prose = event.text
    return exchanges


def _restamped(exchanges: list[_Exchange]) -> set[int]:
    """The opening turns that were answered in no time: a client copied them in, and gave them new times."""
    answered = set()
    opening = []
    for exchange in exchanges:
        asked, replied = exchange.event.time, exchange.reply.time if exchange.reply else None
        if asked is None or abs(asked - (exchanges[0].event.time or 0)) > 1:
            break
        if replied is not None and abs(replied - asked) > _INSTANT_SECONDS:
            break
        opening.append(exchange.seq)
        if replied is not None:
            answered.add(exchange.seq)
    # A log that gives every turn one time, to its end, has no clock and shows nothing.
    return set(opening) if answered and len(opening) < len(exchanges) else set()


def _gist(prose: str) -> str:
    return " ".join(prose[-600:].split())[-300:]


def _hash(*parts: str) -> int:
    return int.from_bytes(blake2b("\x1f".join(parts).encode(), digest_size=8).digest(), signed=True)
