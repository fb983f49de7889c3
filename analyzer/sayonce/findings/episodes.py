"""Split a session into episodes: stretches of turns about one task."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sayonce.model.events import Evidence, Session, Turn
from sayonce.model.signals import FAMILIES, MEDIUM, Family, Kind, Signal

FRUSTRATION = FAMILIES[Family.FRUSTRATION]
REQUESTS = FAMILIES[Family.REQUEST]

_PAUSE = 4 * 3600
_QUOTE_LENGTH = 200
_LEAD = 40  # characters


@dataclass(frozen=True, slots=True)
class Moment:
    """A turn with its signals of medium confidence or more."""

    turn: Turn
    signals: dict[Kind, Signal]

    def best(self, *kinds: Kind) -> Signal | None:
        found = (self.signals[kind] for kind in kinds if kind in self.signals)
        return max(found, key=lambda signal: signal.confidence, default=None)

    @property
    def frustration(self) -> float:
        return max((self.signals[kind].intensity for kind in FRUSTRATION if kind in self.signals), default=0.0)

    @property
    def pleased(self) -> bool:
        """Whether the turn leads with praise. Praise further down is often about something else."""
        praise = self.signals.get(Kind.PRAISE)
        return praise is not None and praise.start < _LEAD and not self.best(*FRUSTRATION)

    def cite(self, *kinds: Kind) -> Evidence:
        """Quote a short turn whole, and a long one from where it shows one of the kinds."""
        text, signal = self.turn.text, self.best(*kinds)
        if len(text) > _QUOTE_LENGTH and signal:
            text = text[signal.start : signal.end]
        return self.turn.evidence(text[:_QUOTE_LENGTH].strip())


def moments_of(session: Session, signals: Sequence[Sequence[Signal]]) -> list[Moment]:
    return [
        Moment(turn, {signal.kind: signal for signal in found if signal.confidence >= MEDIUM})
        for turn, found in zip(session.turns, signals, strict=True)
    ]


def episodes_of(moments: Sequence[Moment]) -> Iterator[list[Moment]]:
    """An episode ends with praise or acceptance, and ahead of a change of task or a long pause."""
    episode: list[Moment] = []
    for moment in moments:
        closes = moment.pleased or Kind.ACCEPTANCE in moment.signals
        leaves = moment.best(Kind.CONTEXT_SWITCH, Kind.STAGE_TRANSITION) and not closes
        if episode and (leaves or paused(episode[-1], moment)):
            yield episode
            episode = []
        episode.append(moment)
        if closes:
            yield episode
            episode = []
    if episode:
        yield episode


def paused(before: Moment, after: Moment) -> bool:
    start, end = before.turn.time, after.turn.time
    return start is not None and end is not None and end - start > _PAUSE
