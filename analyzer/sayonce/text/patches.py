"""Read an `apply_patch` patch. Logs and the guard's hook share this, so that a rule counts what its guard refuses."""

import re
import shlex

from sayonce.model.calls import Call, Tool

_HEADER = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): (.+)")


def patch_calls(patch: str) -> list[Call]:
    """One for each file. An edit's text is the lines that it adds."""
    files: list[tuple[str, list[str], list[str]]] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        if line.startswith(("+", "-")) and files:
            files[-1][1].append(line)
        elif header := _HEADER.match(line):
            if header[1] != "Move to" or not files:
                files.append((header[1], [], []))
            files[-1][2].append(header[2].strip())
    return [_file_call(*file) for file in files]


def _file_call(action: str, changes: list[str], paths: list[str]) -> Call:
    if action == "Delete File":
        return deletion(paths[0])
    added, removed = ("\n".join(line[1:] for line in changes if line[0] == sign) for sign in "+-")
    return Call(Tool.WRITE if action == "Add File" else Tool.EDIT, added, tuple(paths), removed)


def deletion(path: str) -> Call:
    """A deletion by an agent's own tool, as the command that does the same. Only such a command has `paths`."""
    return Call(Tool.SHELL, f"rm -- {shlex.quote(path)}", (path,))
