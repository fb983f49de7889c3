"""Codex's tool calls, and how they ended."""

import json
import re
import shlex
from typing import Any

from sayonce.logs.decoding import parse_json
from sayonce.logs.recorder import option_descriptions
from sayonce.logs.values import as_dict, as_list, as_text, content_text, dicts, dig
from sayonce.model.events import Event, EventKind, Tool, Via
from sayonce.text.patches import Call, patch_calls

_SHELLS = re.compile(r"(?:.*[/\\])?(?:(?:ba|z|da|fi)?sh|pwsh|powershell)(?:\.exe)?")
_SHELL_TOOLS = ("shell", "shell_command", "exec_command", "container.exec", "local_shell_call", "unified_exec")
_TOOLS = {
    **dict.fromkeys(("read_file", "view_image"), Tool.READ),
    **dict.fromkeys(("grep_files", "list_dir"), Tool.SEARCH),
    **dict.fromkeys(("web_search", "web_search_call"), Tool.WEB),
    "spawn_agent": Tool.TASK,
}
_PATCH_START = "*** Begin Patch"
_SCRIPT_STRING = re.compile(r"""(\b(?:cmd|command)["']?\s*:\s*)?(["'`])((?:(?!\2)[^\\]|\\.)*+)\2?""", re.DOTALL)
_SCRIPT_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_EXIT_CODE = re.compile(r'(?:^Exit code: |^Process exited with code |(?<!\\)"exit_code": ?)(-?\d{1,10})', re.MULTILINE)
_REFUSED = re.compile(r"[^\n]{0,80}\b(?:rejected by (?:the )?user|blocked by PreToolUse)")
_FAILED = (
    "apply_patch verification failed",
    "failed in sandbox",
    "execution error",
    "Script failed",
    "failed to parse",
)
_NOTE = "user_note: "


def call_events(item: dict[str, Any], line: int, time: float | None) -> list[Event]:
    """One event for a call; several for a patch to several files, or a script that runs several commands."""
    name = as_text(item.get("name") or item.get("type"))
    arguments = _object(item.get("arguments")) or as_dict(item.get("action"))
    given = as_text(item.get("input") or arguments.get("input") or arguments.get("patch"))
    if name in _SHELL_TOOLS:
        calls = _command_calls(arguments.get("command") or arguments.get("cmd"))
    elif name == "apply_patch":
        calls = patch_calls(given)
    else:
        calls = _script_calls(given) if name == "exec" else []
    path = as_text(arguments.get("path") or arguments.get("file_path")) if name in _TOOLS else ""
    calls = calls or [(_TOOLS.get(name, Tool.OTHER), name, (path,) if path else ())]
    id = as_text(item.get("call_id"))
    return [
        Event(EventKind.CALL, line, time, text, f"{id}#{index}" if id and index else id, tool, paths)
        for index, (tool, text, paths) in enumerate(calls)
    ]


def outcome_event(call: str, output: object, line: int, time: float | None) -> Event | None:
    """A failure or a refusal; None if the call went well."""
    text = content_text(dig(output, "content") or output)
    if _REFUSED.match(text):
        return Event(EventKind.DENIAL, line, time, native_id=call)
    if text.startswith(("aborted by user", "aborted")) or "\naborted by user" in text[:60]:
        return Event(EventKind.INTERRUPT, line, time)
    code = _EXIT_CODE.search(text[:300]) or (_EXIT_CODE.search(text[-200:]) if text.startswith("{") else None)
    if (code and int(code[1])) or text.startswith(_FAILED):
        return Event(EventKind.FAILURE, line, time, native_id=call)
    return None


def dialog_questions(item: dict[str, Any]) -> list[dict[str, Any]]:
    if item.get("name") != "request_user_input":
        return []
    return [
        {
            "id": as_text(question.get("id")),
            "question": as_text(question.get("question")),
            "options": [as_text(option.get("label")) for option in dicts(question.get("options"))],
            "descriptions": [*option_descriptions(question.get("options")).items()],  # keys would escape redaction
        }
        for question in dicts(_object(item.get("arguments")).get("questions"))
    ]


def answer_events(asked: list[dict[str, Any]], output: object, line: int, time: float | None) -> list[Event]:
    answers = _object(content_text(output)).get("answers")
    events = []
    for question in asked:
        options = tuple(question["options"])
        for answer in map(as_text, as_list(dig(answers, question["id"], "answers"))):
            if answer and (answer in options or answer != "None of the above"):
                kind, text = EventKind.PICK if answer in options else EventKind.HUMAN, answer.removeprefix(_NOTE)
                event = Event(kind, line, time, text, via=Via.DIALOG, question=question["question"], options=options)
                event.description = dict(question.get("descriptions", ())).get(answer.strip(), "")
                events.append(event)
    return events


def _object(value: object) -> dict[str, Any]:
    try:
        return as_dict(parse_json(value.encode(errors="replace")) if isinstance(value, str) else value)
    except ValueError:
        return {}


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
    return [(Tool.SHELL, script, ())] if script else []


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
