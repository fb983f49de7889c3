"""GitHub Copilot CLI's event logs."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayonce.agents.base import Agent
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces, RuleFolder
from sayonce.logs.format import Log, Transcript
from sayonce.logs.logfile import read_head
from sayonce.logs.outline import outline
from sayonce.logs.places import files_in
from sayonce.logs.recorder import Recorder, option_labels
from sayonce.logs.sidecars import sidecar_lines
from sayonce.logs.unpacking import UnreadableLog
from sayonce.logs.values import as_dict, as_text, dig
from sayonce.model.events import Via
from sayonce.system.environment import Environment

_OWN_TYPES = ("session.start", "session.resume", "user.message", "assistant.message", "assistant.turn_start")
_INJECTED = ("<skill-context", "<system_notification>", "<system_reminder>", "<reminder>")
_TOOL_NAME = re.compile(r"\w(?:[\w.:/@-]*[\w-])?", re.ASCII)
_REJECTED = "The user rejected this tool call"
_ANSWERS = ("User selected: ", "User responded: ")


class CopilotFormat:
    name = "copilot-cli"
    agent = "copilot"
    appends = True

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        return [_home(environment) / "session-state"]

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        folders = self.folders(environment, project)
        yield from files_in(folders, "*/events.jsonl")
        # The earliest versions name no folder, and such a session is no project's in particular.
        yield from (path for path in files_in(folders, "*.jsonl") if project is None or self._names_folder(path))

    def recognises(self, path: Path, head: str) -> bool:
        return any(record.get("type") in _OWN_TYPES and "data" in record for record in outline(head).records)

    def cwd_in(self, head: str) -> str:
        return next(filter(None, map(_cwd, outline(head).records)), "")

    def read(self, log: Log) -> Iterator[Transcript]:
        recorder, state = Recorder(), log.state
        for line, record in log.records():
            kind, data = as_text(record.get("type")), as_dict(record.get("data"))
            recorder.at(line, record.get("timestamp"))
            if record.get("agentId") or data.get("parentToolCallId"):
                continue  # a subagent's
            if kind.startswith("session."):
                state["id"] = state.get("id") or as_text(data.get("sessionId"))
                state["cwd"] = state.get("cwd") or _cwd(record)
            elif _is_damaged(kind, data):
                log.skip()
            elif kind == "system.message":
                scripted = "You are running in non-interactive mode" in as_text(data.get("content"))[:1000]
                state["headless"] = state.get("headless", True) and scripted
            else:
                _record(recorder, kind, data, record.get("id"), state.setdefault("dialogs", {}))
        id = state.get("id") or (log.path.parent.name if log.path.stem == "events" else log.path.stem)
        yield Transcript(id, state.get("cwd") or _workspace(log.path), recorder.events, state.get("headless", False))

    def _names_folder(self, path: Path) -> bool:
        try:
            return bool(self.cwd_in(read_head(path)))
        except (OSError, UnreadableLog):
            return True  # reading it will report the fault


def _is_damaged(kind: str, data: dict[str, Any]) -> bool:
    if kind == "tool.execution_start":
        return not _TOOL_NAME.fullmatch(as_text(data.get("toolName")))
    return kind == "user.message" and not isinstance(data.get("content"), str)


def _cwd(record: dict[str, Any]) -> str:
    return as_text(dig(record, "data", "context", "cwd"))


def _workspace(path: Path) -> str:
    lines = sidecar_lines(path.with_name("workspace.yaml"))
    return next((line.removeprefix("cwd:").strip(" '\"") for line in lines if line.startswith("cwd:")), "")


def _record(recorder: Recorder, kind: str, data: dict[str, Any], id: object, dialogs: dict[str, Any]) -> None:
    content, call = as_text(data.get("content")), as_text(data.get("toolCallId"))
    if kind == "user.message":
        typed = (data.get("source") or "user") == "user" and not data.get("isAutopilotContinuation")
        if typed and not content.lstrip().startswith(_INJECTED):
            recorder.typed(content, id, Via.QUEUE if data.get("delivery") in ("steering", "queued") else Via.PROMPT)
    elif kind == "assistant.message":
        recorder.reply(content, id)
    elif kind == "abort" and data.get("reason") != "autopilot_credit_limit":
        recorder.interrupt()
    elif kind == "tool.execution_start":
        recorder.call(data.get("toolName"), data.get("arguments"), call)
        if data.get("toolName") == "ask_user":
            asked = as_dict(data.get("arguments"))
            dialogs[call] = [
                as_text(asked.get("question") or asked.get("message")),
                option_labels(asked.get("choices")),
            ]
    elif kind == "tool.execution_complete":
        _record_outcome(recorder, data, call, dialogs.pop(call, None))


def _record_outcome(recorder: Recorder, data: dict[str, Any], call: str, dialog: list[Any] | None) -> None:
    output = as_text(dig(data, "error", "message")) or as_text(dig(data, "result", "content"))
    exited = output[-80:].rpartition("with exit code ")
    if output.startswith(_REJECTED) or dig(data, "error", "code") in ("rejected", "denied"):
        recorder.denial(call, output.partition("User feedback: ")[2])
    elif data.get("success") is False or (exited[1] and exited[2].endswith(">") and exited[2] != "0>"):
        recorder.failure(call)
    elif dialog and output.startswith(_ANSWERS):
        recorder.answer(dialog[0], dialog[1], output.partition(": ")[2])


def _home(environment: Environment) -> Path:
    return environment.folder("COPILOT_HOME", environment.home / ".copilot")


def _project_files(environment: Environment, project: Path) -> MemoryFiles:
    folder = project / ".github"
    rules = RuleFolder(
        folder / "instructions", ".instructions.md", lambda front: front.get("applyTo") in ("**", "**/*")
    )
    return MemoryFiles((folder / "copilot-instructions.md", project / "AGENTS.md"), rules=rules)


def _user_files(environment: Environment, project: Path) -> MemoryFiles:
    return MemoryFiles((_home(environment) / "copilot-instructions.md",))


AGENT = Agent(
    "copilot",
    (CopilotFormat(),),
    title="Copilot",
    folder_variables=("COPILOT_HOME",),
    memory=MemoryPlaces(_project_files, _user_files, _home, front_matter={".instructions.md": ('applyTo: "**"',)}),
)
