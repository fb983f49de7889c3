"""What one message of the agent puts to the person."""

from dataclasses import dataclass

from sayonce.reading.offline.choices.agent_prose import (
    as_title,
    closing_question,
    outside_code,
    questions_in,
    sentences_of,
)
from sayonce.reading.offline.choices.lists import is_item, with_plain_number
from sayonce.reading.offline.choices.offered_inline import (
    alternatives_in,
    glossed_options,
    labelled_options,
    rival_technologies,
)
from sayonce.reading.offline.choices.offered_lists import listed_questions
from sayonce.reading.offline.choices.offered_prose import replacement_in, told_options
from sayonce.reading.offline.choices.options import LONGEST_NAME, split_name, without_praise
from sayonce.reading.offline.choices.questions import LONGEST_QUESTION, Question
from sayonce.reading.offline.choices.words import Words

__all__ = ["LONGEST_NAME", "Offer", "alternatives_in", "read_offer", "split_name", "without_praise"]

_LONGEST_MESSAGE = 8000
_LONGEST_LINE = 800
_MOST_ASKED = 6
_ASKING_LINES = 12
_WEIGHING_LINES = 3


@dataclass(frozen=True, slots=True)
class Offer:
    questions: tuple[Question, ...]  # those with options, the likeliest to be answered first
    closing: str  # its last question, with or without options
    asked: tuple[str, ...] = ()  # its last few questions, the latest first
    weighed: tuple[str, ...] = ()  # the sentences at its end that set one thing against another


def read_offer(message: str) -> Offer:
    lines = _lines(message)
    closing, asked = closing_question(lines), questions_in(lines[-_ASKING_LINES:])[::-1][:_MOST_ASKED]
    found = [
        *listed_questions(lines, closing),
        labelled_options(lines),
        alternatives_in(closing) or rival_technologies(lines),
    ]
    glossed = glossed_options(lines)
    listed = {option.label for each in found if each and each.invites for option in each.options}
    if glossed and not {option.label for option in glossed.options} <= listed:
        found.append(glossed)
    found += [alternatives_in(each) for each in asked if each[:-1] not in closing]
    if not any(each and each.invites for each in found):
        found.append(replacement_in(closing) or told_options(lines))
    questions = sorted(filter(None, found), key=lambda question: not question.invites)
    return Offer(tuple(questions), closing, tuple(asked), _weighed(lines[-_WEIGHING_LINES:]))


def _lines(message: str) -> list[str]:
    return [
        line[-_LONGEST_LINE:] if line.endswith(("?", "？")) and not is_item(line) else line[:_LONGEST_LINE]
        for line in map(with_plain_number, outside_code(message[-_LONGEST_MESSAGE:].splitlines()))
        if line.strip()
    ]


def _weighed(lines: list[str]) -> tuple[str, ...]:
    sentences = (each for line in lines if not is_item(line) for each in sentences_of(line))
    brief = (each for each in sentences if len(each) <= LONGEST_QUESTION)
    return tuple(as_title(each, LONGEST_QUESTION) for each in brief if Words.of(each).find("either"))
