"""Read the tool call that a host hands to its pre-tool hook, and word the refusal."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import Any

from sayonce.model.events import Event, EventKind, Tool
from sayonce.text.patches import patch_calls

_MAX_COMPARED_BYTES = 2_000_000


def working_folder(request: Any) -> str:
    return os.path.join(request["cwd"], request["tool_input"].get("dir_path") or "")


def calls_in(request: Any) -> Iterator[Event]:
    """An edit's text is only the lines that it adds."""
    tool, given = request["tool_name"], request["tool_input"]
    path = given.get("file_path") or given.get("notebook_path") or given.get("absolute_path") or ""
    if tool in ("Bash", "run_shell_command"):
        yield _call(Tool.SHELL, given["command"])
    elif tool == "apply_patch":
        yield from (_call(kind, text, *paths) for kind, text, paths in patch_calls(given["command"]))
    elif tool in ("Read", "read_file"):
        yield _call(Tool.READ, "", path)
    elif tool in ("Write", "write_file"):
        yield _call(Tool.WRITE, _added(_present_text(os.path.join(request["cwd"], path)), given["content"]), path)
    elif tool in ("Edit", "MultiEdit", "NotebookEdit", "replace"):
        for edit in given.get("edits") or [given]:
            new = edit.get("new_string") or edit.get("new_source") or ""
            yield _call(Tool.EDIT, _added(edit.get("old_string") or "", new), path)


def refusal(agent: str, reason: str) -> dict[str, Any]:
    if agent == "gemini":
        return {"decision": "deny", "reason": reason}
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": decision}


def _call(tool: Tool, text: str, *paths: str) -> Event:
    return Event(EventKind.CALL, 0, text=text, tool=tool, paths=paths)


def _present_text(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read(_MAX_COMPARED_BYTES)


def _added(old: str, new: str) -> str:
    present = Counter(line.strip() for line in old.splitlines())
    added = []
    for line in new.splitlines():
        present[line.strip()] -= 1
        if present[line.strip()] < 0:
            added.append(line)
    return "\n".join(added)
