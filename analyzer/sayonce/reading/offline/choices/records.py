"""Write out a choice, a dialog's pick or an open question as a record."""

import re
from collections.abc import Sequence

from sayonce.findings.decisions.build import make_decision
from sayonce.model.decisions import Decision
from sayonce.model.events import Event, Session, Turn
from sayonce.model.signals import Level
from sayonce.reading.offline.choices.clauses import ParsedTurn, own_sentences, reason_in
from sayonce.reading.offline.choices.confidence import weighs_tradeoffs
from sayonce.reading.offline.choices.offers import without_praise
from sayonce.reading.offline.choices.picks import Choice
from sayonce.reading.offline.choices.questions import LONGEST_DETAIL, LONGEST_NAME, LONGEST_QUESTION, Option, Question
from sayonce.reading.offline.choices.threads import Thread
from sayonce.text.options import plain, specific_terms

_LONGEST_QUOTE = 400
_MOST_LISTED = 4
_ABOUT_LABELS = re.compile(r"\b[a-e1-5] (?:and|or|vs\.?) [b-e2-5]\W*$", re.IGNORECASE)  # "pros and cons of a and b"
_LEAD_IN = re.compile(r"\b(?:to|we|I|me|you mean|either|could|can)$")  # which the items of a list complete


def of_choice(choice: Choice, level: Level, parsed: ParsedTurn, session: Session) -> Decision:
    turn, thread = parsed.turn, choice.thread
    asked = thread.root.asked if thread else None
    previous = session.turns[turn.position - 1].text if turn.position and not asked else ""
    question = _question_of(choice, previous)
    start = min(thread.root.position + bool(asked), turn.position) if thread else turn.position
    if level == "medium" and weighs_tradeoffs(session.turns, start, turn.position, asked.quote if asked else ""):
        level = "high"
    rationale = reason_in(parsed.sentences, choice.sentence) or choice.detail
    said = "".join(sentence.text for sentence in parsed.sentences[choice.sentence : choice.sentence + 1])
    settled = turn.evidence(turn.text if len(turn.text) <= _LONGEST_QUOTE else said or turn.text[:_LONGEST_QUOTE])
    return make_decision(
        question,
        choice.chosen,
        choice.alternatives,
        "" if rationale in choice.chosen else rationale,
        level,
        "typed",
        (asked, settled) if asked and asked.turn != turn.key else (settled,),
        context=_context(previous, question, choice.chosen, *choice.alternatives),
    )


def of_pick(event: Event, occurrence: int, session: Session, previous: Turn | None) -> Decision:
    dialog = dialog_question(event)
    picked = [_dialog_name(label) for label in _picked_labels(event)]
    chosen, others = ", ".join(picked), [option.name for option in dialog.options if option.name not in picked]
    question = dialog.text or _one_of([chosen, *others])
    return make_decision(
        question,
        chosen,
        others,
        plain(event.description, LONGEST_DETAIL),
        "high" if others else "medium",
        "dialog",
        [session.evidence(event)],
        context=_context(previous.text if previous else "", question, chosen, *others),
        identity=(session.id, event.question, event.text, occurrence),
    )


def of_open_question(thread: Thread) -> Decision:
    assert thread.asked
    names = [option.name for option in thread.question.options]
    identity = (thread.asked.turn, thread.sentence)
    return make_decision(thread.question.text, "", names, "", "low", "typed", [thread.asked], identity=identity)


def dialog_question(dialog: Event) -> Question:
    options = tuple(Option(_dialog_name(label)) for label in dialog.options)
    return Question(plain(dialog.question, LONGEST_QUESTION), options)


def _dialog_name(label: str) -> str:
    return plain(without_praise(label), LONGEST_NAME)


def _picked_labels(event: Event) -> list[str]:
    """Several picks are joined by commas, which a label may hold too."""
    if event.text in event.options:
        return [event.text]
    joined = f", {event.text}, "
    places = {label: joined.find(f", {label.strip()}, ") for label in event.options}
    return sorted((label for label in places if places[label] >= 0), key=places.__getitem__) or [event.text]


def _question_of(choice: Choice, previous: str) -> str:
    """Options that came with no telling question go under the person's own, or else make one by themselves."""
    offered = choice.thread.question.options if choice.thread else ()
    question = choice.question
    if len(specific_terms(question)) < (2 if choice.shape == "label" else 1):
        about = specific_terms(" , ".join((choice.chosen, *choice.alternatives, *(each.detail for each in offered))))
        asked = [
            each.text
            for each in own_sentences(previous)
            if each.shape.endswith("?") and (each.find("open_question") or each.find("either"))
            if len(each.text) <= LONGEST_NAME and len(own := specific_terms(each.text)) > 1 and own & about
        ]
        question = max(asked, key=lambda text: len(specific_terms(text) & about), default=question)
    names = [each.name for each in offered if each.name]
    either = _one_of(names if 1 < len(names) <= _MOST_LISTED else [choice.chosen, *choice.alternatives])
    if not question or _ABOUT_LABELS.search(question):
        return either
    return plain(f"{question}: {either}" if _LEAD_IN.search(question) else question, 2 * LONGEST_QUESTION)


def _one_of(options: Sequence[str]) -> str:
    options = options[:_MOST_LISTED]
    brief = all(option.count(" ") < 3 for option in options)
    return plain((" or " if brief else ", or ").join(options), LONGEST_QUESTION - 1) + "?"


def _context(previous: str, *record: str) -> str:
    """The sentence of the person's previous turn that shares most terms with the record, and adds to them."""
    recorded = specific_terms(" , ".join(record))
    sentences = [each.text for each in own_sentences(previous) if len(each.text) <= LONGEST_QUESTION]
    nearest = max(sentences, key=lambda text: len(specific_terms(text) & recorded), default="")
    own = specific_terms(nearest)
    return plain(nearest, LONGEST_QUESTION) if len(own & recorded) > 1 and own - recorded else ""
