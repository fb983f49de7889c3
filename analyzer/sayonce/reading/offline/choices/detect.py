"""Find the decisions of one session."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sayonce.model.decisions import Decision
from sayonce.model.events import Event, EventKind, Session
from sayonce.model.scores import TurnScores
from sayonce.reading.offline.choices import picks, records
from sayonce.reading.offline.choices.clauses import ParsedTurn, parse_turn
from sayonce.reading.offline.choices.confidence import Clues, clues_of, level_of, names_something
from sayonce.reading.offline.choices.picks import Choice
from sayonce.reading.offline.choices.pointers import named_in
from sayonce.reading.offline.choices.stated import agreed_to_proposal, stated
from sayonce.reading.offline.choices.threads import Thread, Threads
from sayonce.text.options import specific_terms

_REVERSAL_WINDOW = 2  # typed turns
_OWN_LIST = re.compile(r"(?:.{0,20} )?(?:\d|[a-hA-H](?=\)))[.):] \S.{0,600}?\s(?:\d|[a-hA-H](?=\)))[.):] \S", re.DOTALL)


def find_decisions(session: Session, scores: Sequence[TurnScores]) -> list[Decision]:
    """The session's decisions at every level, oldest first, with the questions that stayed open."""
    return DecisionLog(session, scores).decisions()


@dataclass(frozen=True, slots=True)
class _Settled:
    index: int  # of the decision
    position: int
    thread: Thread | None


class DecisionLog:
    """Goes through a session's turns and picks in order."""

    def __init__(self, session: Session, scores: Sequence[TurnScores]) -> None:
        self.weighed: dict[int, tuple[Choice, Clues]] = {}  # by turn, recorded or not, to fit the weights on
        self._session = session
        self._threads = Threads(session.turns)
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
                self._add_turn(event, scores[self._position].decision)

    def decisions(self) -> list[Decision]:
        # An open "which do you recommend?" would tell its reader nothing.
        unsettled = [each for each in self._threads.asked if not each.chosen and specific_terms(each.question.text)]
        decisions = [*self._decisions, *map(records.of_open_question, unsettled)]
        return sorted(decisions, key=lambda decision: decision.evidence[-1].line)

    def _add_turn(self, event: Event, score: float) -> None:
        turn, threads = self._session.turns[self._position], self._threads
        threads.move_to(turn, records.dialog_question(event) if event.question else None)
        parsed = parse_turn(turn)
        if parsed.reverses:
            self._reverse(turn.position)
        for number, question in parsed.questions.items():
            threads.add(Thread(question, turn.position, turn.evidence(parsed.sentences[number].text), number))
        for choice in filter(names_something, self._choices(parsed)):
            clues = clues_of(choice, parsed, score)
            self.weighed.setdefault(turn.position, (choice, clues))
            if level := level_of(choice, clues):
                self._add(records.of_choice(choice, level, parsed, self._session), turn.position, choice.thread)

    def _add_pick(self, event: Event) -> None:
        self._picks[event.question, event.text] += 1
        previous = self._session.turns[self._position] if self._position >= 0 else None
        decision = records.of_pick(event, self._picks[event.question, event.text], self._session, previous)
        if not decision.chosen:
            return
        position = max(self._position, 0)
        thread = Thread(records.dialog_question(event), position)
        thread.answers = next(
            (own for own in self._threads.open_questions() if named_in(decision.chosen, own.question)), None
        )
        if thread.root.asked:
            decision = replace(decision, evidence=(thread.root.asked, *decision.evidence), context="")
        self._threads.add(thread)
        self._add(decision, position, thread)

    def _choices(self, parsed: ParsedTurn) -> list[Choice]:
        """The first form that fits. One that fits and leaves doubt ends the search."""
        threads, position = self._threads, self._position
        if answer := picks.picked_in_answer(parsed, threads):
            return [answer]
        if _OWN_LIST.match(parsed.turn.text):
            return []  # the numbers are those of questions or remarks, and pick nothing
        for find in (picks.picked_by_label, picks.picked_by_name):
            if (found := find(parsed, threads)) is not None:
                return found
        previous = self._session.turns[position - 1] if position else None
        choice = picks.agreed_to_recommendation(parsed, threads)
        choice = choice or agreed_to_proposal(parsed, previous, threads.offer.closing)
        choice = choice or (None if parsed.only_assents else stated(parsed, threads))
        return [choice] if choice else []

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
