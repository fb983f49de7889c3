"""Which of the options in play a turn picks: by label, by name, or by agreeing to the one recommended."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from sayonce.reading.offline.choices.clauses import Clause, ParsedTurn, own_sentences, read_clauses
from sayonce.reading.offline.choices.offers import alternatives_in, sentences_of
from sayonce.reading.offline.choices.phrases import Words
from sayonce.reading.offline.choices.pointers import (
    CAPITAL,
    Naming,
    Reference,
    named_in,
    options_in,
    recommended_in,
    reference_in,
)
from sayonce.reading.offline.choices.questions import LONGEST_NAME, LONGEST_QUESTION, Option, Question, name_in
from sayonce.reading.offline.choices.threads import Thread, Threads
from sayonce.text import prose
from sayonce.text.options import is_name, known_names, option_terms, plain, specific_terms

Shape = Literal["label", "name", "answer", "statement"]

LONG_TURN = 600  # characters; such a turn may weigh one option at length before it takes another
_MOST_ALTERNATIVES = 8
_CHOOSING = ("commit", "order", "tentative", "proposal", "approval")
_NUMBERED = re.compile(r"^ {0,3}q?(\d\d?|[a-h])(?:[.):]| -) +(\S.*)", re.MULTILINE | re.IGNORECASE)
_AS_WELL = re.compile(r"\b(?:then(?! again)|also|as well|after(?! all)|once|later)\b")
_MENU_KEY = re.compile(r"\[[C-Z]\]")  # "[C] Continue": moving through a menu decides nothing


@dataclass(frozen=True, slots=True)
class Choice:
    shape: Shape
    chosen: str
    alternatives: tuple[str, ...] = ()
    question: str = ""
    detail: str = ""  # what was said of the option when it was put forward
    sentence: int = 0  # the one that settles it
    thread: Thread | None = None
    certain: bool = False  # a decision by its form alone, whatever the model says


def numbered_answers(parsed: ParsedTurn) -> dict[str, str]:
    """The lines of "1. yes", "2. the second", by their labels."""
    lines = _NUMBERED.findall(prose.own_words(parsed.turn.text))
    return {label.lower(): line for label, line in reversed(lines)}


def picked_in_answer(parsed: ParsedTurn, threads: Threads) -> Choice | None:
    """The answer to one of several numbered questions. One record for a turn is enough."""
    answers = numbered_answers(parsed)
    items = (item for question in threads.offer.questions for item in question.options if item.label in answers)
    choices = filter(None, (_answered(item, own_sentences(answers[item.label]), parsed) for item in items))
    return max(choices, key=lambda choice: bool(choice.alternatives), default=None)


def _answered(item: Option, said: list[Words], parsed: ParsedTurn) -> Choice | None:
    asked = next(filter(None, map(alternatives_in, sentences_of(item.question))), Question(""))
    clauses = [clause for sentence in said for clause in read_clauses(sentence, 0)]
    if not (item.question and asked.invites) or not clauses or clauses[0].refuses or clauses[0].asks:
        return None
    clause, question = clauses[0], plain(item.question, LONGEST_QUESTION)
    number = next((at for at, each in enumerate(parsed.sentences) if said[0].text in each.text), 0)
    reference, naming = reference_in(clause.wanted), named_in(clause.wanted.text, asked)
    named = (naming.option,) if naming and max(naming.focus, naming.coverage) >= 0.5 else ()
    if picked := reference.resolve(asked) if reference else named:
        doubted = is_contested(picked, asked, clause, replace(parsed, clauses=clauses))
        thread = Thread(replace(asked, text=question), parsed.turn.position)
        return None if doubted else _among("answer", picked, thread, number)
    # An answer that is one clause can stand in its own words.
    stands = len(clauses) == 1 and not reference and len(specific_terms(clause.words.text)) > 1
    return Choice("answer", plain(clause.words.text, LONGEST_NAME), (), question, "", number) if stands else None


def picked_by_label(parsed: ParsedTurn, threads: Threads) -> list[Choice] | None:
    """None where the turn points at no option, and no choice where it does but leaves doubt."""
    if len(parsed.turn.text.strip()) == 1 and _MENU_KEY.search(parsed.turn.agent_text[-LONG_TURN:]):
        return []
    for reference, clause, firm in _references(parsed):
        for thread in _pointed_into(parsed, threads, reference, clause.number, firm):
            picked = reference.resolve(thread.question)
            if not picked or not all(option.name for option in picked):
                continue
            if any(option.question for option in picked) or is_contested(picked, thread.question, clause, parsed):
                return []
            near = reference.worded or thread.asked is not None or thread in threads.fresh()
            certain = firm and near and len(picked) == 1 and thread.offers_rivals
            return [_among("label", picked, thread, clause.number, certain, _also_wanted(parsed, thread.question))]
    return None


def _references(parsed: ParsedTurn) -> Iterator[tuple[Reference, Clause, bool]]:
    """Each pointer with its clause, and whether it is plainly meant as a pick."""
    for clause in parsed.clauses:
        opens = clause is parsed.clauses[0] or (clause.force != "bare" and not clause.number)
        against = clause.refuses or clause.wanted.opens_with("dropping")
        if against or clause.asks or not (opens or clause.force in (*_CHOOSING, "start")):
            continue
        if reference := reference_in(clause.wanted, anywhere=clause.force != "bare"):
            # "Do 1, 2 and 3" is split into clauses.
            wider = reference_in(clause.sentence.cut(max(clause.sentence.text.find(clause.wanted.text), 0)))
            reference = wider if wider and reference.labels and wider.labels[:1] == reference.labels[:1] else reference
            yield reference, clause, clause.force not in ("start", "proposal", "request")
        elif clause.force != "bare" and len(letters := CAPITAL.findall(clause.wanted.text)) == 1:  # "allow B"
            yield Reference((letters[0].lower(),)), clause, False
    # The "2" of "2. It is simpler" is left out of the sentences, as a bullet.
    opening = Words.of(prose.own_words(parsed.turn.text).strip()[:LONG_TURN])
    reference = reference_in(opening) if opening.shape[1:2] in (".", ")") or opening.shape.startswith("(") else None
    remarks = (clause for clause in parsed.clauses[:1] if clause.refuses or clause.asks)
    if reference and not parsed.reverses and not any(remarks):
        label = opening.cut(0, 2)
        yield reference, Clause("order", label, label, Words("", ""), False, label, 0, False), len(opening.text) <= 40


def _pointed_into(
    parsed: ParsedTurn, threads: Threads, reference: Reference, sentence: int, firm: bool
) -> Iterator[Thread]:
    """The latest offer, then earlier ones that are still open. A list that bears the label goes before a bare one."""
    fresh = [thread for thread in threads.fresh() if thread.precedes(parsed.turn, sentence)]
    labelled = [thread for thread in fresh if thread.is_labelled]
    yield from (thread for thread in (labelled if reference.labels else fresh) if thread.invites)
    # After a list of steps or findings, "3. Cache the index" comments on an item, and "option 2" is said of none.
    if not reference.worded and not any(len(specific_terms(line)) > 1 for line in numbered_answers(parsed).values()):
        yield from labelled
    # A label that the last message uses for itself is not that of an older list.
    if (firm or reference.worded) and not any(f"({label})" in parsed.turn.agent_text for label in reference.labels):
        again = reference_in(Words.of(threads.offer.closing), anywhere=True)  # "That failed. Shall I try option 1?"
        earlier = [thread for thread in threads.earlier() if thread.invites and (again or not thread.root.chosen)]
        yield from (thread for thread in earlier if thread.is_labelled)
        if not labelled or reference.place is not None:
            yield from (thread for thread in fresh if thread.invites)
            yield from (thread for thread in earlier if thread.asked)


def picked_by_name(parsed: ParsedTurn, threads: Threads) -> list[Choice] | None:
    """Each question that the turn plainly settles, or else the option that its opening names. None as above."""
    certain: dict[Thread, Choice] = {}
    likely: list[Choice] = []
    doubted = False
    for clause in parsed.clauses:
        if clause.refuses or not clause.wanted or (clause.asks and clause.force != "start"):
            continue
        said = clause.words.text if clause.force == "start" and not clause.rejected else clause.wanted.text
        taken: set[str] = set()
        for thread in dict.fromkeys([*threads.fresh(), *threads.naming(clause.wanted.text)]):
            naming = named_in(said, thread.question) if thread.precedes(parsed.turn, clause.number) else None
            if naming is None or naming.option.question or option_terms(naming.option.name) & taken:
                continue
            picked, own = (naming.option,), option_terms(naming.option.name)
            is_certain = _is_certain(clause, naming, thread, parsed)
            if own & option_terms(thread.root.chosen):
                taken, doubted = taken | own, True  # saying it again decides nothing
            elif not (is_certain or _is_likely(clause, naming, thread, parsed)):
                continue
            elif _drops(clause, naming.option) or is_contested(picked, thread.question, clause, parsed):
                doubted = True
            elif is_certain:
                certain.setdefault(thread.root, _among("name", picked, thread, clause.number, True))
                taken |= own
            else:
                wanted = _also_wanted(parsed, thread.question)
                likely.append(_among("name", picked, thread, clause.number, False, wanted))
    return list(certain.values()) or ([] if doubted else likely[:1] or None)


def _is_certain(clause: Clause, naming: Naming, thread: Thread, parsed: ParsedTurn) -> bool:
    name, own = naming.option.name, thread.root.asked is not None
    by_product = len(option_terms(name)) <= 4 and known_names(name) & known_names(clause.wanted.text)
    if not (naming.coverage == 1 or by_product or (own and naming.focus >= 0.5)):
        return False
    if thread.root.chosen:  # a change of mind
        return clause.force in ("commit", "order") and naming.focus >= 0.5 and is_name(name)
    if clause.force == "commit":
        return naming.focus >= (0.25 if own or (thread.invites and is_name(name)) else 0.5)
    if not thread.invites or not (own or known_names(name)):
        return False
    if clause.force in _CHOOSING:
        return naming.focus >= 0.5 or name_in(clause.wanted) == name
    if len(thread.question.options) < 2:
        return False
    if clause.force != "bare":  # getting down to work on it
        return is_name(name) and (clause.force == "start" or naming.focus == 1)
    answers = (parsed.turn.position - thread.position <= 1 or thread.reopened) and not parsed.only_assents
    return answers and (own or is_name(name)) and naming.focus == 1 and clause is parsed.clauses[0]


def _is_likely(clause: Clause, naming: Naming, thread: Thread, parsed: ParsedTurn) -> bool:
    """Any remark on the subject has a word or two in common with an option, so a pick must be mostly its name."""
    if not (thread.invites and thread.is_fresh(parsed.turn)) or parsed.only_assents:
        return False
    if clause.number > (clause.force != "bare") or (clause.force == "bare" and len(parsed.turn.text) > LONG_TURN):
        return False
    most = naming.hits > 1 and naming.coverage >= 0.6 and (clause.force != "bare" or naming.focus >= 0.5)
    return most or naming.focus >= (0.65 if naming.hits > 1 else 1) or min(naming.coverage, naming.focus) >= 0.5


def _drops(clause: Clause, option: Option) -> bool:
    """To "drop the cache" is to pick "Remove the cache" or "No cache", but not "Cache"; to "keep it" is the reverse."""
    name = Words.of(option.name)
    if name.find("dropping") or name.opens_with("negation"):
        return clause.wanted.opens_with("keeping") is not None
    return clause.wanted.opens_with("dropping") is not None


def agreed_to_recommendation(parsed: ParsedTurn, threads: Threads) -> Choice | None:
    """A bare "ok" or "let me scaffold this", where the agent had said which option it would take."""
    first = parsed.clauses[0] if parsed.clauses else None
    starts = first and first.force == "start" and not first.asks and not specific_terms(first.wanted.text)
    if not (parsed.only_assents or (starts and len(parsed.clauses) == 1)) or parsed.reverses:
        return None
    closing = Words.of(threads.offer.closing)
    for thread in threads.fresh():
        if thread.root.chosen or not thread.invites or not thread.precedes(parsed.turn, -1):
            continue
        # A yes is to the question that the agent ended on, which may be about a rival.
        option = recommended_in(parsed.turn.agent_text, thread.question)
        if option and is_name(option.name) and options_in(closing, thread.question) <= {option}:
            return _among("name", (option,), thread, 0, thread.root.asked is not None or bool(known_names(option.name)))
    return None


def is_contested(picked: tuple[Option, ...], question: Question, clause: Clause, parsed: ParsedTurn) -> bool:
    """Whether the rest of the turn may be against the pick. A record of the wrong option is worse than none."""
    rivals = set(question.options) - set(picked)
    reference = reference_in(clause.wanted, anywhere=True)
    if not (reference or clause.force == "commit") and options_in(clause.wanted, question) & rivals:
        return True
    is_brief = clause.words.shape.count(" ") < 2
    # Bullets are easily counted wrongly, so "the second one" gives way to the words after it.
    outright = (is_brief or clause.force in ("commit", "order")) and not (reference and reference.place is not None)
    later = parsed.clauses[parsed.clauses.index(clause) + 1 :] if clause in parsed.clauses else parsed.clauses
    for other in (other for other in later if not other.asks):
        named = options_in(other.wanted, question) or (rivals if reference_in(other.wanted) else set())
        if other.refuses:
            about = specific_terms(other.wanted.without("negation").text)
            about_it = named == set(picked) or (not named and other.number == clause.number)
            if about_it and about <= option_terms(picked[0].name):
                return True  # "the cache, no way"
        elif named & rivals and not _AS_WELL.search(other.sentence.shape) and (other.force != "bare" or not outright):
            return True
    if len(parsed.turn.text) <= LONG_TURN or (is_brief and reference):
        return False
    # Pasted and quoted text counts here, since the verdict may be in it.
    rest = prose.normalise(parsed.turn.text).replace(clause.sentence.text, "")
    return any(options_in(Words.of(each), question) & rivals for each in sentences_of(rest))


def _also_wanted(parsed: ParsedTurn, question: Question) -> set[Option]:
    """After "A, and then also do B", B is no rejected alternative."""
    adding = (each for each in parsed.clauses if _AS_WELL.search(each.sentence.shape) and each.force != "bare")
    return {option for clause in adding if not clause.negated for option in options_in(clause.wanted, question)}


def _among(
    shape: Shape,
    picked: tuple[Option, ...],
    thread: Thread,
    sentence: int,
    certain: bool = False,
    wanted: set[Option] | None = None,
) -> Choice:
    others = [each.name for each in thread.question.options if each.name and each not in {*picked, *(wanted or ())}]
    chosen, detail = "; ".join(option.name for option in picked), picked[0].detail if len(picked) == 1 else ""
    question = thread.root.question.text
    return Choice(shape, chosen, tuple(others[:_MOST_ALTERNATIVES]), question, detail, sentence, thread, certain)
