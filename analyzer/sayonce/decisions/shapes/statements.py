"""A choice that no options frame, and that has to be told in the person's own words."""

import re

from sayonce.decisions.commits import Clause
from sayonce.decisions.offers import LONGEST_NAME, Offer
from sayonce.decisions.picks import reference_in
from sayonce.decisions.questions import LONGEST_QUESTION, name_in
from sayonce.decisions.reading import Reading
from sayonce.decisions.shapes.by_name import rivals_in
from sayonce.decisions.shapes.choice import Choice
from sayonce.decisions.threads import Threads
from sayonce.decisions.words import Words, is_english, kinds_of, known_names, plain, specific_terms, terms

_STRENGTH = {"commit": 3.5, "bare": 0.0}
_OTHER_STRENGTH = 2.0
_NAMES_ITS_OBJECT = ("commit", "order", "tentative", "proposal", "approval")
_LONGEST_SUBJECT = 60
_LEANS_WITHIN = 24  # characters in which a pronoun makes a clause lean on the conversation
_POINTER = re.compile(
    r"(?:^|#|\(|\b(?:for|with|to|on|and|do|fix|option|step|phase|item|issue|finding) )(?:\d\d?|[B-H])(?![\w.-]| [a-z]+s\b)"
    r"|\b(?:you|your|best|recommend\w*)\b|\bboth$|\b[b-e]$"
)
_AGENT_END = 1000
_TRAILING = re.compile(r"(?:,? (?:please|pls|then|too|instead|i think|i guess))+$", re.IGNORECASE)
_REFUSAL = re.compile(
    r"(?P<need>(?:(?:i|we) )?(?:don'?t|do not|no longer) (?:think we )?(?:really )?(?:need|want)|no need(?: for)?) "
    r"|(?:let'?s not|we should(?: not|n'?t)|(?:i|we) (?:won'?t|wouldn'?t)|don'?t|do not) "
)
_SHOULD = re.compile(r"(?!(?i:i|you|it|that|this) )((?:\S+ ){0,3}?\S+) should(?! not) ")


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
    clause = stated_clause(reading.clauses, reading.turn.agent_text[-_AGENT_END:])
    if clause is None or _is_asked_again(clause, reading):
        return None
    name = name_in(clause.wanted) if clause.force == "commit" and not clause.negated else ""
    if known_names(name):
        return _stated_technology(name, clause, reading)
    chosen = wording(clause)
    asked, is_choice = _agents_question(threads.offer, chosen)
    leans = bool(Words.of(chosen).cut(0, _LEANS_WITHIN).find("pronoun"))
    shared = len(specific_terms(chosen) & specific_terms(asked))
    offers = is_choice or bool(Words.of(asked).find("service"))
    depends = clause.number == 0 and clause.force != "bare" and (leans or len(specific_terms(chosen)) < 2)
    answers = shared > 1 or (is_choice and shared > 0) or (offers and depends)
    question = asked if answers else _implied_question(clause, reading)
    echoes = specific_terms(chosen) <= terms(reading.turn.agent_text)
    unclear = not (question and _says_enough(clause, chosen, answers, leans, echoes))
    return Choice(
        "statement", chosen, (), question, sentence=clause.number, invited=answers and is_choice, unclear=unclear
    )


def _is_asked_again(clause: Clause, reading: Reading) -> bool:
    """As in "Let's use Postgres. Or should it be Postgres or MySQL?"."""
    later = [
        each for each in reading.sentences[clause.number + 1 :] if each.shape.endswith("?") and each.find("either")
    ]
    return any(terms(clause.wanted.text) <= terms(sentence.text) for sentence in later)


