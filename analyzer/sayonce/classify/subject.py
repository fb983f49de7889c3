"""Notice a change of subject that the person does not announce."""

import re
from collections.abc import Sequence
from functools import cache

from sayonce.classify.context import Context
from sayonce.classify.steps import is_order
from sayonce.classify.wording import moved
from sayonce.cues.loader import vocabulary
from sayonce.cues.terms import terms_of
from sayonce.model.signals import LOW, MEDIUM, Kind, Signal

_FOCUS_TURNS = 2
_TELLING_TERMS = 6  # fewer words often share none with their own task
_PAUSE = 1800
_POINTS_BACK = re.compile(r"\b(?:it|this|that|these|those|them|they|also|too|same|again|still|instead)\b")
_FRESH_START = re.compile(r"(?:also|i (?:want|need|have|would|am)|i'[dm]|let'?s|how (?:do|can|to)|in the|new)\b")


def find_switch(context: Context, earlier: Sequence[Context]) -> Signal | None:
    """A turn that has few words in common with the last turns and with the files that the agent has in hand."""
    terms = context.own_terms
    if context.opening or len(terms) < 2:
        return None
    telling = len(terms) >= _TELLING_TERMS
    if not telling and (_POINTS_BACK.search(context.sentence(0)) or not is_order(context, 0)):
        return None
    if not _is_new(terms, context.agent_terms):
        return None
    focus = context.agent_terms.union(*(turn.own_terms | turn.agent_terms for turn in earlier[-_FOCUS_TURNS:]))
    resumes = any(2 * len(terms & turn.own_terms) > len(terms) for turn in earlier)
    if not focus or resumes or not _is_new(terms, focus):
        return None
    start, end = context.sentences[0]
    about = "Few words in common with the last turns and files"
    signal = Signal(Kind.CONTEXT_SWITCH, LOW, 0.2, start, end, "context_switch.new_subject", (about,))
    if telling:
        return _with_support(signal, context)
    before, now = _areas(focus), _areas(terms)
    if before and now and before.isdisjoint(now):
        return moved(signal, MEDIUM, f"from {', '.join(sorted(before))} to {', '.join(sorted(now))}")
    return signal if _names_other_file(context) else None


def _is_new(terms: frozenset[str], known: frozenset[str]) -> bool:
    return 6 * len(terms & known) < len(terms)


def _with_support(signal: Signal, context: Context) -> Signal:
    if _FRESH_START.match(context.sentence(0)):
        signal = moved(signal, signal.confidence + 0.14, "it opens like a new request")
    turn = context.turn
    last = turn.before[-1].time if turn.before else None
    if last is not None and turn.time is not None and turn.time - last > _PAUSE:
        signal = moved(signal, signal.confidence + 0.14, "it follows a long pause")
    return signal


def _names_other_file(context: Context) -> bool:
    """Whether the agent was changing files, and the turn names one. That it is another is known by now."""
    return context.edited and re.search(r"\w\.[a-z]{1,4}\b", context.sentence(0)) is not None


def _areas(terms: frozenset[str]) -> set[str]:
    return {area for area, words in _area_terms().items() if not terms.isdisjoint(words)}


@cache
def _area_terms() -> dict[str, frozenset[str]]:
    lists = vocabulary().lists
    return {name.removeprefix("area_"): terms_of(" ".join(lists[name])) for name in lists if name.startswith("area_")}
