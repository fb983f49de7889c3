"""pi's sessions: JSON Lines, as a list in version 1 and as a tree since."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayonce.agents.base import Agent
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces, Start
from sayonce.logs.content import user_prose
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.places import files_in, folder_of_slug
from sayonce.logs.recorder import Recorder, opening_digest
from sayonce.logs.values import as_dict, as_text, content_text, dicts, dig
from sayonce.model.events import EventKind, Via
from sayonce.system.environment import Environment

_LONE_COMMAND = re.compile(r"/[\w:-]*")
_ATTACHMENT = re.compile(r'\s*<(file|skill) name="([^"\n]*)"[^>\n]*>')
_OWN_PROMPTS = (
    "The conversation history before this point was compacted",
    "The following is a summary of a branch",
)
_OTHER_ROLES = ("assistant", "toolResult", "bashExecution", "custom", "hookMessage", "system")
_REFUSALS = ("Blocked by user", "Tool execution was blocked", "Skipped due to queued user message")


class PiFormat:
    name = "pi"
    agent = "pi"
    appends = True

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        usual = _home(environment) / "sessions"
        return list(dict.fromkeys([usual, environment.folder("PI_CODING_AGENT_SESSION_DIR", usual)]))

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        return files_in(self.folders(environment, project), "*.jsonl", "*/*.jsonl")

    def recognises(self, path: Path, head: str) -> bool:
        return any(
            (record.get("type") == "session" and "cwd" in record and "id" in record)
            or (record.get("type") == "message" and dig(record, "message", "role") is not None)
            for record in outline(head).records
        )

    def cwd_in(self, head: str) -> str:
        headers = (record for record in outline(head).records if record.get("type") == "session")
        return as_text(next(headers, {}).get("cwd"))

    def read(self, log: Log) -> Iterator[Transcript]:
        recorder = Recorder(state=log.state)
        retracted: list[str] = []
        for line, record in log.records():
            recorder.at(line, record.get("timestamp") or dig(record, "message", "timestamp"))
            if record.get("type") == "session":
                log.state.setdefault("id", as_text(record.get("id")))
                log.state.setdefault("cwd", as_text(record.get("cwd")))
            elif dig(record, "message", "role") == "user":
                retracted += _record_user(recorder, log, record)
            elif dig(record, "message", "role") in _OTHER_ROLES:
                _record_agent(recorder, record["message"])
            elif record.get("type") == "message":
                log.skip()
        gone = set(retracted)
        events = [
            event for event in recorder.events if event.kind is not EventKind.HUMAN or event.native_id not in gone
        ]
        id = log.state.get("id") or log.path.stem.rpartition("_")[2]
        yield Transcript(id, log.state.get("cwd") or _folder_named(log.path.parent.name), events, retracted=retracted)


def _folder_named(name: str) -> str:
    """Without its header, a session in pi's own folder must still not pass for any project's."""
    return (folder_of_slug(name) or name) if name.startswith("--") else ""


def _record_user(recorder: Recorder, log: Log, record: dict[str, Any]) -> list[str]:
    """Returns the id of the prompt that this one sends again from the same point of the tree, if any."""
    text, skill = _without_attachments(user_prose(log, record["message"].get("content")))
    if _LONE_COMMAND.fullmatch(text) or text.startswith(_OWN_PROMPTS):
        return []
    # An entry's id is too short to be unique beyond its session.
    id = as_text(record.get("id")) and f"{record['id']}@{as_text(record.get('timestamp'))}"
    turn = recorder.typed(text, id, Via.COMMAND if skill else Via.PROMPT)
    recorder.command(skill)
    if not turn or not id or "parentId" not in record:
        return []
    place = f"{as_text(record['parentId'])} {opening_digest(text)}"
    prompts = log.state.setdefault("prompts", {})
    earlier, prompts[place] = prompts.get(place), id
    return [earlier] if earlier and earlier != id else []


def _without_attachments(text: str) -> tuple[str, str]:
    """The typed words, and the name of the skill that they go with, if any."""
    at, skill = 0, ""
    while (opening := _ATTACHMENT.match(text, at)) and (end := text.find(f"</{opening[1]}>", opening.end())) >= 0:
        at = end + len(f"</{opening[1]}>")
        skill = opening[2] if opening[1] == "skill" else skill
    return text[at:].strip(), skill


def _record_agent(recorder: Recorder, message: dict[str, Any]) -> None:
    if message.get("role") == "assistant":
        recorder.reply(content_text(message.get("content")))
        for block in dicts(message.get("content")):
            if block.get("type") == "toolCall":
                recorder.call(block.get("name"), as_dict(block.get("arguments")), block.get("id"))
        if message.get("stopReason") == "aborted":
            recorder.interrupt()
    elif message.get("role") == "toolResult":
        output, failed = content_text(message.get("content")).strip(), message.get("isError") is True
        if failed and output.endswith(("Command aborted", "Operation aborted")):
            recorder.interrupt()
        elif failed and output.startswith(_REFUSALS):
            recorder.denial(message.get("toolCallId"))
        else:
            recorder.result(message.get("toolCallId"), output, failed)


def _home(environment: Environment) -> Path:
    return environment.folder("PI_CODING_AGENT_DIR", environment.home / ".pi" / "agent")


def _project_files(start: Start, folder: Path) -> MemoryFiles:
    return MemoryFiles((folder / "AGENTS.md", folder / "CLAUDE.md"), first_only=True)


def _user_files(start: Start) -> MemoryFiles:
    return MemoryFiles((_home(start.environment) / "AGENTS.md",))


AGENT = Agent(
    "pi",
    (PiFormat(),),
    title="pi",
    folder_variables=("PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"),
    memory=MemoryPlaces(_project_files, _user_files, _home, climbs="all"),
)
