"""Gemini CLI's sessions: one JSON document in older versions, and JSON Lines since."""

import os
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

from sayonce.agents.gemini.history import History
from sayonce.agents.gemini.host import gemini_home
from sayonce.agents.gemini.messages import record_messages
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.places import belongs_to, files_in, subfolders
from sayonce.logs.recorder import Recorder
from sayonce.logs.sidecars import sidecar_json, sidecar_lines
from sayonce.logs.values import as_dict, as_text, dicts, dig
from sayonce.model.events import Event, EventKind
from sayonce.system.environment import Environment
from sayonce.system.git import worktrees


class _GeminiFormat:
    agent = "gemini"
    appends = False  # later records restate, rewind and copy earlier ones
    _pattern: str

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        return [gemini_home(environment) / "tmp"]

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        folders = subfolders(gemini_home(environment) / "tmp")
        if project is not None and folders:
            hashes = {_hash(folder) for folder in (project, *worktrees(project), *subfolders(project))}
            named = _registered(gemini_home(environment))
            folders = [
                folder
                for folder in folders
                if folder.name in hashes or belongs_to(_marked_root(folder) or named.get(folder.name, ""), project)
            ]
        return files_in((folder / "chats" for folder in folders), self._pattern)


class GeminiJsonFormat(_GeminiFormat):
    name = "gemini-json"
    _pattern = "session-*.json"

    def recognises(self, path: Path, head: str) -> bool:
        return _is_session(outline(head).document)

    def read(self, log: Log) -> Iterator[Transcript]:
        document = as_dict(log.document())
        history = History(log)
        history.add(0, {"$set": document})
        yield _transcript(log.path, history, Recorder(by_position=True))


class GeminiLinesFormat(_GeminiFormat):
    name = "gemini-jsonl"
    _pattern = "session-*.jsonl"

    def recognises(self, path: Path, head: str) -> bool:
        shape = outline(head)
        return not _is_session(shape.document) and any(
            ("projectHash" in record and "sessionId" in record) or "$set" in record or record.get("type") == "gemini"
            for record in shape.records
        )

    def read(self, log: Log) -> Iterator[Transcript]:
        history = History(log)
        for line, record in log.records():
            history.add(line, record)
        yield _transcript(log.path, history, Recorder())


def _is_session(document: Any) -> bool:
    if not isinstance(document, dict) or "messages" not in document:
        return False
    messages = dicts(document["messages"])[:20]
    return "projectHash" in document or any(
        "content" in message and "role" not in message and message.get("type") in ("user", "gemini")
        for message in messages
    )


def _transcript(path: Path, history: History, recorder: Recorder) -> Transcript:
    id = as_text(history.header.get("sessionId")) or path.stem
    if history.header.get("kind") == "subagent":
        return Transcript(id)
    chats = path.absolute().parent
    folder = chats.parent if chats.name == "chats" else None
    prompts = sidecar_json(folder / "logs.json") if folder else None
    typed = {as_text(prompt.get("message")).strip() for prompt in dicts(prompts) if prompt.get("sessionId") == id}
    record_messages(recorder, history.messages(), typed)
    cwd = _working_folder(folder, as_text(history.header.get("projectHash")), recorder.events)
    return Transcript(id, cwd, recorder.events, headless=not typed and _never_typed(recorder.events, prompts))


def _never_typed(events: list[Event], prompts: object) -> bool:
    """The log has no mark for a headless run, but only the interactive client lists its prompts in `logs.json`."""
    listed = {as_text(prompt.get("message")).strip() for prompt in dicts(prompts)}
    said = [event.text for event in events if event.kind is EventKind.HUMAN]
    # Editors that drive Gemini list nothing either, and there a conversation is a person's.
    return bool(listed) and len(set(said)) == 1 and listed.isdisjoint(said)


def _working_folder(folder: Path | None, project_hash: str, events: list[Event]) -> str:
    known = _registered(folder.parent.parent) if folder else {}
    if folder and (root := _marked_root(folder) or known.get(folder.name)):
        return root
    # Older versions keep only a hash of the path, which can at least confirm a guess.
    touched = dict.fromkeys(Path(path) for event in events for path in event.paths if os.path.isabs(path))
    guesses = dict.fromkeys([*map(Path, known.values()), *(parent for path in touched for parent in path.parents)])
    return next((str(guess) for guess in guesses if _hash(guess) == project_hash), "")


def _marked_root(folder: Path) -> str:
    return "".join(sidecar_lines(folder / ".project_root")[:1]).strip()


def _registered(home: Path) -> dict[str, str]:
    """The project that each of Gemini's folders stands for."""
    projects = as_dict(dig(sidecar_json(home / "projects.json"), "projects"))
    return {name: root for root, name in projects.items() if isinstance(name, str)}


def _hash(folder: Path) -> str:
    return sha256(str(folder).encode(errors="replace")).hexdigest()


FORMATS = (GeminiJsonFormat(), GeminiLinesFormat())
