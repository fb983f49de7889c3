"""How an agent's pre-tool hook is installed and answered, and the shapes of tool call that hosts have in common."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sayonce.model.events import Event, EventKind, Tool
from sayonce.system.environment import Environment

_MAX_COMPARED_CHARS = 2_000_000


class GuardHook(NamedTuple):
    settings_file: Callable[[Environment, Path], Path]  # one that is also loaded in the project's subfolders
    event: str
    tools: Mapping[str, Callable[[Any], Iterable[Event]]]  # by tool, the calls in the hook's request
    refusal: Callable[[str], dict[str, Any]]  # the answer that refuses a call, for a reason
    timeout: int  # in the host's own unit
    note: str  # what the person must know or do once the hook is installed
    matcher: str = "{}"  # goes around the tools' names
    folder_key: str = ""  # the argument, if any, by which a call names its working folder
    comments: bool = False  # whether the settings may hold any
    user_level: bool = False  # whether every project loads the settings


def deny_tool_use(reason: str) -> dict[str, Any]:
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": decision}


def call(tool: Tool, text: str, *paths: str) -> Event:
    """The text of an edit or a write is only the lines that it adds."""
    return Event(EventKind.CALL, 0, text=text, tool=tool, paths=paths)


def shell_calls(request: Any) -> Iterator[Event]:
    yield call(Tool.SHELL, request["tool_input"]["command"])


def read_calls(request: Any) -> Iterator[Event]:
    yield call(Tool.READ, "", _path(request))


def write_calls(request: Any) -> Iterator[Event]:
    present = _present_text(os.path.join(request["cwd"], _path(request)))
    yield call(Tool.WRITE, _added(present, request["tool_input"]["content"]), _path(request))


def edit_calls(request: Any) -> Iterator[Event]:
    for edit in request["tool_input"].get("edits") or [request["tool_input"]]:
        new = edit.get("new_string") or edit.get("new_source") or ""
        yield call(Tool.EDIT, _added(edit.get("old_string") or "", new), _path(request))


def _path(request: Any) -> str:
    given = request["tool_input"]
    return given.get("file_path") or given.get("notebook_path") or given.get("absolute_path") or ""


def _present_text(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read(_MAX_COMPARED_CHARS)


def _added(old: str, new: str) -> str:
    present = Counter(line.strip() for line in old.splitlines())
    added = []
    for line in new.splitlines():
        present[line.strip()] -= 1
        if present[line.strip()] < 0:
            added.append(line)
    return "\n".join(added)
