"""What a session's earlier turns tell: how it has gone, and whether a request is being repeated."""

import re
from collections import deque
from dataclasses import dataclass, field, replace

from sayonce.model.signals import MEDIUM, Family, Kind, Signal
from sayonce.reading.offline.signals.context import Context
from sayonce.reading.offline.signals.wording import Signals, moved
from sayonce.text.terms import term_set

_REPEAT_WINDOW = 20  # turns
_SUBJECT_WINDOW = 12
_AGAIN = 0.7  # the intensity of "again"
_STANCES = (Kind.PROHIBITION, Kind.REQUIREMENT, Kind.CORRECTION, Kind.PREFERENCE, Kind.REPETITION)
_NEW_TASK = (Kind.STAGE_TRANSITION, Kind.CONTEXT_SWITCH)
_RULED_OUT = re.compile(r"\b(?:not|never|no|don'?t|avoid|stop|instead of|rather than|over)\b([^,;]*)")


@dataclass(frozen=True, slots=True)
class Request:
    """One sentence that asked for something."""

    terms: frozenset[str]
    unwanted: frozenset[str]
    intensity: float
    task: int

    def restates(self, other: "Request") -> bool:
        shared = self.terms & other.terms
        if not shared or (self.unwanted & shared) != (other.unwanted & shared):
            return False
        smaller, larger = sorted((len(self.terms), len(other.terms)))
        return 4 * len(shared) >= 3 * smaller and 3 * len(shared) >= larger


@dataclass(slots=True)
class History:
    """What is kept of a session's earlier turns."""

    corrections: int = 0  # since the last acceptance or change of task
    task: int = 0
    previous: Signals = field(default_factory=dict)
    requests: deque[Request | None] = field(default_factory=lambda: deque(maxlen=_REPEAT_WINDOW))
    turns: deque[Context] = field(default_factory=lambda: deque(maxlen=_SUBJECT_WINDOW))

    def record(self, context: Context, signals: Signals) -> None:
        clear = {kind for kind, signal in signals.items() if signal.confidence >= MEDIUM}
        self.task += not clear.isdisjoint(_NEW_TASK) or Kind.ACCEPTANCE in clear
        if any(kind.family is Family.FRUSTRATION for kind in clear):
            self.corrections += 1
        elif not clear.isdisjoint((*_NEW_TASK, Kind.ACCEPTANCE, Kind.PRAISE)):
            self.corrections = 0
        self.previous = signals
        self.requests.append(self._request(context, signals))
        self.turns.append(context)

    def find_repetition(self, context: Context, signals: Signals) -> Signal | None:
        """The turn's repetition signal, given how often its request was made before."""
        worded, request = signals.get(Kind.REPETITION), self._request(context, signals)
        stance = _stance(signals)
        # With no answer in between, the turn was merely sent again.
        if stance is None or request is None or not context.turn.before:
            return worded
        earlier = [other for other in self.requests if other and request.restates(other)]
        if not earlier:
            return worded
        course = [mention.intensity for mention in (*earlier, request)]
        if len(course) >= 3 and course[-1] > course[0] and course[-1] >= course[-2]:
            confidence, reason = 0.85, f"said {len(course)} times, more strongly than at first"
        elif worded:
            confidence, reason = min(max(worded.confidence + 0.05, 0.6), 0.79), "said before in this session"
        elif earlier[-1].task != self.task:
            confidence, reason = 0.3, "said before, during another task"
        elif len(request.terms - earlier[-1].terms) > 1:
            confidence, reason = 0.35, "said before, but now with more detail"
        else:
            confidence, reason = 0.55 if context.short else 0.45, "said before, with nothing new"
        if worded:
            return moved(worded, max(worded.confidence, confidence), reason)
        intensity = min(request.intensity, _AGAIN)
        about = ("The same request as in an earlier turn", reason)
        return replace(
            stance,
            kind=Kind.REPETITION,
            confidence=confidence,
            intensity=intensity,
            cue="repetition.restated",
            reasons=about,
        )

    def _request(self, context: Context, signals: Signals) -> Request | None:
        stance = _stance(signals)
        if stance is None:
            return None
        sentence = context.turn.text[stance.start : stance.end].lower().replace("’", "'")
        unwanted = term_set(" ".join(_RULED_OUT.findall(sentence)))
        intensity = max(signals[kind].intensity for kind in _STANCES if kind in signals)
        return Request(term_set(sentence), unwanted, intensity, self.task)


def _stance(signals: Signals) -> Signal | None:
    """The signal on the sentence that says what the person wants."""
    return next((signals[kind] for kind in _STANCES if kind in signals and signals[kind].confidence >= MEDIUM), None)
