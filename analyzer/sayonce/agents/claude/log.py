"""Claude Code: one JSON Lines file for each session."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayonce.agents.claude.export import ClaudeExportFormat
from sayonce.agents.claude.history import ClaudeHistoryFormat
from sayonce.agents.claude.host import claude_home
from sayonce.agents.claude.queue import Queue
from sayonce.agents.claude.tools import dialog_questions, record_result
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.prompts import Prompts
from sayonce.logs.recorder import Recorder
from sayonce.logs.typed import command_name, is_command, is_interrupt, typed_text
from sayonce.logs.values import UUID, as_dict, as_text, content_text, dig, first_string, parse_time, record_type
from sayonce.model.events import Event, EventKind, Via
from sayonce.system.environment import Environment

_OWN_TYPES = ("file-history-snapshot", "queue-operation", "permission-mode", "last-prompt", "api-request-route")
_OWN_KEYS = frozenset({"parentUuid", "isSidechain", "leafUuid"})
_BOOKKEEPING = re.compile(rb'\{(?:"\w+":(?:"[^"\\]*+"|\w+),)*?"type":"(?:progress|file-history-snapshot)"')
_WORTH_SKIPPING_BYTES = 4096  # shorter lines parse about as fast, and are then counted if damaged
_SCRIPTED_ENTRYPOINTS = ("sdk-cli", "sdk-py", "claude-code-github-action", "mcp")
_NOT_TYPED_FLAGS = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isSynthetic", "planContent")
_WORDLESS_BLOCKS = ("image", "document", "tool_reference", None)
_SAYONCE = re.compile(r"(?:cd \S+ && )?(?:uvx (?:--from \S+ )?|\S*/)?sayonce\b")


class ClaudeFormat:
    name = "claude"
    agent = "claude"
    appends = True

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        return [claude_home(environment) / "projects"]

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        # A folder's name is a lossy form of the path, and a worktree has its own: only `cwd` tells the project.
        for folder in self.folders(environment, project):
            logs = (log for log in folder.glob("*/*.jsonl") if not log.name.startswith("agent-"))
            yield from sorted(logs, key=lambda log: log.parts)

    def recognises(self, path: Path, head: str) -> bool:
        return any(map(_is_own_record, outline(head).records))

    def cwd_in(self, head: str) -> str:
        return first_string(head, "cwd")

    def read(self, log: Log) -> Iterator[Transcript]:
        conversation = _Conversation(log)
        for line, record in log.records(_is_bookkeeping):
            conversation.take(line, record)
        stem = log.path.name.partition(".")[0]
        # A resumed session starts with records that carry the id of the old one.
        name = stem if UUID.fullmatch(stem) else log.state.get("id") or stem
        transcript = conversation.prompts.transcript(name, log.state.get("cwd", ""))
        transcript.client = conversation.client
        yield transcript


def _is_own_record(record: dict[str, Any]) -> bool:
    kind = record_type(record)
    if kind in ("user", "assistant") and "content" in as_dict(record.get("message")):
        return True
    return kind in _OWN_TYPES or (bool(kind) and not _OWN_KEYS.isdisjoint(record))


def _is_bookkeeping(raw: bytes) -> object:
    # Tool results are parsed: searching their bytes for a refusal or a note takes longer than that.
    return len(raw) > _WORTH_SKIPPING_BYTES and _BOOKKEEPING.match(raw, 0, 1024)


class _Conversation:
    def __init__(self, log: Log) -> None:
        self._log = log
        self.client = ""
        self._state = log.state
        self.prompts = Prompts(log.state)
        self._recorder = Recorder(state=log.state)
        self._events = self._recorder.events = self.prompts.events
        self._queue = Queue(log.state, self.prompts)
        self._dialogs: dict[str, Any] = log.state.setdefault("dialogs", {})

    def take(self, line: int, record: dict[str, Any]) -> None:
        handler = _HANDLERS.get(record_type(record))
        if record.get("isSidechain") is True:
            return
        if handler is None:
            # Copies of the requests to the model have no place in the chain of messages.
            if "parentUuid" in record and dig(record, "message", "role") == "user":
                self._log.not_understood()
            return
        if not self._state.get("cwd"):
            self._state["cwd"] = as_text(record.get("cwd"))
        if not self._state.get("id"):
            self._state["id"] = as_text(record.get("sessionId"))
        self.client = as_text(record.get("version")) or self.client
        handler(self, line, record)

    def _queue_operation(self, line: int, record: dict[str, Any]) -> None:
        self._queue.operate(line, record)

    def _blocks(self, record: dict[str, Any]) -> list[dict[str, Any]]:
        """The content of a message. One that has lost it is counted as damaged."""
        message = record.get("message")
        content = message.get("content") if isinstance(message, dict) else None
        if isinstance(content, list):
            return [block if isinstance(block, dict) else {"text": block} for block in content]
        if isinstance(content, dict) and record_type(record) == "user":
            self._log.not_understood()
        elif not isinstance(content, str):
            self._log.skip()
        return [{"text": content}]

    def _assistant(self, line: int, record: dict[str, Any]) -> None:
        if dig(record, "message", "model") == "<synthetic>" or record.get("isApiErrorMessage"):
            self.prompts.stalled()
            return
        self._queue.agent_replied()
        prose, calls = [], []
        for block in self._blocks(record):
            if block.get("type") == "tool_use":
                calls.append(block)
            elif isinstance(text := block.get("text"), str) and text.strip():
                prose.append(text)
        if not prose and not calls:
            return
        self.prompts.answered()
        self._recorder.at(line, record.get("timestamp"))
        self._recorder.reply("\n".join(prose), record.get("uuid"))
        self._recorder.folder, self._recorder.branch = as_text(record.get("cwd")), as_text(record.get("gitBranch"))
        for block in calls:
            self._call(block)

    def _call(self, block: dict[str, Any]) -> None:
        call = self._recorder.call(block.get("name"), block.get("input"), block.get("id"))
        if call.text.endswith("AskUserQuestion"):
            self._dialogs[call.native_id] = dialog_questions(block)
        elif _SAYONCE.match(as_text(dig(block, "input", "skill")) if call.text == "Skill" else call.text):
            self._state["reviewing"] = True

    def _user(self, line: int, record: dict[str, Any]) -> None:
        parts = []
        for block in self._blocks(record):
            if block.get("type") == "tool_result":
                self._result(line, record, block)
            elif isinstance(text := block.get("text"), str):
                parts.append(text)
            elif block.get("type") == "text":
                self._log.skip()
            elif block.get("type") not in _WORDLESS_BLOCKS:
                self._log.not_understood()
        if parts:
            self._prompt(line, record, "\n".join(parts))

    def _result(self, line: int, record: dict[str, Any], result: dict[str, Any]) -> None:
        asked = self._dialogs.pop(as_text(result.get("tool_use_id")), None) if self._dialogs else None
        # The questions that follow a run of this tool are its own, about its suggestions.
        if not (asked and self._state.get("reviewing")):
            self._recorder.at(line, record.get("timestamp"))
            record_result(self._recorder, result, record, asked)

    def _prompt(self, line: int, record: dict[str, Any], raw: str) -> None:
        time = parse_time(record.get("timestamp"))
        if is_interrupt(raw):
            self._events.append(Event(EventKind.INTERRUPT, line, time))
            self.prompts.stalled()
            raw = raw.partition("]")[2]
        elif raw.startswith("Operation stopped by hook"):
            self.prompts.stalled()
        self._queue.delivered(raw)
        self.prompts.note_front_end(raw)
        if _may_be_typed(record) and (text := typed_text(raw)):
            self._state["reviewing"] = False
            via = Via.QUEUE if record.get("promptSource") == "queued" else Via.PROMPT
            id, parent = as_text(record.get("uuid")), as_text(record.get("parentUuid"))
            event = Event(EventKind.HUMAN, line, time, text, id, via=Via.COMMAND if is_command(raw) else via)
            self.prompts.add(event, scripted=record.get("entrypoint") in _SCRIPTED_ENTRYPOINTS, parent=parent)
        if name := command_name(raw):
            self._events.append(Event(EventKind.COMMAND, line, time, name, as_text(record.get("uuid"))))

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


_HANDLERS = {
    "user": _Conversation._user,
    "assistant": _Conversation._assistant,
    "attachment": _Conversation._attachment,
    "queue-operation": _Conversation._queue_operation,
}


def _may_be_typed(record: dict[str, Any]) -> bool:
    if any(record.get(flag) for flag in _NOT_TYPED_FLAGS):
        return False
    if record.get("promptSource") in ("system", "suggestion_accepted") or record.get("turnOrigin") == "scheduled":
        return False
    return as_text(dig(record, "origin", "kind")) in ("", "human")


FORMATS = (ClaudeFormat(), ClaudeHistoryFormat(), ClaudeExportFormat())
