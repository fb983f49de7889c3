"""Follow what a person typed into Claude Code while it was working.

A queued message is delivered later as a prompt, or pulled back, or handed to the model in mid-turn. In the last case
older clients keep no other copy of it.
"""

import re
from typing import Any

from sayonce.model.events import Event, EventKind, Via
from sayonce.sources.cleaning import clean_typed
from sayonce.sources.prompts import Prompts
from sayonce.sources.values import content_text, parse_time
from sayonce.sources.wrappers import typed_text

_MOST_WAITING = 32
_MOST_ABSORBED = 8
_COMMAND = re.compile(r"/[\w:-]+(?:\s|$)")


class Queue:
    def __init__(self, state: dict[str, Any], prompts: Prompts) -> None:
        self._state = state
        self._prompts = prompts
        # Each entry has `line`, `time` and `text`, which is empty where nobody typed it.
        self._waiting: list[dict[str, Any]] = state.setdefault("waiting", [])
        self._absorbed: list[dict[str, Any]] = state.setdefault("absorbed", [])

    def operate(self, line: int, record: dict[str, Any]) -> None:
        operation = record.get("operation")
        raw = content_text(record.get("content"))
        if operation == "enqueue":
            self._waiting.append({"line": line, "time": parse_time(record.get("timestamp")), "text": _words(raw)})
            del self._waiting[:-_MOST_WAITING]
        elif operation == "dequeue":
            self._state["dequeued"] = self._state.get("dequeued", 0) + 1
        elif operation == "popAll":
            self._waiting[:] = [entry for entry in self._waiting if not entry["text"]]
        elif operation == "remove":
            self._settle_dequeued()
            entries = [entry for entry in self._waiting if not raw or entry["text"] == _words(raw)]
            if entries:
                self._absorb(entries[0])

    def delivered(self, raw: str) -> None:
        """A message reached the conversation in a record of its own, which is the copy that counts."""
        if not self._waiting and not self._absorbed:
            self._state["dequeued"] = 0
            return
        words = _words(raw)
        for entry in list(self._waiting):
            joined = entry["text"] and self._state.get("dequeued") and entry["text"] in words
            if joined or (words and entry["text"] == words):
                self._waiting.remove(entry)
                self._state["dequeued"] = max(self._state.get("dequeued", 0) - 1, 0)
                if entry["text"] == words:
                    return
        for entry in self._absorbed:
            if entry["text"] == words:
                self._absorbed.remove(entry)
                self._prompts.retract(_id(entry))
                return

    def agent_replied(self) -> None:
        self._settle_dequeued()
        self._absorbed.clear()

    def _settle_dequeued(self) -> None:
        """Drop the entries that left the queue in a form that could not be matched."""
        if count := self._state.get("dequeued"):
            for entry in sorted(self._waiting, key=lambda entry: bool(entry["text"]))[:count]:
                self._waiting.remove(entry)
            self._state["dequeued"] = 0

    def _absorb(self, entry: dict[str, Any]) -> None:
        self._waiting.remove(entry)
        if entry["text"]:
            event = Event(EventKind.HUMAN, entry["line"], entry["time"], entry["text"], _id(entry), via=Via.QUEUE)
            self._prompts.add(event, scripted=None)
            self._absorbed.append(entry)
            del self._absorbed[:-_MOST_ABSORBED]


def _words(raw: str) -> str:
    # Cleaned at once, because the queue is stored between reads.
    return "" if _COMMAND.match(raw) else clean_typed(typed_text(raw))


def _id(entry: dict[str, Any]) -> str:
    return f"queue:{entry['line']}"
