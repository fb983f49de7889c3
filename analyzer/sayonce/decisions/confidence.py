"""How sure a record is."""

import math
from collections.abc import Sequence

from sayonce.decisions.choices import Choice
from sayonce.decisions.lexicon import data, fold, numbered_phrase
from sayonce.model.events import Turn

_LONGEST_THREAD = 12
_LONGEST_MESSAGE = 4000


def features(choice: Choice, score: float | None) -> dict[str, float]:
    chance = min(max(data("weights")["unscored"] if score is None else score, 0.001), 0.999)
    return {
        "score": math.log(chance / (1 - chance)),
        choice.shape: 1.0,
        "plain": choice.plain,
        "invited": choice.invited,
        "alternatives": bool(choice.alternatives),
    }


def probability(choice: Choice, score: float | None) -> float:
    """That the turn settles a choice, given the model's score and the form of what was said."""
    weights = data("weights")["weights"]
    total = sum(weights.get(name, 0.0) * value for name, value in features(choice, score).items())
    return 1 / (1 + math.exp(-total))


def weighs_tradeoffs(turns: Sequence[Turn], question: str) -> bool:
    """Whether two distinct trade-off markers occur, from either speaker, between the question and the commit."""
    markers: set[int | None] = set()
    for turn in turns[-_LONGEST_THREAD:]:
        for text in (turn.agent_text[-_LONGEST_MESSAGE:], turn.text[:_LONGEST_MESSAGE]):
            outside = text.replace(question, "") if question else text
            markers.update(found.lastindex for found in numbered_phrase("tradeoff").finditer(fold(outside)))
            if len(markers) > 1:
                return True
    return False
