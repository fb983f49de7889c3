"""Write the made-up history as the agents themselves would."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import orjson

Record = dict[str, Any]
_STEP = timedelta(seconds=70)


def write_logs(folder: Path, project: Path) -> None:
    morning = datetime.now(UTC).replace(hour=9, minute=0, second=0, microsecond=0)
    script = Path(__file__).with_name("history.txt").read_text(encoding="utf-8")
    for number, section in enumerate(script.split("\n== ")[1:], 1):
        heading, *lines = section.strip().splitlines()
        agent, days = heading.split()
        name, start = f"demo-{number}", morning - timedelta(days=int(days))
        steps = [(line[0], line[2:].replace("  ", "\n")) for line in lines]
        records = _claude(name, project, steps) if agent == "claude" else _codex(name, project, steps)
        dated = (record | {"timestamp": (start + step * _STEP).isoformat()} for step, record in enumerate(records))
        (folder / f"{name}.jsonl").write_bytes(b"".join(orjson.dumps(record) + b"\n" for record in dated))


def _claude(name: str, project: Path, steps: list[tuple[str, str]]) -> Iterator[Record]:
    for number, (mark, text) in enumerate(steps):
        id = f"{name}-{number}"
        if mark in "$re":
            tool = {"$": "Bash", "r": "Read", "e": "Edit"}[mark]
            arguments = {"command": text} if mark == "$" else {"file_path": str(project / text)}
            block: Record = {"type": "tool_use", "id": id, "name": tool, "input": arguments}
        elif mark == "x":
            block = {"type": "tool_result", "tool_use_id": f"{name}-{number - 1}", "is_error": True, "content": text}
        else:
            block = {"type": "text", "text": "[Request interrupted by user]" if mark == "!" else text}
        role = "user" if mark in ">!x" else "assistant"
        place = {"uuid": id, "parentUuid": f"{name}-{number - 1}" if number else None, "sessionId": name}
        yield {"type": role, **place, "cwd": str(project), "message": {"role": role, "content": [block]}}


def _codex(name: str, project: Path, steps: list[tuple[str, str]]) -> Iterator[Record]:
    yield {"type": "session_meta", "payload": {"id": name, "cwd": str(project), "source": "cli"}}
    for number, (mark, text) in enumerate(steps):
        if mark == "$":
            command = orjson.dumps({"cmd": text}).decode()
            call = {"type": "function_call", "name": "exec_command", "arguments": command}
        elif mark == "e":
            patch = f"*** Begin Patch\n*** Update File: {text}\n*** End Patch"
            call = {"type": "custom_tool_call", "name": "apply_patch", "input": patch}
        else:
            kind = {">": "user_message", "<": "agent_message", "!": "turn_aborted"}[mark]
            details = {"reason": "interrupted"} if mark == "!" else {"message": text}
            yield {"type": "event_msg", "payload": {"type": kind, **details}}
            continue
        yield {"type": "response_item", "payload": call | {"call_id": f"{name}-{number}"}}
