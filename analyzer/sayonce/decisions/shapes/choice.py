"""What a turn chose, before it is judged and recorded."""

from dataclasses import dataclass
from typing import Literal

from sayonce.decisions.questions import Option
from sayonce.decisions.threads import Thread

Shape = Literal["label", "name", "assent", "answer", "contrast", "statement"]
_MOST_ALTERNATIVES = 8


@dataclass(frozen=True, slots=True)
class Choice:
    shape: Shape
    chosen: str
    alternatives: tuple[str, ...] = ()
    question: str = ""
    detail: str = ""  # what was said of the option when it was put forward
    sentence: int = 0  # the one that settles it
    thread: Thread | None = None
    certain: bool = False  # a decision by its form alone, whatever the model says
    invited: bool = False  # the person had been asked to choose
    unclear: bool = False  # it would make no sense without the conversation


def among(shape: Shape, picked: tuple[Option, ...], thread: Thread, sentence: int, certain: bool = False) -> Choice:
    """The choice of these options of the thread's question."""
    others = tuple(option.name for option in thread.question.options if option not in picked and option.name)
    return Choice(
        shape,
        "; ".join(option.name for option in picked),
        others[:_MOST_ALTERNATIVES],
        thread.root.question.text,
        picked[0].detail if len(picked) == 1 else "",
        sentence,
        thread,
        certain,
        thread.invites,
    )
