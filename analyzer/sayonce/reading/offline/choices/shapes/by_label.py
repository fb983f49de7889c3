"""A pick that points at its option: "2", "option B", "the latter"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sayonce.reading.offline.choices.commits import Clause
from sayonce.reading.offline.choices.picks import Reference, named_in, reference_in, widened, worded_labels
from sayonce.reading.offline.choices.questions import Option
from sayonce.reading.offline.choices.reading import Reading
from sayonce.reading.offline.choices.shapes.choice import Choice, among
from sayonce.reading.offline.choices.threads import Thread, Threads
from sayonce.reading.offline.choices.words import Words
from sayonce.text import prose
from sayonce.text.options import specific_terms

_REFERRING = ("commit", "order", "tentative", "start", "proposal", "approval")
_CAPITAL = re.compile(r"(?<![\w`'/.-])[A-F](?![\w`'/+#-]|\.\w)")
_LATER_CAPITAL = re.compile(rf"(?!A [a-z]){_CAPITAL.pattern}")
_NUMBERED_WORDS = re.compile(r"(?<![\w.])\d\d?[.)] +(.+?)(?= \d\. |$)", re.MULTILINE)
_BRIEF = 80
_MENU = 600  # characters


def picked_by_label(reading: Reading, threads: Threads) -> Choice | None:
    for reference, sentence, firm in _references(reading):
        if _is_menu_key(reference, reading.turn.agent_text):
            return None
        for thread in _candidates(reading, threads, reference, sentence, firm):
            picked = reference.resolve(thread.question)
            if len(picked) == 1 and (listed := _pointed_to(picked[0], threads)):
                thread, picked = listed
            if any(option.question for option in picked):
                return None  # the number belongs to a question that is being answered
            if picked and all(option.name for option in picked):
                if _starts_own_list(picked, reading) or (not thread.invites and _heads_a_remark(reading)):
                    return None
                if other := _named_instead(picked, thread, reading):
                    return among("name", (other,), thread, sentence)
                near = reference.worded or thread.asked is not None or thread in threads.fresh()
                certain = firm and near and len(picked) == 1 and thread.offers_rivals
                return _without_those_wanted(among("label", picked, thread, sentence, certain), thread, reading)
    return _named_in_passing(reading, threads)


def _pointed_to(option: Option, threads: Threads) -> tuple[Thread, tuple[Option, ...]] | None:
    """The items of a list that an option such as "both 1 and 2" stands for."""
    reference = None if option.label else reference_in(Words.of(option.name).without("every"))
    found = ((thread, reference.resolve(thread.question)) for thread in threads.fresh() if reference)
    return next(((thread, picked) for thread, picked in found if len(picked) > 1 and thread.is_labelled), None)


def _without_those_wanted(choice: Choice, thread: Thread, reading: Reading) -> Choice:
    """After "A, and then also do B", B is no rejected alternative."""
    asking = (clause for clause in reading.clauses if clause.force != "bare" and not (clause.negated or clause.asks))
    references = (reference_in(clause.wanted, anywhere=True) for clause in asking)
    wanted = {option.name for each in references if each and each.labels for option in each.resolve(thread.question)}
    return replace(choice, alternatives=tuple(name for name in choice.alternatives if name not in wanted))


def _named_instead(picked: tuple[Option, ...], thread: Thread, reading: Reading) -> Option | None:
    """Bullets are easily counted wrongly, so the words that follow "the second one" go before it."""
    naming = named_in(reading.sentences[0].text, thread.question) if reading.sentences else None
    if naming and naming.hits > 2 and not naming.option.label and naming.option not in picked:
        return naming.option
    return None


def _heads_a_remark(reading: Reading) -> bool:
    """After a list of steps or findings, "3. Cache the index" comments on an item or adds one."""
    own = _NUMBERED_WORDS.search(reading.turn.text, 0, 2 * _BRIEF)
    return own is not None and len(specific_terms(own[1])) > 1


def _starts_own_list(picked: tuple[Option, ...], reading: Reading) -> bool:
    """The "1" of "let's do 1. lint 2. test" numbers the person's own steps."""
    steps = _NUMBERED_WORDS.findall(reading.turn.text[: 2 * _BRIEF].partition("\n")[0])
    named = specific_terms(steps[0]) if len(steps) > 1 else frozenset()
    return bool(named) and named.isdisjoint(specific_terms(picked[0].name))


