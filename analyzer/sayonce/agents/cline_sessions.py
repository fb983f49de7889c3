"""Cline 4 and its CLI: a session's `ID.messages.json`, with its working folder in `ID.json` beside it."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayonce.logs.content import user_prose
from sayonce.logs.editors import without_context, without_spans, wrapped_text
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.places import NO_PROJECT, files_in
from sayonce.logs.recorder import Recorder, option_labels
from sayonce.logs.sidecars import sidecar_json
from sayonce.logs.values import as_dict, as_list, as_text, content_text, dicts, dig, json_value
from sayonce.model.events import Via
from sayonce.system.environment import Environment

_SUFFIX = ".messages.json"
_COMMAND = re.compile(r'<user_command slash="([^"<>]*)">')
_OWN_PROMPTS = ("[SYSTEM]", "[TASK RESUMPTION]", "The user approved switching to act mode")
_END_OF_OLD_TASK = "Warning: this is a legacy conversation"
_REFUSED = re.compile(r"User denied|(?:denied|rejected) by (?:the )?user|cancelled because the user")


def data_folder(environment: Environment) -> Path:
    return environment.folder("CLINE_DATA_DIR", environment.folder("CLINE_DIR", environment.home / ".cline") / "data")


class ClineSessionFormat:
    name = "cline-session"
    agent = "cline"
    appends = False

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        return [environment.folder("CLINE_SESSION_DATA_DIR", data_folder(environment) / "sessions")]

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        return files_in(self.folders(environment, project), f"*/*{_SUFFIX}")

    def recognises(self, path: Path, head: str) -> bool:
        session = as_dict(outline(head).document)
        if {"agent", "sessionId", "messages"} <= session.keys():
            return True
        messages = dicts(session.get("messages"))[:20]
        named = path.name.endswith(_SUFFIX)
        return any(
            "role" in message
            and ((named and "ts" in message) or content_text(message.get("content")).startswith("<user_input"))
            for message in messages
        )

    def read(self, log: Log) -> Iterator[Transcript]:
        session, stem, folder = as_dict(log.document()), log.path.name.removesuffix(_SUFFIX), log.path.absolute().parent
        manifest = as_dict(sidecar_json(folder / f"{stem}.json"))
        id = as_text(session.get("sessionId")) or stem
        # A subagent's messages lie in its lead's folder.
        if session.get("agent") in ("subagent", "teammate") or (not manifest and _has_manifest(folder)):
            yield Transcript(stem, NO_PROJECT)
            return
        conversation = _Conversation(log)
        conversation.recorder.at(0, manifest.get("started_at"))
        for message in _since_upgrade(as_list(session.get("messages"))):
            conversation.add(message)
        unnamed = NO_PROJECT if folder.name == stem else ""
        cwd = as_text(manifest.get("cwd") or manifest.get("workspace_root")) or unnamed
        yield Transcript(id, cwd, conversation.recorder.events, headless=manifest.get("interactive") is False)


def _has_manifest(folder: Path) -> bool:
    return "cwd" in as_dict(sidecar_json(folder / f"{folder.name}.json"))


def _since_upgrade(messages: list[Any]) -> list[Any]:
    """A task from before version 4 is copied in when resumed, and counts in its own log."""
    marks = (content_text(dig(message, "content")).startswith(_END_OF_OLD_TASK) for message in messages)
    return messages[next((at for at, is_mark in enumerate(marks, 1) if is_mark), 0) :]


class _Conversation:
    def __init__(self, log: Log) -> None:
        self.recorder = Recorder(by_position=True)
        self._log = log
        self._dialogs: dict[str, dict[str, Any]] = {}
        self._wraps = False  # history that was loaded again can have lost its wrappers

    def add(self, message: object) -> None:
        role, content = dig(message, "role"), dig(message, "content")
        self.recorder.at(0, dig(message, "ts") or self.recorder.time)
        if role == "assistant":
            self.recorder.reply(content_text(content))
            for block in dicts(content):
                if block.get("type") == "tool_use":
                    self._call(as_text(block.get("name")), block.get("input"), as_text(block.get("id")))
        elif role == "user":
            for block in dicts(content):
                if block.get("type") == "tool_result":
                    self._result(block, as_text(block.get("tool_use_id")))
            if user_prose(self._log, content) and dig(message, "metadata", "displayRole") in (None, "user"):
                for part in as_list(content) or [content]:
                    self._prompt(content_text([part]), marked=bool(dig(message, "metadata", "kind")))
        elif role not in ("system", "tool"):
            self._log.skip()

    def _prompt(self, raw: str, *, marked: bool) -> None:
        words = wrapped_text(raw, "user_input")
        if words is not None:
            self._wraps = True
        elif marked or not raw.strip() or (raw.lstrip().startswith(("<", "[")) and not _COMMAND.match(raw)):
            return
        elif self._wraps and not _COMMAND.match(raw):
            self._log.not_understood()
            return
        text = raw if words is None else words
        command = _COMMAND.search(text)  # it holds the command's prompt, and what was typed comes after
        text = without_context(without_spans(text, "<user_command ", "</user_command>"))
        if not text.startswith(_OWN_PROMPTS):
            self.recorder.typed(text, via=Via.COMMAND if command else Via.PROMPT)
        self.recorder.command(command[1] if command else "")

    def _call(self, name: str, given: object, id: str) -> None:
        arguments = as_dict(given)
        if name == "run_commands":
            commands = arguments.get("commands", given)
            for number, command in enumerate(as_list(commands) or [commands]):
                self.recorder.call("shell", {"command": _command_line(command)}, _part_id(id, number))
        elif name == "read_files":
            paths = [file.get("path") for file in dicts(arguments.get("files"))] or arguments.get("file_paths")
            self.recorder.call("read", arguments | {"paths": paths}, id)
        elif name == "editor":
            change = {"oldText": arguments.get("old_text"), "newText": arguments.get("new_text")}
            self.recorder.call("edit", arguments | change, id)
        else:
            self.recorder.call(name, given, id)
            if name in ("ask_question", "ask_followup_question"):
                self._dialogs[id] = arguments

    def _result(self, block: dict[str, Any], id: str) -> None:
        content, failed = block.get("content"), block.get("is_error") is True
        output = content_text(content) or as_text(dig(content, "error"))
        # A tool that takes several commands or files gives an outcome for each.
        outcomes = [outcome for outcome in dicts(json_value(content) or content) if "success" in outcome]
        if failed and _REFUSED.search(output[:200]):
            self.recorder.denial(id)
        elif not failed and (dialog := self._dialogs.pop(id, None)):
            self.recorder.answer(as_text(dialog.get("question")), option_labels(dialog.get("options")), output)
        elif not outcomes:
            self.recorder.result(id, output, failed)
        for number, outcome in enumerate(outcomes):
            output = as_text(outcome.get("result")) or as_text(outcome.get("error"))
            self.recorder.result(_part_id(id, number), output, outcome["success"] is False)


def _part_id(id: str, number: int) -> str:
    return f"{id}.{number}" if number else id


def _command_line(command: object) -> str:
    program = as_text(command) or as_text(dig(command, "command") or dig(command, "cmd"))
    return f"{program} {shlex.join(map(as_text, as_list(dig(command, 'args'))))}".rstrip()
