"""Codex rollouts, in all their layouts: one JSON document, bare JSON Lines, envelopes, and paginated envelopes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayonce.agents.codex.host import codex_home
from sayonce.agents.codex.text import typed_words
from sayonce.agents.codex.tools import answer_events, call_events, dialog_questions, outcome_event
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.prompts import Prompts
from sayonce.logs.values import (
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
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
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
        for item in as_list(dig(document, "items")):
            if isinstance(item, dict):
                rollout.item(0, log.state.get("started"), item)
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

    def transcript(self) -> Transcript:
        in_name = _UUID.search(self._log.path.name)
        id = self._state.get("id") or (in_name[0] if in_name else self._log.path.name.partition(".")[0])
        return self._prompts.transcript(id, self._state.get("cwd", ""))

    def take(self, line: int, record: dict[str, Any]) -> None:
        kind, payload = record_type(record), record.get("payload")
        if self._state.get("subagent"):
            return
        if kind in _ENVELOPES:
            time = parse_time(record.get("timestamp"))
            if not isinstance(payload, dict):
                self._log.skip()
            elif kind == "response_item":
                self.item(line, time, payload, enveloped=True)
            elif kind == "event_msg":
                self._event(line, time, payload)
            elif kind == "session_meta":
                self.header(payload)
            else:
                self._note_cwd(as_text(payload.get("cwd")))
        elif not kind and "id" in record and "role" not in record:
            self.header(record)
        else:
            # The bare layout times only the session.
            self.item(line, self._state.get("started"), record)

    def header(self, meta: dict[str, Any]) -> None:
        if "id" in self._state:
            return  # a fork repeats its parent's header
        source = meta.get("source")
        self._state.update(id=as_text(meta.get("id")), started=parse_time(meta.get("timestamp")))
        self._state["subagent"] = isinstance(source, dict) and "custom" not in source
        self._state["exec"] = source in ("exec", "mcp") or meta.get("originator") in ("codex_exec", "codex_sdk_ts")
        self._note_cwd(as_text(meta.get("cwd")))

    def item(self, line: int, time: float | None, item: dict[str, Any], *, enveloped: bool = False) -> None:
        kind, role = item.get("type"), item.get("role")
        if role == "user":
            self._user_item(line, time, item, enveloped)
        elif role == "assistant":
            self._prose(line, time, content_text(item.get("content")))
            for call in dicts(item.get("tool_calls")):
                self._call(line, time, {"call_id": call.get("id"), **as_dict(call.get("function"))})
        elif kind in _CALLS:
            self._call(line, time, item)
        elif kind in ("function_call_output", "custom_tool_call_output") or role == "tool":
            self._output(line, time, item)

    def _event(self, line: int, time: float | None, event: dict[str, Any]) -> None:
        kind = event.get("type")
        if kind == "user_message":
            self._user_event(line, time, event.get("message"))
        elif kind == "agent_message":
            self._prose(line, time, as_text(event.get("message")))
        elif kind == "item_completed" and dig(event, "item", "type") == "UserMessage":
            self._user_event(line, time, dig(event, "item", "content"))
        elif kind == "item_completed" and dig(event, "item", "type") == "AgentMessage":
            self._prose(line, time, content_text(dig(event, "item", "content")))
        elif kind == "turn_aborted" and event.get("reason") in ("interrupted", None):
            self._prompts.events.append(Event(EventKind.INTERRUPT, line, time))
            self._prompts.stalled()
        elif kind == "error":
            self._prompts.stalled()
        elif kind == "thread_rolled_back" and isinstance(event.get("num_turns"), int):
            self._prompts.roll_back(event["num_turns"])

    def _user_event(self, line: int, time: float | None, content: object) -> None:
        if not isinstance(content, str | list):
            self._log.skip()
            return
        self._state["has_events"] = True
        self._prompts.note_front_end(content_text(content))
        for id in self._state.pop("provisional", ()):
            self._prompts.retract(id)
        self._typed(line, time, typed_words(content))

    def _user_item(self, line: int, time: float | None, item: dict[str, Any], enveloped: bool) -> None:
        """An item mixes typed and injected text, so it stands only in a log that has no events for prompts."""
        content = item.get("content")
        if not isinstance(content, str | list):
            self._log.skip()
        elif not self._state.get("has_events"):
            raw = content_text(content)
            if raw.startswith("<environment_context>") and (cwd := _CWD.search(raw)):
                self._note_cwd((cwd[1] or cwd[2]).strip())
            kinds = dig(item, "internal_chat_message_metadata_passthrough", "content_item_kinds")
            id = None if kinds and "user.text" not in as_list(kinds) else self._typed(line, time, typed_words(content))
            if id and enveloped:
                self._state.setdefault("provisional", []).append(id)

    def _typed(self, line: int, time: float | None, words: str) -> str | None:
        self._state["prose"] = ""
        if not words:
            return None
        self._state["prompts"] = self._state.get("prompts", 0) + 1
        event = Event(EventKind.HUMAN, line, time, words, f"prompt:{self._state['prompts']}")
        self._prompts.add(event, scripted=bool(self._state.get("exec")), timed=time != self._state.get("started"))
        return event.native_id

    def _prose(self, line: int, time: float | None, text: str) -> None:
        # Most layouts write it twice, as an item and as an event.
        if text.strip() and (fingerprint := digest(text.strip())) != self._state.get("prose"):
            self._state["prose"] = fingerprint
            self._acted([Event(EventKind.AGENT, line, time, text)])

    def _call(self, line: int, time: float | None, item: dict[str, Any]) -> None:
        self._acted(call_events(item, line, time))
        if questions := dialog_questions(item):
            self._state["dialog"] = [as_text(item.get("call_id")), questions]

    def _output(self, line: int, time: float | None, item: dict[str, Any]) -> None:
        call = as_text(item.get("call_id") or item.get("tool_call_id"))
        output = item.get("output", item.get("content"))
        if self._state.get("dialog", [None])[0] == call:
            self._prompts.events.extend(answer_events(self._state.pop("dialog")[1], output, line, time))
        elif outcome := outcome_event(call, output, line, time):
            self._prompts.events.append(outcome)

    def _acted(self, events: list[Event]) -> None:
        self._prompts.events.extend(events)
        self._prompts.answered()
        self._state.pop("provisional", None)

    def _note_cwd(self, cwd: str) -> None:
        if not self._state.get("cwd"):
            self._state["cwd"] = cwd


FORMATS = (CodexFormat(), CodexDocumentFormat())
