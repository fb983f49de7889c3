"""Options that the agent states, with no list and no question."""

from dataclasses import replace

from sayonce.reading.offline.choices.agent_prose import sentences_of
from sayonce.reading.offline.choices.lexicon import phrase
from sayonce.reading.offline.choices.lists import is_bullet, is_item
from sayonce.reading.offline.choices.offered_inline import alternatives_in, proposed_in
from sayonce.reading.offline.choices.options import MOST_LISTED, split_name
from sayonce.reading.offline.choices.questions import LONGEST_QUESTION, Option, Question
from sayonce.reading.offline.choices.words import Words
from sayonce.text.options import plain, specific_terms

_LAST_LINES = 5


def told_options(lines: list[str]) -> Question | None:
    prose = (line for line in lines[-_LAST_LINES:] if not (is_item(line) or is_bullet(line) or line[0] in " |#"))
    sentences = [Words.of(each) for line in prose for each in sentences_of(line.replace("**", ""))]
    return next(filter(None, map(_side_by_side, reversed(sentences))), None) or _one_by_one(sentences)


def replacement_in(closing: str) -> Question | None:
    """The two sides of "Want me to poll instead of streaming?"."""
    sides = Words.of(proposed_in(closing)).split(phrase("contrast"))
    question = _question(sides) if len(sides) == 2 else None
    return replace(question, text=plain(closing, LONGEST_QUESTION)) if question else None


def _side_by_side(sentence: Words) -> Question | None:
    """As in "I can either inline it or cache it."."""
    lead = None if sentence.shape.endswith("?") else sentence.find("open_choice")
    question = alternatives_in(sentence.cut(lead.end()).text) if lead else None
    if question is None:
        return None
    return _question([Words.of(option.name) for option in question.options])


def _one_by_one(sentences: list[Words]) -> Question | None:
    """As in "We could inline it. Alternatively, we could cache it."."""
    first: Words | None = None
    rivals: list[Words] = []
    for sentence in sentences:
        words = sentence.without("filler")
        if sentence.shape.endswith("?"):
            continue
        if lead := words.opens_with("other_way"):
            rivals += [words.cut(lead.end()).without("one_way")] if first else []
        elif not rivals and words.opens_with("one_way"):
            first = words.without("one_way")
    return _question([first, *rivals]) if first and rivals else None


def _question(ways: list[Words]) -> Question | None:
    named = (split_name(way.without("filler").text) for way in ways[:MOST_LISTED])
    options = tuple(Option(name, detail=detail) for name, detail in named)
    return Question("", options) if all(specific_terms(option.name) for option in options) else None
