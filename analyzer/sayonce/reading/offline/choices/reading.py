"""One typed turn, taken apart."""

import re
from dataclasses import dataclass
from functools import cache

from sayonce.model.events import Turn
from sayonce.reading.offline.choices.commits import MOST_CHARACTERS, Clause, own_sentences, read_clauses
from sayonce.reading.offline.choices.lexicon import fold, phrase
from sayonce.reading.offline.choices.offered_inline import alternatives_in
from sayonce.reading.offline.choices.picks import reference_in
from sayonce.reading.offline.choices.questions import Question, read_question
from sayonce.reading.offline.choices.words import Words
from sayonce.text import prose
from sayonce.text.options import known_names, option_terms

_BRIEF = 60


@dataclass(frozen=True, slots=True)
class Reading:
    turn: Turn
    sentences: list[Words]
    questions: dict[int, Question]  # by sentence
    clauses: list[Clause]  # those after the last reversal, outside the questions
    reverses: bool  # takes back the choice of an earlier turn
    preamble: tuple[Words, ...] = ()  # a "Yes." or "No." ahead of the sentences, which is not counted as one

    @property
    def assents(self) -> bool:
        """Whether the turn opens by agreeing, and does not go on to disagree."""
        first = next(iter((*self.preamble, *self.sentences)), None)
        if first is None or first.shape.endswith("?"):
            return False
        opening = first.cut().opens_with("assent") or first.without("filler").opens_with("assent")
        return opening is not None and not any(clause.negated for clause in self.clauses[:1])

    @property
    def only_assents(self) -> bool:
        return self.assents and not any(
            clause.words.without("assent").without("filler").without("assent") for clause in self.clauses
        )

    @property
    def may_be_certain(self) -> bool:
        """Whether the turn has a form that can settle an agent's offer whatever the model says."""
        if self.reverses or any(clause.force == "commit" or reference_in(clause.wanted) for clause in self.clauses):
            return True
        if len(self.turn.text) > 2 * _BRIEF:
            return False
        asked = any(mark in self.turn.agent_text[-200:] for mark in "?？")
        return asked or self.only_assents or self.turn.text[:1].isdigit() or bool(known_names(self.turn.text))


def shows_a_cue(text: str) -> bool:
    """A quick look that spares most turns the reading: no question or certain choice comes without one of these."""
    if len(text) <= _BRIEF:
        return True
    folded = fold(prose.own_words(text)[:MOST_CHARACTERS] if "```" in text else text[:MOST_CHARACTERS])
    if _opening_label().match(folded) or _cue().search(folded):
        return True
    return ("?" in folded and bool(phrase("either").search(folded))) or " vs" in folded or " versus " in folded


@cache
def _opening_label() -> re.Pattern[str]:
    ends = rf"[.,):;!\n]| [-—–(]| (?:{phrase('after_label').pattern})"
    return re.compile(rf"\W{{0,3}}(?:\w{{1,6}},? ){{0,2}}(?:\d\d?|[a-h]|the \w+(?: one)?)(?:{ends})")


@cache
def _cue() -> re.Pattern[str]:
    return phrase("commit", "commit_after", "change", "question", "weak_question", "reversal", "label")


def read_turn(turn: Turn) -> Reading:
    sentences = _before_handover(own_sentences(turn.text))
    start = int(len(sentences) > 1 and _is_yes_or_no(sentences[0]))
    preamble, sentences = tuple(sentences[:start]), sentences[start:]
    questions: dict[int, Question] = {}
    clauses: list[Clause] = []
    reverses = False
    for number, sentence in enumerate(sentences):
        if reversals := list(phrase("reversal").finditer(sentence.shape)):
            # After a commit in the same turn, it is that one that is taken back.
            earlier = [*clauses, *read_clauses(sentence.cut(0, reversals[0].start()), number)]
            reverses = reverses or not any(clause.force == "commit" for clause in earlier)
            clauses, end = [], reversals[-1].end()
            sentence = sentences[number] = Words(sentence.text[end:], sentence.shape[end:])
        found = read_clauses(sentence, number)
        if question := read_question(sentence) or _between_actions(sentence):
            questions[number] = question
            found = [clause for clause in found[1:] if clause.force == "commit" and not clause.asks]
        clauses += found
    return Reading(turn, sentences, questions, clauses, reverses, preamble)


def _before_handover(sentences: list[Words]) -> list[Words]:
    """What follows "review this:" is put up for judgement, and commits the person to nothing."""
    for at, sentence in enumerate(sentences):
        if (found := sentence.find("second_opinion")) and (found[0].endswith(":") or not at):
            return [*sentences[:at], Words(sentence.text[: found.end()], sentence.shape[: found.end()])]
    return sentences


def _is_yes_or_no(sentence: Words) -> bool:
    return not sentence.without("filler") and bool(sentence.opens_with("assent") or sentence.opens_with("dissent"))


def _between_actions(sentence: Words) -> Question | None:
    """A question whose options are no names: "Should I fix it now or write the test first?"."""
    asks = sentence.shape.endswith("?") and sentence.without("filler").opens_with("either_question")
    question = alternatives_in(sentence.text) if asks else None
    return question if question and len({option_terms(option.name) for option in question.options}) > 1 else None
