"""Follow what a person typed into Claude Code while it was working.

A queued message is later delivered as a prompt (`dequeue`), pulled back (`popAll`), or handed to the model in mid-turn
(`remove`). In the last case older clients keep no other copy of it, and newer ones add an attachment.
"""

from typing import Any

from sayonce.logs.clean import clean_typed
from sayonce.logs.prompts import Prompts
from sayonce.logs.typed import is_typed_command, typed_text
from sayonce.logs.values import content_text, parse_time
from sayonce.model.events import Event, EventKind, Via

_REMEMBERED = 16


class Queue:
    def __init__(self, state: dict[str, Any], prompts: Prompts) -> None:
        self._state = state
        self._prompts = prompts
        # Typed messages, each with its `line`, `time` and `text`: those not yet sent, and those sent in mid-turn.
        self._waiting: list[dict[str, Any]] = state.setdefault("waiting", [])
        self._absorbed: list[dict[str, Any]] = state.setdefault("absorbed", [])

    def operate(self, line: int, record: dict[str, Any]) -> None:
        operation, raw = record.get("operation"), content_text(record.get("content"))
        words = _words(raw)
        if operation == "enqueue" and words:
            self._waiting.append({"line": line, "time": parse_time(record.get("timestamp")), "text": words})
            del self._waiting[:-_REMEMBERED]
        elif operation == "dequeue":
            self._state["dequeued"] = True
        elif operation == "popAll":
            self._waiting.clear()
        elif operation == "remove":
            # It seldom says which message it means, but a turn takes in all that wait.
            for entry in [entry for entry in self._waiting if not raw or entry["text"] == words]:
                self._absorb(entry)

    def delivered(self, raw: str, *, attached: bool = False) -> None:
        """A message reached the conversation in a record of its own, which is the copy that counts."""
        words = _words(raw) if self._waiting or self._absorbed else ""
        if not words:
            return
        dequeued = self._state.get("dequeued") and not attached
        if entry := _find(self._waiting, words):
            self._waiting.remove(entry)
        elif (attached or dequeued) and (entry := _find(self._absorbed[::-1], words)):
            self._absorbed.remove(entry)
            self._prompts.retract(_id(entry))
        elif dequeued:  # several were joined into one prompt, or one was expanded
            self._waiting[:] = [entry for entry in self._waiting[1:] if entry["text"] not in words]

    def agent_replied(self) -> None:
        self._state["dequeued"] = False

    def _absorb(self, entry: dict[str, Any]) -> None:
        self._waiting.remove(entry)
        event = Event(EventKind.HUMAN, entry["line"], entry["time"], entry["text"], _id(entry), via=Via.QUEUE)
        self._prompts.add(event, scripted=None)
        self._absorbed.append(entry)
        del self._absorbed[:-_REMEMBERED]


def _words(raw: str) -> str:
    # Cleaned at once, because the queue is stored between reads.
    return "" if is_typed_command(raw) else clean_typed(typed_text(raw))


def _find(entries: list[dict[str, Any]], words: str) -> dict[str, Any] | None:
    return next((entry for entry in entries if entry["text"] == words), None)


def _id(entry: dict[str, Any]) -> str:
    return f"queue:{entry['line']}"
