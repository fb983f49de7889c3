"""What the person was after when a choice came up. Without it, "fix it now" tells a later reader nothing."""

from collections.abc import Sequence

from sayonce.decisions.commits import own_sentences
from sayonce.decisions.words import Words, is_prose, plain, specific_terms
from sayonce.model.events import Turn

_TURNS = 4  # how far back it is looked for
_LONGEST = 240  # characters
_LEAST_TERMS = 2
_AGENT_END = 4000


def context_of(record: str, agent_said: str, earlier: Sequence[Turn]) -> str:
    """The sentence of the person's last few turns that the record and the agent's message take up most."""
    recorded, discussed = specific_terms(record), specific_terms(agent_said[-_AGENT_END:])
    weighed = []
    for age, turn in enumerate(reversed(earlier[-_TURNS:])):
        for number, sentence in enumerate(own_sentences(turn.text)):
            own = specific_terms(sentence.text)
            shared = own & (recorded | discussed)
            named, asks = len(own & recorded), sentence.shape.endswith("?")
            related = len(shared) >= max(_LEAST_TERMS, len(own) / 3)
            # The agent's message replies to the last turn. An older sentence must share the record's own words.
            if related and named >= min(age, _LEAST_TERMS) and _can_be_quoted(sentence):
                weight = min(len(shared), 5) + min(named, 3) + 2 * asks - 2 * age - 0.3 * number
                weighed.append((weight, plain(sentence.text, _LONGEST)))
    context = max(weighed, default=(0, ""))[1]
    return context if specific_terms(context) - recorded else ""


def _can_be_quoted(sentence: Words) -> bool:
    return len(sentence.text) <= _LONGEST and is_prose(sentence.text)
