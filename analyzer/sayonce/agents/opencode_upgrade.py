"""OpenCode 2's messages in the form of version 1, whose tables an upgrade copies and leaves in place."""

import re
from typing import Any

from sayonce.agents.opencode_messages import Message, prose_of
from sayonce.logs.values import as_dict, as_text, content_text, dicts, dig

_LOST_ATTACHMENT = re.compile(r"^\[Attachment unavailable after migration: .*\]$", re.MULTILINE)
_NOT_FEEDBACK = ("Permission denied", "This non-interactive run", "The user ")


def from_version_2(line: int, message: dict[str, Any]) -> Message:
    kind = message.get("type")
    info = {"id": message.get("id"), "role": "user" if kind == "synthetic" else kind, "time": message.get("time")}
    if kind == "assistant":
        if dig(message, "error", "type") == "aborted":
            info["error"] = {"name": "MessageAbortedError"}
        content = dicts(message.get("content"))
        return Message(line, info, [_call(item) if item.get("type") == "tool" else item for item in content])
    text = message.get("text")
    text = _LOST_ATTACHMENT.sub("", text) if isinstance(text, str) else None
    return Message(line, info, [{"type": "text", "text": text, "synthetic": kind != "user"}])


def without_copies(new: list[Message], old: list[Message]) -> list[Message]:
    """Leave out of a session's new rows those that its old rows hold."""
    ids = {as_text(message.info.get("id")) for message in old}
    words = set(map(_words, old))
    end = max((message.time for message in old), default=0)
    return [
        message
        for message in new
        if as_text(message.info.get("id")) not in ids and (message.time > end or _words(message) not in words)
    ]


def _words(message: Message) -> tuple[str, ...]:
    return as_text(message.info.get("role")), *prose_of(message.parts).split()


def _call(item: dict[str, Any]) -> dict[str, Any]:
    state = as_dict(item.get("state"))
    kind = dig(state, "error", "type")
    error = as_text(dig(state, "error", "message") or state.get("error"))
    if kind == "permission.rejected":
        feedback = "" if error.startswith(_NOT_FEEDBACK) else error
        error = f"The user rejected permission with the following feedback: {feedback}"
    elif kind in ("aborted", "tool.interrupted") and not error.startswith("The user "):
        error = "Tool execution aborted"
    state = state | {"error": error, "output": content_text(state.get("content") or state.get("output"))}
    return {"type": "tool", "tool": item.get("name"), "callID": item.get("id"), "state": state}
