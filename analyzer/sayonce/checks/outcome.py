"""What one tool call means for a rule."""

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from sayonce.model.calls import Call, Tool

if TYPE_CHECKING:
    from sayonce.model.events import Event

AnyCall: TypeAlias = "Call | Event"  # from a hook, or from a log
EDITING = (Tool.EDIT, Tool.WRITE)


class Breach(NamedTuple):
    quote: str
    names: tuple[str, ...]  # what the person would call it, had they asked for it
    harmless: bool = False  # such as `npm --version`: a guard refuses it, but it is held against nobody
    omission: bool = False  # `names` are those of a step that was left out
    is_code: bool = False  # the quote is a line that was written, with its file
    where: str = ""  # text near the offending part of a long quote


# A breach, True for an occasion on which the rule was kept, or False for neither.
Outcome = Breach | bool
