"""Read an `apply_patch` patch. Logs and the guard's hook share this, so that a rule counts what its guard refuses."""

import re
import shlex

from sayonce.model.events import Tool

Call = tuple[Tool, str, tuple[str, ...]]  # the tool, text and paths of a CALL event

_HEADER = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): (.+)")


def patch_calls(patch: str) -> list[Call]:
    """One for each file. An edit's text is the lines that it adds."""
    files: list[tuple[str, list[str], list[str]]] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        if line.startswith("+") and files:
            files[-1][1].append(line[1:])
        elif header := _HEADER.match(line):
            if header[1] != "Move to" or not files:
                files.append((header[1], [], []))
            files[-1][2].append(header[2].strip())
    return [
        deletion(paths[0])
        if action == "Delete File"
        else (Tool.WRITE if action == "Add File" else Tool.EDIT, "\n".join(added), tuple(paths))
        for action, added, paths in files
    ]


def deletion(path: str) -> Call:
    """A deletion by an agent's own tool, as the command that does the same. Only such a command has `paths`."""
    return Tool.SHELL, f"rm -- {shlex.quote(path)}", (path,)
