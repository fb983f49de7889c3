"""ChatGPT's data export: the archive, or its `conversations.json`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayonce.agents.base import Agent
from sayonce.logs.content import user_prose
from sayonce.logs.exports import ExportFormat, branch, conversations
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.recorder import Recorder
from sayonce.logs.values import as_dict, as_list, as_text, content_text, dig, parse_time
from sayonce.model.build import digest


class ChatGptFormat(ExportFormat):
    name = "chatgpt"
    agent = "chatgpt"

    def recognises(self, path: Path, head: str) -> bool:
        return any(
            any(isinstance(node, dict) and {"children", "message", "parent"} & node.keys() for node in nodes.values())
            for item in outline(head).items
            if (nodes := as_dict(item.get("mapping")))
        )

    def read(self, log: Log) -> Iterator[Transcript]:
        recorder = Recorder(by_position=True)
        for conversation in conversations(log, "mapping", dict):
            started = conversation.get("create_time")
            for message in _shown_messages(conversation):
                recorder.at(0, message.get("create_time") or started)
                if message and dig(message, "author", "role") not in ("user", "assistant", "system", "tool"):
                    log.skip()
                _record(recorder, log, message)
            id = as_text(conversation.get("conversation_id")) or as_text(conversation.get("id"))
            yield Transcript(id or digest(conversation.get("title"), started), events=recorder.take())


def _shown_messages(conversation: dict[str, Any]) -> list[dict[str, Any]]:
    """An edited prompt starts a new branch, and only the last one shown counts."""
    nodes = {id: as_dict(node) for id, node in conversation["mapping"].items()}
    times, time = {}, 0.0
    for id, node in nodes.items():
        times[id] = time = parse_time(dig(node, "message", "create_time")) or time
    listed = {as_text(child): id for id, node in nodes.items() for child in as_list(node.get("children"))}
    parents = {id: listed.get(id) or nodes[id].get("parent", "") for id in sorted(nodes, key=times.__getitem__)}
    return [as_dict(nodes[id].get("message")) for id in branch(parents, as_text(conversation.get("current_node")))]


def _record(recorder: Recorder, log: Log, message: dict[str, Any]) -> None:
    role, content = dig(message, "author", "role"), as_dict(message.get("content"))
    metadata = as_dict(message.get("metadata"))
    if metadata.get("is_visually_hidden_from_conversation") is True:
        return
    recipient = as_text(message.get("recipient")) or "all"
    if role == "user" and content.get("content_type") != "user_editable_context":
        recorder.typed(user_prose(log, content.get("parts")), message.get("id"))
    elif role == "assistant" and recipient != "all":
        recorder.call(recipient, {}, message.get("id"))
    elif role == "assistant":
        recorder.reply(content_text(content.get("parts")), message.get("id"))
        if dig(metadata, "finish_details", "type") == "interrupted":
            recorder.interrupt()
    elif role == "tool" and content.get("content_type") == "system_error":
        recorder.result(failed=True)


AGENT = Agent("chatgpt", (ChatGptFormat(),))
