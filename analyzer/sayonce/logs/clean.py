"""Make what a format found fit to keep: redacted, capped, and free of this tool's own words."""

from typing import Any

from sayonce.logs.decoding import whole_characters
from sayonce.logs.format import Transcript
from sayonce.logs.limits import MAX_AGENT_CHARS, MAX_CALL_CHARS, MAX_ERROR_CHARS, MAX_TYPED_CHARS
from sayonce.logs.own_output import without_own_output
from sayonce.model.events import Event, EventKind, Tool
from sayonce.text.redact import redact

_MARGIN = 4_000  # redacted beyond a cut, so that the cut cannot part a secret from what shows it to be one
_GAP = "\n[…]\n"


def clean_transcript(transcript: Transcript) -> Transcript:
    transcript.id, transcript.cwd = whole_characters(transcript.id), whole_characters(transcript.cwd)
    transcript.events = [event for event in transcript.events if _clean(event)]
    return transcript


def clean_typed(text: str) -> str:
    text = without_own_output(text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")).strip()
    if len(text) <= MAX_TYPED_CHARS:
        return _safe(text)
    half = (MAX_TYPED_CHARS - len(_GAP)) // 2
    return _start(text, half) + _GAP + _end(text, half)


def clean_state(value: Any) -> Any:
    """A format's notes are stored too."""
    if isinstance(value, dict):
        return {key: clean_state(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [clean_state(item) for item in value]
    return _safe(value) if isinstance(value, str) else value


def _clean(event: Event) -> bool:
    """Returns whether anything is left to keep."""
    if event.kind is EventKind.HUMAN:
        event.text = clean_typed(event.text)
    elif event.kind is EventKind.AGENT:
        event.text = _end(event.text.strip(), MAX_AGENT_CHARS)
    elif event.kind in (EventKind.CALL, EventKind.PICK, EventKind.COMMAND):
        event.text = _start(event.text, MAX_CALL_CHARS)
    else:
        event.text = _start(event.text, MAX_ERROR_CHARS) if event.kind is EventKind.FAILURE else ""
    if event.kind is EventKind.CALL:
        event.folder, event.branch = whole_characters(event.folder), whole_characters(event.branch)
        event.replaced = event.replaced and _start(event.replaced, MAX_CALL_CHARS)
    if event.paths:
        event.paths = tuple(map(_safe if event.tool is Tool.WEB else whole_characters, event.paths))
    if event.question or event.options:
        event.question = _start(event.question, MAX_AGENT_CHARS)
        event.options = tuple(_start(option, MAX_AGENT_CHARS) for option in event.options)
        event.description = _start(event.description, MAX_AGENT_CHARS)
    event.native_id = whole_characters(event.native_id)
    return bool(event.text) or event.kind not in (EventKind.HUMAN, EventKind.AGENT)


def _start(text: str, size: int) -> str:
    return _safe(text[: size + _MARGIN])[:size]


def _end(text: str, size: int) -> str:
    return _safe(text[-size - _MARGIN :])[-size:]


def _safe(text: str) -> str:
    return redact(whole_characters(text))
