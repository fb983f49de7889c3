"""Read the calls in a hook's request."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import Any

from sayonce.model.calls import Call, Shape, Tool
from sayonce.text.patches import deletion, patch_calls

_MAX_COMPARED_CHARS = 2_000_000


def calls_in(shape: Shape, given: Any, cwd: str) -> Iterator[Call]:
    """`given` is the tool's input. The text of an edit or a write is only the lines that it adds."""
    path = given.get("file_path") or given.get("notebook_path") or given.get("absolute_path") or given.get("path") or ""
    match shape:
        case "shell":
            yield Call(Tool.SHELL, given.get("command") or "")
        case "read":
            yield Call(Tool.READ, "", (path,))
        case "write":
            content = given.get("content") or given.get("contents") or ""
            yield Call(Tool.WRITE, _added(_present_text(os.path.join(cwd, path)), content), (path,))
        case "edit":
            for edit in given.get("edits") or [given]:
                new = edit.get("new_string") or edit.get("new_source") or ""
                yield Call(Tool.EDIT, _added(edit.get("old_string") or "", new), (path,))
        case "delete":
            yield deletion(path)
        case "patch":
            yield from patch_calls(given["command"])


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
