"""The questions that are in play at one point of a session."""

from collections import deque
from dataclasses import dataclass

from sayonce.decisions.offers import Offer, read_offer
from sayonce.decisions.questions import Question
from sayonce.decisions.words import terms
from sayonce.model.events import Evidence, Turn

WINDOW = 6  # typed turns within which a pick need not name its option
_MOST_NAME_TERMS = 4
_THREADS_PER_TERM = 3


@dataclass(slots=True, eq=False)
class Thread:
    question: Question
    position: int  # of the turn that asked it, or that followed the agent's offer
    asked: Evidence | None = None  # the person's question; none for the agent's
    sentence: int = -1
    answers: "Thread | None" = None  # the person's question that the agent's options reply to
    chosen: str = ""
    reopened: bool = False

    @property
    def root(self) -> "Thread":
        return self.answers or self


class Threads:
    def __init__(self) -> None:
        self.offer = Offer((), "")  # of the agent's last message
        self.asked: list[Thread] = []
        self._recent: deque[Thread] = deque()
        self._by_term: dict[str, deque[Thread]] = {}

    def begin(self, turn: Turn) -> None:
        """Take in what the agent said before this turn."""
        while self._recent and turn.position - self._recent[0].position > WINDOW:
            self._recent.popleft()
        message = turn.agent_text
        self.offer = read_offer(message) if message else Offer((), "")
        last = self.asked[-1] if self.asked else None
        pending = last if last and not last.chosen and last.position == turn.position - 1 else None
        for question in reversed(self.offer.questions):
            replies = pending and _same_choice(pending.question, question)
            self.add(Thread(question, turn.position, answers=pending if replies else None))

    def add(self, thread: Thread) -> None:
        self._recent.append(thread)
        if thread.asked:
            self.asked.append(thread)
        if thread.question.invites or thread.asked:
            for option in thread.question.options:
                if len(terms(option.name)) <= _MOST_NAME_TERMS:
                    for term in terms(option.name):
                        self._by_term.setdefault(term, deque(maxlen=_THREADS_PER_TERM)).append(thread)

    def reopen(self, thread: Thread, position: int) -> None:
        thread.chosen = thread.root.chosen = ""
        thread.reopened = True
        if thread not in self._recent:
            self._recent.append(thread)

    def recent(self) -> list[Thread]:
        """The threads within the window, newest first."""
        return list(reversed(self._recent))

    def naming(self, text: str) -> list[Thread]:
        """The threads, however old, with an option that shares a term with the text: newest first."""
        found = {id(thread): thread for term in sorted(terms(text)) for thread in self._by_term.get(term, ())}
        return sorted(found.values(), key=lambda thread: -thread.position)


def _same_choice(asked: Question, offered: Question) -> bool:
    if not asked.options:
        return True
    names = frozenset().union(*(terms(option.name) for option in offered.options))
    return all(terms(option.name) & names for option in asked.options)
