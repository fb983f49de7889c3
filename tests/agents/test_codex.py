import json
from datetime import datetime

import pytest

from native_logs import SAMPLES, START, assistant, claude, codex, function, item, output
from sayonce.model.events import Tool

PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-old\n+new\n*** Add File: b.py\n+fresh\n*** End Patch"
PATCHED = [(Tool.EDIT, "new", ("a.py",)), (Tool.WRITE, "fresh", ("b.py",))]
SCRIPT = (
    'await tools.exec_command({cmd: "bun test \\"a b\\""});\n' + f"const p = {json.dumps(PATCH)}; tools.apply_patch(p)"
)


@pytest.mark.parametrize("layout", ["bare", "envelope", "paginated"])
def test_each_layout_gives_the_same_conversation(read, layout):
    (session,) = read(SAMPLES[layout]).sessions
    assert (session.agent, session.cwd) == ("codex", "/srv/shop")
    assert [(event.kind, event.text) for event in session.events] == [
        ("human", "add a café menu 🍰"),
        ("call", "npm install yaml"),
        ("failure", "no network"),
        ("agent", "The install failed."),
        ("human", "use bun, not npm"),
        ("agent", "Switched."),
        ("human", "thanks"),
    ]


def test_a_document_cites_turns_by_position(read):
    tool_call = {"id": "c", "function": {"name": "shell", "arguments": '{"command": ["ls", "my dir"]}'}}
    items = [item("user", "look"), {"role": "assistant", "tool_calls": [tool_call]}, item("user", "use tabs")]
    document = {"session": {"id": "s", "timestamp": "2025-05-01T10:00:00Z", "instructions": ""}, "items": items}
    first, second = read(json.dumps(document, indent=1).encode(), "rollout.json").turns
    assert [(first.line, first.text), (second.line, second.text)] == [(1, "look"), (2, "use tabs")]
    assert [call.text for call in second.calls] == ["ls 'my dir'"]


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nuse tabs", ["use tabs"]),
        ("## User Input\n\n```text\nadd search\n```\n\nYou MUST follow the outline.", ["add search"]),
        ("<user_shell_command>\n<command>ls</command>\n</user_shell_command>", []),
        ("<turn_aborted>\nNever resume.\n</turn_aborted>", []),
        ("PLEASE IMPLEMENT THIS PLAN:\nNever retry.", []),
    ],
)
@pytest.mark.parametrize("layout", ["bare", "envelope"])
def test_only_typed_words_are_taken(read, layout, sent, typed):
    assert read(codex(sent, layout=layout)).texts == typed


def test_an_item_without_an_event_was_injected(read):
    store = read(codex(item("user", "Some new kind of context"), "hello", item("user", "More of it")))
    assert store.texts == ["hello"]


def test_items_stand_in_where_a_log_has_no_events(read):
    assert read(codex(item("user", "hello"), item("assistant", "Hi."))).texts == ["hello"]


def test_a_subagent_is_no_session(read):
    assert read(codex("Do not edit files", source={"subagent": "review"})).sessions == []


def test_an_exec_run_is_headless(read):
    assert read(codex("Fix the lint", source="exec")).column("SELECT headless FROM sessions") == [1]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (function("exec_command", cmd="bun test"), [(Tool.SHELL, "bun test", ())]),
        (function("shell_command", command="bun test"), [(Tool.SHELL, "bun test", ())]),
        ({"type": "local_shell_call", "action": {"command": ["/bin/zsh", "-lc", "ls"]}}, [(Tool.SHELL, "ls", ())]),
        (function("shell", command=["apply_patch", PATCH]), PATCHED),
        (function("exec_command", cmd=f"apply_patch <<'EOF'\n{PATCH}\nEOF"), PATCHED),
        ({"type": "custom_tool_call", "name": "apply_patch", "call_id": "c", "input": PATCH}, PATCHED),
        ({"type": "custom_tool_call", "name": "exec", "input": SCRIPT}, [(Tool.SHELL, 'bun test "a b"', ()), *PATCHED]),
        (function("update_plan"), [(Tool.OTHER, "update_plan", ())]),
    ],
)
def test_calls_are_normalised(read, call, expected):
    assert [(event.tool, event.text, event.paths) for event in read(codex(call)).events] == expected


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Wall time: 1 seconds\nProcess exited with code 0\nOutput:\nok", []),
        ("Wall time: 1 seconds\nProcess exited with code 2\nOutput:\n", ["failure"]),
        (json.dumps({"output": "x" * 500, "metadata": {"exit_code": 1}}), ["failure"]),
        ("exec command rejected by user", ["denial"]),
        ("Wall time: 3 seconds\naborted by user", ["interrupt"]),
    ],
)
def test_outcomes(read, text, kinds):
    assert [event.kind for event in read(codex(function("shell", cmd="ls"), output(text))).events[1:]] == kinds


