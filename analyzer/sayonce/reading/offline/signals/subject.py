"""Notice a change of subject that the person does not announce."""

import re
from collections.abc import Sequence
from functools import cache

from sayonce.model.signals import LOW, Kind, Signal
from sayonce.reading.offline.cues.loader import vocabulary
from sayonce.reading.offline.signals.context import Context
from sayonce.reading.offline.signals.steps import is_order
from sayonce.reading.offline.signals.wording import moved
from sayonce.text.terms import term_set

_FOCUS_TURNS = 2
_TELLING_TERMS = 6  # fewer words often share none with their own task
_PAUSE = 1800
_POINTS_BACK = re.compile(r"\b(?:it|this|that|these|those|them|they|also|too|same|again|still|instead)\b")
_FILE_NAME = re.compile(r"\w\.[a-z]{1,4}\b")
_FRESH_START = re.compile(r"(?:also|i (?:want|need|have|would|am)|i'[dm]|let'?s|how (?:do|can|to)|in the|new)\b")


def find_switch(context: Context, earlier: Sequence[Context]) -> Signal | None:
    """A turn that has few words in common with the last turns and with the files that the agent has in hand."""
    terms = context.own_terms
    if context.opening or len(terms) < 2:
        return None
    # New words alone seldom mean a new subject, so a second clue is needed.
    clues = _clues(context) if len(terms) >= _TELLING_TERMS else []
    bare_order = is_order(context, 0) and context.short and not _POINTS_BACK.search(context.sentence(0))
    if not (clues or bare_order) or not _is_new(terms, context.agent_terms):
        return None
    focus = context.agent_terms.union(*(turn.own_terms | turn.agent_terms for turn in earlier[-_FOCUS_TURNS:]))
    resumes = any(2 * len(terms & turn.own_terms) > len(terms) for turn in earlier)
    if not focus or resumes or not _is_new(terms, focus):
        return None
    before, now = _areas(focus), _areas(terms)
    if bare_order and before and now and before.isdisjoint(now):
        clues.append((f"it jumps from {', '.join(sorted(before))} to {', '.join(sorted(now))}", 0.3))
    elif bare_order and context.edited and _FILE_NAME.search(context.sentence(0)):
        clues.append(("it names another file than those being changed", 0.15))
    start, end = context.sentences[0]
    about = "Few words in common with the last turns and files"
    signal = Signal(Kind.CONTEXT_SWITCH, LOW, 0.2, start, end, "context_switch.new_subject", (about,))
    for reason, shift in clues:
        signal = moved(signal, signal.confidence + shift, reason)
    return signal if clues else None


def _is_new(terms: frozenset[str], known: frozenset[str]) -> bool:
    return 6 * len(terms & known) < len(terms)


def _clues(context: Context) -> list[tuple[str, float]]:
    turn, clues = context.turn, []
    if _FRESH_START.match(context.sentence(0)):
        clues.append(("it opens like a new request", 0.2))
    last = turn.before[-1].time if turn.before else None
    if last is not None and turn.time is not None and turn.time - last > _PAUSE:
        clues.append(("it follows a long pause", 0.2))
    return clues


def _areas(terms: frozenset[str]) -> set[str]:
    return {area for area, words in _area_terms().items() if not terms.isdisjoint(words)}


@cache
def _area_terms() -> dict[str, frozenset[str]]:
    lists = vocabulary().lists
    return {name.removeprefix("area_"): term_set(" ".join(lists[name])) for name in lists if name.startswith("area_")}
