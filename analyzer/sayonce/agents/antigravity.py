"""Antigravity CLI: the steps of each conversation, as JSON Lines."""

import os
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from sayonce.agents.base import Agent
from sayonce.logs.content import user_prose
from sayonce.logs.editors import without_context, wrapped_text
from sayonce.logs.format import Log, Transcript
from sayonce.logs.logfile import open_log
from sayonce.logs.outline import outline
from sayonce.logs.places import NO_PROJECT, files_in, path_of_uri, subfolders
from sayonce.logs.recorder import Recorder
from sayonce.logs.sidecars import sidecar_json
from sayonce.logs.values import as_dict, as_text, dicts, json_value, parse_time
from sayonce.model.events import Event, EventKind
from sayonce.system.environment import Environment

_GENERATED = ".system_generated"
_TRANSCRIPTS = ("transcript_full.jsonl", "transcript.jsonl")  # the second cuts long fields short
_EDITING_TOOLS = ("replace_file_content", "multi_replace_file_content")
_ARGUMENTS = {
    "CommandLine": "command",
    "AbsolutePath": "path",
    "TargetFile": "path",
    "CodeContent": "content",
    "TargetContent": "oldText",
    "ReplacementContent": "newText",
}
_SAME_PROMPT_SECONDS = 60


class AntigravityFormat:
    name = "antigravity"
    agent = "antigravity"
    appends = False  # compaction rewrites it

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        return [environment.home / ".gemini" / "antigravity-cli"]

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        (home,) = self.folders(environment, project)
        found = {folder.name: path for folder in subfolders(home / "brain") if (path := _transcript_in(folder))}
        yield from found.values()
        # The first versions kept only a closed format. Listing it has `doctor` say that it is unread.
        yield from (path for path in files_in([home / "conversations"], "*.pb", "*.db") if path.stem not in found)

    def recognises(self, path: Path, head: str) -> bool:
        return any({"step_index", "source", "type"} <= record.keys() for record in outline(head).records)

    def read(self, log: Log) -> Iterator[Transcript]:
        recorder, ran_in = Recorder(), ""
        waiting: deque[str] = deque()  # a result names no call, but they come in order
        for line, step in log.records():
            recorder.at(line, step.get("created_at"))
            if step.get("type") == "USER_INPUT":
                _record_user(recorder, log, step)
            elif step.get("type") == "PLANNER_RESPONSE":
                recorder.reply(as_text(step.get("content")))
                waiting.clear()
                for call in dicts(step.get("tool_calls")):
                    waiting.append(f"{line}.{len(waiting)}")
                    arguments = _arguments(call.get("args"))
                    ran_in = ran_in or as_text(arguments.get("Cwd"))
                    name = "edit" if call.get("name") in _EDITING_TOOLS else call.get("name")
                    recorder.call(name, arguments, waiting[-1])
            elif waiting and (step.get("source") == "MODEL" or step.get("type") == "ERROR_MESSAGE"):
                _record_result(recorder, waiting.popleft(), step)
            elif "<USER_REQUEST>" in as_text(step.get("content")) and step.get("source") == "USER_EXPLICIT":
                log.not_understood()
        yield _transcript(log.path.absolute(), recorder.events, ran_in)


def _transcript_in(conversation: Path) -> Path | None:
    return next(files_in([conversation / _GENERATED / "logs"], *_TRANSCRIPTS), None)


def _record_user(recorder: Recorder, log: Log, step: dict[str, Any]) -> None:
    if step.get("source") == "USER_EXPLICIT":
        raw = user_prose(log, step.get("content"))
        request = wrapped_text(raw, "USER_REQUEST")
        recorder.typed(without_context(raw) if request is None else request)


def _arguments(given: object) -> dict[str, Any]:
    """In the shorter transcript each value is JSON text of its own."""
    values = {key: json_value(value) or value for key, value in as_dict(given).items()}
    edits = [_arguments(chunk) for chunk in dicts(values.get("ReplacementChunks"))]
    return {_ARGUMENTS.get(key, key): value for key, value in values.items()} | {"edits": edits}


def _record_result(recorder: Recorder, call: str, step: dict[str, Any]) -> None:
    error = as_text(step.get("error"))
    lines = (error or as_text(step.get("content"))).split("\n")
    output = "\n".join(line.lstrip("\t") for line in lines if not line.startswith(("Created At:", "Completed At:")))
    if "user denied permission" in error.lower():
        recorder.denial(call)
    else:
        recorder.result(call, output.strip(), step.get("status") == "ERROR" or bool(error))


def _transcript(path: Path, events: list[Event], ran_in: str) -> Transcript:
    ran_in = ran_in if os.path.isabs(ran_in) else ""
    conversation = next((folder.parent for folder in path.parents if folder.name == _GENERATED), None)
    if conversation is None:
        return Transcript(f"{path.parent.name}/{path.stem}", ran_in, events)
    home, id = conversation.parent.parent, conversation.name
    prompts = [event for event in events if event.kind is EventKind.HUMAN]
    history = _history(home / "history.jsonl")
    listed = _listed_folder(history, id, prompts)
    latest = as_dict(sidecar_json(home / "cache" / "last_conversations.json"))
    cwd = listed or next((folder for folder in latest if latest[folder] == id), "") or ran_in or NO_PROJECT
    # Scripts and subagents prompt as a person does, but only a person's prompts are in the history.
    headless = bool(history) and not listed and len(prompts) == 1
    return Transcript(id, path_of_uri(cwd) or cwd, events, headless, rendering=path != _transcript_in(conversation))


def _listed_folder(history: dict[str, list[dict[str, Any]]], id: str, prompts: list[Event]) -> str:
    entries = history.get(id, [])
    if not entries and prompts:  # the first prompt is listed before its conversation has an id
        entries = [
            entry
            for entry in history.get(prompts[0].text, [])
            if abs((parse_time(entry.get("timestamp")) or 0) - (prompts[0].time or 0)) < _SAME_PROMPT_SECONDS
        ]
    return as_text(entries[-1].get("workspace")) if entries else ""


def _history(path: Path) -> dict[str, list[dict[str, Any]]]:
    """The prompts typed, by their conversation or else their words."""
    return _history_as_of(path, path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else {}


@lru_cache(maxsize=1)
def _history_as_of(path: Path, size: int, changed: int) -> dict[str, list[dict[str, Any]]]:
    entries = defaultdict(list)
    with open_log(path) as log:
        for _, entry in log.records():
            entries[as_text(entry.get("conversationId") or entry.get("display")).strip()].append(entry)
    return entries


AGENT = Agent("antigravity", (AntigravityFormat(),))
