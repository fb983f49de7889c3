"""The choices that a turn makes among options in play."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sayonce.decisions.commits import Clause, read_clauses
from sayonce.decisions.offers import LONGEST_NAME, alternatives_in
from sayonce.decisions.picks import Naming, Reference, named_in, recommended_in, reference_in
from sayonce.decisions.questions import Option, Question, name_in
from sayonce.decisions.reading import Reading
from sayonce.decisions.threads import Thread, Threads
from sayonce.decisions.words import Words, is_name, kinds_of, known_names, plain, specific_terms, terms
from sayonce.text import prose

Shape = Literal["label", "name", "answers", "contrast", "assent", "dialog", "words", "unresolved"]

_NUMBERED_LINE = re.compile(r"^ {0,3}(?:q|#)?(\d\d?)(?:[.):]| -|(?= [a-z])) *(?=\S)(?!\d)", re.MULTILINE)
_REFERRING = ("commit", "order", "tentative", "start", "proposal", "approval")


@dataclass(frozen=True, slots=True)
class Choice:
    shape: Shape
    chosen: str
    alternatives: tuple[str, ...] = ()
    question: str = ""
    detail: str = ""  # what the agent said of the option
    sentence: int = 0
    thread: Thread | None = None
    plain: bool = False  # it is a decision by its form alone, whatever the model says
    invited: bool = False


def of_options(shape: Shape, picked: tuple[Option, ...], thread: Thread, sentence: int, plain: bool) -> Choice:
    question = thread.question
    chosen = "; ".join(option.name for option in picked)
    others = tuple(option.name for option in question.options if option not in picked and option.name)
    text = thread.root.question.text
    detail = picked[0].detail if len(picked) == 1 else ""
    invited = question.invites or thread.answers is not None
    return Choice(shape, chosen, others[:8], text, detail, sentence, thread, plain, invited)


def picked_by_label(reading: Reading, threads: Threads) -> Choice | None:
    position = reading.turn.position
    for clause, reference in _references(reading):
        for thread in threads.recent():
            fresh = thread.position == position or thread.reopened
            invites = thread.question.invites or thread.answers is not None
            if thread.root.chosen or not _in_view(thread, reading, clause.number):
                continue
            if not fresh and not (
                invites and (reference.worded or reference.place is not None or thread.question.listed)
            ):
                continue
            picked = reference.resolve(thread.question)
            if not picked or not all(option.name for option in picked) or _is_question(picked[0]):
                continue
            single = len(picked) == 1 and not clause.asks
            firm = clause.force in ("commit", "order") or (clause.number == 0 and clause.force == "bare")
            return of_options("label", picked, thread, clause.number, single and invites and firm)
    return None


def _is_question(option: Option) -> bool:
    return option.asks


def _in_view(thread: Thread, reading: Reading, sentence: int) -> bool:
    """A commit comes after its question, never ahead of it in the same turn."""
    return thread.asked is None or thread.position < reading.turn.position or thread.sentence <= sentence


def _references(reading: Reading) -> Iterator[tuple[Clause, Reference]]:
    if not reading.sentences:
        return
    first = reading.sentences[0]
    opening = Words.of(prose.own_words(reading.turn.text[:200]).strip())
    if (not reading.reverses and not first.shape.endswith("?")) or re.match(r"\w[,.)]", opening.shape):
        reference = reference_in(opening) or reference_in(first.without("filler"))
        if reference and not (
            reading.clauses
            and reading.clauses[0].negated
            and reading.clauses[0].force == "bare"
            and len(reading.clauses[0].words.shape) > 3
            and reference_in(reading.clauses[0].words)
        ):
            yield Clause("bare", first, first, first.cut(0, 0), False, first, 0, False), reference
    for clause in reading.clauses:
        if clause.negated or (clause.asks and clause.force == "bare"):
            continue
        reference = reference_in(clause.wanted)
        if reference and (clause.force in _REFERRING or reference.worded or clause is reading.clauses[0]):
            yield clause, reference


def picked_by_name(reading: Reading, threads: Threads) -> list[Choice]:
    """Every question that the turn settles by naming an option; at most one where the form leaves doubt."""
    found: dict[int, tuple[float, Choice]] = {}
    for clause in reading.clauses:
        if clause.negated or not clause.wanted or (clause.asks and clause.force not in ("order", "request", "start")):
            continue
        said = clause.wanted.text if clause.force in ("commit", "order", "tentative", "approval") else clause.words.text
        if clause.rejected:
            said = clause.wanted.text
        fresh = [thread for thread in threads.recent() if thread.position == reading.turn.position]
        taken: set[str] = set()
        for thread in dict.fromkeys([*fresh, *threads.naming(said)]):
            naming = named_in(said, thread.question) if _in_view(thread, reading, clause.number) else None
            if naming is None or naming.option.asks or naming.option.name == thread.root.chosen:
                continue
            if not terms(naming.option.name).isdisjoint(taken):
                continue
            certain = _plainly_named(clause, naming, thread, reading)
            if certain or (thread in fresh and thread.asked is None and _loosely_named(clause, naming, thread)):
                choice = of_options("name", (naming.option,), thread, clause.number, certain)
                found.setdefault(id(thread.root), (naming.hits + naming.coverage + thread.question.invites, choice))
                taken |= terms(naming.option.name) if certain else set()
    ranked = [choice for _, choice in sorted(found.values(), key=lambda pair: -pair[0])]
    return [choice for choice in ranked if choice.plain] or ranked[:1]


def _plainly_named(clause: Clause, naming: Naming, thread: Thread, reading: Reading) -> bool:
    question, age = thread.question, reading.turn.position - thread.position
    whole = naming.coverage == 1 or bool(known_names(naming.option.name) & known_names(clause.wanted.text))
    if clause.asks or not (whole or (thread.asked and naming.focus >= 0.5)):
        return False
    if thread.root.chosen:  # a change of mind
        return clause.force == "commit" and naming.focus >= 0.5 and is_name(naming.option.name)
    if thread.root.asked is None and not (question.invites and (age == 0 or is_name(naming.option.name))):
        return clause.force == "commit" and age == 0 and naming.focus >= 0.5
    if clause.force == "commit":
        return naming.focus >= 0.25
    if clause.force in ("order", "approval", "tentative"):
        return naming.focus >= 0.5 and (question.invites or clause.force == "order")
    if clause.force in ("start", "request", "proposal"):
        return (
            question.invites and len(question.options) > 1 and is_name(naming.option.name) and clause.force != "request"
        )
    alone = naming.focus == 1 and clause is reading.clauses[0] and not reading.only_assents
    return alone and question.invites and (age <= 1 or thread.reopened) and len(question.options) > 1


def _loosely_named(clause: Clause, naming: Naming, thread: Thread) -> bool:
    if clause.number > 1:
        return naming.hits >= 2 and naming.coverage >= 0.6
    if not thread.question.invites:
        return (naming.hits >= 2 and naming.coverage >= 0.5) or (naming.coverage == 1 and naming.focus >= 0.5)
    return naming.focus >= 0.5 or naming.coverage >= 0.5 or naming.hits >= 3


def named_afresh(reading: Reading, threads: Threads) -> Choice | None:
    """A commit to a name that the person's open question left unsaid: "Which database?" … "I'll use SQLite"."""
    for clause in reading.clauses:
        name = name_in(clause.wanted) if clause.force in ("commit", "order") else ""
        if not name or clause.negated or clause.asks:
            continue
        for thread in threads.recent():
            if not thread.asked or thread.chosen or not _in_view(thread, reading, clause.number):
                continue
            listed = [option.name for option in thread.question.options]
            reply = reading.turn.agent_text[-4000:]
            if listed and not kinds_of(name) & kinds_of(" , ".join(listed)):
                continue
            if listed or known_names(name) or name.strip("`").lower() in reply.lower():
                others = listed or rivals_in(reply, name)
                text = thread.question.text
                return Choice("name", name, tuple(others), text, "", clause.number, thread, True, True)
    return None


