"""Settle a turn's signals from its cues and the model's probabilities."""

from collections.abc import Sequence
from dataclasses import replace

from sayonce.model.signals import HIGH, LOW, MEDIUM, TURN_KINDS, Family, Kind, Signal
from sayonce.reading.offline.cues.loader import cue_named
from sayonce.reading.offline.cues.lookalikes import ruled_out
from sayonce.reading.offline.features import Scored
from sayonce.text.prose import normalise

# Up to this many words, a cue is most of the turn, and the rubric's reading of it stands.
PLAIN_WORDS = 9
_LONGEST_LOOKALIKE = 14  # in words
_SURE = 0.8
_LEAST_SHARE_OF_CUT = 0.6
_LONGEST_QUOTE = 300
_USUAL_INTENSITY = {
    Kind.CORRECTION: 0.45,
    Kind.REVERSION: 0.5,
    Kind.REPETITION: 0.65,
    Kind.EXPLICIT_FRUSTRATION: 0.65,
    Kind.PROHIBITION: 0.4,
    Kind.PREFERENCE: 0.2,
}


def blend(reading: Scored, probabilities: Sequence[float], cuts: Sequence[float]) -> list[Signal]:
    if not reading.shown.spans:
        return list(reading.cues)
    prose = " ".join(reading.turn.text[start:end] for start, end in reading.shown.spans)
    words = len(prose.split())
    is_plain = words <= PLAIN_WORDS and len(prose) <= 10 * PLAIN_WORDS
    short = normalise(prose).lower() if words <= _LONGEST_LOOKALIKE else ""
    barred, overruled = ruled_out(short), ruled_out(short, despite_cues=True)
    cues = {signal.kind: signal for signal in reading.cues if signal.kind not in overruled}
    if is_plain and _is_request(reading):
        barred.add(Kind.REPETITION)  # the history knows whether this one was made before
    signals = []
    for kind, probability, cut in zip(TURN_KINDS, probabilities, cuts, strict=True):
        cue, confidence = cues.get(kind), _confidence(probability, cut)
        reason = f"the learned model gives it {probability:.0%}"
        if cue and (kind in barred or _stands(cue, confidence, is_plain)):
            signals.append(cue)
        elif cue:
            signals.append(replace(cue, confidence=max(confidence, LOW), reasons=(*cue.reasons, reason)))
        elif kind not in barred and probability >= cut * (1 if is_plain else _LEAST_SHARE_OF_CUT):
            start, end = reading.shown.spans[0][0], reading.shown.spans[-1][1]
            span = start, min(end, start + _LONGEST_QUOTE)
            signals.append(Signal(kind, confidence, _intensity(kind, reading), *span, "model", (reason,)))
    return signals


def _stands(cue: Signal, model_confidence: float, is_plain: bool) -> bool:
    written = cue_named(cue.cue)
    match written and written.stands:
        case "always":
            return True
        case "unless_model_is_surer":
            return is_plain and cue.confidence >= model_confidence
    return is_plain


def _is_request(reading: Scored) -> bool:
    return any(cue.kind.family is Family.REQUEST and cue.confidence >= MEDIUM for cue in reading.cues)


def _intensity(kind: Kind, reading: Scored) -> float:
    """Where a cue says how strongly the turn asks, the model adds nothing to that."""
    asking = [cue.intensity for cue in reading.cues if cue.kind.family in (Family.REQUEST, Family.FRUSTRATION)]
    return min(_USUAL_INTENSITY.get(kind, 0.3), max(asking, default=1.0))


def _confidence(probability: float, cut: float) -> float:
    """Stretch a probability over the rubric's bands: medium from the cut that serves the kind best, high when sure."""
    if probability < cut:
        return round(min(MEDIUM * probability / cut, MEDIUM - 0.01), 2)
    if probability < _SURE:
        return round(min(MEDIUM + (HIGH - MEDIUM) * (probability - cut) / (_SURE - cut), HIGH - 0.01), 2)
    return round(min(probability, 0.99), 2)
