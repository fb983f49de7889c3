"""Made-up sessions, record by record, in the mix and at the sizes that public Claude Code logs show."""

import base64
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from typing import Any

import orjson
from wording import Wording

Record = dict[str, Any]

_TOOLS = {"Bash": 38, "Read": 21, "Edit": 19, "Grep": 7, "Write": 3, "TaskUpdate": 12}
_IMAGE_SHARE = 0.004  # of turns; a screenshot makes a line of up to 2 MB


class _Session:
    def __init__(self, random: Random, wording: Wording, project: Path, start: float) -> None:
        self._random, self._wording, self._cwd, self._time = random, wording, str(project), start
        self.id = self._new_id()

    def _new_id(self) -> str:
        return str(uuid.UUID(int=self._random.getrandbits(128), version=4))

    def _now(self) -> str:
        self._time += self._random.expovariate(1 / 5)
        return datetime.fromtimestamp(self._time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def _sometimes(self, share: float) -> bool:
        return self._random.random() < share

    def _noise(self, length: int) -> str:
        return base64.b64encode(self._random.randbytes(length * 3 // 4)).decode()

    def _tools(self) -> list[str]:
        """The calls of one turn: 9 on average, and now and then dozens."""
        return self._random.choices(list(_TOOLS), list(_TOOLS.values()), k=self._wording.size(5.2, 1.1) - 1)

    def _output(self, median: int) -> str:
        return self._wording.code(min(self._wording.size(median, 1.3), 80_000))


class ClaudeSession(_Session):
    _parent: str | None = None

    def path(self, home: Path) -> Path:
        return home / ".claude" / "projects" / self._cwd.replace("/", "-") / f"{self.id}.jsonl"

    def records(self, turns: int) -> Iterator[Record]:
        for _ in range(turns):
            files = [self._wording["file"] for _ in range(self._wording.size(6, 1))]
            backups = {file: {"version": 1} for file in files}
            yield {"type": "file-history-snapshot", "messageId": self._new_id(), "snapshot": {"backups": backups}}
            yield from self._prompt()
            for tool in self._tools():
                yield from self._step(tool)
            yield self._assistant({"type": "text", "text": self._wording.summary()})
            yield self._record("system", subtype="stop_hook_summary", hookCount=1, hookErrors=[])
            yield self._record("system", subtype="turn_duration", durationMs=self._wording.size(40_000, 1))
            yield {"type": "permission-mode", "permissionMode": "default", "sessionId": self.id}

    def _prompt(self) -> Iterator[Record]:
        text = self._wording.typed()
        if self._sometimes(0.07):
            yield self._user([{"type": "text", "text": "[Request interrupted by user]"}])
        if self._sometimes(0.12):
            yield self._user("<command-name>/review</command-name>\n<command-args></command-args>")
            yield self._user([{"type": "text", "text": self._wording.summary() * 4}], isMeta=True)
        if self._sometimes(0.2):
            queued = {"type": "queue-operation", "timestamp": self._now(), "sessionId": self.id}
            yield queued | {"operation": "enqueue", "content": text}
            yield queued | {"operation": "dequeue"}
        if self._sometimes(_IMAGE_SHARE):
            source = {"type": "base64", "media_type": "image/png", "data": self._noise(self._random.randrange(2**21))}
            yield self._user([{"type": "text", "text": text}, {"type": "image", "source": source}])
        else:
            yield self._user(text)

    def _step(self, tool: str) -> Iterator[Record]:
        if self._sometimes(0.35):
            thinking = {"thinking": self._wording.remark() * 3, "signature": self._noise(self._wording.size(700, 0.7))}
            yield self._assistant({"type": "thinking", **thinking})
        if self._sometimes(0.35):
            yield self._assistant({"type": "text", "text": self._wording.remark()})
        call = f"toolu_{self._random.getrandbits(96):024x}"
        arguments, output, details = self._use(tool)
        yield self._assistant({"type": "tool_use", "id": call, "name": tool, "input": arguments})
        for _ in range(self._random.randint(0, 4)):
            yield self._record("progress", data=self._progress(), toolUseID=call, parentToolUseID=call)
        result = {"tool_use_id": call, "type": "tool_result", "content": output, "is_error": self._sometimes(0.05)}
        yield self._user([result], toolUseResult=details)
        if self._sometimes(0.2):
            yield self._record("attachment", attachment={"type": "hook_success", "stdout": self._output(100)})

    def _use(self, tool: str) -> tuple[Record, str, Record]:
        """A call's arguments, its output, and the client's own copy of that."""
        file = f"{self._cwd}/{self._wording['file']}"
        if tool == "Bash":
            output = self._output(400)
            return {"command": self._wording.command(), "description": "Check it"}, output, {"stdout": output}
        if tool == "Read":
            output = self._output(2700)
            return {"file_path": file}, output, {"type": "text", "file": {"filePath": file, "content": output}}
        if tool == "Edit":
            change = {"file_path": file, "old_string": self._output(200), "new_string": self._output(350)}
            return change, f"The file {file} has been updated.", change | {"originalFile": self._output(5000)}
        if tool == "Write":
            written = {"file_path": file, "content": self._output(2500)}
            return written, f"File created successfully at: {file}", written
        if tool == "Grep":
            output = self._output(400)
            return {"pattern": self._wording["name"], "path": self._cwd}, output, {"content": output}
        return {"taskId": self._wording["number"], "status": "completed"}, "Updated the task", {"success": True}

    def _progress(self) -> Record:
        if self._sometimes(0.6):
            return {"type": "hook_progress", "hookEvent": "PostToolUse", "command": "./scripts/format.sh"}
        if self._sometimes(0.4):
            return {"type": "bash_progress", "fullOutput": self._output(200), "elapsedTimeSeconds": 3}
        content = [{"type": "tool_result", "tool_use_id": self._new_id(), "content": self._output(1100)}]
        return {"type": "agent_progress", "message": {"type": "user", "message": {"role": "user", "content": content}}}

    def _user(self, content: object, **fields: object) -> Record:
        return self._record("user", message={"role": "user", "content": content}, **fields)

    def _assistant(self, block: Record) -> Record:
        counts = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
        usage = {name: self._random.randrange(90_000) for name in counts}
        cache = {"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": usage["input_tokens"]}
        message = {
            "model": "made-up-model",
            "id": f"msg_{self._random.getrandbits(96):024x}",
            "type": "message",
            "role": "assistant",
            "content": [block],
            "stop_reason": None,
            "usage": usage | {"cache_creation": cache, "service_tier": "standard"},
        }
        return self._record("assistant", message=message, requestId=f"req_{self._random.getrandbits(96):024x}")

    def _record(self, kind: str, **fields: object) -> Record:
        parent, self._parent = self._parent, self._new_id()
        opening = {"parentUuid": parent, "isSidechain": False, "userType": "external", "cwd": self._cwd}
        client = {"sessionId": self.id, "version": "2.1.70", "gitBranch": "feature/next-release", "type": kind}
        labels = {"slug": "quiet-folding-lantern", "entrypoint": "cli", "promptId": self.id}
        return {**opening, **client, **fields, **labels, "uuid": self._parent, "timestamp": self._now()}


class BriefSession(ClaudeSession):
    def _tools(self) -> list[str]:
        return ["Bash"]


class CodexSession(_Session):
    def path(self, home: Path) -> Path:
        start = datetime.fromtimestamp(self._time, UTC)
        return home / ".codex" / "sessions" / f"{start:%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S}-{self.id}.jsonl"

    def records(self, turns: int) -> Iterator[Record]:
        meta = {"id": self.id, "timestamp": self._now(), "cwd": self._cwd, "source": "cli"}
        yield self._record("session_meta", **meta, instructions=self._wording.summary() * 10)
        for _ in range(turns):
            yield self._record("turn_context", cwd=self._cwd, approval_policy="on-request")
            yield from self._message("user", self._wording.typed())
            for tool in self._tools():
                yield from self._step(tool)
            yield from self._message("assistant", self._wording.summary())

    def _message(self, role: str, text: str) -> Iterator[Record]:
        block, event = ("input_text", "user_message") if role == "user" else ("output_text", "agent_message")
        yield self._record("response_item", type="message", role=role, content=[{"type": block, "text": text}])
        yield self._record("event_msg", type=event, message=text)

    def _step(self, tool: str) -> Iterator[Record]:
        call = f"call_{self._random.getrandbits(96):024x}"
        yield self._record(
            "response_item", type="reasoning", encrypted_content=self._noise(self._wording.size(1500, 1))
        )
        if tool in ("Edit", "Write"):
            added = self._output(500).replace("\n", "\n+")
            patch = f"*** Begin Patch\n*** Update File: {self._wording['file']}\n@@\n+{added}\n*** End Patch"
            yield self._record("response_item", type="custom_tool_call", name="apply_patch", input=patch, call_id=call)
            yield self._record("response_item", type="custom_tool_call_output", call_id=call, output="Success.")
        else:
            arguments = orjson.dumps({"command": ["bash", "-lc", self._wording.command()]}).decode()
            yield self._record("response_item", type="function_call", name="shell", arguments=arguments, call_id=call)
            output = f"Exit code: {int(self._sometimes(0.05))}\nOutput:\n{self._output(3500)}"
            yield self._record("response_item", type="function_call_output", call_id=call, output=output)
        usage = {name: self._random.randrange(90_000) for name in ("input_tokens", "output_tokens", "total_tokens")}
        yield self._record(
            "event_msg", type="token_count", info={"total_token_usage": usage, "last_token_usage": usage}
        )

    def _record(self, kind: str, **payload: object) -> Record:
        return {"timestamp": self._now(), "type": kind, "payload": payload}
