"""A choice that no options frame, and that has to be told in the person's own words."""

from sayonce.reading.offline.choices.commits import Clause
from sayonce.reading.offline.choices.context import source_of
from sayonce.reading.offline.choices.lexicon import Role
from sayonce.reading.offline.choices.main_clause import ADDITION, concludes
from sayonce.reading.offline.choices.main_clause import stated_clause as stated_clause
from sayonce.reading.offline.choices.offered_inline import proposed_in
from sayonce.reading.offline.choices.offers import Offer
from sayonce.reading.offline.choices.options import LONGEST_NAME, one_of
from sayonce.reading.offline.choices.phrasing import (
    NAMES_ITS_OBJECT,
    implied_question,
    is_fragment,
    leans,
    object_of,
    question_for,
    refused_in,
    takes_a_side,
    tidy,
)
from sayonce.reading.offline.choices.phrasing import wording as wording
from sayonce.reading.offline.choices.picks import named_in
from sayonce.reading.offline.choices.questions import LONGEST_QUESTION, name_in
from sayonce.reading.offline.choices.reading import Reading
from sayonce.reading.offline.choices.shapes.by_name import rivals_in
from sayonce.reading.offline.choices.shapes.choice import Choice, among
from sayonce.reading.offline.choices.threads import Threads
from sayonce.reading.offline.choices.words import Words, is_english
from sayonce.text.options import kinds_of, known_names, option_terms, plain, specific_terms

_OFFERING: tuple[Role, ...] = ("either", "service", "offer")
_LONGEST_SUBJECT = 60
_BRIEF_REPLY = 5  # words
_FULL_PLAN = 4  # terms
_AGENT_END = 1000  # characters