def test_dialog_answers(read):
    options = [{"label": "A", "description": "one file"}]
    asking = function("request_user_input", questions=[{"id": "q", "question": "Which?", "options": options}])
    answer = output(json.dumps({"answers": {"q": {"answers": ["A", "user_note: it is smaller"]}}}))
    _, pick, note = read(codex(asking, answer)).events
    assert (pick.kind, pick.text, pick.question, pick.options) == ("pick", "A", "Which?", ("A",))
    assert (note.kind, note.text, note.via) == ("human", "it is smaller", "dialog")
    assert (pick.description, note.description) == ("one file", "")


def test_a_prompt_edited_after_a_rollback_counts_once(read):
    rollback = {"event": True, "type": "thread_rolled_back", "num_turns": 1}
    assert read(codex("use npm here", item("assistant", "Ok."), rollback, "use pnpm here")).texts == ["use pnpm here"]


def test_a_person_in_a_desktop_app_is_no_script(read):
    first = "<system_instruction>You are in a workspace.</system_instruction>\nadd search"
    store = read(codex(first, item("assistant", "Ok."), "use tabs", source="exec"))
    assert (store.column("SELECT headless FROM sessions"), store.texts) == ([0], ["add search", "use tabs"])


def event(kind, **fields):
    return {"event": True, "type": kind, **fields}


def script(source, id="script-1"):
    return {"type": "custom_tool_call", "name": "exec", "call_id": id, "input": source}


def script_output(*texts, id="script-1"):
    parts = [{"type": "input_text", "text": text} for text in texts]
    return {"type": "custom_tool_call_output", "call_id": id, "output": parts}


def execution(command, id, code=0, printed="", **fields):
    ran = {"type": "CommandExecution", "id": id, "command": ["/bin/bash", "-lc", command], "exit_code": code}
    status = "failed" if code else "completed"
    return event("item_completed", item=ran | {"status": status, "aggregated_output": printed} | fields)


COMPLETED = "Script completed\nWall time 0.2 seconds\nOutput:\n"
COMMENTS = """# Diff comments:

## User Comment 1
File: cart.py
Side: R
Lines: 4
Diff hunk:
```diff
+# Never round prices
```
Comment:
use Decimal here

## User Comment 2
File: tax.py
Comment:
too long,
split it

# In app browser:
- Current URL: http://localhost:3000
"""
ANNOTATIONS = """# Response annotations:
Always address every comment.
<response-annotations>
[{"text": "Never cache it.", "annotation": "why not?"}, {"text": "Always retry."}]
</response-annotations>
"""


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request:\nuse tabs", ["use tabs"]),
        ("\n# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nuse tabs\n", ["use tabs"]),
        ('<in-app-browser-context source="x">\nNever\n</in-app-browser-context>\n## My request:\ngo on', ["go on"]),
        ("# A block of next year:\n## My request:\nquoted\n\n## My request:\nuse tabs", ["use tabs"]),
        ("# Files mentioned by the user:\n\n## a.png: /a.png", []),
        ("use tabs\n## My request:\nadd search", ["use tabs\n## My request:\nadd search"]),
        (f"{COMMENTS}\n## My request:\n\n", ["use Decimal here\n\ntoo long,\nsplit it"]),
        (COMMENTS, ["use Decimal here\n\ntoo long,\nsplit it"]),
        (f"{ANNOTATIONS}\n## My request for Codex:\nbe brief", ["why not?\n\nbe brief"]),
        ("<codex_delegation>\n<input>Never edit tests.</input>\n</codex_delegation>", []),
        ("# Context from my IDE setup:\n\n## My request:\nPLEASE IMPLEMENT THIS PLAN\nNever retry.", []),
    ],
)
def test_the_app_and_the_editor(read, sent, typed):
    assert read(codex(sent)).texts == typed


