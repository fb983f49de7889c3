"""Put the tool calls of the many agents, each with names of its own, into one form."""

import shlex
from functools import lru_cache
from typing import Any

from sayonce.logs.values import as_dict, as_list, as_text, dicts, json_value
from sayonce.model.calls import Call
from sayonce.model.events import Tool
from sayonce.text.patches import deletion, patch_calls

# Lower case, with no separators.
_NAMES = {
    Tool.SHELL: "bash shell powershell execcommand executecommand runshellcommand runterminalcmd runterminalcommand"
    " runinterminal runcommand shellcommand localshell execshell execute monitor",
    Tool.READ: "read readfile readmanyfiles view viewfile notebookread",
    Tool.SEARCH: "grep rg glob find ls list listdir listdirectory listfiles grepsearch grepfiles searchfilecontent"
    " searchfiles filesearch globfilesearch ripgreprawsearch codebasesearch searchcodebase semanticsearch"
    " semanticsearchfull findfiles findtextinfiles lsp",
    Tool.EDIT: "edit editfile multiedit replace strreplace searchreplace replacestring multireplacestring insertedit"
    " replaceinfile applypatch patch applydiff notebookedit editnotebook delete deletefile editedexistingfile",
    Tool.WRITE: "write writefile writetofile create createfile newfilecreated",
    Tool.WEB: "webfetch websearch googlewebsearch fetch fetchwebpage",
    Tool.TASK: "task agent runsubagent delegatetoagent invokeagent agentspawn",
}
_TOOLS = {name: tool for tool, names in _NAMES.items() for name in names.split()}
_DELETING = ("delete", "deletefile")
_PATH_KEYS = ("file_path", "filePath", "path", "absolute_path", "target_file", "notebook_path")
_ADDED_KEYS = (
    "new_string",
    "new_source",
    "newString",
    "new_str",
    "newText",
    "code_edit",
    "content",
    "contents",
    "file_text",
)
_REPLACED_KEYS = ("old_string", "oldString", "old_str", "oldText")
_PATCH_KEYS = ("patch", "patchText", "input", "diff")


@lru_cache(maxsize=512)
def tool_named(name: str) -> Tool:
    return _TOOLS.get(_plain(name), Tool.OTHER)


def deletes(name: str) -> bool:
    return _plain(name) in _DELETING


def arguments_of(value: object) -> dict[str, Any]:
    """A call's arguments, which may be an object, JSON text, or a bare patch."""
    if not isinstance(value, str):
        return as_dict(value)
    return {"input": value} if (parsed := json_value(value)) is None else as_dict(parsed)


def describe_calls(name: str, arguments: dict[str, Any]) -> list[Call]:
    """One call, or one for each file of a patch."""
    patch = _first(arguments, _PATCH_KEYS) if tool_named(name) in (Tool.EDIT, Tool.WRITE) else ""
    return patch_calls(patch) or [describe_call(name, arguments)]


def describe_call(name: str, arguments: dict[str, Any]) -> Call:
    tool = tool_named(name)
    if name == "str_replace_editor":
        tool = {"view": Tool.READ, "create": Tool.WRITE}.get(as_text(arguments.get("command")), Tool.EDIT)
    if tool is Tool.SHELL:
        return Call(tool, _command(arguments.get("command") or arguments.get("cmd")))
    path = _first(arguments, _PATH_KEYS)
    paths: tuple[str, ...] = (path,) if path else ()
    if tool is Tool.READ:
        return Call(tool, name, paths or tuple(filter(None, map(as_text, as_list(arguments.get("paths"))))))
    if tool not in (Tool.EDIT, Tool.WRITE):
        return Call(tool, name)
    if path and deletes(name):
        return deletion(path)
    if patch := _first(arguments, _PATCH_KEYS):
        paths = paths or tuple(file for part in patch_calls(patch) for file in part.paths)
        return Call(tool, added_lines(patch), paths, added_lines(patch, "-"))
    edits = [arguments, *dicts(arguments.get("edits"))]
    changes = [(_first(edit, _REPLACED_KEYS), _first(edit, _ADDED_KEYS)) for edit in edits]
    added = "\n".join(filter(None, (new_lines(old, new) for old, new in changes)))
    return Call(tool, added, paths, "\n".join(filter(None, (new_lines(new, old) for old, new in changes))))


def new_lines(old: str, new: str) -> str:
    """The lines that an edit brings in, without those that it only repeats as context."""
    if not old:
        return new
    present = set(old.splitlines())
    return "\n".join(line for line in new.splitlines() if line not in present)


def added_lines(diff: str, sign: str = "+") -> str:
    """With the sign "-", the lines that it removes."""
    return "\n".join(line[1:] for line in diff.split("\n") if line[:1] == sign and line[:4] != f"{sign * 3} ")


def _plain(name: str) -> str:
    return name.removeprefix("copilot_").removesuffix("_v2").replace("_", "").replace("-", "").lower()


def _first(arguments: dict[str, Any], keys: tuple[str, ...]) -> str:
    return next((text for key in keys if (text := as_text(arguments.get(key)))), "")


def _command(command: object) -> str:
    if not isinstance(command, list):
        return as_text(command)
    words = [word for word in command if isinstance(word, str)]
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc", "-Command") else shlex.join(words)
