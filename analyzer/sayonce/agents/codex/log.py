"""Codex rollouts, in all their layouts: one JSON document, bare JSON Lines, envelopes, and paginated envelopes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayonce.agents.codex.dialogs import Dialogs
from sayonce.agents.codex.history import CodexHistoryFormat
from sayonce.agents.codex.host import codex_home
from sayonce.agents.codex.text import typed_words
from sayonce.agents.codex.tools import Calls
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.prompts import Prompts
from sayonce.logs.recorder import Recorder
from sayonce.logs.values import (
    UUID,
    as_dict,
    as_list,
    as_text,
    content_text,
    dicts,
    dig,
    first_string,
    parse_time,
    record_type,
)
from sayonce.model.build import digest
from sayonce.model.events import Event, EventKind
from sayonce.system.environment import Environment

_ENVELOPES = ("response_item", "event_msg", "session_meta", "turn_context")
_CWD = re.compile(r"<cwd>([^<\n]+)</cwd>|Current working directory: ([^<\n]+)")
_IMPORTED_TURN = "external-import-turn-"
_IMPORTED_TOOL_USE = re.compile(
    r"\[external_agent_tool_(call|result)\b.*?(?:\[/external_agent_tool_\1\]|\Z)|<EXTERNAL SESSION IMPORTED>", re.DOTALL
)
_WORDLESS_PARTS = re.compile(r".*(?:image|audio)|skill|mention|")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call")


class _Codex:
    agent = "codex"
    patterns: tuple[str, ...]

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        return [codex_home(environment) / "sessions", codex_home(environment) / "archived_sessions"]

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        for folder in self.folders(environment, project):
            yield from sorted(self._logs_under(folder))

    def _logs_under(self, folder: Path) -> Iterator[Path]:
        for day, _, names in os.walk(folder):  # `rglob` would list each folder twice
            yield from (
                Path(day, name) for name in names if name.startswith("rollout-") and name.endswith(self.patterns)
            )


class CodexFormat(_Codex):
    name = "codex"
    appends = True
    patterns = (".jsonl", ".jsonl.zst", ".jsonl.gz")

    def recognises(self, path: Path, head: str) -> bool:
        return any(map(_is_own_record, outline(head).records))

    def cwd_in(self, head: str) -> str:
        return first_string(head, "cwd") if '"session_meta"' in head else ""

    def read(self, log: Log) -> Iterator[Transcript]:
        rollout = _Rollout(log)
        for line, record in log.records():
            rollout.take(line, record)
        yield rollout.transcript()


class CodexDocumentFormat(_Codex):
    name = "codex-json"
    appends = False
    patterns = (".json",)

    def recognises(self, path: Path, head: str) -> bool:
        document = as_dict(outline(head).document)
        session = document.get("session")
        return isinstance(session, dict) and ("items" in document or "instructions" in session)

    def read(self, log: Log) -> Iterator[Transcript]:
        document = log.document()
        rollout = _Rollout(log)
        rollout.header(as_dict(dig(document, "session")))
        rollout.at(0, log.state.get("started"))
        for item in as_list(dig(document, "items")):
            if isinstance(item, dict):
                rollout.item(item)
            else:
                log.skip()
        transcript = rollout.transcript()
        position = 0  # a document has no lines to cite
        for event in transcript.events:
            position += event.kind is EventKind.HUMAN
            event.line = max(position, 1)
        yield transcript


def _is_own_record(record: dict[str, Any]) -> bool:
    if record.get("type") == "message":
        return "role" in record and any(block.get("type") == "input_text" for block in dicts(record.get("content")))
    enveloped = record.get("type") in _ENVELOPES and "payload" in record
    return enveloped or record.get("record_type") == "state" or {"id", "timestamp", "instructions"} <= record.keys()


class _Rollout:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._state = log.state
        self._prompts = Prompts(log.state)
        self._recorder = Recorder(state=log.state)
        self._recorder.events = self._prompts.events
        self._calls = Calls(log.state, self._recorder, self._prompts)
        self._dialogs = Dialogs(log.state, self._recorder)

    def transcript(self) -> Transcript:
        in_name = UUID.search(self._log.path.name)
        id = self._state.get("id") or (in_name[0] if in_name else self._log.path.name.partition(".")[0])
        transcript = self._prompts.transcript(id, self._state.get("cwd", ""))
        transcript.rendering = "imported" in self._state  # so the original counts, where it is known too
        return transcript

    def take(self, line: int, record: dict[str, Any]) -> None:
        kind, payload = record_type(record), record.get("payload")
        if self._state.get("subagent"):
            return
        if kind in _ENVELOPES:
            self.at(line, self._state.get("true_time") or record.get("timestamp"))
            if not isinstance(payload, dict):
                self._log.skip()
            elif kind == "response_item":
                self.item(payload, enveloped=True)
            elif kind == "event_msg":
                self._event(payload)
            elif kind == "session_meta":
                self.header(payload)
            else:
                self._note_cwd(as_text(payload.get("cwd")))
        elif not kind and "id" in record and "role" not in record:
            self.header(record)
        else:
            # The bare layout times only the session.
            self.at(line, self._state.get("started"))
            self.item(record)

    def at(self, line: int, time: object) -> None:
        self._recorder.at(line, time)

    def header(self, meta: dict[str, Any]) -> None:
        if "id" in self._state:
            return  # a fork repeats its parent's header
        source = meta.get("source")
        self._state.update(id=as_text(meta.get("id")), started=parse_time(meta.get("timestamp")))
        self._state["subagent"] = isinstance(source, dict) and "custom" not in source
        self._state["exec"] = source in ("exec", "mcp") or meta.get("originator") in ("codex_exec", "codex_sdk_ts")
        self._state["branch"] = as_text(dig(meta, "git", "branch"))
        self._note_cwd(as_text(meta.get("cwd")))

    def item(self, item: dict[str, Any], *, enveloped: bool = False) -> None:
        kind, role = item.get("type"), item.get("role")
        if role == "user":
            self._user_item(item, enveloped)
        elif role == "assistant":
            self._prose(content_text(item.get("content")))
            for call in dicts(item.get("tool_calls")):
                self._call({"call_id": call.get("id"), **as_dict(call.get("function"))})
        elif kind in _CALLS:
            self._call(item)
        elif kind in ("function_call_output", "custom_tool_call_output") or role == "tool":
            id = as_text(item.get("call_id") or item.get("tool_call_id"))
            output = item.get("output", item.get("content"))
            self._dialogs.take_output(id, output)
            self._calls.end(id, output)

    def _event(self, event: dict[str, Any]) -> None:
        kind = event.get("type")
        if kind == "user_message":
            self._user_event(event.get("message"))
        elif kind == "agent_message":
            self._prose(as_text(event.get("message")))
        elif kind == "item_completed":
            self._completed(as_dict(event.get("item")))
        elif kind in ("task_started", "turn_started"):
            self._start_turn(event)
        elif kind == "turn_aborted" and event.get("reason") in ("interrupted", None):
            self._recorder.interrupt()
            self._prompts.stalled()
        elif kind == "error":
            self._prompts.stalled()
        elif kind == "thread_rolled_back" and isinstance(event.get("num_turns"), int):
            self._prompts.roll_back(event["num_turns"])

    def _completed(self, item: dict[str, Any]) -> None:
        kind = item.get("type")
        if kind == "UserMessage":
            self._user_event(item.get("content"))
        elif kind == "AgentMessage":
            self._prose(content_text(item.get("content")))
        elif kind == "CommandExecution":
            self._calls.executed(item)

    def _start_turn(self, event: dict[str, Any]) -> None:
        """The records of a turn that was imported from another agent have the time of the import."""
        self._state.pop("true_time", None)
        if as_text(event.get("turn_id")).startswith(_IMPORTED_TURN):
            self._state.update(imported=True, true_time=parse_time(event.get("started_at")))

    def _user_event(self, content: object) -> None:
        if not self._is_readable(content):
            return
        self._state["has_events"] = True
        self._prompts.note_front_end(content_text(content))
        for id in self._state.pop("provisional", ()):
            self._prompts.retract(id)
        self._dialogs.take_message(content)
        self._typed(typed_words(content))

    def _user_item(self, item: dict[str, Any], enveloped: bool) -> None:
        """An item mixes typed and injected text, so it stands only in a log that has no events for prompts."""
        content = item.get("content")
        if not self._is_readable(content):
            return
        self._dialogs.take_message(content)
        if not self._state.get("has_events"):
            raw = content_text(content)
            if raw.startswith("<environment_context>") and (cwd := _CWD.search(raw)):
                self._note_cwd((cwd[1] or cwd[2]).strip())
            kinds = dig(item, "internal_chat_message_metadata_passthrough", "content_item_kinds")
            id = None if kinds and "user.text" not in as_list(kinds) else self._typed(typed_words(content))
            if id and enveloped:
                self._state.setdefault("provisional", []).append(id)

    def _is_readable(self, content: object) -> bool:
        unknown = (part for part in dicts(content) if "text" not in part)
        if isinstance(content, dict) or not all(_WORDLESS_PARTS.fullmatch(record_type(part)) for part in unknown):
            self._log.not_understood()
        elif not isinstance(content, str | list):
            self._log.skip()
        return isinstance(content, str | list)

    def _typed(self, words: str) -> str | None:
        self._state["prose"] = ""
        if not words:
            return None
        self._state["prompts"] = self._state.get("prompts", 0) + 1
        line, time = self._recorder.line, self._recorder.time
        event = Event(EventKind.HUMAN, line, time, words, f"prompt:{self._state['prompts']}")
        self._prompts.add(event, scripted=bool(self._state.get("exec")), timed=time != self._state.get("started"))
        return event.native_id

    def _prose(self, text: str) -> None:
        if "imported" in self._state:
            text = _IMPORTED_TOOL_USE.sub("", text)
        # Most layouts write it twice, as an item and as an event.
        if text.strip() and (fingerprint := digest(text.strip())) != self._state.get("prose"):
            self._state["prose"] = fingerprint
            self._recorder.reply(text)
            self._acted()

    def _call(self, item: dict[str, Any]) -> None:
        self._calls.begin(item)
        self._dialogs.ask(item)
        self._acted()

    def _acted(self) -> None:
        self._prompts.answered()
        self._state.pop("provisional", None)

    def _note_cwd(self, cwd: str) -> None:
        self._state["turn_cwd"] = cwd or self._state.get("turn_cwd", "")
        if not self._state.get("cwd"):
            self._state["cwd"] = cwd


FORMATS = (CodexFormat(), CodexDocumentFormat(), CodexHistoryFormat())
