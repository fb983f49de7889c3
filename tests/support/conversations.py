"""Made-up conversations, as sessions or as Claude Code logs. A plain string is a typed turn."""

import json
import re
from dataclasses import replace
from datetime import UTC, datetime

from sayonce.model.build import build_session
from sayonce.model.events import Event, EventKind, Tool

START = datetime(2026, 3, 2, 9, tzinfo=UTC).timestamp()
DAY = 86400
PNPM = "From now on always use pnpm, never npm."


def agent(text):
    return Event(EventKind.AGENT, 0, text=text)


def shell(command):
    return Event(EventKind.CALL, 0, text=command, tool=Tool.SHELL)


def edit(path, text=""):
    return Event(EventKind.CALL, 0, text=text, tool=Tool.EDIT, paths=(path,))


def read(path):
    return Event(EventKind.CALL, 0, text="Read", tool=Tool.READ, paths=(path,))


def interrupt():
    return Event(EventKind.INTERRUPT, 0)


def events(steps, day=0):
    made = [Event(EventKind.HUMAN, 0, text=step) if isinstance(step, str) else step for step in steps]
    return [replace(event, line=n, time=START + day * DAY + 30 * n) for n, event in enumerate(made, 1)]


def session(*steps, id="s1", day=0, agent="claude"):
    return build_session(id, agent, f"/logs/{id}.jsonl", events(steps, day))


def _message(event, call_id):
    if event.kind is EventKind.HUMAN:
        return "user", event.text
    if event.kind is EventKind.INTERRUPT:
        return "user", [{"type": "text", "text": "[Request interrupted by user]"}]
    if event.kind is EventKind.AGENT:
        return "assistant", [{"type": "text", "text": event.text}]
    name, arguments = {
        Tool.SHELL: ("Bash", {"command": event.text}),
        Tool.EDIT: ("Edit", {"file_path": "".join(event.paths), "old_string": "", "new_string": event.text}),
        Tool.READ: ("Read", {"file_path": "".join(event.paths)}),
    }[event.tool]
    return "assistant", [{"type": "tool_use", "id": call_id, "name": name, "input": arguments}]


def claude_lines(cwd, *steps, id="s1", day=0):
    lines = []
    for event in events(steps, day):
        role, content = _message(event, f"{id}-call-{event.line}")
        record = {
            "type": role,
            "uuid": f"{id}-{event.line}",
            "parentUuid": f"{id}-{event.line - 1}" if event.line > 1 else None,
            "sessionId": id,
            "timestamp": datetime.fromtimestamp(event.time, UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z"),
            "cwd": str(cwd),
            "isSidechain": False,
            "entrypoint": "cli",
            "message": {"role": role, "content": content},
        }
        lines.append(json.dumps(record) + "\n")
    return lines


def claude_log(home, cwd, *steps, id="s1", day=0):
    """Write a log where Claude Code would, and return its path."""
    path = home / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(cwd)) / f"{id}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(claude_lines(cwd, *steps, id=id, day=day)), encoding="utf-8")
    return path
