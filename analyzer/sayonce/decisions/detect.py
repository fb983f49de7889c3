"""Find the decisions of one session."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sayonce.decisions import choices, statements
from sayonce.decisions.choices import Choice
from sayonce.decisions.commits import reason_in
from sayonce.decisions.confidence import probability, weighs_tradeoffs
from sayonce.decisions.lasting import is_lasting
from sayonce.decisions.lexicon import data
from sayonce.decisions.picks import named_in
from sayonce.decisions.questions import LONGEST_QUESTION
from sayonce.decisions.reading import Reading, read_turn
from sayonce.decisions.tags import tags_of
from sayonce.decisions.threads import Thread, Threads
from sayonce.decisions.words import plain, specific_terms
from sayonce.model.build import digest
from sayonce.model.decisions import Decision
from sayonce.model.events import Event, EventKind, Session
from sayonce.model.scores import TurnScores
from sayonce.model.signals import Level

_REVERSAL_WINDOW = 2  # typed turns
_WHOLE_QUOTE = 300
_ID_BYTES = 4


def find_decisions(session: Session, scores: Sequence[TurnScores] | None = None) -> list[Decision]:
    """The session's decisions at every level, oldest first, with the questions that stayed open."""
    log = _Log(session)
    turns = iter(session.turns)
    for event in session.events:
        if event.kind is EventKind.PICK:
            log.add_pick(event)
        elif event.kind is EventKind.HUMAN:
            turn = next(turns)
            log.add_turn(read_turn(turn), event, scores[turn.position].decision if scores else None)
    return log.finish()


@dataclass(slots=True)
class _Latest:
    index: int
    position: int
    thread: Thread | None


