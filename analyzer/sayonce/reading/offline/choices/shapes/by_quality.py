"""A pick that describes its option: "the simpler one", "do the proper fix"."""

from sayonce.reading.offline.choices.lexicon import qualities
from sayonce.reading.offline.choices.questions import Option
from sayonce.reading.offline.choices.reading import Reading
from sayonce.reading.offline.choices.shapes.choice import Choice, among
from sayonce.reading.offline.choices.threads import Threads
from sayonce.reading.offline.choices.words import Words
from sayonce.text.options import specific_terms


def picked_by_quality(reading: Reading, threads: Threads) -> Choice | None:
    """The one option of which the agent said what the person asks for."""
    if not reading.clauses or (clause := reading.clauses[0]).negated or clause.asks:
        return None
    wanted = clause.wanted.before("temporary")
    asked_for = _qualities_in(wanted)
    if len(asked_for) != 1 or specific_terms(_without_qualities(wanted)) or wanted.opens_with("explanation"):
        return None
    for thread in threads.fresh():
        if not thread.invites or len(thread.question.options) < 2:
            continue
        options = thread.question.options
        fitting = [option for option in options if asked_for <= _qualities_in(Words.of(option.name))]
        fitting = fitting or [option for option in options if asked_for <= _said_of(option)]
        if len(fitting) == 1 and not fitting[0].question:
            return among("name", (fitting[0],), thread, clause.number)
    return None


def _said_of(option: Option) -> set[str]:
    """What follows a "but" or a "not" is said against the option, or of a rival."""
    return _qualities_in(Words.of(option.detail).before("negation").before("drawback"))


def _qualities_in(words: Words) -> set[str]:
    return {quality for quality, pattern in qualities().items() if pattern.search(words.shape)}


def _without_qualities(words: Words) -> str:
    shape = words.shape
    for pattern in qualities().values():
        shape = pattern.sub("", shape)
    return shape
