import json

import pytest

from native_logs import SAMPLES, codex, function, item, output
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
        ("failure", ""),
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
