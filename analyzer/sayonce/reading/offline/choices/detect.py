"""Find the decisions of one session."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sayonce.model.decisions import Decision
from sayonce.model.events import Event, EventKind, Session
from sayonce.model.scores import TurnScores
from sayonce.reading.offline.choices import records
from sayonce.reading.offline.choices.clues import with_clues
from sayonce.reading.offline.choices.confidence import is_unlikely, level_of
from sayonce.reading.offline.choices.picks import named_in
from sayonce.reading.offline.choices.reading import Reading, read_turn, shows_a_cue
from sayonce.reading.offline.choices.replies import first_replies
from sayonce.reading.offline.choices.shapes import (
    answers,
    by_assent,
    by_label,
    by_name,
    by_quality,
    by_restatement,
    statements,
)
from sayonce.reading.offline.choices.shapes.choice import Choice, doubted_if_unnamed
from sayonce.reading.offline.choices.threads import Thread, Threads
from sayonce.text.options import specific_terms

_REVERSAL_WINDOW = 2  # typed turns
_OPENING_LABEL = re.compile(r"\s*(?:\d|\(?[a-hA-H][.):] )")


def find_decisions(session: Session, scores: Sequence[TurnScores] | None = None) -> list[Decision]:
    """The session's decisions at every level, oldest first, with the questions that stayed open."""
    return DecisionLog(session, scores).decisions()


@dataclass(frozen=True, slots=True)
class _Settled:
    index: int  # of the decision
    position: int
    thread: Thread | None


class DecisionLog:
    """Goes through a session's turns and picks in order."""

    def __init__(self, session: Session, scores: Sequence[TurnScores] | None) -> None:
        self.weighed: dict[int, list[Choice]] = {}  # by turn, whether recorded or not: the weights are fitted on these
        self._session = session
        self._threads = Threads(session.turns)
        self._replies = first_replies(session)
        self._decisions: list[Decision] = []
        self._position = -1
        self._latest: _Settled | None = None
        self._reversed: _Settled | None = None
        self._picks: Counter[tuple[str, str]] = Counter()
        for event in session.events:
            if event.kind is EventKind.PICK:
                self._add_pick(event)
            elif event.kind is EventKind.HUMAN:
                self._position += 1
                self._add_turn(event, scores[self._position].decision if scores else None)

    def decisions(self) -> list[Decision]:
        unsettled = [thread for thread in self._threads.asked if not thread.chosen and _worth_listing(thread)]
        decisions = [*self._decisions, *map(records.of_open_question, unsettled)]
        return sorted(decisions, key=lambda decision: decision.evidence[-1].line)

    def _add_turn(self, event: Event, score: float | None) -> None:
        turn, threads = self._session.turns[self._position], self._threads
        threads.move_to(turn)
        wanted = not is_unlikely(score) or threads.awaits(turn.text)
        if not (wanted or shows_a_cue(turn.text)):
            return
        reading = read_turn(turn)
        if reading.reverses:
            self._reverse(turn.position)
        for number, question in reading.questions.items():
            threads.add(Thread(question, turn.position, turn.evidence(reading.sentences[number].text), number))
        if not (wanted or reading.questions or reading.may_be_certain):
            return
        previous = self._session.turns[turn.position - 1].text if turn.position else ""
        reply = self._replies.get(turn.position, "")
        choices = _named(self._choices(reading, event), reading, reply)
        self.weighed[turn.position] = [with_clues(each, reading, threads.offer, previous, reply) for each in choices]
        for choice in self.weighed[turn.position]:
            if level := level_of(choice, score):
                record = records.of_choice(choice, level, reading, self._session, reply)
                self._add(record, turn.position, choice.thread)

    def _add_pick(self, event: Event) -> None:
        self._picks[event.question, event.text] += 1
        earlier = self._session.turns[: self._position + 1]
        decision = records.of_pick(event, self._picks[event.question, event.text], self._session, earlier)
        if not decision.chosen:
            return
        position = max(self._position, 0)
        thread = Thread(answers.dialog_question(event), position)
        thread.answers = next(
            (own for own in self._threads.open_questions() if named_in(decision.chosen, own.question)), None
        )
        if thread.root.asked:
            decision = replace(decision, evidence=(thread.root.asked, *decision.evidence), context="")
        self._threads.add(thread)
        self._add(decision, position, thread)

    def _choices(self, reading: Reading, event: Event) -> list[Choice]:
        threads = self._threads
        if event.question:
            return list(filter(None, [answers.dialog_answer(reading, event)]))
        numbered = answers.numbered_answers(reading)
        answer = answers.best_answer(numbered, reading, threads) if numbered else None
        if answer and not answer.unclear:
            return [answer]
        answering = len(numbered) > 1 and _OPENING_LABEL.match(reading.turn.text)
        if not (answering or answer) and (pick := by_label.picked_by_label(reading, threads)):
            return [pick]
        named = by_name.picked_by_name(reading, threads)
        if named and named[0].certain:
            return named
        found = list(filter(None, [answer, *self._other_choices(reading, named)]))
        return [max(found, key=lambda choice: (choice.certain, not choice.unclear))] if found else []

    def _other_choices(self, reading: Reading, named: list[Choice]) -> Iterator[Choice | None]:
        """From the reading that makes the fullest record to the one that makes the barest."""
        threads = self._threads
        yield by_name.named_afresh(reading, threads)
        yield from named
        yield by_quality.picked_by_quality(reading, threads)
        yield statements.contrasted(reading)
        statement = statements.stated(reading, threads)
        if statement and not statement.unclear and not reading.only_assents:
            yield statement
        yield by_assent.agreed_to_recommendation(reading, threads)
        yield by_assent.agreed_to_proposal(reading, self._session.turns[self._position - 1] if self._position else None)
        yield statement

    def _add(self, decision: Decision, position: int, thread: Thread | None) -> None:
        self._decisions.append(decision)
        if decision.confidence == "low":
            return
        if undone := self._reversed:
            same = thread is not None and undone.thread is not None and thread.root is undone.thread.root
            if same or position == undone.position:
                self._decisions[undone.index] = replace(self._decisions[undone.index], superseded_by=decision.id)
                self._reversed = None
        if thread:
            thread.chosen = thread.root.chosen = decision.chosen
            thread.reopened = False
        self._latest = _Settled(len(self._decisions) - 1, position, thread)

    def _reverse(self, position: int) -> None:
        latest, self._latest = self._latest, None
        if latest is None or position - latest.position > _REVERSAL_WINDOW:
            return
        self._decisions[latest.index] = replace(self._decisions[latest.index], confidence="low", lasting=False)
        self._reversed = replace(latest, position=position)
        if latest.thread:
            self._threads.reopen(latest.thread)


def _named(choices: list[Choice], reading: Reading, reply: str) -> list[Choice]:
    """Where the turn names nothing, the agent's reply may."""
    choices = [doubted_if_unnamed(choice) for choice in choices]
    if not all(choice.unclear for choice in choices):
        return choices
    restated = by_restatement.restated(next(iter(choices), None), reading, reply)
    return [doubted_if_unnamed(restated)] if restated else choices


def _worth_listing(thread: Thread) -> bool:
    """An open "which do you recommend?" would tell its reader nothing."""
    return thread.invites and bool(specific_terms(thread.question.text))
