"""What a language model is asked to judge, cut down to what it needs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sayonce.model.build import digest
from sayonce.model.events import EventKind, Tool, Turn
from sayonce.model.suggestions import MemoryRule
from sayonce.text.prose import sentences
from sayonce.text.terminal import one_line

TURN_ID = re.compile(r"t[0-9a-f]{8}")
_TYPED_LENGTH = 900
_AROUND_QUOTE = 250
_SAID_LENGTH = 200
_DID_LENGTH = 90
_CALLS_SHOWN = 2


@dataclass(frozen=True, slots=True)
class Quote:
    turn: Turn
    typed: str
    said: str  # the end of the agent's last message
    did: str  # its last commands and edits
    answers_review: bool = False


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str  # of a suggestion, or of a turn that no suggestion cites
    quotes: tuple[Quote, ...]
    draft: str = ""  # the local wording, if there is one
    more: int = 0  # further turns that say the same


@dataclass(frozen=True, slots=True)
class Page:
    project: str
    number: int
    candidates: tuple[Candidate, ...]
    memory: tuple[MemoryRule, ...]  # the written rules, those nearest to the candidates first
    whole_session: bool = False


def turn_id(turn_key: str) -> str:
    return f"t{turn_key[:8]}"


def log_name(source: str) -> str:
    """A short name for a log, which a model copies more surely than a path."""
    return f"log-{digest(source, size=3)}"


def quote_turn(turn: Turn, focus: str = "", *, answers_review: bool = False) -> Quote:
    """The turn in a few lines. Of a long one, the part around `focus` is kept, or else the person's own prose."""
    said = one_line(turn.agent_text[-_SAID_LENGTH:], _SAID_LENGTH)
    if len(turn.agent_text) > _SAID_LENGTH:
        said = f"…{said.partition(' ')[2] or said}"
    return Quote(turn, one_line(_excerpt(turn.text, focus), _TYPED_LENGTH), said, _deeds(turn), answers_review)


def _excerpt(text: str, focus: str) -> str:
    if focus and len(text) > len(focus) + 2 * _AROUND_QUOTE and (at := text.find(focus)) >= 0:
        start, end = max(at - _AROUND_QUOTE, 0), at + len(focus) + _AROUND_QUOTE
        return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"
    if len(text) <= _TYPED_LENGTH:
        return text
    prose = " ".join(text[start:end] for start, end in sentences(text)) or text
    half = _TYPED_LENGTH // 2 - 2
    # A standing order tends to open a long message or to close it.
    return prose if len(prose) <= _TYPED_LENGTH else f"{prose[:half]} … {prose[-half:]}"


def _deeds(turn: Turn) -> str:
    deeds = [
        f"ran {call.text}" if call.tool is Tool.SHELL else f"edited {_file_names(call.paths)}"
        for call in turn.calls
        if call.tool in (Tool.SHELL, Tool.EDIT, Tool.WRITE)
    ]
    shown = [one_line(deed, _DID_LENGTH) for deed in list(dict.fromkeys(reversed(deeds)))[:_CALLS_SHOWN]][::-1]
    if turn.stopped_agent:
        refused = any(event.kind is EventKind.DENIAL for event in turn.before[-2:])
        shown.append("was refused a call" if refused else "was interrupted")
    return "; ".join(shown)


def _file_names(paths: Sequence[str]) -> str:
    return " ".join("/".join(re.split(r"[/\\]", path)[-2:]) for path in paths)
