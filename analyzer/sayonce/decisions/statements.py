"""Choices that no list of options frames: a contrast, a proposal agreed to, or the person's own words."""

import re

from sayonce.decisions.choices import Choice, of_options, rivals_in
from sayonce.decisions.commits import Clause, own_sentences, read_clauses
from sayonce.decisions.offers import LONGEST_NAME
from sayonce.decisions.picks import named_in, reference_in
from sayonce.decisions.questions import LONGEST_QUESTION, Option, Question, name_in
from sayonce.decisions.reading import Reading
from sayonce.decisions.threads import Thread, Threads
from sayonce.decisions.words import Words, kinds_of, known_names, plain, specific_terms
from sayonce.model.events import Event

_STRENGTH = {"commit": 5, "order": 4, "tentative": 3, "request": 3, "start": 3, "proposal": 3, "approval": 3, "bare": 0}
_NAMES_ITS_OBJECT = ("commit", "order", "tentative", "proposal", "approval")
_PRONOUN = re.compile(r"(?:\w+ )?(?:it|that|this|them|those|these|both|all)\b")


def contrasted(reading: Reading) -> Choice | None:
    """ "Let's use X instead of Y" holds its own question."""
    for clause in reading.clauses:
        if not clause.rejected or clause.negated or clause.asks or clause.force == "bare":
            continue
        new, old = name_in(clause.wanted), name_in(clause.rejected)
        if new and old and clause.force in _NAMES_ITS_OBJECT:
            rivals = bool(kinds_of(new) & kinds_of(old))
            question = f"{new} or {old}{_subject(clause, new, old)}?"
            certain = clause.force == "commit" and (rivals or not (new + old).islower())
            return Choice("contrast", new, (old,), question, sentence=clause.number, plain=certain, invited=rivals)
        new, old = _wording(clause), plain(clause.rejected.text, LONGEST_NAME)
        if specific_terms(new) and specific_terms(old):
            return Choice("contrast", new, (old,), f"{_capital(new)}, or {old}?", sentence=clause.number)
    return None


def _subject(clause: Clause, *names: str) -> str:
    for words in (clause.wanted, clause.rejected):
        if found := words.find("subject"):
            subject = plain(words.cut(found.start()).before("temporary").text, 60)
            if specific_terms(subject) - specific_terms(" , ".join(names)):
                return f" {subject}"
    return ""


def agreed_proposal(reading: Reading, previous: Reading | None) -> Choice | None:
    """ "I think we should use Postgres", from either side, and then the person's "yeah ok"."""
    if not reading.assents or reading.reverses:
        return None
    reply = reading.turn.agent_text[-1500:]
    spoken = [clause for sentence in own_sentences(reply.replace("**", "")) for clause in read_clauses(sentence, 0)]
    for clauses, speaker in ((spoken, None), (previous.clauses if previous else [], previous)):
        for clause in reversed(clauses):
            name = name_in(clause.wanted) if clause.force == "proposal" and not clause.negated else ""
            if not name or reference_in(clause.wanted):
                continue
            old = name_in(clause.rejected)
            others = (old,) if old else tuple(rivals_in(reply, name))
            subject = _subject(clause, name, old)
            question = f"{name} or {old}{subject}?" if old else f"Use {name}{subject}?"
            asked = speaker.turn.evidence(clause.sentence.text) if speaker else None
            thread = Thread(Question(question, (Option(name),)), reading.turn.position - bool(speaker), asked)
            reason = reason_of(clause)
            return Choice("assent", name, others, question, reason, 0, thread, reading.only_assents, bool(others))
    return None


def reason_of(clause: Clause) -> str:
    from sayonce.decisions.commits import reason_in

    return reason_in([clause.sentence], 0)


def dialog_answer(reading: Reading, dialog: Event) -> Choice | None:
    """A free answer to a question dialog, which may still point at one of its options."""
    question = dialog_question(dialog)
    thread = Thread(question, reading.turn.position)
    for clause in reading.clauses[:3]:
        if clause.negated or clause.asks:
            continue
        reference, naming = reference_in(clause.wanted), named_in(clause.wanted.text, question)
        picked = reference.resolve(question) if reference else ()
        if not picked and naming and naming.coverage == 1:
            picked = (naming.option,)
        if picked:
            return of_options("dialog", picked, thread, clause.number, False)
    clause = _strongest(reading)
    if clause is None or not question.text:
        return None
    names = tuple(option.name for option in question.options)
    return Choice("dialog", _wording(clause), names, question.text, sentence=clause.number, invited=True)


def dialog_question(dialog: Event) -> Question:
    return Question(plain(dialog.question, LONGEST_QUESTION), tuple(map(dialog_option, dialog.options)))


def dialog_option(label: str) -> Option:
    return Option(plain(re.sub(r"(?i) ?\(recommended\)", "", label), LONGEST_NAME))


def in_own_words(reading: Reading, threads: Threads, topic: str) -> Choice:
    """The last resort: the clause that asks for something, under the nearest question."""
    clause = _strongest(reading)
    closing = threads.offer.closing
    asked = plain(closing, LONGEST_QUESTION) if specific_terms(closing) else ""
    if clause is None:
        offered = _offered(closing) if reading.assents else ""
        return Choice("assent", offered, (), asked) if offered else Choice("unresolved", "")
    chosen = _wording(clause)
    related = specific_terms(chosen) & specific_terms(asked) or (clause.number == 0 and _PRONOUN.match(chosen.lower()))
    if not related and len(specific_terms(chosen)) < 2 and not known_names(chosen):
        question = asked or topic
    else:
        question = asked if related else ""
    firm = clause.force == "commit" and bool(known_names(name_in(clause.wanted)))
    others = tuple(rivals_in(reading.turn.agent_text[-4000:], chosen)) if firm else ()
    question = question or (f"Use {chosen}?" if firm else topic)
    return Choice("words", chosen, others, question, sentence=clause.number, plain=bool(others), invited=bool(related))


def _offered(closing: str) -> str:
    """What a yes agrees to, where the agent asked about one thing only."""
    words = Words.of(closing)
    lead = words.find("offer")
    if lead is None or words.find("either"):
        return ""
    offered = plain(words.cut(lead.end()).without("filler").text, LONGEST_NAME)
    return offered if len(specific_terms(offered)) > 1 else ""


def _strongest(reading: Reading) -> Clause | None:
    candidates = [
        clause
        for clause in reading.clauses
        if not (clause.asks and clause.force == "bare")
        and not reference_in(clause.wanted)
        and specific_terms(clause.words.without("assent").without("filler").text)
        and specific_terms(clause.wanted.text)
    ]
    return max(candidates, key=lambda clause: _STRENGTH[clause.force] - 0.7 * clause.number - clause.asks, default=None)


def _wording(clause: Clause) -> str:
    if clause.negated:
        return plain(clause.words.text, LONGEST_NAME)
    if clause.force in _NAMES_ITS_OBJECT:
        return plain(clause.wanted.text, LONGEST_NAME)
    words = clause.words.without("polite").without("filler")
    if clause.rejected:
        words = words.before("contrast")
    return plain(words.text, LONGEST_NAME)


def _capital(text: str) -> str:
    first = text.split(" ", 1)[0]
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() and not known_names(first) else text
