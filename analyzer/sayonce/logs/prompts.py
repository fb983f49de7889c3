"""Collect a conversation's events, counting a prompt once however often it was sent again."""

from typing import Any

from sayonce.logs.clean import clean_typed
from sayonce.logs.format import Transcript
from sayonce.model.build import digest
from sayonce.model.events import Event

_REMEMBERED = 12  # how many prompts back a rewind is recognised
_COMPARED_CHARS = 200
_REWORDED = 70  # the similarity, out of 100, from which a second try is taken for an edit of the first

_Prompt = dict[str, Any]


class Prompts:
    """All that it remembers is in `state`, so a log read in pieces gives what it gives when read whole."""

    def __init__(self, state: dict[str, Any]) -> None:
        self.events: list[Event] = []
        self._retracted: list[str] = []
        self._state = state
        self._recent: list[_Prompt] = state.setdefault("recent", [])

    def add(self, event: Event, *, scripted: bool | None = False, parent: str = "", timed: bool = True) -> None:
        """Add a typed prompt.

        `scripted` is None where the record does not tell. Prompts with one `parent` are tries at the same turn.
        A prompt is not `timed` if its time is only the session's.
        """
        event.native_id = event.native_id or f"line:{event.line}"
        if not self._admit(event.native_id, scripted):
            return
        words = clean_typed(event.text)
        prompt = {"id": event.native_id, "parent": parent, "start": words[:_COMPARED_CHARS], "hash": digest(words)}
        # Only a time with a fraction of a second is exact enough to prove a copy.
        instant = event.time if timed and event.time and event.time % 1 else None
        tries = self._earlier_tries(parent)
        stalled = self._recent[-1:] if self._state.pop("stalled", False) else []
        copies = [old for old in self._recent if old["id"] == prompt["id"] or (instant and old["instant"] == instant)]
        self._state["pending"] = True
        if any(old["hash"] == prompt["hash"] for old in tries + stalled + copies):
            return
        for old in tries:
            if _is_reworded(old["start"], prompt["start"]):
                self.retract(old["id"])
        self.events.append(event)
        self._recent.append({**prompt, "instant": instant})
        del self._recent[:-_REMEMBERED]

    def note_front_end(self, raw: str) -> None:
        """A desktop app drives the agent as a script would, but says so in what it sends, and a person types in it."""
        if raw.lstrip().startswith(("<system_instruction>", "<system-instruction>")):
            self._state["front_end"] = True

    def answered(self) -> None:
        self._state["pending"] = self._state["stalled"] = False

    def stalled(self) -> None:
        """The agent was stopped, or failed. If it had not answered, the same words next are only a resend."""
        self._state["stalled"] = bool(self._state.get("pending"))

    def roll_back(self, count: int) -> None:
        """The person went back over the last prompts, and the next may be one of them again."""
        self._state["undone"] = [prompt["id"] for prompt in self._recent[-count:]] if count > 0 else []

    def retract(self, id: str) -> None:
        self._retracted.append(id)
        self._recent[:] = [prompt for prompt in self._recent if prompt["id"] != id]
        for index in reversed(range(len(self.events))):
            if self.events[index].native_id == id:
                del self.events[index]
                break

    def transcript(self, id: str, cwd: str) -> Transcript:
        return Transcript(id, cwd, self.events, headless="scripted" in self._state, retracted=self._retracted)

    def _admit(self, id: str, scripted: bool | None) -> bool:
        """Once a person has typed in a session, what a script sends to it no longer counts."""
        if scripted and not self._state.get("front_end"):
            if self._state.get("interactive"):
                return False
            self._state.setdefault("scripted", []).append(id)
        elif scripted is not None:
            self._state["interactive"] = True
            for earlier in self._state.pop("scripted", ()):
                self.retract(earlier)
        return True

    def _earlier_tries(self, parent: str) -> list[_Prompt]:
        undone = self._state.pop("undone", [])
        return [old for old in self._recent if old["id"] in undone or (parent and old["parent"] == parent)]


def _is_reworded(earlier: str, later: str) -> bool:
    from rapidfuzz import fuzz

    # An edit changes a few words, or adds any amount at the end.
    return max(fuzz.ratio(earlier, later), fuzz.ratio(earlier, later[: len(earlier)])) >= _REWORDED
