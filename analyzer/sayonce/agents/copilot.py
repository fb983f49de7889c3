"""GitHub Copilot's event logs: the CLI's, and those that the chat extension keeps on a remote window's machine."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayonce.agents.base import Agent
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces, RuleFolder, Start
from sayonce.logs.content import user_prose
from sayonce.logs.editors import copilot_text
from sayonce.logs.format import Log, Transcript
from sayonce.logs.logfile import read_head
from sayonce.logs.outline import outline
from sayonce.logs.places import NO_PROJECT, files_in, opened_folder, vs_code_server_folders
from sayonce.logs.recorder import Recorder, option_labels
from sayonce.logs.sidecars import sidecar_lines
from sayonce.logs.unpacking import UnreadableLog
from sayonce.logs.values import as_dict, as_text, dig
from sayonce.model.build import digest
from sayonce.model.events import Event, Tool, Via
from sayonce.system.environment import Environment

_OWN_TYPES = ("session.start", "session.resume", "user.message", "assistant.message", "assistant.turn_start")
_INJECTED = ("<skill-context", "<system_notification>", "<system_reminder>", "<reminder>")
_EXTENSION = "GitHub.copilot-chat"
_TOOL_NAME = re.compile(r"\w(?:[\w.:/@-]*[\w-])?", re.ASCII)
_REJECTED = "The user rejected this tool call"
_ANSWERS = ("User selected: ", "User responded: ")


class CopilotFormat:
    name = "copilot-cli"
    agent = "copilot"
    appends = True

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        remote = (folder / "workspaceStorage" for folder in vs_code_server_folders(environment))
        return [_home(environment) / "session-state", *remote]

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        folders = self.folders(environment, project)
        yield from files_in(folders, "*/events.jsonl", f"*/{_EXTENSION}/transcripts/*.jsonl")
        # The earliest versions name no folder, and such a session is no project's in particular.
        yield from (path for path in files_in(folders, "*.jsonl") if project is None or self._names_folder(path))

    def recognises(self, path: Path, head: str) -> bool:
        return any(record.get("type") in _OWN_TYPES and "data" in record for record in outline(head).records)

    def cwd_in(self, head: str) -> str:
        return next(filter(None, map(_cwd, outline(head).records)), "")

    def read(self, log: Log) -> Iterator[Transcript]:
        recorder, state = Recorder(state=log.state), log.state
        for line, record in log.records():
            kind, data = as_text(record.get("type")), as_dict(record.get("data"))
            recorder.at(line, record.get("timestamp"))
            if record.get("agentId") or data.get("parentToolCallId"):
                continue  # a subagent's
            if kind.startswith("session."):
                state["id"] = state.get("id") or as_text(data.get("sessionId"))
                state["cwd"] = state.get("cwd") or _cwd(record)
            elif kind == "tool.execution_start" and not _TOOL_NAME.fullmatch(as_text(data.get("toolName"))):
                log.skip()
            elif kind == "user.message":
                _record_user(recorder, log, data, record.get("id"))
            elif kind == "system.message":
                scripted = "You are running in non-interactive mode" in as_text(data.get("content"))[:1000]
                state["headless"] = state.get("headless", True) and scripted
            else:
                _record(recorder, kind, data, record.get("id"), state)
        if log.path.parent.parent.name == _EXTENSION:
            window = opened_folder(log.path.absolute().parents[2])
            state["cwd"] = state.get("cwd") or window or _folder_edited(recorder.events)
        id = state.get("id") or (log.path.parent.name if log.path.stem == "events" else log.path.stem)
        yield Transcript(id, state.get("cwd") or _workspace(log.path), recorder.events, state.get("headless", False))

    def _names_folder(self, path: Path) -> bool:
        try:
            return bool(self.cwd_in(read_head(path)))
        except (OSError, UnreadableLog):
            return True  # reading it will report the fault


def _cwd(record: dict[str, Any]) -> str:
    return as_text(dig(record, "data", "context", "cwd"))


def _folder_edited(events: list[Event]) -> str:
    """The remote side of a window seldom keeps the name of its folder."""
    edited = (path for event in events if event.tool in (Tool.EDIT, Tool.WRITE) for path in event.paths)
    return os.path.dirname(next(filter(os.path.isabs, edited), ""))


def _workspace(path: Path) -> str:
    if path.parent.parent.name == _EXTENSION:
        return NO_PROJECT
    lines = sidecar_lines(path.with_name("workspace.yaml"))
    return next((line.removeprefix("cwd:").strip(" '\"") for line in lines if line.startswith("cwd:")), "")


def _record_user(recorder: Recorder, log: Log, data: dict[str, Any], id: object) -> None:
    text = user_prose(log, data.get("content"))
    typed = (data.get("source") or "user") == "user" and not data.get("isAutopilotContinuation")
    if typed and not text.lstrip().startswith(_INJECTED) and digest(text) not in log.state.get("delegated", ()):
        via = Via.QUEUE if data.get("delivery") in ("steering", "queued") else Via.PROMPT
        recorder.typed(copilot_text(text), id, via)


def _record(recorder: Recorder, kind: str, data: dict[str, Any], id: object, state: dict[str, Any]) -> None:
    content, call = as_text(data.get("content")), as_text(data.get("toolCallId"))
    dialogs = state.setdefault("dialogs", {})
    if kind == "assistant.message":
        recorder.reply(content, id)
    elif kind == "abort" and data.get("reason") != "autopilot_credit_limit":
        recorder.interrupt()
    elif kind == "tool.execution_start":
        asked = as_dict(data.get("arguments"))
        if recorder.call(data.get("toolName"), data.get("arguments"), call).tool is Tool.TASK:
            # The extension does not mark a subagent's prompt as such.
            state.setdefault("delegated", []).append(digest(asked.get("prompt")))
        elif data.get("toolName") == "ask_user":
            dialogs[call] = [
                as_text(asked.get("question") or asked.get("message")),
                option_labels(asked.get("choices")),
            ]
    elif kind == "tool.execution_complete":
        _record_outcome(recorder, data, call, dialogs.pop(call, None))


def _record_outcome(recorder: Recorder, data: dict[str, Any], call: str, dialog: list[Any] | None) -> None:
    output = as_text(dig(data, "error", "message")) or as_text(dig(data, "result", "content"))
    if output.startswith(_REJECTED) or dig(data, "error", "code") in ("rejected", "denied"):
        recorder.denial(call, output.partition("User feedback: ")[2])
    elif dialog and output.startswith(_ANSWERS):
        recorder.answer(dialog[0], dialog[1], output.partition(": ")[2])
    else:
        recorder.result(call, output, data.get("success") is False)


def _home(environment: Environment) -> Path:
    return environment.folder("COPILOT_HOME", environment.home / ".copilot")


def _project_files(start: Start, folder: Path) -> MemoryFiles:
    github = folder / ".github"
    rules = RuleFolder(
        github / "instructions", ".instructions.md", lambda front: front.get("applyTo") in ("**", "**/*"), "applyTo"
    )
    return MemoryFiles((github / "copilot-instructions.md", folder / "AGENTS.md"), rules=rules)


def _user_files(start: Start) -> MemoryFiles:
    return MemoryFiles((_home(start.environment) / "copilot-instructions.md",))


AGENT = Agent(
    "copilot",
    (CopilotFormat(),),
    title="Copilot",
    folder_variables=("COPILOT_HOME",),
    memory=MemoryPlaces(_project_files, _user_files, _home, front_matter={".instructions.md": ('applyTo: "**"',)}),
)
