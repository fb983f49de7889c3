"""How sure a record is. The learned model sees little of the agent's message, so a few clues are weighed with it."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from sayonce.model.events import Turn
from sayonce.model.signals import Level
from sayonce.reading.offline.choices.clauses import ParsedTurn
from sayonce.reading.offline.choices.phrases import Words, numbered_phrase, read_data
from sayonce.reading.offline.choices.picks import Choice
from sayonce.text.options import fold, known_names, option_terms, specific_terms

Clues = dict[str, float]

_AGENT_END = 500  # characters
_LONGEST_THREAD = 12  # typed turns
_LONGEST_MESSAGE = 4000
_NO_NAME = re.compile(
    r"""^(?:should|would|will|are|is|does|can|what|which|how)\ (?!not\b)   # a question that was taken for an option
      | ^(?:this|that|it)\ is\b | ^something\b | ^(?:all|both)\ \d
      | ^(?:\w+\ ){0,3}(?:different|another)\ (?:strategy|approach|way|option|solution)\b(?!:)
      | ^(?:\w+\ ){0,3}(?:option|finding|item|step|issue|phase)\ \#?[\dA-F]$
      | ^(?:\w+\ ){1,2}(?:this|that|them|these|(?:one|any)\ of\ these)$""",
    re.IGNORECASE | re.VERBOSE,
)


@cache
def _model() -> dict[str, Any]:
    return read_data("weights.toml")


def names_something(choice: Choice) -> bool:
    """A record must name what was chosen; "step 3" and "confirm" mean nothing without the conversation."""
    is_vague = choice.chosen.isascii() and choice.chosen.isalpha() and not specific_terms(choice.chosen)
    return not (is_vague and not known_names(choice.chosen)) and not _NO_NAME.search(choice.chosen)


def clues_of(choice: Choice, parsed: ParsedTurn, score: float) -> Clues:
    message, thread = parsed.turn.agent_text, choice.thread
    end = Words.of(message[-_AGENT_END:])
    said = specific_terms(" ".join(sentence.text for sentence in parsed.sentences[:3]))
    listed, offers_rivals = (thread.question.listed, thread.offers_rivals) if thread else (False, False)
    errands = [Words.of(name).opens_with("errand") is not None for name in choice.alternatives]
    chance = min(max(score, 0.001), 0.999)
    return {
        choice.shape: 1.0,
        "score": math.log(chance / (1 - chance)),
        "listed": listed,
        "offers_rivals": offers_rivals,
        "over_errands": sum(errands) / max(len(errands), 1),
        "agent_proposes": end.find("proposal") is not None,
        "agent_offers_service": end.find("service") is not None,
        "commits": any(clause.force == "commit" for clause in parsed.clauses[:4]),
        "echoes_agent": len(said & option_terms(message)) / (len(said) + 1),
    }


def level_of(choice: Choice, clues: Clues) -> Level | None:
    """Medium or low, or none for a choice too unlikely to keep. Trade-offs raise medium to high afterwards."""
    weights, cuts = _model()["weights"], _model()["cuts"]
    chance = 1 / (1 + math.exp(-sum(weights[name] * value for name, value in clues.items())))
    if choice.certain or chance >= cuts["medium"]:
        return "medium"
    return "low" if chance >= cuts["low"] else None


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