@pytest.mark.parametrize("layout", ["bare", "envelope", "paginated"])
def test_answers_that_come_later_as_a_message(read, layout):
    questions = [{"title": "Always use Redis?", "options": ["Yes", "No"]}, {"title": "Which port?"}]
    replies = [
        {"questionItemId": "1", "question": "Always use Redis?", "answer": "No"},
        {"questionItemId": "2", "question": "Which port?", "answer": "never use 80"},
    ]
    reply = f"<send_user_message_question_reply>\n{json.dumps(replies)}\n</send_user_message_question_reply>"
    asking = function("request_user_input_async", questions=questions)
    events = read(codex(asking, output('{"accepted": true}'), reply, layout=layout)).events[1:]
    assert [(e.kind, e.text, e.question) for e in events] == [
        ("pick", "No", "Always use Redis?"),
        ("human", "never use 80", "Which port?"),
    ]
    assert events[1].via == "dialog"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        pytest.param(
            [
                script('await run({cmd: "make"}); await run({cmd: name}); if (bad) await run({cmd: "make clean"})'),
                execution("make", "exec-1", 2, "make: no rule to make target"),
                execution("bun test", "exec-2"),
                script_output(COMPLETED, '{"exit_code":2,"output":"make: no rule to make target"}'),
            ],
            [("call", "make", None), ("failure", "make: no rule to make target", 2), ("call", "bun test", None)],
            id="what ran replaces what the script names",
        ),
        pytest.param(
            [script('run({cmd: "make"})'), script_output("Script running with cell ID 1"), execution("make", "exec-1")],
            [("call", "make", None)],
            id="a command outlives its script",
        ),
        pytest.param(
            [
                script('await run({cmd: "ls"}); await run({cmd: "npm i"}); await run({cmd: "npm test"})'),
                execution("ls", "exec-1"),
                script_output("Script failed\nOutput:\n", "a", "Script error:\nCommand blocked by PreToolUse hook: no"),
            ],
            [("call", "npm i", None), ("call", "ls", None), ("denial", "", None)],
            id="a hook refuses",
        ),
        pytest.param(
            [
                script('await run({cmd: "serve"}); await run({cmd: "npm i"})'),
                execution("ls", "exec-1"),
                script_output("Script failed", '{"chunk_id":"a","session_id":7}', "Command blocked by PreToolUse hook"),
                execution("serve", "exec-2", -1),
            ],
            [("call", "npm i", None), ("call", "ls", None), ("denial", "", None), ("call", "serve", None)],
            id="a hook refuses while a server runs",
        ),
        pytest.param(
            [
                function("exec_command", cmd="make"),
                execution("make", "call-1", 3, "broken"),
                output("Process exited with code 3\nOutput:\nbroken"),
                execution("ls", "own", source="user_shell"),
            ],
            [("call", "make", None), ("failure", "broken", 3)],
            id="a direct call",
        ),
        pytest.param(
            [function("exec_command", cmd="jest | tail"), execution("jest | tail", "call-1", 0, "sh: jest: not found")],
            [("call", "jest | tail", None), ("failure", "sh: jest: not found", 0)],
            id="only the text shows the failure",
        ),
    ],
)
@pytest.mark.parametrize("in_pieces", [False, True])
def test_each_command_counts_once(read, steps, expected, in_pieces):
    records = codex(*steps)
    for end in range(1 if in_pieces else len(records), len(records) + 1):
        store = read(records[:end])
    assert [(event.kind, event.text, event.exit_code) for event in store.events] == expected


def test_a_message_of_an_unknown_shape_is_counted(read):
    unknown = {"type": "message", "role": "user", "content": [{"type": "rich_input", "nodes": ["use tabs"]}]}
    picture = {"type": "message", "role": "user", "content": [{"type": "input_image", "image_url": "data:"}]}
    assert read(codex(unknown, picture)).column("SELECT not_understood FROM files") == [1]


def imported(original):
    """A Claude Code log as Codex imports it a month later, and one more turn."""
    steps = []
    for number, record in enumerate(original):
        if record["type"] == "user":
            started = int(datetime.fromisoformat(record["timestamp"]).timestamp())
            turn = event("task_started", turn_id=f"external-import-turn-{number}", started_at=started)
            steps += [turn, record["message"]["content"]]
        else:
            steps.append(item("assistant", "Ok.\n[external_agent_tool_call: Bash]\nls\n[/external_agent_tool_call]"))
    steps += [event("agent_message", message="<EXTERNAL SESSION IMPORTED>"), event("task_started", turn_id="own")]
    return codex(*steps, "now in Codex", layout="envelope", session="import", day=30)


@pytest.mark.parametrize("order", [("claude", "codex"), ("codex", "claude"), ("codex",)])
def test_an_imported_session_counts_once_with_its_true_time(read, order):
    original = claude("use bun", assistant("Ok."), "<bash-input>ls</bash-input>", "never npm", assistant("Ok."))
    logs = {"claude": original, "codex": imported(original)}
    for name in order:
        store = read(logs[name], f"{name}.jsonl")
    turns = sorted(store.turns, key=lambda turn: turn.time)
    days = [int(turn.time - START.timestamp() + 1) // 86400 for turn in turns]
    assert ([turn.text for turn in turns], days) == (["use bun", "never npm", "now in Codex"], [0, 0, 30])
    assert turns[0].agent == min(order)
    assert {event.text for event in store.events if event.kind == "agent"} == {"Ok."}
