"""Signals that only the earlier turns of a session can show: a repeated request, and a change of subject."""

import re
from collections import deque
from dataclasses import dataclass, field, replace
from functools import cache

from sayonce.classify.context import Context
from sayonce.classify.steps import is_order
from sayonce.classify.wording import Signals, moved
from sayonce.cues.loader import vocabulary
from sayonce.cues.terms import terms_of
from sayonce.model.signals import MEDIUM, Family, Kind, Signal

_REPEAT_WINDOW = 20  # turns
_FOCUS_WINDOW = 3
_RESUME_WINDOW = 12
_AGAIN = 0.7  # the intensity of "again"
_POINTS_BACK = re.compile(
    r"\b(?:it|this|that|these|those|them|they|also|too|same|again|still|instead|you(?:r| \w+ed))\b"
)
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
    turns: deque[Context] = field(default_factory=lambda: deque(maxlen=_RESUME_WINDOW))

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
        if request is None or not context.turn.before:  # with no answer in between, the turn was merely sent again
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
            confidence, reason = 0.55, "said before, with nothing new"
        if worded:
            return moved(worded, max(worded.confidence, confidence), reason)
        stance = _stance(signals)
        assert stance is not None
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

    def find_switch(self, context: Context) -> Signal | None:
        """A task that shares no word with the last turns or with the files that the agent has in hand."""
        terms = context.own_terms
        if context.opening or len(terms) < 2 or _POINTS_BACK.search(context.sentence(0)):
            return None
        if not is_order(context, 0) and not context.is_question(0):
            return None
        recent = [*list(self.turns)[-_FOCUS_WINDOW:], context]
        focus = context.agent_terms.union(*(turn.own_terms | turn.agent_terms for turn in recent[:-1]))
        if not focus or 4 * len(terms & focus) > len(terms):
            return None
        if any(2 * len(terms & turn.own_terms) > len(terms) for turn in self.turns):
            return None  # a return to an earlier subject
        start, end = context.sentences[0]
        signal = Signal(Kind.CONTEXT_SWITCH, 0.3, 0.2, start, end, "context_switch.new_subject", ("A new subject",))
        if terms.isdisjoint(focus):
            signal = moved(signal, 0.4, "no word in common with the last turns or files")
            before, now = _areas(focus), _areas(terms)
            if before and now and before.isdisjoint(now):
                signal = moved(signal, 0.5, f"from {', '.join(sorted(before))} to {', '.join(sorted(now))}")
        return signal

    def _request(self, context: Context, signals: Signals) -> Request | None:
        stance = _stance(signals)
        if stance is None:
            return None
        sentence = context.turn.text[stance.start : stance.end].lower().replace("’", "'")
        unwanted = terms_of(" ".join(_RULED_OUT.findall(sentence)))
        intensity = max(signals[kind].intensity for kind in _STANCES if kind in signals)
        return Request(terms_of(sentence), unwanted, intensity, self.task)


def _stance(signals: Signals) -> Signal | None:
    """The signal on the sentence that says what the person wants."""
    return next((signals[kind] for kind in _STANCES if kind in signals and signals[kind].confidence >= MEDIUM), None)


def _areas(terms: frozenset[str]) -> set[str]:
    return {area for area, words in _area_terms().items() if not terms.isdisjoint(words)}


@cache
def _area_terms() -> dict[str, frozenset[str]]:
    lists = vocabulary().lists
    return {name.removeprefix("area_"): terms_of(" ".join(lists[name])) for name in lists if name.startswith("area_")}
