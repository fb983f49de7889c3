"""Codex's tool calls, and how they ended."""

import json
import posixpath
import re
import shlex
from typing import Any
from urllib.parse import unquote

from sayonce.logs.prompts import Prompts
from sayonce.logs.recorder import Recorder
from sayonce.logs.toolcalls import arguments_of
from sayonce.logs.values import as_dict, as_list, as_text, content_text, dig
from sayonce.model.build import digest
from sayonce.model.calls import Call
from sayonce.model.events import Tool
from sayonce.text.patches import patch_calls
from sayonce.text.regex import lazy_regex

_SHELLS = lazy_regex(r"(?:.*[/\\])?(?:(?:ba|z|da|fi)?sh|pwsh|powershell)(?:\.exe)?")
_SHELL_TOOLS = ("shell", "shell_command", "exec_command", "container.exec", "local_shell_call", "unified_exec")
_TOOLS = {
    **dict.fromkeys(("read_file", "view_image"), Tool.READ),
    **dict.fromkeys(("grep_files", "list_dir"), Tool.SEARCH),
    **dict.fromkeys(("web_search", "web_search_call"), Tool.WEB),
    "spawn_agent": Tool.TASK,
}
_PATCH_START = "*** Begin Patch"
_SCRIPT_STRING = lazy_regex(r"""(\b(?:cmd|command)["']?\s*:\s*)?(["'`])((?:(?!\2)[^\\]|\\.)*+)\2?""", re.DOTALL)
_SCRIPT_ESCAPE = lazy_regex(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_EXIT_CODE = lazy_regex(r'(?<!\\)"exit_code": ?(-?[1-9]\d{0,9})')
_REFUSED = lazy_regex(
    r"[^\n]{0,80}\b(?:rejected by (?:the )?user|blocked by PreToolUse)"
    r"|Script failed\n(?s:.*)^(?:Script error: ?)?[^\n{]{0,80}\b(?:rejected by (?:the )?user|blocked by PreToolUse)",
    re.MULTILINE,
)
_FAILED = (
    "apply_patch verification failed",
    "failed in sandbox",
    "execution error",
    "Script failed",
    "failed to parse",
)
_SCRIPT = "exec"
_POLLS = ("wait", "write_stdin")  # they tell again how an earlier command ended
_STILL_RUNNING = ',"session_id":'  # in the result of a command that a script left in the background
_KILLED = -1  # when the session ended
_REMEMBERED = 32


class Calls:
    """Records each command once.

    A script's commands are first guessed from its text. Newer logs then say what really ran, which replaces the guess.
    """

    def __init__(self, state: dict[str, Any], recorder: Recorder, prompts: Prompts) -> None:
        self._state, self._recorder, self._prompts = state, recorder, prompts
        # By id, the calls that await their output: `name`, whether a command `ran`, and the `commands` still to run.
        self._open: dict[str, dict[str, Any]] = state.setdefault("open_calls", {})

    def begin(self, item: dict[str, Any]) -> None:
        name, id = as_text(item.get("name") or item.get("type")), as_text(item.get("call_id"))
        parts = _parts(name, item)
        self._record(parts, id, _workdir(name, item))
        commands = [digest(part.text) if part.tool is Tool.SHELL else "" for part in parts]
        self._open[id] = {"name": name, "ran": False, "commands": commands}
        if len(self._open) > _REMEMBERED:
            del self._open[next(iter(self._open))]

    def executed(self, item: dict[str, Any]) -> None:
        """Take a `CommandExecution`, whose id is the call's only where the model ran the command directly."""
        parts = _command_calls(item.get("command"))
        if not parts or item.get("source") in ("user_shell", "unified_exec_interaction"):
            return
        self._state["has_executions"] = True
        id, command = as_text(item.get("id")), digest(parts[0][1])
        caller = id if id in self._open else self._caller_of(command)
        call: dict[str, Any] = self._open[caller] if caller is not None else {"name": _SCRIPT, "commands": []}
        call["ran"] = True
        if caller is not None and call["name"] in _SHELL_TOOLS:
            id = caller
        else:
            if caller is not None and command in call["commands"]:
                self._drop_guess(caller, call, call["commands"].index(command))
            self._record(parts, id, unquote(as_text(item.get("cwd")).removeprefix("file://")) or None)
        if item.get("status") == "declined":
            self._recorder.denial(id)
        elif (output := as_text(item.get("aggregated_output"))) or item.get("exit_code") != _KILLED:
            self._recorder.result(id, output, item.get("status") == "failed", item.get("exit_code"))

    def end(self, id: str, output: object) -> None:
        text = content_text(dig(output, "content") or output)
        call = self._open.pop(id, {"name": "", "ran": False, "commands": []})
        unrun = [index for index, command in enumerate(call["commands"]) if command]
        is_told = self._state.get("has_executions")
        if _REFUSED.match(text):
            running = min(text.count(_STILL_RUNNING), len(unrun) - 1)
            self._recorder.denial(_part_id(id, unrun.pop(running)) if unrun else id)
        elif text.startswith("aborted") or "\naborted by user" in text[:60]:
            self._recorder.interrupt()
        elif call["ran"] or (is_told and call["name"] in (_SCRIPT, *_POLLS) and not text.startswith(_FAILED)):
            self._recorder.result(id)
        else:
            self._recorder.result(id, *_outcome(text))
            unrun = unrun[1:]
        if call["name"] == _SCRIPT and is_told:
            for index in unrun:
                self._drop_guess(id, call, index)
        elif call["name"] == _SCRIPT:
            self._open[id] = call  # the first word of what ran may come after a slow command has outlived its script

    def _record(self, parts: list[Call], id: str, workdir: str | None) -> None:
        """Each command starts afresh in its `workdir`, which may be relative to the turn's folder. None is unknown."""
        self._recorder.folder = "" if workdir is None else posixpath.join(self._state.get("turn_cwd", ""), workdir)
        self._recorder.branch = self._state.get("branch", "")
        self._recorder.calls(parts, id)

    def _caller_of(self, command: str) -> str | None:
        """The call that names a command, or else the latest script, which may have put it together."""
        naming = (id for id, call in reversed(self._open.items()) if command in call["commands"])
        scripts = (id for id, call in reversed(self._open.items()) if call["name"] == _SCRIPT)
        return next(naming, next(scripts, None))

    def _drop_guess(self, id: str, call: dict[str, Any], index: int) -> None:
        call["commands"][index] = ""
        if id:
            self._prompts.retract(_part_id(id, index))


def _part_id(call: str, index: int) -> str:
    return f"{call}#{index}" if call and index else call


def _workdir(name: str, item: dict[str, Any]) -> str | None:
    if name == _SCRIPT:
        return None if "workdir" in as_text(item.get("input")) else ""
    arguments = arguments_of(item.get("arguments")) or as_dict(item.get("action"))
    return as_text(arguments.get("workdir") or arguments.get("working_directory"))


def _parts(name: str, item: dict[str, Any]) -> list[Call]:
    """One for a call; several for a patch to several files, or a script that runs several commands."""
    arguments = arguments_of(item.get("arguments")) or as_dict(item.get("action"))
    given = as_text(item.get("input") or arguments.get("input") or arguments.get("patch"))
    if name in _SHELL_TOOLS:
        calls = _command_calls(arguments.get("command") or arguments.get("cmd"))
    elif name == "apply_patch":
        calls = patch_calls(given)
    else:
        calls = _script_calls(given) if name == _SCRIPT else []
    path = as_text(arguments.get("path") or arguments.get("file_path")) if name in _TOOLS else ""
    return calls or [Call(_TOOLS.get(name, Tool.OTHER), name, (path,) if path else ())]


def _outcome(text: str) -> tuple[str, bool, object]:
    """The output, whether the call failed, and the exit code where it is given as JSON."""
    if text.startswith("{") and isinstance((result := arguments_of(text)).get("output"), str):
        return result["output"], False, result.get("exit_code", dig(result, "metadata", "exit_code"))
    code = _EXIT_CODE.search(text) if text.startswith("Script ") else None
    return text, text.startswith(_FAILED), code and int(code[1])


def _command_calls(command: object) -> list[Call]:
    words = [word for word in as_list(command) if isinstance(word, str)]
    if len(words) >= 3 and _SHELLS.fullmatch(words[0]) and words[-2].lower() in ("-c", "-lc", "-command"):
        script = words[-1]
    elif len(words) == 2 and words[0] in ("apply_patch", "applypatch"):
        return patch_calls(words[1])
    else:
        script = as_text(command) or shlex.join(words)
    before, found, _ = script.partition(_PATCH_START)
    if found and ("apply_patch" in before or "applypatch" in before):
        return patch_calls(script)
    return [Call(Tool.SHELL, script)] if script else []


def _script_calls(script: str) -> list[Call]:
    """The commands and patches that a JavaScript call holds as literals."""
    calls = []
    for literal in _SCRIPT_STRING.finditer(script):
        if literal[1] or _PATCH_START in literal[3]:
            text = _SCRIPT_ESCAPE.sub(_unescape, literal[3])
            calls += _command_calls(text) if literal[1] else patch_calls(text)
    return calls


def _unescape(escape: re.Match[str]) -> str:
    return str(json.loads(f'"{escape[0]}"')) if len(escape[1]) > 1 or escape[1] in "nrt" else escape[1]
