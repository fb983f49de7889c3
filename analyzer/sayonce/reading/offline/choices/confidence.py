"""How sure a record is."""

import math
from collections.abc import Sequence

from sayonce.model.events import Turn
from sayonce.model.signals import Level
from sayonce.reading.offline.choices.lexicon import data, fold, numbered_phrase
from sayonce.reading.offline.choices.shapes.choice import Choice

_LONGEST_THREAD = 12  # typed turns
_LONGEST_MESSAGE = 4000


def level_of(choice: Choice, score: float | None) -> Level | None:
    """Medium or low, or none for a choice too unlikely to keep. Trade-offs raise medium to high afterwards."""
    chance, cuts = probability(choice, score), data("weights")["cuts"]
    if choice.certain or (chance >= cuts["medium"] and not choice.unclear):
        return "medium"
    return "low" if chance >= cuts["low"] else None


def is_unlikely(score: float | None) -> bool:
    """Whether the model's score is so low that only a certain form could make the turn a decision."""
    return score is not None and score < data("weights")["cuts"]["least_score"]


def features(choice: Choice, score: float | None) -> dict[str, float]:
    chance = min(max(data("weights")["cuts"]["unscored"] if score is None else score, 0.001), 0.999)
    clues = dict(choice.clues)
    return {
        # The model does not see the list, so it cannot judge a "2" that picks one of its rivals.
        "score": 0.0 if "labels_a_rival" in clues else math.log(chance / (1 - chance)),
        choice.shape: 1.0,
        "invited": choice.invited,
        **clues,
    }


def probability(choice: Choice, score: float | None) -> float:
    """That the turn settles a choice, given the model's score and the form of what was said."""
    weights = data("weights")["weights"]
    total = sum(weights.get(name, 0.0) * value for name, value in features(choice, score).items())
    return 1 / (1 + math.exp(-total))


def weighs_tradeoffs(turns: Sequence[Turn], first: int, last: int, question: str) -> bool:
    """Whether these turns and the agent's replies hold two distinct trade-off markers outside the question."""
    markers: set[int | None] = set()
    for turn in turns[max(first, last - _LONGEST_THREAD) : last + 1]:
        for text in (turn.agent_text[-_LONGEST_MESSAGE:], turn.text[:_LONGEST_MESSAGE]):
            outside = text.replace(question, "") if question else text
            markers.update(found.lastindex for found in numbered_phrase("tradeoff").finditer(fold(outside)))
            if len(markers) > 1:
                return True
    return False
