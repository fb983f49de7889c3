"""What a choice was about. Without it, "fix it now" tells a later reader nothing."""

from collections.abc import Sequence

from sayonce.model.events import Turn
from sayonce.reading.offline.choices.agent_prose import as_title, outside_code, sentences_of
from sayonce.reading.offline.choices.commits import own_sentences
from sayonce.reading.offline.choices.lists import is_bullet, is_item
from sayonce.reading.offline.choices.replies import undertaking_in
from sayonce.reading.offline.choices.words import Words, is_prose
from sayonce.text.options import option_terms, plain, specific_terms

_TURNS = 4  # how far back it is looked for
_LONGEST = 240  # characters
_LEAST_TERMS = 2
_LEAST_NEWS = 3  # terms that the record lacks
_BRIEF_CHOICE = 3
_AGENT_END = 4000
_LAST_WORDS = 800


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


def source_of(chosen: str, question: str, agent_said: str) -> str:
    """The agent's sentence for which words such as "the single-pass rewrite" are shorthand."""
    own = specific_terms(chosen)
    known, needed = own | specific_terms(question), max(1, 0.75 * len(own))
    # One word in common is chance, unless it is among the last that the agent said.
    prose = outside_code(agent_said[-(_AGENT_END if len(own) > 1 else _LAST_WORDS) :].splitlines())
    sources = [
        (is_item(line), sentence)
        for line in prose
        if not line.startswith(("|", "#"))
        for sentence in sentences_of(line)
        if len(own & (said := specific_terms(sentence))) >= needed
        and len(said - known) >= _LEAST_NEWS
        and not sentence.endswith((":", "："))
    ]
    # Of several items of a list with these words, any may be a rival.
    usable = [sentence for listed, sentence in sources if not listed or len(sources) == 1]
    # The last is nearest to what the agent ended up proposing.
    return as_title(usable[-1], _LONGEST) if usable else ""


def outcome_of(chosen: str, record: str, reply: str) -> str:
    """What the agent then said it would do, where a few words such as "the cheapest model" leave that open."""
    own = specific_terms(chosen)
    undertaking = undertaking_in(reply) if len(own) <= _BRIEF_CHOICE else None
    if undertaking is None or len(undertaking.sentence) > _LONGEST:
        return ""
    said = specific_terms(undertaking.sentence)
    takes_up = 2 * len(option_terms(chosen) & option_terms(undertaking.sentence)) >= max(len(option_terms(chosen)), 1)
    return undertaking.sentence if takes_up and len(said - specific_terms(record)) >= _LEAST_TERMS else ""


def topic_of(record: str, agent_said: str) -> str:
    """The sentence of the agent's, outside its lists, that the record takes up most."""
    recorded = specific_terms(record)
    weighed = []
    for line in outside_code(agent_said[-_AGENT_END:].splitlines()):
        if is_item(line) or is_bullet(line) or line.startswith(("|", " ")):
            continue
        for sentence in sentences_of(line):
            own = specific_terms(sentence)
            whole = sentence.endswith((".", "。")) and not sentence[0].islower() and len(sentence) <= _LONGEST
            if (
                whole
                and not Words.of(sentence).find("offer")
                and len(own & recorded) >= _LEAST_TERMS
                and len(own - recorded) >= _LEAST_NEWS
            ):
                weighed.append((min(len(own & recorded), 4), as_title(sentence, _LONGEST)))
    return max(weighed, key=lambda pair: pair[0], default=(0, ""))[1]


def _can_be_quoted(sentence: Words) -> bool:
    pasted = sentence.text.startswith(("[", "$ ", "❯"))  # a log line or a command
    return len(sentence.text) <= _LONGEST and is_prose(sentence.text) and not pasted