def rivals_in(message: str, name: str) -> list[str]:
    """The other technologies of the same kind that the message names."""
    kinds, seen, rivals = kinds_of(name), set(known_names(name)), []
    named = known_names(message) if kinds else frozenset()
    for word in dict.fromkeys(re.findall(r"[A-Za-z][\w+#]*(?:\.js)?", message) if named else ()):
        names = known_names(word) & named
        if names - seen and kinds_of(word) & kinds:
            seen |= names
            rivals.append(word)
    return rivals[:5]


def picked_by_assent(reading: Reading, threads: Threads) -> Choice | None:
    """Agreeing to the agent's recommendation, or getting down to work on it."""
    first = reading.clauses[0] if reading.clauses else None
    starts = first is not None and first.force == "start" and not first.asks and not specific_terms(first.wanted.text)
    if not (reading.assents or starts) or reading.reverses:
        return None
    position = reading.turn.position
    for thread in threads.recent():
        if thread.chosen or not (thread.question.invites or thread.answers):
            continue
        if thread.position == (position - 1 if thread.asked else position) and (
            option := recommended_in(reading.turn.agent_text, thread.question)
        ):
            certain = (starts or reading.only_assents) and (thread.root.asked is not None or is_name(option.name))
            return of_options("assent", (option,), thread, 0, certain)
    return None


def numbered_answers(reading: Reading, threads: Threads) -> Choice | None:
    """Of "1. yes", "2. the second": the answer that most plainly makes a choice."""
    text = Words.of(prose.own_words(reading.turn.text[:3000]))
    marks = list(_NUMBERED_LINE.finditer(text.shape))
    if not marks:
        return None
    answers = {mark[1]: text.cut(mark.end(), (text.shape + "\n").index("\n", mark.end())) for mark in marks[:12]}
    for question in threads.offer.questions:
        asked = [option for option in question.options if option.label in answers]
        if len(asked) < len(answers) or not (len(answers) > 1 or asked[0].asks):
            continue
        choices = [choice for option in asked if (choice := _answer(option, answers[option.label], reading))]
        if choices:
            return max(choices, key=lambda choice: (bool(choice.alternatives), choice.invited))
    return None


def _answer(asked: Option, answer: Words, reading: Reading) -> Choice | None:
    sentence = next((at for at, words in enumerate(reading.sentences) if words.shape[:20] in answer.shape), 0)
    first = answer.split(re.compile(r"[.!?](?: |$)"))[0]
    clauses = [clause for clause in read_clauses(first, 0) if not clause.negated]
    text = asked.question or asked.name
    if options := alternatives_in(asked.question):
        thread = Thread(Question(text, options.options), reading.turn.position)
        for clause in clauses:
            reference, naming = reference_in(clause.wanted), named_in(clause.wanted.text, options)
            if picked := (reference.resolve(options) if reference else (naming.option,) if naming else ()):
                return of_options("answers", picked, thread, sentence, False)
    if answer.shape.find("?") in range(len(first.shape) + 1) or reference_in(first.without("filler")):
        return None
    if len(specific_terms(first.without("filler").without("assent").text)) < 1:
        return None
    chosen = plain(first.text, LONGEST_NAME)
    return Choice("answers", chosen, (), plain(text, 200), sentence=sentence, invited=asked.asks)
