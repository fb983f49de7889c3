"""Workflow signals whose wording spans several sentences."""

import re

from sayonce.model.signals import Kind, Signal
from sayonce.reading.offline.cues.loader import word_set
from sayonce.reading.offline.cues.matcher import placed_words
from sayonce.reading.offline.signals.context import Context

_NUMBER = re.compile(r"(?:^|\s)\(?(\d{1,2})[.)]\s+$")
_ORDINAL = re.compile(
    r"(?:and |but )?(first(?:ly)?|second(?:ly)?|third(?:ly)?|then|next|after that|afterwards|finally|lastly|step \d)"
    r"\b(?! of)"
)
_FINISHED = re.compile(
    r"(?:^|\b(?:is|are|was|'s|all|now|ok|okay|it|that),? )(?:done|finished|completed?|merged|fixed|works|sorted"
    r"|shipped)(?: now)?[\s.!]*$"
)
_ONWARD = re.compile(r"(?:ok,? |okay,? )?(?:now|next|on to|time to|let'?s (?:now|start|work on|tackle|move|look at))\b")
_INTENSITY = 0.3


def find_sequence(context: Context) -> Signal | None:
    """Numbered orders, or sentences that open with "first", "then" and their like."""
    if len(context.sentences) < 2:
        return None
    numbers = range(len(context.sentences))
    marked = [number for number in numbers if _ORDINAL.match(context.sentence(number))]
    if len(marked) >= 2 and any(context.sentence(number).startswith(("first", "step")) for number in marked):
        confidence = 0.45 if context.long else 0.85
        return _signal(context, Kind.SEQUENCE, marked, confidence, "sequence.ordinals", "Several ordinal markers")
    items = [number for number in numbers if _is_numbered(context, number)]
    steps = [number for number in items if is_order(context, number)]
    if len(steps) >= 2 and 3 * len(steps) >= 2 * len(items):
        only_steps = len(steps) == len(items) >= max(3, len(numbers) - 1)
        # After a question, or in a long brief, numbers more often label answers or wishes than steps.
        confidence = 0.4 if context.asked or context.offered or context.long else 0.8 if only_steps else 0.5
        return _signal(context, Kind.SEQUENCE, steps, confidence, "sequence.numbered", "Numbered orders")
    for number in marked:
        if number and is_order(context, number) and is_order(context, number - 1):
            return _signal(
                context, Kind.SEQUENCE, [number - 1, number], 0.75, "sequence.next_order", "Two orders in turn"
            )
    return None


def find_transition(context: Context) -> Signal | None:
    """A sentence that calls the work finished, and one that opens the next task."""
    for number in range(min(len(context.sentences) - 1, 2)):
        if _FINISHED.search(context.sentence(number)) and _ONWARD.match(context.sentence(number + 1)):
            about = "A word of completion, and the next task"
            return _signal(context, Kind.STAGE_TRANSITION, [number, number + 1], 0.7, "stage_transition.closed", about)
    return None


def is_order(context: Context, number: int) -> bool:
    """Whether the sentence starts with a verb, perhaps after "please" or "can you"."""
    skipped = word_set("filler") | word_set("joiner") | word_set("lead") | word_set("lead_in")
    for word, _, place in placed_words(context.sentence(number)):
        if word in word_set("verb"):
            return bool(place)
        if word not in skipped:
            break
    return False


def _is_numbered(context: Context, number: int) -> bool:
    start = context.sentences[number][0]
    return _NUMBER.search(context.folded[max(0, start - 8) : start]) is not None


def _signal(context: Context, kind: Kind, numbers: list[int], confidence: float, cue: str, about: str) -> Signal:
    start, end = context.sentences[numbers[0]][0], context.sentences[numbers[-1]][1]
    return Signal(kind, confidence, _INTENSITY, start, end, cue, (about,))