def _is_menu_key(reference: Reference, message: str) -> bool:
    """The "C" of "[C] Continue", which must not be taken for the third option of some other list."""
    menu = message[-_MENU:]
    return "[B]" not in menu and any(label > "b" and f"[{label.upper()}]" in menu for label in reference.labels[:1])


def _named_in_passing(reading: Reading, threads: Threads) -> Choice | None:
    """A label in the middle of a remark: "all told, B seems safer"."""
    named = {
        label: clause.number
        for clause in reversed(affirming_clauses(reading))
        for label in (*worded_labels(clause.words), *map(str.lower, _LATER_CAPITAL.findall(clause.words.text)))
    }
    opening = {label: sentence for label, sentence in named.items() if not sentence}
    if len(opening or named) != 1:
        return None
    ((label, sentence),) = (opening or named).items()
    for thread in threads.fresh():
        picked = Reference((label,)).resolve(thread.question) if thread.invites and thread.is_labelled else ()
        if picked and picked[0].name and not picked[0].question:
            return among("label", picked, thread, sentence)
    return None


def _candidates(
    reading: Reading, threads: Threads, reference: Reference, sentence: int, firm: bool
) -> Iterator[Thread]:
    """The latest offer, then earlier ones that are still open. A list that bears the label goes before a bare one."""
    fresh = [thread for thread in threads.fresh() if thread.precedes(reading.turn, sentence)]
    if reference.every:
        yield from (thread for thread in fresh if thread.invites)
        return
    labelled = [thread for thread in fresh if thread.is_labelled]
    yield from (thread for thread in (labelled if reference.labels else fresh) if thread.invites)
    earlier = (
        [thread for thread in threads.earlier() if thread.invites and not thread.root.chosen]
        if firm or reference.worded
        else []
    )
    if not reference.worded:  # "option 2" is not said of a list of findings
        yield from labelled
    yield from (thread for thread in earlier if thread.is_labelled)
    if (firm or reference.worded) and (not labelled or reference.place is not None):
        yield from (thread for thread in fresh if thread.invites or thread.question.listed or thread.asked)
        yield from (thread for thread in earlier if thread.asked or thread.question.listed)


def affirming_clauses(reading: Reading) -> list[Clause]:
    """Those in which a label may be a pick: they neither ask, nor say no, nor object to it."""
    return [clause for clause in reading.clauses if not (clause.negated or clause.asks or _objects(clause))]


def _objects(clause: Clause) -> bool:
    """To say "2 is too slow" is not to pick it."""
    objection = clause.words.find("objection") if clause.force == "bare" else None
    return objection is not None and reference_in(clause.words.cut(0, objection.start())) is not None


def _references(reading: Reading) -> Iterator[tuple[Reference, int, bool]]:
    """Each pointer with its sentence, and whether it is plainly meant as a pick."""
    for clause in reading.clauses:
        if clause.negated or _objects(clause) or (clause.asks and clause.force == "bare"):
            continue
        opens = clause is reading.clauses[0]
        if (opens or clause.force in _REFERRING) and (
            reference := reference_in(clause.wanted, anywhere=clause.force != "bare")
        ):
            reference = widened(reference, clause)
            firm = clause.force in ("commit", "order", "tentative", "approval") or (opens and clause.force == "bare")
            yield reference, clause.number, firm and not clause.asks
    opening = (clause for clause in reading.clauses[:1] if not clause.negated and clause.force != "bare")
    if letters := tuple(letter.lower() for clause in opening for letter in _CAPITAL.findall(clause.wanted.text)):
        yield Reference(tuple(dict.fromkeys(letters))), 0, False  # "allow B or C"
    if not reading.reverses and (reference := _as_list_marker(reading)):
        doubts = any(clause.negated or clause.asks for clause in reading.clauses[:1])
        yield reference, 0, len(reading.turn.text) <= _BRIEF // 2 and not doubts


def _as_list_marker(reading: Reading) -> Reference | None:
    """The "2" of "2. It is simpler", which the sentences leave out as a bullet."""
    opening = Words.of(prose.own_words(reading.turn.text[:_BRIEF]).strip())
    return reference_in(opening) if opening.shape[1:2] in (".", ")") or opening.shape.startswith("(") else None
