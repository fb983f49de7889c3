"""Collect a conversation's events, counting a prompt once however often it was sent again."""

from typing import Any

from sayonce.model.events import Event
from sayonce.sources.base import Transcript
from sayonce.sources.cleaning import clean_typed

_REMEMBERED = 12  # how many prompts back a rewind is recognised
_COMPARED_CHARS = 200
_REWORDED = 60  # the similarity, out of 100, from which a prompt is taken for an edit of another


class Prompts:
    """All that it remembers is in `state`, so a log read in pieces gives what it gives when read whole."""

    def __init__(self, state: dict[str, Any]) -> None:
        self.events: list[Event] = []
        self._retracted: list[str] = []
        self._state = state
        self._recent: list[dict[str, Any]] = state.setdefault("recent", [])

    def add(self, event: Event, *, scripted: bool | None = False, parent: str = "", timed: bool = True) -> None:
        """Add a typed prompt.

        `scripted` is None where the record does not tell. Prompts with one `parent` are tries at the same turn.
        A prompt is not `timed` if its time is only the session's.
        """
        event.native_id = event.native_id or f"line:{event.line}"
        if scripted and self._state.get("interactive"):
            return
        if scripted:
            self._state["scripted"] = [*self._state.get("scripted", ())[-_REMEMBERED:], event.native_id]
        elif scripted is not None:
            self._state["interactive"] = True
            for id in self._state.pop("scripted", ()):  # a script began the session, and a person took over
                self.retract(id)
        words = clean_typed(event.text[: 2 * _COMPARED_CHARS])[:_COMPARED_CHARS].strip()
        time = event.time if timed else None
        prompt = {"id": event.native_id, "parent": parent, "words": words, "size": len(event.text), "time": time}
        if any(_is_replay(earlier, prompt) for earlier in self._recent):
            return
        for earlier in list(self._recent):
            if self._is_resent(earlier, prompt):
                self.retract(earlier["id"])
        self.events.append(event)
        self._recent.append(prompt)
        del self._recent[:-_REMEMBERED]
        self._state["unanswered"] = event.native_id

    def answered(self) -> None:
        self._state["unanswered"] = ""

    def roll_back(self, count: int) -> None:
        """The person went back over the last prompts, and the next may be one of them reworded."""
        for prompt in self._recent[-count:] if count > 0 else ():
            prompt["undone"] = True

    def retract(self, id: str) -> None:
        self._retracted.append(id)
        self._recent[:] = [prompt for prompt in self._recent if prompt["id"] != id]
        for index in reversed(range(len(self.events))):
            if self.events[index].native_id == id:
                del self.events[index]
                break

    def transcript(self, id: str, cwd: str) -> Transcript:
        return Transcript(id, cwd, self.events, headless="scripted" in self._state, retracted=self._retracted)

    def _is_resent(self, earlier: dict[str, Any], prompt: dict[str, Any]) -> bool:
        if earlier.pop("undone", False) or (prompt["parent"] and earlier["parent"] == prompt["parent"]):
            from rapidfuzz import fuzz

            return fuzz.partial_ratio(earlier["words"], prompt["words"]) >= _REWORDED
        return earlier["id"] == self._state.get("unanswered") and _same_words(earlier, prompt)


def _same_words(earlier: dict[str, Any], prompt: dict[str, Any]) -> bool:
    return bool(earlier["words"] == prompt["words"] and earlier["size"] == prompt["size"])


def _is_replay(earlier: dict[str, Any], prompt: dict[str, Any]) -> bool:
    same_instant = prompt["time"] and prompt["time"] % 1 and earlier["time"] == prompt["time"]
    return bool(same_instant or earlier["id"] == prompt["id"]) and _same_words(earlier, prompt)
