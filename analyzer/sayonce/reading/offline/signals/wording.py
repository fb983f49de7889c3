"""Score the cues in one turn: the best one for each kind of signal, moved by its circumstances."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from sayonce.model.signals import HIGH, LOW, MEDIUM, Family, Kind, Signal
from sayonce.reading.offline.cues.loader import vocabulary, word_set
from sayonce.reading.offline.cues.matcher import Hit, find_hits
from sayonce.reading.offline.signals.context import Context
from sayonce.reading.offline.signals.language import cue_languages

Signals = dict[Kind, Signal]

SHOUTING = 0.95
_EMPHASIS = 0.04  # less than any step of the scale, so that a "!" never outranks stronger words
_SUPPORT = 0.06
_CEILING = 0.97
_HITS_PER_CUE = 3
_CAPITALS = re.compile(r"\b[A-Z][A-Z']+\b")


def score_cues(context: Context) -> Signals:
    found: dict[Kind, list[Signal]] = defaultdict(list)
    tried: Counter[str] = Counter()
    languages = cue_languages(context.turn.text)
    for number in range(len(context.sentences)):
        for hit in find_hits(context.sentence(number), languages, opens_turn=number == 0):
            tried[hit.cue.id] += 1
            if tried[hit.cue.id] <= _HITS_PER_CUE and (signal := _score(context, number, hit)):
                found[signal.kind].append(signal)
    return {kind: _combine(signals) for kind, signals in found.items()}


def moved(signal: Signal, confidence: float, reason: str) -> Signal:
    """The signal at another confidence, with the reason on record."""
    confidence = round(min(confidence, _CEILING), 2)
    if confidence == signal.confidence:
        return signal
    reasons = (*signal.reasons, f"{reason} ({confidence - signal.confidence:+.2f})")
    return replace(signal, confidence=confidence, reasons=reasons)


def _score(context: Context, number: int, hit: Hit) -> Signal | None:
    cue = hit.cue
    if not all(context.holds(name, number, hit) for name in cue.needs):
        return None
    wordings = vocabulary().circumstances
    shifts = {name: shift for name, shift in cue.adjust.items() if context.holds(name, number, hit)}
    confidence = round(min(cue.confidence + sum(shifts.values()), _CEILING), 2)
    if confidence < LOW:
        return None
    reasons = (cue.about, *(f"{wordings[name]} ({shift:+.2f})" for name, shift in shifts.items()))
    start, end = context.sentences[number]
    intensity = _intensity(cue.kind, cue.intensity, context.masked[start:end])
    return Signal(cue.kind, confidence, intensity, start, end, cue.id, reasons)


def _intensity(kind: Kind, base: float, sentence: str) -> float:
    # Only everyday words count as shouted: API and JSON are always written in capitals.
    capitals = [word for word in _CAPITALS.findall(sentence) if word.lower().partition("'")[0] in word_set("common")]
    all_capitals = bool(capitals) and sentence.isupper() and " " in sentence
    if kind.family in (Family.FRUSTRATION, Family.REQUEST) and (all_capitals or len(capitals) >= 3):
        return SHOUTING
    emphatic = bool(capitals) or sentence.endswith(("!", "！", "!?", "??"))
    return round(base + _EMPHASIS * emphatic, 2)


def _combine(signals: list[Signal]) -> Signal:
    """The surest of one kind's signals, at the intensity of the strongest one that counts."""
    best = max(signals, key=lambda signal: (signal.confidence, signal.intensity))
    counted = [signal for signal in signals if signal.confidence >= min(MEDIUM, best.confidence)]
    best = replace(best, intensity=max(signal.intensity for signal in counted))
    # Two cues on the same words are one clue.
    if best.confidence < MEDIUM or all(signal.start == best.start for signal in counted):
        return best
    limit = _CEILING if best.confidence >= HIGH else HIGH - 0.01
    return moved(best, min(best.confidence + _SUPPORT, limit), "another sentence says so too")
