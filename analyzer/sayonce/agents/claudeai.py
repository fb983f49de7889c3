"""Claude.ai's data export: the archive, or its `conversations.json`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayonce.agents.base import Agent
from sayonce.logs.content import user_prose
from sayonce.logs.exports import ExportFormat, branch, conversations
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.recorder import Recorder
from sayonce.logs.values import as_text, dicts, parse_time
from sayonce.model.build import digest

_NO_PARENT = "00000000-0000-4000-8000-000000000000"


class ClaudeAiFormat(ExportFormat):
    name = "claude-ai"
    agent = "claude-ai"

    def recognises(self, path: Path, head: str) -> bool:
        return any("chat_messages" in item for item in outline(head).items)

    def read(self, log: Log) -> Iterator[Transcript]:
        recorder = Recorder(by_position=True)
        for conversation in conversations(log, "chat_messages", list):
            started = conversation.get("created_at")
            for message in _shown_messages(conversation):
                recorder.at(0, message.get("created_at") or started)
                if message.get("sender") not in ("human", "assistant"):
                    log.skip()
                _record(recorder, log, message)
            id = as_text(conversation.get("uuid")) or digest(conversation.get("name"), started)
            yield Transcript(id, events=recorder.take())


def _shown_messages(conversation: dict[str, Any]) -> list[dict[str, Any]]:
    """Newer exports link each message to its parent, and hold the branches that an edit left behind."""
    messages = dicts(conversation["chat_messages"])
    if all(parse_time(message.get("created_at")) for message in messages):
        messages.sort(key=lambda message: parse_time(message["created_at"]) or 0)
    by_id = {as_text(message.get("uuid")) or f"#{at}": message for at, message in enumerate(messages)}
    linked = any(as_text(message.get("parent_message_uuid")) in by_id for message in messages)
    if not linked:
        return messages
    parents = {id: message.get("parent_message_uuid", "") for id, message in by_id.items()}
    parents = {id: None if parent == _NO_PARENT else parent for id, parent in parents.items()}
    return [by_id[id] for id in branch(parents, as_text(conversation.get("current_leaf_message_uuid")))]


def _record(recorder: Recorder, log: Log, message: dict[str, Any]) -> None:
    blocks = dicts(message.get("content"))
    text = "\n".join(as_text(block.get("text")) for block in blocks if block.get("type") == "text")
    if message.get("sender") == "human":
        shown = text.strip() or as_text(message.get("text"))
        recorder.typed(shown or user_prose(log, message.get("content", message.get("text"))), message.get("uuid"))
    elif message.get("sender") == "assistant":
        recorder.blocks(blocks or message.get("text"))
        if message.get("stop_reason") == "user_canceled":
            recorder.interrupt()


AGENT = Agent("claude-ai", (ClaudeAiFormat(),))
