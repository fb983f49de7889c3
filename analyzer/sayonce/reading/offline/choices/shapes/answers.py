"""A choice made in answer to one of several numbered questions, or in a question dialog."""

import re
from dataclasses import replace
from functools import cache

from sayonce.model.events import Event
from sayonce.reading.offline.choices.agent_prose import sentences_of
from sayonce.reading.offline.choices.commits import Clause, read_clauses
from sayonce.reading.offline.choices.lexicon import phrase
from sayonce.reading.offline.choices.main_clause import stated_clause
from sayonce.reading.offline.choices.offered_inline import alternatives_in, proposed_in
from sayonce.reading.offline.choices.options import LONGEST_NAME, without_praise
from sayonce.reading.offline.choices.phrasing import is_fragment, wording
from sayonce.reading.offline.choices.picks import named_in, reference_in, widened
from sayonce.reading.offline.choices.questions import LONGEST_QUESTION, Option, Question
from sayonce.reading.offline.choices.reading import Reading
from sayonce.reading.offline.choices.shapes.choice import Choice, among
from sayonce.reading.offline.choices.threads import Thread, Threads
from sayonce.reading.offline.choices.words import Words
from sayonce.text import prose
from sayonce.text.options import option_terms, plain, specific_terms

_LETTERED = re.compile(r"^ {0,3}\(?([a-h])[.):] +(\S.*)", re.MULTILINE)
_PAIR = r"q?(\d\d?)(?:[.):=-]| =)? ?([a-h])\b"
_COMPACT = re.compile(rf"(?:{_PAIR}[,;\s]*){{2,}}(?=$|[.!]|(?<=[,;\n]))")  # "1b 2a"
_LETTERS = re.compile(r"[a-h](?:(?:[,;\n] ?| and )[a-h])+\.?")  # "b, a", one for each question
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) ")
_MOST_CHARACTERS = 3000
_LATEST_START = 600
_BRIEF_ANSWER = 3  # terms


@cache
def _numbered() -> re.Pattern[str]:
    return re.compile(
        r"(?:^ {0,3}|(?<=[,.] )(?=[2-9][.):] ))"  # at the start of a line, or after the previous answer
        rf"(?:[qd#(]|(?:for|on|re|issue|{phrase('item').pattern}) ?#?)?(\d\d?)"
        r"(?:[.):,：、-]| [-=]|(?= [a-z])) *(?!\d)"
        r"(\S(?:(?![,.] [2-9][.):] ).)*)",
        re.MULTILINE,
    )


def numbered_answers(reading: Reading) -> dict[str, Words]:
    """The first sentence of each of "1. yes", "2. the second", by its number or letter."""
    text = Words.of(prose.own_words(reading.turn.text[:_MOST_CHARACTERS]))
    if compact := _COMPACT.match(text.shape):
        return {number: Words.of(letter) for number, letter in re.findall(_PAIR, compact[0])}
    if _LETTERS.fullmatch(text.shape.strip()):
        return {str(at): Words.of(letter) for at, letter in enumerate(re.findall(r"\b[a-h]\b", text.shape), 1)}
    lettered = _by_label(_LETTERED, text)
    return _by_label(_numbered(), text) | (lettered if len(lettered) > 1 else {})  # one alone is a pick


def _by_label(pattern: re.Pattern[str], text: Words) -> dict[str, Words]:
    answers: dict[str, Words] = {}
    for line in pattern.finditer(text.shape):
        if not answers and line.start() > _LATEST_START:
            break  # a list within something pasted or a long brief
        if line[1] in answers and len(answers) > 1:
            break  # a second list, of further wishes
        end = _SENTENCE_END.search(text.shape, *line.span(2))
        span = slice(line.start(2), end.start() if end else line.end(2))
        answers[line[1]] = Words(text.text[span], text.shape[span])
    return answers


