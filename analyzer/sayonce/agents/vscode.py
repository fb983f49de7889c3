"""Copilot Chat in VS Code: a session is one JSON document, or JSON Lines of changes to one."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayonce.agents.base import Agent
from sayonce.logs.content import user_prose
from sayonce.logs.editors import copilot_text
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.places import (
    belongs_to,
    files_in,
    opened_folder,
    path_of_uri,
    subfolders,
    vs_code_folders,
    vs_code_server_folders,
)
from sayonce.logs.recorder import Recorder
from sayonce.logs.values import as_dict, as_list, as_text, dicts, dig, tidied
from sayonce.system.environment import Environment

_SNAPSHOT, _SET, _PUSH, _DELETE = range(4)
_READ_KEYS = {key.lower(): key for key in ("requests", "message", "text", "response", "isCanceled", "modelState")}
_CANCELLED = 2  # of `modelState.value`
_DENIED = 0  # of `isConfirmed.type`


class _VsCodeFormat:
    agent = "copilot"
    appends = False
    _pattern: str

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        editors = vs_code_folders(environment) + vs_code_server_folders(environment)
        return [folder / "workspaceStorage" for folder in editors]

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        chats = [
            folder / "chatSessions"
            for root in self.folders(environment, project)
            for folder in subfolders(root)
            if (folder / "chatSessions").is_dir() and (project is None or belongs_to(opened_folder(folder), project))
        ]
        return files_in(chats, self._pattern)


class VsCodeJsonFormat(_VsCodeFormat):
    name = "vscode-json"
    _pattern = "*.json"

    def recognises(self, path: Path, head: str) -> bool:
        return _is_session(outline(head).document)

    def read(self, log: Log) -> Iterator[Transcript]:
        yield _transcript(log, as_dict(log.document()))


class VsCodeLinesFormat(_VsCodeFormat):
    name = "vscode-jsonl"
    _pattern = "*.jsonl"

    def recognises(self, path: Path, head: str) -> bool:
        return any(
            "kind" in record and (_is_session(record.get("v")) or as_list(record.get("k"))[:1] == ["requests"])
            for record in outline(head).records
        )

    def read(self, log: Log) -> Iterator[Transcript]:
        session: dict[str, Any] = {}
        for _, change in log.records():
            if change.get("kind") == _SNAPSHOT and _is_session(change.get("v")):
                session = change["v"]
                continue
            try:
                _apply(session, change)
            except (LookupError, TypeError, ValueError, AttributeError):
                log.skip()
        yield _transcript(log, session)


def _is_session(value: object) -> bool:
    session = as_dict(value)
    requests = dicts(session.get("requests"))[:3]
    return "requests" in session and (
        "responderUsername" in session or any(dig(request, "message", "text") is not None for request in requests)
    )


def _apply(session: dict[str, Any], change: dict[str, Any]) -> None:
    *keys, last = as_list(change.get("k"))
    holder: Any = session
    for key in keys:
        holder = holder[key]
    if type(change.get("kind")) is not int:  # true equals 1, but is no kind of change
        raise TypeError("no kind of change")
    if _is_misspelt(last, change.get("v")) and not (keys and keys[0] != "requests"):
        raise KeyError(last)
    if change.get("kind") == _SET:
        holder[last] = change.get("v")
    elif change.get("kind") == _PUSH:
        if not isinstance(change.get("v", [] if "i" in change else None), list):
            raise TypeError("nothing to add, and nothing to cut")
        items = as_list(holder.get(last) if isinstance(holder, dict) else holder[last])
        holder[last] = items[: change.get("i")] + as_list(change.get("v"))
    elif change.get("kind") == _DELETE:
        holder.pop(last, None)


def _is_misspelt(key: object, value: object) -> bool:
    """A change may bring a new key, so a wrong one shows only by its likeness to ours, or by the turns under it."""
    if not isinstance(key, str) or key in _READ_KEYS.values():
        return False
    return tidied(key) in _READ_KEYS or any("requestId" in item and "message" in item for item in dicts(value))


def _transcript(log: Log, session: dict[str, Any]) -> Transcript:
    recorder = Recorder(by_position=True)
    for request in as_list(session.get("requests")):
        if not isinstance(request, dict):
            log.skip()
            continue
        recorder.at(0, request.get("timestamp") or session.get("creationDate"))
        if not request.get("confirmation") and not request.get("isSystemInitiated"):
            recorder.typed(copilot_text(user_prose(log, dig(request, "message", "text"))), request.get("requestId"))
        _record_response(recorder, dicts(request.get("response")))
        if request.get("isCanceled") is True or dig(request, "modelState", "value") == _CANCELLED:
            recorder.interrupt()
    chats = log.path.absolute().parent
    cwd = opened_folder(chats.parent) if chats.name == "chatSessions" else ""
    return Transcript(as_text(session.get("sessionId")) or log.path.stem, cwd, recorder.events)


def _record_response(recorder: Recorder, items: list[dict[str, Any]]) -> None:
    prose: list[str] = []
    for item in items:
        kind = item.get("kind")
        if kind is None:
            prose.append(as_text(item.get("value")))
        elif kind in ("toolInvocationSerialized", "textEditGroup"):
            recorder.reply("".join(prose).strip("`\n "))
            prose.clear()
            (_record_edit if kind == "textEditGroup" else _record_call)(recorder, item)
    recorder.reply("".join(prose))


def _record_edit(recorder: Recorder, item: dict[str, Any]) -> None:
    edits = [{"newText": edit.get("text")} for group in as_list(item.get("edits")) for edit in dicts(group)]
    recorder.call("edit", {"path": dig(item, "uri", "fsPath") or dig(item, "uri", "path"), "edits": edits})


def _record_call(recorder: Recorder, item: dict[str, Any]) -> None:
    data, id = as_dict(item.get("toolSpecificData")), item.get("toolCallId")
    uris = as_dict(dig(item, "invocationMessage", "uris"))
    arguments = {
        "command": dig(data, "commandLine", "original") or data.get("command"),
        "path": path_of_uri(next(iter(uris), "")),
    }
    recorder.call(item.get("toolId"), arguments, id)
    if item.get("isConfirmed") is False or dig(item, "isConfirmed", "type") == _DENIED:
        recorder.denial(id)
    else:
        output = as_text(dig(data, "terminalCommandOutput", "text"))
        failed = bool(dig(item, "resultDetails", "isError"))
        recorder.result(id, output, failed, dig(data, "terminalCommandState", "exitCode"))


AGENT = Agent("vscode", (VsCodeJsonFormat(), VsCodeLinesFormat()))