def _agents_question(offer: Offer, chosen: str) -> tuple[str, bool]:
    """What the agent asked, if that says what it is about, and whether it asks for a choice."""
    about = specific_terms(chosen)
    closing = max((offer.closing, *offer.asked), key=lambda asked: len(about & specific_terms(asked)))
    either = bool(Words.of(closing).find("either"))
    if len(specific_terms(closing)) > 1:
        return plain(closing, LONGEST_QUESTION), either
    offered = next((question for question in offer.questions if question.invites), None)
    asked = offered.text if offered and offered.text.endswith("?") else ""
    return (asked, True) if len(specific_terms(asked)) > 1 else ("", False)


def _says_enough(clause: Clause, chosen: str, answers: bool, leans: bool, echoes: bool) -> bool:
    """Whether a reader who has only the record could tell what was chosen."""
    own = len(specific_terms(chosen))
    if _POINTER.search(chosen) or chosen.count("(") != chosen.count(")") or Words.of(chosen).opens_with("errand"):
        return False
    if answers:
        return clause.force != "bare" or clause.negated or (clause.number == 0 and len(chosen) < LONGEST_NAME // 2)
    return not leans and own >= (3 if clause.force in ("approval", "order") and not echoes else 2)


def _stated_technology(name: str, clause: Clause, reading: Reading) -> Choice:
    others = rivals_in(reading.turn.agent_text, name)
    options = " or ".join((name, *others)) if others else f"Should we use {name}"
    certain = bool(others or clause.sentence.find("reason"))
    question = f"{options}{subject_in(clause, name)}?"
    return Choice("statement", name, others, question, sentence=clause.number, certain=certain, invited=True)


def _implied_question(clause: Clause, reading: Reading) -> str:
    if not is_english(reading.turn.text[:300]):
        return ""
    if refusal := _REFUSAL.match(clause.words.shape):
        refused = _tidy(clause.words.cut(refusal.end()))
        return f"{'Do we need' if refusal['need'] else 'Should we'} {refused}?"
    if clause.force == "bare":
        should = _SHOULD.match(clause.words.text)
        return (
            f"Should {should[1][:1].lower()}{should[1][1:]} {_tidy(clause.words.cut(should.end()))}?" if should else ""
        )
    if clause.negated and not clause.wanted.opens_with("stance"):
        return ""
    wish = _tidy(_object(clause))
    if clause.force in _NAMES_ITS_OBJECT:
        return f"Should we go with {wish}?"
    return f"Should we {wish[:1].lower()}{wish[1:]}?"


def stated_clause(clauses: list[Clause], agent_said: str = "") -> Clause | None:
    """The clause likeliest to hold the choice; none where that is a pointer to options that are out of sight."""
    if any(reference_in(clause.wanted, anywhere=True) for clause in clauses[:2]):
        return None
    in_play = terms(agent_said)
    weighed = [
        (_strength(clause, in_play) - 0.5 * clause.number - 0.2 * place, clause)
        for place, clause in enumerate(clauses)
        if not (clause.asks and clause.force == "bare") and specific_terms(clause.wanted.without("assent").text)
    ]
    return max(weighed, key=lambda pair: pair[0])[1] if weighed else None


def _strength(clause: Clause, in_play: frozenset[str]) -> float:
    words, own = clause.words, specific_terms(clause.wanted.text)
    takes_a_side = _REFUSAL.match(words.shape) or _SHOULD.match(words.text)
    force = _OTHER_STRENGTH if takes_a_side else _STRENGTH.get(clause.force, _OTHER_STRENGTH)
    errand = bool(clause.wanted.opens_with("errand"))
    substance = 0.3 * min(len(own), 3) + 0.3 * min(len(own & in_play), 3)
    return force + substance + 0.5 * bool(words.find("stance")) - 1.5 * errand - 1.5 * clause.asks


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
    words = words.cut(3).without("filler") if words.shape.startswith("we ") else words  # "I'd rather we inline it"
    return words.before("contrast") if clause.rejected else words


def _tidy(words: Words) -> str:
    return _TRAILING.sub("", plain(words.text, LONGEST_NAME))
