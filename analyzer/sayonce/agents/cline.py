"""Cline up to version 3, and Roo Code: each task's `ui_messages.json` holds what the chat panel showed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayonce.agents.base import Agent
from sayonce.agents.cline_sessions import ClineSessionFormat, data_folder
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces, RuleFolder, Start
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.places import NO_PROJECT, files_in, vs_code_folders, vs_code_server_folders
from sayonce.logs.recorder import Recorder, option_labels
from sayonce.logs.toolcalls import arguments_of
from sayonce.logs.values import as_text, dicts
from sayonce.system.environment import Environment

_EXTENSIONS = ("saoudrizwan.claude-dev", "rooveterinaryinc.roo-cline")
_WORKING_FOLDER = re.compile(r"# Current (?:Working|Workspace) Directory \((.{1,1000}?)\) Files")
_END_OF_BLOCK = re.compile(r"\n(?:>{7}|\+{7}) REPLACE")
_COMMAND_RESULT = re.compile(r"\[execute_command for .{0,8000}?\] Result:\s*", re.DOTALL)


class ClineFormat:
    name = "cline"
    agent = "cline"
    appends = False

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        editors = vs_code_folders(environment, "Cursor") + vs_code_server_folders(environment, "Cursor")
        in_editors = [editor / "globalStorage" / name / "tasks" for editor in editors for name in _EXTENSIONS]
        return [data_folder(environment) / "tasks", *in_editors]

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        # A task's folder is named only deep within its log, so the project is told when that is read.
        return files_in(self.folders(environment, project), "*/ui_messages.json")

    def recognises(self, path: Path, head: str) -> bool:
        return any("ts" in item and item.get("type") in ("say", "ask") for item in outline(head).items)

    def read(self, log: Log) -> Iterator[Transcript]:
        recorder = Recorder(by_position=True)
        cwd = ""
        dialog: dict[str, Any] = {}
        printed: list[str] = []
        for position, message in enumerate(log.items()):
            if not isinstance(message, dict):
                log.skip()
                continue
            recorder.at(0, message.get("ts"))
            kind, text = as_text(message.get("say") or message.get("ask")), as_text(message.get("text"))
            if kind == "api_req_started":
                request = as_text(arguments_of(text).get("request"))
                found = None if cwd else _WORKING_FOLDER.search(request)
                cwd = found[1] if found else cwd
                recorder.result(output=_command_result(request) or "\n".join(printed))
                printed.clear()
            elif kind == "command_output":
                printed.append(text)
            elif kind in ("task", "user_feedback") and not isinstance(message.get("text", ""), str):
                log.not_understood()
            elif kind == "user_feedback" and text in (options := _options(dialog)):
                recorder.answer(as_text(dialog.get("question")), options, text)
            elif kind in ("task", "user_feedback") or (kind == "text" and position == 0):
                recorder.typed(text)
            else:
                dialog = arguments_of(text) if kind == "followup" else dialog
                _record_agent(recorder, kind, text)
        recorder.result(output="\n".join(printed))
        task = log.path.absolute().parent
        if task.parent.name == "tasks":
            cwd = cwd or NO_PROJECT
        yield Transcript(task.name if log.path.name == "ui_messages.json" else log.path.stem, cwd, recorder.events)


def _command_result(request: str) -> str:
    """The panel shows a command's output, but only the next request to the model has its exit code."""
    heading = _COMMAND_RESULT.match(request)
    return request[heading.end() :].partition("<environment_details>")[0].strip() if heading else ""


def _options(dialog: dict[str, Any]) -> list[str]:
    return option_labels(dialog.get("options")) or [
        as_text(item.get("answer")) for item in dicts(dialog.get("suggest"))
    ]


def _record_agent(recorder: Recorder, kind: str, text: str) -> None:
    if kind in ("text", "completion_result"):
        recorder.reply(text)
    elif kind in ("followup", "plan_mode_respond"):
        asked = arguments_of(text)
        recorder.reply(as_text(asked.get("question") or asked.get("response") or asked.get("input")))
    elif kind == "command":
        recorder.call("execute_command", {"command": text.removesuffix("REQ_APP")})
    elif kind == "tool":
        call = arguments_of(text)
        content = as_text(call.get("diff")) or as_text(call.get("content"))
        blocks = (block.partition("\n=======\n") for block in _END_OF_BLOCK.split(content))
        edits = [{"oldText": old, "newText": new} for old, divider, new in blocks if divider]
        recorder.call(call.get("tool"), {"path": call.get("path"), "edits": edits or [{"newText": content}]})
    elif kind in ("diff_error", "error"):
        recorder.result(output=text, failed=True)
    elif kind == "resume_task":
        recorder.interrupt()


def _project_files(start: Start, folder: Path) -> MemoryFiles:
    rules = RuleFolder(folder / ".clinerules", ".md", lambda front: "paths" not in front, "paths")
    return MemoryFiles((folder / ".clinerules", folder / "AGENTS.md"), rules=rules)


AGENT = Agent(
    "cline",
    (ClineFormat(), ClineSessionFormat()),
    title="Cline",
    memory=MemoryPlaces(_project_files, climbs="no", never_created=(".clinerules", "AGENTS.md")),
    folder_variables=("CLINE_DIR", "CLINE_DATA_DIR", "CLINE_SESSION_DATA_DIR"),
)
