"""How sure it is that a topic is a lasting rule."""

from collections.abc import Sequence

from sayonce.model.signals import Kind
from sayonce.model.topics import Mention, Topic
from sayonce.suggest.choice import strongest, worth_citing
from sayonce.system.config import Sensitivity

THRESHOLDS: dict[Sensitivity, float] = {"low": 0.75, "medium": 0.65, "high": 0.12}
# Factors on the odds. Routine orders recur as often as rules do, so recurrence alone counts for little.
SESSION_GAIN = 0.25
REPETITION_GAIN = 0.8
UNWORDED = 0.6


def least_standing(sensitivity: Sensitivity) -> float:
    """Below this a rule said only once is never suggested, as nothing raises its odds. It allows for rounding."""
    return THRESHOLDS[sensitivity] - 1e-9


def topic_confidence(topic: Topic, cited: Sequence[Mention] | None = None) -> tuple[float, tuple[str, ...]]:
    """The confidence and its reasons. `cited` spares finding the mentions that are worth citing with no pattern."""
    best = strongest(topic)
    if best.one_off:
        return 0.0, ("meant for the moment only",)
    cited = worth_citing(topic, set()) if cited is None else cited
    gain, reasons = 1.0, list(best.reasons)
    sessions = len({mention.evidence.session for mention in cited})
    if sessions > 1:
        gain += SESSION_GAIN * min(sessions, 4)
        reasons.append(f"said in {sessions} sessions")
    if repeats := sum(_insists(mention) for mention in topic.mentions[1:]):
        gain += REPETITION_GAIN * min(repeats, 3)
        reasons.append("had to be repeated")
    if not any(mention.wording for mention in cited):
        gain *= UNWORDED
        reasons.append("it does not stand alone as an order")
    raised = best.standing * gain
    return raised / (raised + 1 - best.standing), tuple(reasons)


def _insists(mention: Mention) -> bool:
    """Whether it asks again. "Still failing" is a repetition too, but asks for nothing."""
    return Kind.REPETITION in mention.kinds and mention.asks and not mention.one_off
