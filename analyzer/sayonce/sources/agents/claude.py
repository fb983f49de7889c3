"""Claude Code: one JSON Lines file for each session."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayonce.environment import Environment
from sayonce.model.events import Event, EventKind, Via
from sayonce.sources.agents.claude_queue import Queue
from sayonce.sources.agents.claude_tools import call_event, dialog_questions, result_events
from sayonce.sources.base import Log, Transcript
from sayonce.sources.outline import outline
from sayonce.sources.prompts import Prompts
from sayonce.sources.values import as_dict, as_text, content_text, dicts, dig, first_string, parse_time
from sayonce.sources.wrappers import is_command, is_interrupt, typed_text

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_OWN_TYPES = ("file-history-snapshot", "queue-operation", "permission-mode", "last-prompt", "api-request-route")
_OWN_KEYS = frozenset({"parentUuid", "isSidechain", "leafUuid"})
_BOOKKEEPING = re.compile(rb'\{(?:"\w+":(?:"[^"\\]*+"|\w+),)*?"type":"(?:progress|file-history-snapshot)"')
_WORTH_SKIPPING_BYTES = 4096  # shorter lines parse about as fast, and are then counted if damaged
_SCRIPTED_ENTRYPOINTS = ("sdk-cli", "sdk-py", "claude-code-github-action", "mcp")
_NOT_TYPED_FLAGS = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isSynthetic", "planContent")
_SAYONCE = re.compile(r"(?:cd \S+ && )?(?:uvx (?:--from \S+ )?|\S*/)?sayonce\b")
_OPEN_DIALOGS = 4


class ClaudeReader:
    name = "claude"
    agent = "claude"
    appends = True

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        return [environment.claude_home / "projects"]

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        # A folder's name is a lossy form of the path, and a worktree has its own: only `cwd` tells the project.
        for folder in self.folders(environment, project):
            yield from sorted(log for log in folder.glob("*/*.jsonl") if not log.name.startswith("agent-"))

    def recognises(self, path: Path, head: str) -> bool:
        return any(map(_is_own_record, outline(head).records))

    def cwd_in(self, head: str) -> str:
        return first_string(head, "cwd")

    def read(self, log: Log) -> Iterator[Transcript]:
        conversation = _Conversation(log.state)
        for line, record in log.records(_is_bookkeeping):
            if not conversation.take(line, record):
                log.skip()
        stem = log.path.name.partition(".")[0]
        # A resumed session starts with records that carry the id of the old one.
        name = stem if _UUID.fullmatch(stem) else log.state.get("id") or stem
        yield conversation.prompts.transcript(name, log.state.get("cwd", ""))


def _is_own_record(record: dict[str, Any]) -> bool:
    kind = record.get("type")
    if kind in ("user", "assistant") and "content" in as_dict(record.get("message")):
        return True
    return kind in _OWN_TYPES or (kind is not None and not _OWN_KEYS.isdisjoint(record))


def _is_bookkeeping(raw: bytes) -> object:
    return len(raw) > _WORTH_SKIPPING_BYTES and _BOOKKEEPING.match(raw, 0, 1024)


class _Conversation:
    def __init__(self, state: dict[str, Any]) -> None:
        self._state = state
        self.prompts = Prompts(state)
        self._events = self.prompts.events
        self._queue = Queue(state, self.prompts)
        self._dialogs: dict[str, Any] = state.setdefault("dialogs", {})

    def take(self, line: int, record: dict[str, Any]) -> bool:
        """Returns False for a message that has lost its content."""
        kind = record.get("type")
        if kind not in ("user", "assistant", "attachment", "queue-operation") or record.get("isSidechain") is True:
            return True
        if not self._state.get("cwd"):
            self._state["cwd"] = as_text(record.get("cwd"))
        if not self._state.get("id"):
            self._state["id"] = as_text(record.get("sessionId"))
        if kind == "queue-operation":
            self._queue.operate(line, record)
        elif kind == "attachment":
            self._attachment(line, record)
        else:
            message = record.get("message")
            content = message.get("content") if isinstance(message, dict) else None
            if not isinstance(content, str | list):
                return False
            if kind == "user":
                self._user(line, record, content)
            else:
                self._assistant(line, record, content)
        return True

    def _assistant(self, line: int, record: dict[str, Any], content: str | list[Any]) -> None:
        if record["message"].get("model") == "<synthetic>" or record.get("isApiErrorMessage"):
            self.prompts.stalled()
            return
        self._queue.agent_replied()
        time = parse_time(record.get("timestamp"))
        if prose := content_text(content).strip():
            self._events.append(Event(EventKind.AGENT, line, time, prose, as_text(record.get("uuid"))))
            self.prompts.answered()
        for block in dicts(content):
            if block.get("type") == "tool_use":
                call = call_event(block, line, time)
                self._events.append(call)
                self.prompts.answered()
                if _runs_sayonce(block):
                    self._state["reviewing"] = True
                if questions := dialog_questions(block):
                    self._dialogs[call.native_id] = questions
                    if len(self._dialogs) > _OPEN_DIALOGS:
                        del self._dialogs[next(iter(self._dialogs))]

    def _user(self, line: int, record: dict[str, Any], content: str | list[Any]) -> None:
        results = [block for block in dicts(content) if block.get("type") == "tool_result"]
        for result in results:
            asked = self._dialogs.pop(as_text(result.get("tool_use_id")), None)
            # The questions that follow a run of this tool are its own, about its suggestions.
            if not (asked and self._state.get("reviewing")):
                self._events += result_events(result, record, line, asked)
        if results and len(results) == len(content):
            return
        parts = [content] if isinstance(content, str) else [content_text([block]) for block in content]
        raw = "\n".join(part for part in parts if part)
        time = parse_time(record.get("timestamp"))
        if any(map(is_interrupt, parts)):
            self._events.append(Event(EventKind.INTERRUPT, line, time))
            raw = "\n".join(part for part in parts if not is_interrupt(part))
        if raw.startswith("Operation stopped by hook") or any(map(is_interrupt, parts)):
            self.prompts.stalled()
        if not raw:
            return
        self._queue.delivered(raw)
        if _may_be_typed(record) and (text := typed_text(raw)):
            self._state["reviewing"] = False
            via = (
                Via.COMMAND if is_command(raw) else Via.QUEUE if record.get("promptSource") == "queued" else Via.PROMPT
            )
            event = Event(EventKind.HUMAN, line, time, text, as_text(record.get("uuid")), via=via)
            self.prompts.add(event, scripted=_is_scripted(record), parent=as_text(record.get("parentUuid")))

    def _attachment(self, line: int, record: dict[str, Any]) -> None:
        attachment = as_dict(record.get("attachment"))
        if attachment.get("type") != "queued_command":
            return
        raw = content_text(attachment.get("prompt"))
        self._queue.delivered(raw, attached=True)
        typed = (
            attachment.get("commandMode") in ("prompt", None) and _may_be_typed(attachment) and _may_be_typed(record)
        )
        if typed and (text := typed_text(raw)):
            time = parse_time(record.get("timestamp"))
            event = Event(EventKind.HUMAN, line, time, text, as_text(record.get("uuid")), via=Via.QUEUE)
            self.prompts.add(event, scripted=None)


def _runs_sayonce(call: dict[str, Any]) -> bool:
    return bool(_SAYONCE.match(as_text(dig(call, "input", "command") or dig(call, "input", "skill"))))


def _may_be_typed(record: dict[str, Any]) -> bool:
    if any(record.get(flag) for flag in _NOT_TYPED_FLAGS):
        return False
    if record.get("promptSource") in ("system", "suggestion_accepted") or record.get("turnOrigin") == "scheduled":
        return False
    return as_text(dig(record, "origin", "kind")) in ("", "human")


def _is_scripted(record: dict[str, Any]) -> bool:
    return record.get("entrypoint") in _SCRIPTED_ENTRYPOINTS


READERS = (ClaudeReader(),)
