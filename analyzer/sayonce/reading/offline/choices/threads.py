"""The questions that are in play at one point of a session."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from sayonce.model.events import Evidence, Turn
from sayonce.reading.offline.choices.offers import Offer, read_offer
from sayonce.reading.offline.choices.phrases import Words
from sayonce.reading.offline.choices.questions import Question
from sayonce.text.options import option_terms

WINDOW = 6  # typed turns within which a pick need not name its option
_MOST_IN_PLAY = 100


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

    @property
    def invites(self) -> bool:
        return self.question.invites or self.answers is not None

    @property
    def is_labelled(self) -> bool:
        return any(option.label for option in self.question.options)

    @property
    def offers_rivals(self) -> bool:
        """A list of things that the agent could do next holds no rivals: any or all of them may be done."""
        intro = Words.of(self.question.intro)
        return self.invites and not intro.find("next_task") and not intro.find("service")

    def precedes(self, turn: Turn, sentence: int) -> bool:
        return self.asked is None or self.position < turn.position or self.sentence <= sentence

    def is_fresh(self, turn: Turn) -> bool:
        return self.position == turn.position - (self.asked is not None)


class Threads:
    def __init__(self, turns: Sequence[Turn]) -> None:
        self.asked: list[Thread] = []
        self._turns = turns
        self._position = -1
        self._asked_at: dict[int, list[Thread]] = {}
        self._offers: dict[int, tuple[Offer, list[Thread]]] = {}
        self._reopened: Thread | None = None
        self._in_play: deque[tuple[Thread, frozenset[str]]] = deque(maxlen=_MOST_IN_PLAY)

    def move_to(self, turn: Turn, dialog: Question | None) -> None:
        """A free answer in a dialog replies to that, and not to the agent's last message."""
        self._position = turn.position
        if dialog:
            self._offers[turn.position] = Offer((dialog,), dialog.text), [Thread(dialog, turn.position)]

    def add(self, thread: Thread) -> None:
        if thread.asked:
            self.asked.append(thread)
            self._asked_at.setdefault(thread.position, []).append(thread)
        names = (option_terms(option.name) for option in thread.question.options if option.name.count(" ") < 4)
        self._in_play.appendleft((thread, frozenset[str]().union(*names)))

    def reopen(self, thread: Thread) -> None:
        thread.chosen = thread.root.chosen = ""
        thread.reopened = True
        self._reopened = thread

    @property
    def offer(self) -> Offer:
        """What the agent's last message puts to the person."""
        return self._offer(self._position)[0]

    def fresh(self) -> list[Thread]:
        """What this turn would be answering, the likeliest first."""
        here = self._position
        reopened = [self._reopened] if self._reopened and self._reopened.reopened else []
        return [*self._asked_in(here), *reopened, *self._offer(here)[1], *self._asked_in(here - 1)]

    def earlier(self) -> list[Thread]:
        """The rest of the window, newest first."""
        positions = range(self._position - 1, max(self._position - WINDOW, -1), -1)
        return [thread for at in positions for thread in (*self._offer(at)[1], *self._asked_in(at - 1))]

    def open_questions(self) -> list[Thread]:
        """The person's own, within the window, newest first."""
        positions = range(self._position, self._position - WINDOW - 1, -1)
        return [thread for at in positions for thread in self._asked_in(at) if not thread.chosen]

    def naming(self, text: str) -> list[Thread]:
        """The person's questions and dialogs, however old, with an option that shares a term with the text."""
        said = option_terms(text) if self._in_play else frozenset()
        return [thread for thread, named in self._in_play if said & named]

    def _asked_in(self, position: int) -> list[Thread]:
        return self._asked_at.get(position, [])[::-1]

    def _offer(self, position: int) -> tuple[Offer, list[Thread]]:
        if position not in self._offers:
            offer = read_offer(self._turns[position].agent_text)
            asked = self._asked_in(position - 1)
            self._offers[position] = (
                offer,
                [
                    Thread(question, position, answers=next((own for own in asked if _replies(question, own)), None))
                    for question in offer.questions
                ],
            )
        return self._offers[position]


def _replies(offered: Question, asked: Thread) -> bool:
    if not asked.question.options:
        return offered.listed or not offered.text
    names = [option_terms(option.name) for option in offered.options]
    return all(any(option_terms(option.name) & name for name in names) for option in asked.question.options)
