"""Write out a choice, a dialog's pick or an open question as a record."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sayonce.findings.decisions.build import make_decision
from sayonce.model.decisions import Decision
from sayonce.model.events import Event, Session, Turn
from sayonce.model.signals import Level
from sayonce.reading.offline.choices.commits import own_sentences, reason_in
from sayonce.reading.offline.choices.confidence import weighs_tradeoffs
from sayonce.reading.offline.choices.context import context_of, outcome_of, source_of, topic_of
from sayonce.reading.offline.choices.options import LONGEST_DETAIL, MOST_LISTED, one_of
from sayonce.reading.offline.choices.phrasing import question_for
from sayonce.reading.offline.choices.questions import LONGEST_QUESTION
from sayonce.reading.offline.choices.reading import Reading
from sayonce.reading.offline.choices.shapes.answers import dialog_name, dialog_question
from sayonce.reading.offline.choices.shapes.choice import Choice
from sayonce.reading.offline.choices.threads import Thread
from sayonce.reading.offline.choices.words import Words, is_english, is_prose
from sayonce.text.options import plain, specific_terms

_ID_BYTES = 4
_LONGEST_QUOTE = 400
_LONGEST_TITLE = 140
_TELLING = 3  # terms
_ABOUT_LABELS = re.compile(r"\b[a-e1-5] (?:and|or|vs\.?) [b-e2-5]\W*$", re.IGNORECASE)  # "pros and cons of a and b"
_LEAD_IN = re.compile(r"\b(?:to|we|I|me|you mean|either|could|can)$")  # which the items of a list complete


def of_choice(choice: Choice, level: Level, reading: Reading, session: Session, reply: str = "") -> Decision:
    turn, thread = reading.turn, choice.thread
    asked = thread.root.asked if thread else None
    said = "".join(sentence.text for sentence in reading.sentences[choice.sentence : choice.sentence + 1])
    telling = asked or choice.shape != "label" or len(specific_terms(choice.question)) > 1
    question = choice.question if telling and choice.question else _topic(choice, turn, session) or choice.question
    if not question or (choice.alternatives and _ABOUT_LABELS.search(question)):
        question = _either(choice)
    elif choice.alternatives and _LEAD_IN.search(question):
        question = plain(f"{question}: {_either(choice)}", 2 * LONGEST_QUESTION)
    start = min(thread.root.position + bool(asked), turn.position) if thread else turn.position
    if level == "medium" and weighs_tradeoffs(session.turns, start, turn.position, asked.quote if asked else ""):
        level = "high"
    rationale = reason_in(reading.sentences, choice.sentence) or choice.detail
    settled = turn.evidence(turn.text if len(turn.text) <= _LONGEST_QUOTE else said or turn.text[:_LONGEST_QUOTE])
    record = " , ".join((question, choice.chosen, *choice.alternatives, rationale))
    decision = make_decision(
        question,
        choice.chosen,
        choice.alternatives,
        "" if rationale in choice.chosen else rationale,
        level,
        "typed",
        (asked, settled) if asked and asked.turn != turn.key else (settled,),
        "" if asked else _context(choice, question, record, session.turns[: turn.position + 1], reply),
    )
    return replace(decision, lasting=False) if choice.restated else decision


def of_pick(event: Event, occurrence: int, session: Session, earlier: Sequence[Turn] = ()) -> Decision:
    dialog = dialog_question(event)
    picked = [dialog_name(label) for label in _picked_labels(event)]
    chosen, others = ", ".join(picked), tuple(option.name for option in dialog.options if option.name not in picked)
    question = dialog.text or one_of([chosen, *others])
    return make_decision(
        question,
        chosen,
        others,
        plain(event.description, LONGEST_DETAIL),
        "high" if others else "medium",
        "dialog",
        (session.evidence(event),),
        context_of(" , ".join((question, chosen, *others)), "", earlier),
        (session.id, event.question, event.text, occurrence),
    )


def _picked_labels(event: Event) -> list[str]:
    """Several picks are joined by commas, which a label may hold too."""
    if event.text in event.options:
        return [event.text]
    joined = f", {event.text}, "
    places = {label: joined.find(f", {label.strip()}, ") for label in event.options}
    return sorted((label for label in places if places[label] >= 0), key=places.__getitem__) or [event.text]


def of_open_question(thread: Thread) -> Decision:
    assert thread.asked
    text, names = thread.question.text, tuple(option.name for option in thread.question.options)
    return make_decision(text, "", names, "", "low", "typed", (thread.asked,), "", (thread.asked.turn, thread.sentence))


def _context(choice: Choice, question: str, record: str, turns: Sequence[Turn], reply: str) -> str:
    *earlier, turn = turns
    own_wording = choice.shape == "statement" and not choice.alternatives
    source = source_of(choice.chosen, question, turn.agent_text) if own_wording else ""
    # A question that only repeats the options does not say what they are options for.
    told = specific_terms(question) - specific_terms(" , ".join((choice.chosen, *choice.alternatives)))
    context = source or context_of(record, turn.agent_text, earlier) or outcome_of(choice.chosen, record, reply)
    return context or ("" if len(told) >= _TELLING else topic_of(record, turn.agent_text))


def _topic(choice: Choice, turn: Turn, session: Session) -> str:
    """The question in the person's previous turn that the choice is about, for options that came with no question."""
    if not turn.position:
        return ""
    details = [option.detail for option in choice.thread.question.options] if choice.thread else []
    about = specific_terms(" , ".join((choice.chosen, *choice.alternatives, *details)))
    fresh = choice.thread is not None and choice.thread.position == turn.position
    sentences = own_sentences(session.turns[turn.position - 1].text)
    asked = [each.text for each in sentences if each.shape.endswith("?") and _makes_a_title(each)]
    topic = max(asked, key=lambda text: len(specific_terms(text) & about), default="")
    return plain(topic, LONGEST_QUESTION) if len(specific_terms(topic) & about) > (0 if fresh else 1) else ""


def _makes_a_title(sentence: Words) -> bool:
    """Options answer "how?" and "which?", but not a question that takes yes or no."""
    brief = len(sentence.text) <= _LONGEST_TITLE and len(specific_terms(sentence.text)) > 1
    is_open = sentence.find("open_question") or sentence.find("either")
    errand = sentence.without("filler").without("polite").opens_with("errand")
    return brief and bool(is_open) and is_prose(sentence.text) and not errand


def _either(choice: Choice) -> str:
    if not choice.alternatives and choice.shape == "label" and "; " not in choice.chosen and is_english(choice.chosen):
        return question_for(choice.chosen)
    offered = [option.name for option in choice.thread.question.options if option.name] if choice.thread else []
    return one_of(offered if 1 < len(offered) <= MOST_LISTED else [choice.chosen, *choice.alternatives])
