"""What one tool call means for a rule."""

from collections.abc import Iterable
from dataclasses import dataclass

from sayonce.model.events import Event, Tool
from sayonce.text.shell import Command, parse_commands

EDITING = (Tool.EDIT, Tool.WRITE)


@dataclass(frozen=True, slots=True)
class Breach:
    quote: str
    names: tuple[str, ...]  # what the person would call it, had they asked for it
    harmless: bool = False  # such as `npm --version`: a guard refuses it, but it is held against nobody
    omission: bool = False  # `names` are those of a step that was left out
    is_code: bool = False  # the quote is a line that was written, with its file
    where: str = ""  # text near the offending part of a long quote


# A breach, True for an occasion on which the rule was kept, or False for neither.
Outcome = Breach | bool


def commands_in(call: Event, needles: Iterable[str]) -> tuple[Command, ...]:
    """The call's commands, if its text holds one of the needles: most scripts need not be parsed."""
    wanted = call.tool is Tool.SHELL and any(map(call.text.__contains__, needles))
    return parse_commands(call.text) if wanted else ()
