"""Made-up Claude Code and Codex logs, record by record, and a store to read them into."""

import json
import uuid
from datetime import UTC, datetime, timedelta

from sayonce.history.ingest import ingest
from sayonce.store.database import open_database
from sayonce.store.logs import load_session
from sayonce.system.config import Config
from sayonce.system.environment import Environment

START = datetime(2026, 3, 2, 9, 0, 0, 250_000, tzinfo=UTC)
REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def stamp(seconds):
    return (START + timedelta(seconds=seconds)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def unique(*parts):
    return str(uuid.uuid5(uuid.NAMESPACE_URL, repr(parts)))


def user(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def assistant(content, **fields):
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return {"type": "assistant", "message": {"role": "assistant", "content": blocks}, **fields}


def call(name, id="call-1", **arguments):
    return assistant([{"type": "tool_use", "id": id, "name": name, "input": arguments}])


def result(output, id="call-1", error=False, **fields):
    return user([{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": error}], **fields)


def queue(operation, content=None):
    return {"type": "queue-operation", "operation": operation, **({"content": content} if content else {})}


def claude(*records, cwd="/srv/shop", session="one", day=0):
    """Give records the fields that the client adds. A plain string is a typed prompt."""
    filled, parent = [], None
    for number, record in enumerate(records):
        record = user(record) if isinstance(record, str) else record
        common = {"sessionId": unique(session), "timestamp": stamp(day * 86400 + number * 20)}
        if record["type"] != "queue-operation":
            common |= {"parentUuid": parent, "isSidechain": False, "cwd": str(cwd), "uuid": unique(session, number)}
            parent = common["uuid"]
        filled.append(common | record)
    return filled


def item(role, text):
    kind = "output_text" if role == "assistant" else "input_text"
    return {"type": "message", "role": role, "content": [{"type": kind, "text": text}]}


def function(name, id="call-1", **arguments):
    return {"type": "function_call", "name": name, "call_id": id, "arguments": json.dumps(arguments)}


def output(text, id="call-1"):
    return {"type": "function_call_output", "call_id": id, "output": text}


def codex(*steps, layout="paginated", cwd="/srv/shop", session="one", day=0, **meta):
    """A rollout. A plain string is a typed prompt; other steps are items, or events if they have `event` set."""
    header = {"id": unique(session), "timestamp": stamp(day * 86400), "instructions": "Never use tabs."}
    injected = [
        item("user", f"# AGENTS.md instructions for {cwd}\n\nNever use tabs."),
        item("user", f"<environment_context>\n  <cwd>{cwd}</cwd>\n</environment_context>"),
    ]
    if layout == "bare":
        items = [item("user", step) if isinstance(step, str) else step for step in steps]
        return [header, {"record_type": "state"}, *injected, *(step for step in items if not step.get("event"))]
    parts = [("session_meta", header | {"cwd": str(cwd), "source": "cli"} | meta)]
    for step in (*injected, *steps):
        if not isinstance(step, str):
            parts.append(("event_msg" if step.get("event") else "response_item", step))
            continue
        completed = {"type": "item_completed", "item": {"type": "UserMessage", "content": [{"text": step}]}}
        event = completed if layout == "paginated" else {"type": "user_message", "message": step}
        parts += [("response_item", item("user", step)), ("event_msg", event)]
    return [
        {"timestamp": stamp(day * 86400 + number * 20), "type": kind, "payload": payload}
        for number, (kind, payload) in enumerate(parts)
    ]


def encoded(records):
    return b"".join(json.dumps(r, ensure_ascii=False, separators=(",", ":")).encode() + b"\n" for r in records)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else encoded(content))
    return path


class Store:
    def __init__(self, folder, home=None):
        self.folder = folder
        self.home = home or folder / "home"
        self.db = open_database(folder / "state")
        self.warnings = []

    def read(self, *paths, project=None, pin=False, exclude=()):
        environment, config = Environment(self.home, {}), Config(exclude=exclude)
        ingest(self.db, environment, config, project=project, paths=paths, pin=pin, warn=self.warnings.append)
        return self

    def column(self, query):
        return [value for (value,) in self.db.execute(query)]

    @property
    def sessions(self):
        return [load_session(self.db, id) for id in self.column("SELECT id FROM sessions ORDER BY started, source")]

    @property
    def turns(self):
        return [turn for session in self.sessions for turn in session.turns]

    @property
    def texts(self):
        return [turn.text for turn in self.turns]

    @property
    def events(self):
        return [event for session in self.sessions for event in session.events]

    @property
    def skipped(self):
        return sum(self.column("SELECT skipped FROM files"))


def claude_sample():
    """A session with typed text in every place where it can hide."""
    question = {"question": "Which queue?", "options": [{"label": "Redis"}, {"label": "SQS"}]}
    return claude(
        {"type": "file-history-snapshot", "snapshot": {}},
        "add a café menu 🍰",
        assistant("I will install the parser."),
        call("Bash", command="npm install yaml"),
        result(f"{REFUSAL} To tell you how to proceed, the user said:\nuse bun, not npm", error=True),
        call("Bash", "call-2", command="bun add yaml"),
        queue("enqueue", "and pin the version"),
        result("added", "call-2"),
        queue("remove"),
        assistant("Pinned."),
        queue("enqueue", "also sort the menu"),
        queue("remove"),
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "also sort the menu"}},
        call("AskUserQuestion", "call-3", questions=[question]),
        result("answered", "call-3", toolUseResult={"answers": {"Which queue?": "neither, keep it in Postgres"}}),
        assistant("Done."),
        user("ship it on Monday", parentUuid="fork"),
        user("ship it on Tuesday", parentUuid="fork"),
        assistant("Planned."),
        "thanks",
    )


def codex_sample(layout):
    return codex(
        "add a café menu 🍰",
        function("shell", command=["bash", "-lc", "npm install yaml"]),
        output("Exit code: 1\nno network"),
        item("assistant", "The install failed."),
        "use bun, not npm",
        item("assistant", "Switched."),
        "thanks",
        layout=layout,
    )


SAMPLES = {"claude": claude_sample(), **{layout: codex_sample(layout) for layout in ("bare", "envelope", "paginated")}}
