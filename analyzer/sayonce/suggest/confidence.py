"""How sure it is that a topic is a lasting rule, and how sure a suggestion must be."""

from collections.abc import Sequence
from typing import get_args

from sayonce.findings.citing import EVIDENCE_SHARE, strongest
from sayonce.model.readings import Statement
from sayonce.model.signals import MEDIUM, Kind, with_odds
from sayonce.model.suggestions import Priority, Suggestion
from sayonce.model.topics import Topic
from sayonce.system.config import Sensitivity

THRESHOLDS: dict[Sensitivity, float] = {"low": 0.8, "medium": 0.62, "high": 0.12}
# Factors on the odds. Routine orders recur as often as rules do, so recurrence alone counts for little.
SESSION_GAIN = 0.25
REPETITION_GAIN = 0.8
UNWORDED = 0.7
CANNED = 0.3
_MOST_SESSIONS = 4
_LONGEST_RETYPED = 150  # characters into a turn; nobody types more than that twice, letter for letter


def least_standing(sensitivity: Sensitivity) -> float:
    """Under this, a remark is neither raised to the threshold by recurring, nor cited for a rule that is."""
    return EVIDENCE_SHARE * with_odds(THRESHOLDS[sensitivity], 1 / (1 + SESSION_GAIN * _MOST_SESSIONS))


def rank(suggestion: Suggestion) -> tuple[bool, int, float]:
    """A key that sorts the best first."""
    is_doubtful = suggestion.confidence < THRESHOLDS["medium"]
    return is_doubtful, get_args(Priority).index(suggestion.priority), -suggestion.confidence


def topic_confidence(topic: Topic, cited: Sequence[Statement]) -> tuple[float, tuple[str, ...]]:
    """The confidence and its reasons."""
    best = strongest(topic)
    if best.one_off:
        return 0.0, ("meant for the moment only",)
    if best.worded_by == "llm" and best.standing < MEDIUM:
        return best.standing, best.reasons  # the model had the other tellings before it, and still doubted
    gain, reasons = 1.0, list(best.reasons)
    sessions = len({statement.evidence.session for statement in cited})
    if sessions > 1 and _is_canned(cited):
        gain = CANNED
        reasons.append("part of a prompt that is sent unchanged")
    elif sessions > 1:
        gain += SESSION_GAIN * min(sessions, _MOST_SESSIONS)
        reasons.append(f"said in {sessions} sessions")
    if repeats := sum(_insists(statement) for statement in topic.statements[1:]):
        gain += REPETITION_GAIN * min(repeats, 3)
        reasons.append("had to be repeated")
    if not any(statement.wording for statement in cited):
        gain *= UNWORDED
        reasons.append("it does not stand alone as an order")
    return with_odds(best.standing, gain), tuple(reasons)


def _is_canned(cited: Sequence[Statement]) -> bool:
    """Whether every telling has the same words at the same place, far into its turn."""
    (offset, quote), *others = {(item.key.rpartition(":")[2], item.evidence.quote) for item in cited}
    is_offline = all(item.worded_by == "person" for item in cited)
    return is_offline and not others and offset.isdigit() and int(offset) + len(quote) > _LONGEST_RETYPED


def _insists(statement: Statement) -> bool:
    """Whether it asks again. "Still failing" is a repetition too, but asks for nothing."""
    return Kind.REPETITION in statement.kinds and statement.asks and not statement.one_off