class _Log:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._threads = Threads()
        self._decisions: list[Decision] = []
        self._previous: Reading | None = None
        self._topic = ""
        self._latest: _Latest | None = None
        self._reversed: _Latest | None = None
        self._picks: dict[tuple[str, str], int] = {}

    def add_turn(self, reading: Reading, event: Event, score: float | None) -> None:
        turn, threads = reading.turn, self._threads
        threads.begin(turn)
        if reading.reverses:
            self._reverse(turn.position)
        for number, question in reading.questions.items():
            threads.add(Thread(question, turn.position, turn.evidence(reading.sentences[number].text), number))
        for choice in self._choices(reading, event):
            if level := _level(choice, score):
                self._record(reading, choice, level)
        self._previous = reading
        self._topic = _topic(reading) or self._topic

    def add_pick(self, event: Event) -> None:
        chosen = statements.dialog_option(event.text).name
        if not chosen:
            return
        names = (statements.dialog_option(label).name for label in event.options)
        others = tuple(name for name in names if name not in (chosen, *chosen.split(", ")))
        question = plain(event.question, LONGEST_QUESTION) or _either(chosen, others)
        count = self._picks[question, chosen] = self._picks.get((question, chosen), 0) + 1
        decision = Decision(
            digest(self._session.id, question, chosen, count, size=_ID_BYTES),
            question,
            chosen,
            others,
            "",
            "high" if others else "medium",
            tags_of((chosen, *others), [question]),
            "dialog",
            (self._session.evidence(event),),
            event.time,
            is_lasting(chosen, others, question, ""),
        )
        position = self._previous.turn.position if self._previous else -1
        thread = Thread(statements.dialog_question(event), position)
        for asked in self._threads.recent():
            if asked.asked and not asked.chosen and named_in(chosen, asked.question):
                thread.answers = asked
                decision = replace(decision, evidence=(asked.asked, *decision.evidence))
                break
        self._threads.add(thread)
        self._settle(decision, position, thread)

    def finish(self) -> list[Decision]:
        unsettled = [thread for thread in self._threads.asked if not thread.chosen and thread.question.invites]
        decisions = [*self._decisions, *(_open_question(thread) for thread in unsettled)]
        return sorted(decisions, key=lambda decision: decision.evidence[-1].line)

    def _choices(self, reading: Reading, event: Event) -> list[Choice]:
        threads = self._threads
        if event.question and (answer := statements.dialog_answer(reading, event)):
            return [answer]
        if framed := choices.numbered_answers(reading, threads) or choices.picked_by_label(reading, threads):
            return [framed]
        named = choices.picked_by_name(reading, threads)
        if named and named[0].plain:
            return named
        found = [
            choices.named_afresh(reading, threads),
            *named,
            statements.contrasted(reading),
            choices.picked_by_assent(reading, threads),
            statements.agreed_proposal(reading, self._previous),
        ]
        best = max(filter(None, found), key=lambda choice: choice.plain, default=None)
        return [best or statements.in_own_words(reading, threads, self._topic)]

    def _record(self, reading: Reading, choice: Choice, level: Level) -> None:
        turn, thread = reading.turn, choice.thread
        sentences = reading.sentences[choice.sentence : choice.sentence + 2]
        said = " ".join(sentence.text for sentence in sentences)
        reason = reason_in(reading.sentences, choice.sentence)
        asked = thread.root.asked if thread else None
        quote = turn.text if len(turn.text) <= _WHOLE_QUOTE or not sentences else _quote(reading, choice, reason)
        question = choice.question or (self._topic if choice.alternatives else "")
        question = question or _either(choice.chosen, choice.alternatives)
        start = (thread.root.position + bool(asked)) if thread else turn.position
        weighed = self._session.turns[max(min(start, turn.position), turn.position - 12) : turn.position + 1]
        if level == "medium" and weighs_tradeoffs(weighed, asked.quote if asked else ""):
            level = "high"
        decision = Decision(
            digest(turn.key, choice.chosen, size=_ID_BYTES),
            question,
            choice.chosen,
            choice.alternatives,
            reason or choice.detail,
            level,
            tags_of((choice.chosen, *choice.alternatives), (question, said, choice.detail)),
            "typed",
            (*([asked] if asked and asked.turn != turn.key else []), turn.evidence(quote)),
            turn.time,
            is_lasting(choice.chosen, choice.alternatives, question, sentences[0].text if sentences else ""),
        )
        if level == "low":
            self._decisions.append(decision)
        else:
            self._settle(decision, turn.position, thread)

    def _settle(self, decision: Decision, position: int, thread: Thread | None) -> None:
        undone = self._reversed
        if undone and (position - undone.position <= _REVERSAL_WINDOW or (thread and thread is undone.thread)):
            self._decisions[undone.index] = replace(self._decisions[undone.index], superseded_by=decision.id)
        self._reversed = None
        if thread:
            thread.chosen = thread.root.chosen = decision.chosen
            thread.reopened = False
        self._latest = _Latest(len(self._decisions), position, thread)
        self._decisions.append(decision)

    def _reverse(self, position: int) -> None:
        latest, self._latest = self._latest, None
        if latest is None or position - latest.position > _REVERSAL_WINDOW:
            return
        self._decisions[latest.index] = replace(self._decisions[latest.index], confidence="low", lasting=False)
        self._reversed = replace(latest, position=position)
        if latest.thread:
            self._threads.reopen(latest.thread, position)


def _level(choice: Choice, score: float | None) -> Level | None:
    if not choice.chosen:
        return None
    chance, cuts = probability(choice, score), data("weights")
    if choice.plain or chance >= cuts["medium"]:
        return "medium"
    return "low" if chance >= cuts["low"] else None


def _quote(reading: Reading, choice: Choice, reason: str) -> str:
    sentence = reading.sentences[choice.sentence].text
    return sentence


def _topic(reading: Reading) -> str:
    """What the person last asked about, for a choice whose own question says nothing."""
    telling = [sentence.text for sentence in reading.sentences if len(specific_terms(sentence.text)) > 2]
    asked = [text for text in telling if text.endswith(("?", "？"))]
    return plain(next(iter(asked or telling), ""), LONGEST_QUESTION)


def _either(chosen: str, alternatives: Sequence[str]) -> str:
    return plain(" or ".join((chosen, *alternatives)), LONGEST_QUESTION - 1) + "?"


def _open_question(thread: Thread) -> Decision:
    assert thread.asked
    text, names = thread.question.text, tuple(option.name for option in thread.question.options)
    id = digest(thread.asked.turn, thread.sentence, size=_ID_BYTES)
    return Decision(id, text, "", names, "", "low", tags_of(names, [text]), "typed", (thread.asked,), thread.asked.time)
