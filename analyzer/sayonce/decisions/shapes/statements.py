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
from sayonce.decisions.words import Words, is_english, kinds_of, known_names, plain, specific_terms

_STRENGTH = {"commit": 3.5, "bare": 0.0}
_OTHER_STRENGTH = 2.0
_NAMES_ITS_OBJECT = ("commit", "order", "tentative", "proposal", "approval")
_LONGEST_SUBJECT = 60
_LEANS_WITHIN = 24  # characters in which a pronoun makes a clause lean on the conversation
_POINTER = re.compile(r"(?<![\w.-])#?(?:\d\d?|[B-H])(?![\w.-])|\b(?:you|your|both|best)\b")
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
        return _stated_technology(name, clause, reading)
    chosen, closing = wording(clause), threads.offer.closing
    shared = specific_terms(chosen) & specific_terms(closing)
    either = bool(Words.of(closing).find("either"))
    answers = len(specific_terms(closing)) > 1 and bool(
        shared or (either and not clause.number and len(specific_terms(chosen)) < 3)
    )
    question = plain(closing, LONGEST_QUESTION) if answers else _implied_question(clause, reading)
    unclear = not _stands_alone(clause, chosen, answers, bool(shared))
    return Choice(
        "statement", chosen, (), question, sentence=clause.number, invited=answers and either, unclear=unclear
    )


def _stated_technology(name: str, clause: Clause, reading: Reading) -> Choice:
    others = rivals_in(reading.turn.agent_text, name)
    options = " or ".join((name, *others)) if others else f"Should we use {name}"
    certain = bool(others or clause.sentence.find("reason"))
    question = f"{options}{subject_in(clause, name)}?"
    return Choice("statement", name, others, question, sentence=clause.number, certain=certain, invited=True)


def _stands_alone(clause: Clause, chosen: str, answers: bool, shares_terms: bool) -> bool:
    """Whether a reader who has only the record could tell what was chosen."""
    own = len(specific_terms(chosen))
    if clause.number > 2 or (own < 5 and _POINTER.search(chosen)):
        return False
    if clause.force == "bare":
        return answers and shares_terms and clause.number == 0 and len(chosen) < LONGEST_NAME // 2
    leans = bool(_object(clause).cut(0, _LEANS_WITHIN).find("pronoun"))
    if answers and (shares_terms or not leans):
        return True
    return not leans and own >= (3 if clause.force in ("approval", "order") else 2)


def _implied_question(clause: Clause, reading: Reading) -> str:
    if clause.negated or clause.force == "bare" or not is_english(reading.turn.text[:300]):
        return ""
    wish = _tidy(_object(clause))
    if clause.force in _NAMES_ITS_OBJECT:
        return f"Should we go with {wish}?"
    return f"Should we {wish[:1].lower()}{wish[1:]}?"


def stated_clause(clauses: list[Clause]) -> Clause | None:
    """The clause likeliest to hold the choice; none where that is a pointer to options that are out of sight."""
    if any(reference_in(clause.wanted, anywhere=True) for clause in clauses[:2]):
        return None
    weighed = [
        (_STRENGTH.get(clause.force, _OTHER_STRENGTH) - 0.6 * clause.number - 0.2 * place - clause.asks, clause)
        for place, clause in enumerate(clauses)
        if not (clause.asks and clause.force == "bare") and specific_terms(clause.wanted.without("assent").text)
    ]
    return max(weighed, key=lambda pair: pair[0])[1] if weighed else None


def wording(clause: Clause) -> str:
    """The clause, with the rest of its sentence where that is short and neither asks nor explains."""
    words = _object(clause)
    if clause.negated and not words.find("negation"):
        words = clause.words
    start = clause.sentence.text.find(words.text)
    if start < 0 or clause.force == "approval" or clause.sentence.shape.endswith("?") or not words.shape.isascii():
        return _tidy(words)
    rest = clause.sentence.cut(start).before("reason")
    tail = rest.cut(len(words.text))
    continues = len(words.text) < len(rest.text) <= LONGEST_NAME and not tail.opens_with("explanation")
    return _tidy(rest if continues else words)


def _object(clause: Clause) -> Words:
    if clause.force in _NAMES_ITS_OBJECT:
        return clause.wanted
    words = clause.words.without("polite").without("filler")
    return words.before("contrast") if clause.rejected else words


def _tidy(words: Words) -> str:
    return _TRAILING.sub("", plain(words.text, LONGEST_NAME))
