"""What a language model is shown of a turn: the person's words, and as little around them as makes them clear."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from sayonce.model.events import Event, EventKind, Session, Tool, Turn
from sayonce.reading.base import Unread
from sayonce.reading.dialogue import review_answers
from sayonce.text.prose import normalise, own_words
from sayonce.text.redact import mask_emails
from sayonce.text.terminal import one_line

_OPENING, _CLOSING = 550, 300  # a standing order tends to open a long message or to close it
_PASTE, _PASTED_LINE = 60, 200  # a single line may well have been typed
_SHORT_TURN = 200
_BARE_TURN = 12
_SAID, _ASKED, _OFFERED = 70, 120, 300
_OPTION, _MOST_OPTIONS = 70, 4
_END = 500  # of the agent's message, within which it puts a choice
_DID = 70
_WROTE = 240
_LISTED = re.compile(
    r"^[\s#*>|-]{0,8}(?:option |approach )?\(?(?:\d|[a-e])[.):]\W{0,4} .*|^[\s#*-]{0,8}option \w\b.*", re.I | re.M
)
_FIRST_ITEM = re.compile(r"\W*(?:option |approach )?[1a]\b", re.I)
_PICK = re.compile(
    r"(?<![\w./#-])(?:[1-5]|[A-E]|[b-e])(?![\w/%'-]|\.\w)|\b(?i:option|first|second|third|latter|former)\b"
)
_OFFERS = re.compile(
    r"\b(?:or|which|prefer)\b[^\n?]{0,300}\?|\?\s*or\b|\b(?:options?|recommend|alternativ|either|approaches|your call)",
    re.I,
)
_CHOOSES = re.compile(r"\b(?:go with|rather|decided|prefer|keep|instead|leave|both|stick)\b", re.I)
_POINTS = re.compile(r"\b(?:that|this|it|those|these|no|not|never|why|again)\b|n't|[^\0-\x7f]", re.I)
_CHANGE_OF_FOLDER = re.compile(r"^cd \S+ *(?:&&|;) *")
_MEMORY_FILE = re.compile(r"(?i)(?:claude|agents|gemini|memory|instructions)\.md$|\.mdc$|rules$")


@dataclass(frozen=True, slots=True)
class Excerpt:
    turn: Turn
    typed: str
    said: str = ""  # by the agent, just before
    did: str = ""  # its last command or edit
    wrote: str = ""  # what it then put into a memory file, which tells what "remember that" meant
    earlier: str = ""  # the turn before, if that was read before
    answers_review: bool = False


def excerpts(unread: Unread) -> Iterator[Excerpt]:
    session, keys = unread.session, {turn.key for turn in unread.turns}
    answers, replies = review_answers(session), _replies(session)
    for turn in unread.turns:
        typed, before = _typed(turn.text), session.turns[turn.position - 1] if turn.position else None
        is_short = len(typed) < _SHORT_TURN
        yield Excerpt(
            turn,
            typed,
            _tidy(_said(turn, typed)),
            _tidy(_did(turn)) if turn.stopped_agent and len(typed) >= _BARE_TURN else "",
            _tidy(_wrote(replies[turn.position])),
            _start(_typed(before.text), _SHORT_TURN) if before and is_short and before.key not in keys else "",
            turn.key in answers,
        )


def _typed(text: str) -> str:
    """Code and output that were pasted are cut to their first words, in ⟦ ⟧."""
    lines = zip(normalise(text).split("\n"), own_words(text).split("\n"), strict=False)
    parts = []
    for is_own, run in groupby((pair for pair in lines if pair[0].strip()), lambda pair: bool(pair[1].strip())):
        typed = [line for line, _ in run]
        whole, size = " ".join(typed), _PASTED_LINE if len(typed) == 1 else _PASTE
        parts.append(whole if is_own else f"⟦{_start(_tidy(whole.replace('```', '')[:2000]), size)}⟧")
    shown = _tidy(" ".join(parts))
    return shown if len(shown) <= _OPENING + _CLOSING else f"{_start(shown, _OPENING)} {_end(shown, _CLOSING)}"


def _said(turn: Turn, typed: str) -> str:
    """A choice needs the options, an answer its question, and a short remark the last words before it."""
    if turn.question:
        return _start(turn.question, _OFFERED)
    said = turn.agent_text.replace("**", "")
    end, picks = _tidy(said[-_END:]), _PICK.search(typed[:60])
    if picks and (options := _last_list(said)):
        closing = said.rstrip().rpartition("\n")[2]
        shown = [_start(_tidy(option).lstrip("#-*>| "), _OPTION) for option in options]
        return " | ".join(shown if closing in options else [*shown, _end(_tidy(closing), _ASKED)])
    if _OFFERS.search(said[-_END:]) and len(typed) < 2 * _SHORT_TURN:
        return _end(end, _OFFERED)
    if picks or _CHOOSES.search(typed[:100]):
        return _end(end, _ASKED)
    return _end(end, _SAID) if _BARE_TURN <= len(typed) < _SHORT_TURN and _POINTS.search(typed) else ""


def _last_list(said: str) -> list[str]:
    """The first items of the message's last numbered or lettered list."""
    items: list[str] = []
    for item in _LISTED.findall(said):
        items = [item] if _FIRST_ITEM.match(item) else [*items, item]
    return items[:_MOST_OPTIONS]


def _did(turn: Turn) -> str:
    call = next((call for call in reversed(turn.calls) if call.tool in (Tool.SHELL, Tool.EDIT, Tool.WRITE)), None)
    if call is None:
        return ""
    deed = f"ran {_CHANGE_OF_FOLDER.sub('', call.text)}" if call.tool is Tool.SHELL else f"edited {_names(call.paths)}"
    return f"{_start(_tidy(deed[:1000]), _DID)}; was stopped"


def _wrote(reply: Sequence[Event]) -> str:
    edits = (event for event in reply if event.tool in (Tool.EDIT, Tool.WRITE))
    first = next(edits, None)
    return _start(first.text, _WROTE) if first and any(map(_MEMORY_FILE.search, first.paths)) else ""


def _replies(session: Session) -> list[Sequence[Event]]:
    """For each turn, what the agent did about it."""
    last = max((n for n, event in enumerate(session.events) if event.kind is EventKind.HUMAN), default=0)
    return [*(turn.before for turn in session.turns[1:]), session.events[last + 1 :]]


def _names(paths: Sequence[str]) -> str:
    return " ".join("/".join(re.split(r"[/\\]", path)[-2:]) for path in paths)


def _tidy(text: str) -> str:
    return mask_emails(one_line(text, len(text) + 1))


def _start(text: str, size: int) -> str:
    """Cut between words, where the script has any."""
    if len(text) <= size:
        return text
    space = text.rfind(" ", size // 2, size + 1)
    return f"{text[: space if space > 0 else size]}…"


def _end(text: str, size: int) -> str:
    return _start(text[::-1], size)[::-1]