def contrasted(reading: Reading) -> Choice | None:
    """A clause such as "let's use X instead of Y", which holds its own question."""
    for clause in reading.clauses:
        if not clause.rejected or clause.negated or clause.asks or clause.force == "bare":
            continue
        new, old = name_in(clause.wanted), name_in(clause.rejected)
        if new and old and clause.force in NAMES_ITS_OBJECT:
            rivals = bool(kinds_of(new) & kinds_of(old))
            question = f"{new} or {old}{subject_in(clause, new, old)}?"
            certain = clause.force == "commit" and (rivals or not (new + old).islower())
            return Choice("contrast", new, (old,), question, sentence=clause.number, certain=certain, invited=rivals)
        new, old = tidy(object_of(clause)), tidy(clause.rejected)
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
    clause = _direct_answer(reading, threads.offer) or stated_clause(
        reading.clauses, reading.turn.agent_text[-_AGENT_END:]
    )
    if clause is None or _is_asked_again(clause, reading):
        return None
    name = name_in(clause.wanted) if clause.force == "commit" and not clause.negated else ""
    if known_names(name):
        return _stated_technology(name, clause, reading)
    chosen = wording(clause)
    if offered := _declined(clause, reading, threads.offer):
        question = plain(threads.offer.closing, LONGEST_QUESTION)
        return Choice("statement", chosen, (offered,), question, unclear=is_fragment(chosen))
    if asked := _answered_question(clause, chosen, threads.offer):
        if picked := _option_of(asked, clause, threads):
            return picked
        question, invited = asked, bool(Words.of(asked).find("either"))
        clear = clause.force != "bare" or clause.negated or (not clause.number and len(chosen) < LONGEST_NAME // 2)
        clear = clear and not clause.words.opens_with("no_opinion")
    elif _is_brief_reply(clause, chosen, reading):
        question, invited, clear = question_for(chosen), False, True
    else:
        question, invited = implied_question(clause) if is_english(reading.turn.text[:300]) else "", False
        chosen = _with_antecedent(clause, chosen)
        clear = bool(question) and _stands_alone(clause, chosen, reading.turn.agent_text)
    points = is_fragment(chosen) and not (" " in chosen and chosen.casefold() in asked.casefold())
    unclear = not clear or points or bool(Words.of(chosen).opens_with("errand"))
    unclear = unclear or _follows_the_choice(clause, reading.clauses)
    return Choice("statement", chosen, (), question, sentence=clause.number, invited=invited, unclear=unclear)


def _declined(clause: Clause, reading: Reading, offer: Offer) -> str:
    """What the agent had offered, where the answer is a no and then what to do: "no, keep the cookies"."""
    first = next(iter((*reading.preamble, *reading.sentences)))
    says_no = first.cut().opens_with("dissent") and not clause.number and not clause.asks
    offered = proposed_in(offer.closing) if says_no and clause.words.find("stance") else ""
    return offered if len(specific_terms(offered)) > 1 and not Words.of(offered).opens_with("errand") else ""


def _with_antecedent(clause: Clause, chosen: str) -> str:
    """The whole sentence, where its opening says what the "them" of "put them in a table" are."""
    whole = clause.sentence.without("filler").before("reason")
    opening = whole.text.partition(clause.words.text)[0]
    explains = len(specific_terms(opening)) > 1 and not whole.opens_with("assent") and not clause.asks
    return tidy(whole) if leans(chosen) and explains and len(whole.text) <= LONGEST_NAME else chosen


def _is_brief_reply(clause: Clause, chosen: str, reading: Reading) -> bool:
    """A few words with no verb, such as "one shared index", that are taken from a sentence of the agent's."""
    stands_out = clause is reading.clauses[0] or concludes(clause)
    if clause.force != "bare" or clause.negated or not stands_out or takes_a_side(clause):
        return False
    core = tidy(clause.words) if ADDITION.match(chosen, len(clause.words.text)) else chosen
    brief = len(core.split()) <= _BRIEF_REPLY and not leans(core)
    return brief and bool(source_of(core, "", reading.turn.agent_text))


def _direct_answer(reading: Reading, offer: Offer) -> Clause | None:
    """An opening such as "yes, per user", which has only words of the question that the agent ended on."""
    if not reading.clauses or reading.clauses[0].force != "bare" or reading.clauses[0].asks:
        return None
    first, closing = reading.clauses[0], Words.of(offer.closing)
    own = specific_terms(first.words.text)
    return first if own and own <= option_terms(closing.text) and closing.find("either") else None


def _option_of(asked: str, clause: Clause, threads: Threads) -> Choice | None:
    """A few words in answer to a question with options mean one of them, even if they give little of its name."""
    for thread in threads.fresh() if not (clause.number or clause.negated) else ():
        offered = thread.question
        if thread.invites and asked in (offered.text, one_of([option.name for option in offered.options])):
            naming = named_in(clause.wanted.text, offered)
            if naming and naming.focus >= 0.6:
                return among("statement", (naming.option,), thread, 0)
    return None


def _follows_the_choice(clause: Clause, clauses: list[Clause]) -> bool:
    """The second half of "do the quick one, then rerun the suite", whose first half names nothing."""
    earlier = clauses[: clauses.index(clause)]
    return clause.force in ("request", "start") and any(each.force in ("order", "commit") for each in earlier)


def _is_asked_again(clause: Clause, reading: Reading) -> bool:
    """As in "Let's use Postgres. Or should it be Postgres or MySQL?"."""
    later = (each for each in reading.sentences[clause.number + 1 :] if each.shape.endswith("?"))
    return any(each.find("either") and option_terms(clause.wanted.text) <= option_terms(each.text) for each in later)


def _answered_question(clause: Clause, chosen: str, offer: Offer) -> str:
    """The agent's question that the words take up, or that they depend on if they are few."""
    about = specific_terms(chosen)
    brief = not clause.number and clause.force != "bare" and (leans(chosen) or len(about) < 3)
    listed = [each for each in offer.questions[:1] if each.invites and len(each.options) > 1]
    lists = [one_of([option.name for option in each.options]) for each in listed]
    candidates = [offer.closing, *offer.asked, *([*lists, *offer.weighed] if brief else [])]
    telling = [each for each in candidates if len(specific_terms(each)) > 1]
    asked = Words.of(max(telling, key=lambda each: len(about & specific_terms(each)), default=""))
    shared = len(about & specific_terms(asked.text))
    offers = asked.text in (offer.closing, *lists) and any(map(asked.find, _OFFERING))
    depends = brief and (leans(chosen) or len(about) < 2)
    answers = shared > 1 or (shared and asked.find("either")) or (offers and depends)
    new_request = clause.asks and 2 * shared < len(about)
    return plain(asked.text, LONGEST_QUESTION) if answers and not new_request else ""


def _stands_alone(clause: Clause, chosen: str, agent_said: str) -> bool:
    """Whether a reader who has only these words could tell what was chosen."""
    own = specific_terms(chosen)
    resolves = len(own) >= _FULL_PLAN and clause.words.opens_with("polite") and not clause.asks
    if clause.number and clause.force in ("request", "start") and not (resolves or clause.words.find("stance")):
        return False  # a further task, after whatever was settled
    bare_name = clause.force in ("approval", "order") and not own <= option_terms(agent_said)
    if leans(chosen) or leans(refused_in(chosen)):
        return False
    return len(own) >= (3 if bare_name else 2) or (not clause.number and bool(source_of(chosen, "", agent_said)))


def _stated_technology(name: str, clause: Clause, reading: Reading) -> Choice:
    others = rivals_in(reading.turn.agent_text, name)
    options = " or ".join((name, *others)) if others else f"Should we use {name}"
    certain = bool(others or clause.sentence.find("reason"))
    question = f"{options}{subject_in(clause, name)}?"
    return Choice("statement", name, others, question, sentence=clause.number, certain=certain, invited=True)