def best_answer(answers: dict[str, Words], reading: Reading, threads: Threads) -> Choice | None:
    """The answer that most plainly makes a choice: one record for the turn, since most answers only inform."""
    lists = [
        # Lettered items are mostly options, and a remark on each of those answers nothing.
        [item for item in each.options if item.label in answers and (item.label.isdigit() or item.question)]
        for each in threads.offer.questions
    ]
    # The start of a long list may be out of sight.
    answered = [items for items in lists if any(item.question for item in items) or len(items) == len(answers) > 1]
    items = max(answered, key=lambda items: sum(bool(item.question or item.within) for item in items), default=[])
    choices = [choice for item in items if (choice := _answer(item, answers[item.label], reading))]
    return max(choices, key=lambda choice: (not choice.unclear, bool(choice.alternatives)), default=None)


def _answer(item: Option, answer: Words, reading: Reading) -> Choice | None:
    sentence = next((at for at, words in enumerate(reading.sentences) if words.text[:20] in answer.text), 0)
    clauses = read_clauses(answer, sentence)
    asked = item.question or (item.within.text if item.within else "")
    text = plain(asked or item.name, LONGEST_QUESTION)
    offered = item.within if item.within and item.within.options else _first_alternatives(asked)
    if offered and offered.invites and (picked := _picked(clauses, offered, 0.0)):
        return among("answer", picked, Thread(replace(offered, text=text), reading.turn.position), sentence)
    if answer.without("filler").opens_with("assent") and answer.first_clause().find("deferral"):
        return None
    if answer.opens_with("assent") and len(specific_terms(proposal := proposed_in(asked))) > 1:
        return Choice("answer", proposal, (), text, sentence=sentence)
    clause = stated_clause(clauses)
    if clause is None:
        return None
    chosen = wording(clause)
    remarks = clause.force == "bare" and not (offered and _takes_up(chosen, asked))
    unclear = not asked or len(specific_terms(text)) < 2 or remarks
    # People paste a question back before they answer it, and "Scope: …" is its heading.
    heading, colon, _ = chosen.partition(": ")
    repeats = (clause.force == "bare" and bool(colon)) or (
        (clause.force == "bare" or bool(colon)) and option_terms(heading) <= option_terms(f"{item.name} , {asked}")
    )
    unclear = unclear or repeats or is_fragment(chosen)
    return Choice("answer", chosen, (), text, sentence=sentence, invited=offered is not None, unclear=unclear)


def _takes_up(answer: str, asked: str) -> bool:
    own = specific_terms(answer)
    return len(own) <= _BRIEF_ANSWER or not own.isdisjoint(specific_terms(asked))


def _first_alternatives(asked: str) -> Question | None:
    """An item may go on to ask something else."""
    return next(filter(None, map(alternatives_in, sentences_of(asked))), None)


def dialog_question(dialog: Event) -> Question:
    return Question(
        plain(dialog.question, LONGEST_QUESTION), tuple(Option(dialog_name(each)) for each in dialog.options)
    )


def dialog_name(label: str) -> str:
    return plain(without_praise(label), LONGEST_NAME)


def dialog_answer(reading: Reading, dialog: Event) -> Choice | None:
    """A free answer in a dialog, which may still point at one of its options."""
    question = dialog_question(dialog)
    if picked := _picked(reading.clauses[:3], question, 1.0):
        return among("answer", picked, Thread(question, reading.turn.position), 0)
    clause = stated_clause(reading.clauses)
    if clause is None:
        return None
    names = tuple(option.name for option in question.options)
    return Choice("answer", wording(clause), names, question.text, sentence=clause.number, invited=True)


def _picked(clauses: list[Clause], question: Question, least_coverage: float) -> tuple[Option, ...]:
    for clause in clauses:
        if clause.negated or clause.asks:
            continue
        if reference := reference_in(clause.wanted):
            return widened(reference, clause).resolve(question)
        naming = named_in(clause.wanted.text, question)
        if naming and naming.hits > 1 and naming.focus == 1:
            return (naming.option,)
        if naming and naming.coverage >= least_coverage and (naming.focus >= 0.5 or naming.coverage >= 0.5):
            return (naming.option,)
    return ()
