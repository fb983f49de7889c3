"""What a turn chose, before it is judged and recorded."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from sayonce.reading.offline.choices.questions import Option
from sayonce.reading.offline.choices.threads import Thread
from sayonce.text.options import known_names, specific_terms

Shape = Literal["label", "name", "assent", "answer", "contrast", "statement"]
_MOST_ALTERNATIVES = 8
_NO_NAME = re.compile(
    r"""^(?:should|would|will|are|is|does|can|what|which|how)\ (?!not\b)   # a question that was taken for an option
      | ^(?:this|that|it)\ is\b | ^something\b | ^(?:all|both)\ \d
      | ^(?:\w+\ ){0,3}(?:different|another)\ (?:strategy|approach|way|option|solution)\b(?!:)
      | ^(?:\w+\ ){0,3}(?:option|finding|item|step|issue|phase)\ \#?[\dA-F]$
      | ^(?:\w+\ ){1,2}(?:this|that|them|these|(?:one|any)\ of\ these)$""",
    re.IGNORECASE | re.VERBOSE,
)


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
    clues: tuple[tuple[str, float], ...] = ()  # for the weights to judge
    restated: bool = False  # its name is taken from the agent's reply


def doubted_if_unnamed(choice: Choice) -> Choice:
    """A record must name what was chosen; "step 3" and "confirm" mean nothing without the conversation."""
    is_bare = " " not in choice.chosen and choice.chosen.isascii() and not known_names(choice.chosen)
    is_vague = is_bare and not specific_terms(choice.chosen) and choice.chosen.isalpha()
    is_label = len(choice.chosen) == 1 and choice.chosen.isdigit() and not choice.alternatives
    if _NO_NAME.search(choice.chosen) or is_vague or is_label:
        return replace(choice, certain=False, unclear=True)
    return choice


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
