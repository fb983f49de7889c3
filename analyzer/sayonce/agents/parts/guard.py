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
    settings_file: Callable[[Environment], Path]  # the user's, which every project loads
    event: str  # before a tool call
    prompt_event: str
    tools: Mapping[str, Callable[[Any], Iterable[Event]]]  # by tool, the calls in the hook's request
    refusal: Callable[[str, str], dict[str, Any]]  # the answer, from the words for the agent and for the person
    note: str = "Restart any session that is open."  # what the person must do once the hook is installed
    matcher: str = "{}"  # goes around the tools' names
    folder_key: str = ""  # the argument, if any, by which a call names its working folder
    comments: bool = False  # whether the settings may hold any
    flat: bool = False  # whether an event lists commands, rather than groups of them
    has_plugin: Callable[[Environment], bool] = lambda environment: False  # one that brings the hook
    obstacle: Callable[[Environment, Path], str] = lambda environment, project: ""  # why the host skips the hook there


def caches_plugin(home: Path) -> bool:
    """Whether the host's copy of the plugin is of a release that has the guards' hook."""
    return any(home.glob("plugins/cache/*/sayonce/*/scripts/guard.py"))


def deny_tool_use(reason: str, line: str) -> dict[str, Any]:
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": decision}


def call(tool: Tool, text: str, *paths: str) -> Event:
    """The text of an edit or a write is only the lines that it adds."""
    return Event(EventKind.CALL, 0, text=text, tool=tool, paths=paths)


def shell_calls(request: Any) -> Iterator[Event]:
    yield call(Tool.SHELL, request["tool_input"].get("command") or "")


def read_calls(request: Any) -> Iterator[Event]:
    yield call(Tool.READ, "", _path(request))


def delete_calls(request: Any) -> Iterator[Event]:
    from sayonce.text.patches import deletion

    yield call(Tool.SHELL, deletion(_path(request)).text, _path(request))


def write_calls(request: Any) -> Iterator[Event]:
    present = _present_text(os.path.join(request["cwd"], _path(request)))
    content = request["tool_input"].get("content") or request["tool_input"].get("contents") or ""
    yield call(Tool.WRITE, _added(present, content), _path(request))


def edit_calls(request: Any) -> Iterator[Event]:
    for edit in request["tool_input"].get("edits") or [request["tool_input"]]:
        new = edit.get("new_string") or edit.get("new_source") or ""
        yield call(Tool.EDIT, _added(edit.get("old_string") or "", new), _path(request))


def _path(request: Any) -> str:
    given = request["tool_input"]
    return given.get("file_path") or given.get("notebook_path") or given.get("absolute_path") or given.get("path") or ""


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
