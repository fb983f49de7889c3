"""A choice made by agreeing to what was put forward, or by getting down to work on it."""

from sayonce.model.events import Evidence, Turn
from sayonce.reading.offline.choices.commits import MOST_CHARACTERS, Clause, own_sentences, read_clauses, reason_in
from sayonce.reading.offline.choices.offered_prose import replacement_in
from sayonce.reading.offline.choices.picks import Reference, recommended_in, reference_in
from sayonce.reading.offline.choices.questions import Option, Question, name_in
from sayonce.reading.offline.choices.reading import Reading
from sayonce.reading.offline.choices.shapes.by_name import rivals_in
from sayonce.reading.offline.choices.shapes.choice import Choice, among
from sayonce.reading.offline.choices.shapes.statements import subject_in
from sayonce.reading.offline.choices.threads import Thread, Threads
from sayonce.reading.offline.choices.words import Words
from sayonce.text.options import is_name, known_names, option_terms, specific_terms

_BRIEF_MESSAGE = 600
_LONGEST_REMARK = 4  # terms
_ADOPTING = ("use", "using", "with", "adopt", "to", "usar", "utiliser", "使用", "用")


def agreed_to_recommendation(reading: Reading, threads: Threads) -> Choice | None:
    first = reading.clauses[0] if reading.clauses else None
    starts = first is not None and first.force == "start" and not first.asks and not specific_terms(first.wanted.text)
    if not (reading.assents or starts) or reading.reverses or _only_opens(reading):
        return None
    offered = _offered_reference(threads.offer.closing)
    for thread in threads.fresh():
        if thread.root.chosen or not thread.invites or not thread.precedes(reading.turn, -1):
            continue
        option = _only_option(offered, thread) or recommended_in(reading.turn.agent_text, thread.question)
        option = option or _replacing(thread.question)
        if option and option.name and not option.question:
            certain = (starts or reading.only_assents) and (
                thread.root.asked is not None or bool(known_names(option.name))
            )
            return among("assent", (option,), thread, 0, certain and is_name(option.name))
    return _agreed_to_earlier_option(offered, threads) if reading.only_assents else None


def _replacing(question: Question) -> Option | None:
    """A yes to "Shall I poll instead of streaming?" takes the first."""
    return question.options[0] if question == replacement_in(question.text) else None


def _agreed_to_earlier_option(offered: Reference | None, threads: Threads) -> Choice | None:
    """A yes to "Shall I apply option A?", where the options were laid out a few messages before."""
    if offered is None or not offered.worded:
        return None
    thread = next((each for each in threads.earlier() if each.invites and each.is_labelled), None)
    if thread is None or thread.root.chosen:
        return None
    option = _only_option(offered, thread)
    return among("assent", (option,), thread, 0) if option and option.name and not option.question else None


def _only_opens(reading: Reading) -> bool:
    """The "ok" of "ok the build is red, why?" agrees to nothing."""
    remarks = (clause.wanted.without("assent") for clause in reading.clauses[:1] if clause.force == "bare")
    said = max((len(option_terms(remark.text)) for remark in remarks), default=0)
    return said > (1 if "?" in reading.turn.text else _LONGEST_REMARK)


def _offered_reference(closing: str) -> Reference | None:
    """The "option A" of "Shall I apply option A?"."""
    offered = _offered(closing)
    return reference_in(offered, anywhere=True) or reference_in(offered.without("order"))


def _only_option(reference: Reference | None, thread: Thread) -> Option | None:
    picked = reference.resolve(thread.question) if reference and not reference.every else ()
    return picked[0] if len(picked) == 1 else None


def agreed_to_proposal(reading: Reading, previous: Turn | None) -> Choice | None:
    """A statement such as "I think we should use Postgres", from either side, and then the person's "yeah ok"."""
    if not reading.assents or reading.reverses:
        return None
    reply = reading.turn.agent_text
    sources = [(reply[-_BRIEF_MESSAGE:].replace("**", ""), None), (previous.text if previous else "", previous)]
    for text, speaker in sources:
        for clause in reversed(_proposals(text)):
            if name := _proposed_name(clause):
                asked = speaker.evidence(clause.sentence.text) if speaker else None
                return _proposal_taken(name, clause, asked, reading)
    return None


def _proposals(text: str) -> list[Clause]:
    if not Words.of(text[:MOST_CHARACTERS]).find("proposal"):
        return []
    clauses = (clause for sentence in own_sentences(text) for clause in read_clauses(sentence, 0))
    return [clause for clause in clauses if clause.words.opens_with("proposal") and not clause.negated]


def _proposal_taken(name: str, clause: Clause, asked: Evidence | None, reading: Reading) -> Choice:
    reply = reading.turn.agent_text
    old = name_in(clause.rejected)
    others = (old,) if old else rivals_in(reply, name)
    subject = subject_in(clause, name, old)
    question = Question(f"{name} or {old}{subject}?" if old else f"Should we use {name}{subject}?", (Option(name),))
    thread = Thread(question, reading.turn.position - bool(asked), asked)
    # Where the agent goes on to ask about something else, the assent answers that.
    last = specific_terms(reply[-200:].rpartition(". ")[2]) if reply.rstrip().endswith("?") else frozenset()
    certain = reading.only_assents and (len(last) < 3 or bool(last & specific_terms(name)))
    certain = certain and not (clause.asks and name.startswith("`"))  # it may be a command to run
    reason = reason_in([clause.sentence], 0)
    return Choice("assent", name, others, question.text, reason, 0, thread, certain, bool(others))


def _proposed_name(clause: Clause) -> str:
    if reference_in(clause.wanted):
        return ""
    name = name_in(clause.wanted)
    lead = clause.words.shape[: clause.words.shape.find(clause.wanted.shape)].strip()
    proposes_code = clause.asks and name.startswith("`")  # "How about `paused`?"
    return name if known_names(name) or lead.endswith(_ADOPTING) or proposes_code else ""


def _offered(closing: str) -> Words:
    words = Words.of(closing)
    lead = words.find("offer")
    return words.cut(lead.end()).without("filler") if lead and not words.find("either") else Words("", "")
