"""A choice that no options frame, and that has to be told in the person's own words."""

import re

from sayonce.decisions.commits import Clause
from sayonce.decisions.offers import LONGEST_NAME
from sayonce.decisions.picks import reference_in
from sayonce.decisions.questions import LONGEST_QUESTION, name_in
from sayonce.decisions.reading import Reading
from sayonce.decisions.shapes.by_name import rivals_in
from sayonce.decisions.shapes.choice import Choice
from sayonce.decisions.threads import Threads
from sayonce.decisions.words import Words, kinds_of, known_names, plain, specific_terms

_STRENGTH = {"commit": 3.5, "order": 2.2, "bare": 0.0}
_OTHER_STRENGTH = 2.0
_NAMES_ITS_OBJECT = ("commit", "order", "tentative", "proposal", "approval")
_LONGEST_SUBJECT = 60
_TRAILING = re.compile(r"(?:,? (?:please|pls|then|too|instead))+$", re.IGNORECASE)


def contrasted(reading: Reading) -> Choice | None:
    """A clause such as "let's use X instead of Y", which holds its own question."""
    for clause in reading.clauses:
        if not clause.rejected or clause.negated or clause.asks or clause.force == "bare":
            continue
        new, old = name_in(clause.wanted), name_in(clause.rejected)
        if new and old and clause.force in _NAMES_ITS_OBJECT:
            rivals = bool(kinds_of(new) & kinds_of(old))
            question = f"{new} or {old}{subject_in(clause, new, old)}?"
            certain = clause.force == "commit" and (rivals or not (new + old).islower())
            return Choice("contrast", new, (old,), question, sentence=clause.number, certain=certain, invited=rivals)
        new, old = _tidy(_object(clause)), _tidy(clause.rejected)
        if specific_terms(new) and specific_terms(old):
            unclear = len(specific_terms(f"{new} , {old}")) < 3
            return Choice("contrast", new, (old,), sentence=clause.number, unclear=unclear)
    return None


def subject_in(clause: Clause, *names: str) -> str:
    """The " for sessions" of "use Redis for sessions"."""
    for words in (clause.wanted, clause.rejected):
        if found := words.find("subject"):
            subject = plain(words.cut(found.start()).before("temporary").text, _LONGEST_SUBJECT)
            if specific_terms(subject) - specific_terms(" , ".join(names)):
                return f" {subject}"
    return ""


def stated(reading: Reading, threads: Threads) -> Choice | None:
    """The clause that asks for something, under the agent's question if it answers that."""
    clause = stated_clause(reading.clauses)
    if clause is None:
        return None
    name = name_in(clause.wanted) if clause.force == "commit" and not clause.negated else ""
    if known_names(name):
        others = rivals_in(reading.turn.agent_text, name)
        question = f"{' or '.join((name, *others)) if others else f'Use {name}'}{subject_in(clause, name)}?"
        certain = bool(others) or bool(clause.sentence.find("reason"))
        return Choice("statement", name, others, question, sentence=clause.number, certain=certain, invited=True)
    chosen, closing = wording(clause), threads.offer.closing
    own = specific_terms(chosen)
    either = bool(Words.of(closing).find("either"))
    answers = len(specific_terms(closing)) > 1 and bool(own & specific_terms(closing) or (either and not clause.number))
    leans = bool(_object(clause).cut(0, 24).find("pronoun"))
    if clause.force == "bare":
        clear = answers and not clause.number and bool(own & specific_terms(closing))
    else:
        clear = clause.number <= 2 and (
            answers or (len(own) >= 3 and not leans) or (len(own) == 2 and clause.force == "commit")
        )
    question = plain(closing, LONGEST_QUESTION) if answers else ""
    return Choice(
        "statement", chosen, (), question, sentence=clause.number, invited=answers and either, unclear=not clear
    )


def stated_clause(clauses: list[Clause]) -> Clause | None:
    """The clause likeliest to hold the choice; none where that is a pointer to options that are out of sight."""
    if any(reference_in(clause.wanted, anywhere=True) for clause in clauses[:2]):
        return None
    telling = [
        clause
        for clause in clauses
        if not (clause.asks and clause.force == "bare") and specific_terms(clause.wanted.without("assent").text)
    ]
    return max(telling, key=_weight, default=None)


def _weight(clause: Clause) -> float:
    return _STRENGTH.get(clause.force, _OTHER_STRENGTH) - 0.8 * clause.number - clause.asks


def wording(clause: Clause) -> str:
    """The clause, with the rest of its sentence where that is short and asks nothing."""
    words = clause.words if clause.negated else _object(clause)
    start = clause.sentence.text.find(words.text)
    rest = clause.sentence.cut(start).before("reason")
    whole = start >= 0 and len(rest.text) <= LONGEST_NAME and not clause.sentence.shape.endswith("?")
    return _tidy(
        rest
        if whole and clause.force != "approval" and len(rest.text) > len(words.text) and rest.shape.isascii()
        else words
    )


def _object(clause: Clause) -> Words:
    if clause.force in _NAMES_ITS_OBJECT:
        return clause.wanted
    words = clause.words.without("polite").without("filler")
    return words.before("contrast") if clause.rejected else words


def _tidy(words: Words) -> str:
    return _TRAILING.sub("", plain(words.text, LONGEST_NAME))
