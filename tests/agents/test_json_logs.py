"""What is particular to each JSON format."""

import json
import zipfile

import pytest

import other_agents as formats
from other_agents import TURNS, copilot_event, events, pi_entry, read, save, stamp, story, typed
from sayonce.agents.registry import recognise
from sayonce.logs.logfile import open_log
from sayonce.logs.toolcalls import describe_call
from sayonce.model.events import EventKind, Tool, Via


@pytest.fixture
def lines(tmp_path):
    return lambda *records: save(tmp_path / "log.jsonl", list(records))


@pytest.fixture
def document(tmp_path):
    return lambda content: save(tmp_path / "log.json", content)


@pytest.fixture
def gemini(lines):
    return lambda *records: lines(*formats.gemini_lines([]), *records)


def user(id, content, n=0, **fields):
    return {"id": id, "timestamp": stamp(n), "type": "user", "content": content, **fields}


def gemini_call(name, args, output):
    result = [{"functionResponse": {"response": {"output": output}}}]
    return {
        "id": name,
        "type": "gemini",
        "toolCalls": [{"name": name, "args": args, "status": "success", "result": result}],
    }


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("run_shell_command", {"command": "ls"}, (Tool.SHELL, "ls", ())),
        ("shell", {"command": ["bash", "-lc", "ls -a"]}, (Tool.SHELL, "ls -a", ())),
        ("replace", {"file_path": "a", "old_string": "x", "new_string": "y"}, (Tool.EDIT, "y", ("a",))),
        ("edit", {"path": "a", "edits": [{"newText": "y"}, {"newText": "z"}]}, (Tool.EDIT, "y\nz", ("a",))),
        ("create", {"path": "a", "file_text": "y"}, (Tool.WRITE, "y", ("a",))),
        ("apply_patch", {"patchText": "*** Update File: a\n-x\n+y"}, (Tool.EDIT, "y", ("a",))),
        ("read", {"filePath": "a"}, (Tool.READ, "read", ("a",))),
        ("mcp_docs", {"path": "a"}, (Tool.OTHER, "mcp_docs", ())),
    ],
)
def test_tool_calls_get_one_form(name, arguments, expected):
    assert describe_call(name, arguments)[:3] == expected


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("see @a.py\n--- Content from referenced files ---\nNEVER", ["see @a.py"]),
        ([{"text": "<hook_context>- Never use npm</hook_context>\n\ngo on"}], ["go on"]),
        ([{"text": "User steering update:\n<user_input>\nuse bun\n</user_input>\nInternal instruction"}], ["use bun"]),
        ("You MUST review.\n\n/review the parser", ["the parser"]),
        ("/src/main.go fails to build", ["/src/main.go fails to build"]),
        ("/memory add use bun", []),
        ("Please continue.", []),
        ("System: Please continue.", []),
        ("[Function Response: read_file]", []),
        ("<state_snapshot>Never use npm</state_snapshot>", []),
        ([{"functionResponse": {}}, {"text": "the file's text"}], []),
    ],
)
def test_gemini_user_messages(gemini, content, words):
    assert typed(gemini(user("u", content))) == words


def test_gemini_snapshots_neither_lose_nor_repeat_turns(gemini):
    snapshot = [user("a", "masked"), user("copy", "use bun", 1), user("c", "push it", 2)]
    path = gemini(user("a", "add a page"), user("b", "use bun", 1), {"$set": {"messages": snapshot}})
    assert typed(path) == ["add a page", "use bun", "push it"]


def test_gemini_keeps_a_rewound_prompt_unless_it_is_sent_again(gemini):
    rewinds = [user("a", "use bun"), {"$rewindTo": "a"}, user("b", "Use bun!", 1), user("c", "no tabs", 2)]
    assert typed(gemini(*rewinds, {"$rewindTo": "c"}, user("d", "push it", 3))) == ["Use bun!", "no tabs", "push it"]


def test_gemini_prompt_written_in_the_same_instant_as_a_replay(gemini):
    copied = {"id": "g", "timestamp": stamp(1), "type": "gemini", "content": [{"text": "Done."}]}
    path = gemini(user("a", "go on"), user("copy", "go on", 1), copied, user("b", "go on", 1))
    assert [event.line for event in events(path)] == [2, 5]


def test_gemini_dialogs(gemini):
    options = [{"label": "SQLite", "description": "one file"}]
    questions = [{"question": "Store?", "options": options}, {"question": "Port?", "type": "text"}]
    path = gemini(
        gemini_call("ask_user", {"questions": questions}, json.dumps({"answers": {"0": "SQLite", "1": "8081"}})),
        gemini_call("exit_plan_mode", {}, "Plan rejected. User feedback: no ORM\n\nThe plan is stored at: a.md"),
    )
    spoken = [(event.kind, event.text, event.question) for event in events(path, EventKind.PICK, EventKind.HUMAN)]
    assert spoken == [("pick", "SQLite", "Store?"), ("human", "8081", "Port?"), ("human", "no ORM", "")]
    assert [event.description for event in events(path, EventKind.PICK)] == ["one file"]


def test_subagents_give_no_turns(tmp_path, document):
    assert typed(document(formats.gemini_document(TURNS) | {"kind": "subagent"})) == []
    assert typed(save(tmp_path / "subagents" / "a.jsonl", formats.cursor_lines(TURNS))) == []
    export = formats.opencode_export(TURNS)
    export["info"]["parentID"] = "ses_0"
    assert typed(document(export)) == []


def test_pi_commands_skills_and_aborts(lines):
    path = lines(
        *formats.pi([]),
        pi_entry("a", None, "user", "/modle"),
        pi_entry("b", "a", "user", '<skill name="r" location="/s">\nYou MUST\n</skill>\n\nonly the parser'),
        pi_entry("c", "b", "assistant", [{"type": "thinking", "thinking": "hm"}], stopReason="aborted"),
        pi_entry("d", "c", "bashExecution", None, command="ls"),
    )
    assert story(path) == [("human", "only the parser"), ("command", "r"), ("interrupt", "")]


def test_pi_prompt_sent_again_on_a_new_branch_counts_once(lines):
    first = formats.pi(["use bun"])
    path = lines(*first)
    with open_log(path) as log:
        (earlier,) = recognise(path).read(log)
        cursor = log.cursor()
    lines(*first, pi_entry("again", None, "user", "use bun", 1), pi_entry("repeated", "again", "user", "use bun", 2))
    with open_log(path, cursor) as log:
        assert next(recognise(path).read(log)).retracted == [earlier.events[0].native_id]
    assert [event.line for event in events(path, EventKind.HUMAN)] == [4, 5]


def test_copilot(lines):
    rejection = {"message": "The user rejected this tool call. User feedback: use bun"}
    path = lines(
        copilot_event("user.message", content="You MUST", source="skill-pdf"),
        copilot_event("user.message", content="Keep going", isAutopilotContinuation=True),
        copilot_event("user.message", content="Do not edit") | {"agentId": "sub"},
        copilot_event("user.message", content="faster", delivery="steering"),
        copilot_event("tool.execution_start", toolCallId="q", toolName="ask_user", arguments={"choices": ["A", "B"]}),
        copilot_event("tool.execution_complete", toolCallId="q", success=True, result={"content": "User selected: B"}),
        copilot_event("tool.execution_complete", toolCallId="c", success=False, error=rejection),
        copilot_event("tool.execution_complete", success=False),
        copilot_event("abort", reason="user_initiated"),
    )
    assert [kind for kind, _ in story(path)] == ["human", "call", "pick", "denial", "human", "failure", "interrupt"]
    assert [event.via for event in events(path, EventKind.HUMAN)] == [Via.QUEUE, Via.DENIAL]


def test_opencode_dialog_and_abort(document):
    export = formats.opencode_export(["start"])
    options = [{"label": "SQLite", "description": "one file"}]
    state = {"input": {"questions": [{"question": "Store?", "options": options}]}}
    reply = export["messages"][1]
    reply["parts"] = [{"type": "tool", "tool": "question", "state": state | {"metadata": {"answers": [["SQLite"]]}}}]
    reply["info"]["error"] = {"name": "MessageAbortedError"}
    assert story(document(export))[2:] == [("pick", "SQLite"), ("interrupt", "")]
    assert [event.description for event in events(document(export), EventKind.PICK)] == ["one file"]


def test_chatgpt_counts_only_the_branch_shown(document):
    (conversation,) = formats.chatgpt(TURNS[:2])
    conversation["mapping"]["old"] = formats.chatgpt_node("old", "a0", "user", "before the edit", 9)
    conversation["mapping"]["u0"]["message"]["content"]["parts"].insert(0, {"content_type": "image_asset_pointer"})
    assert typed(document([conversation])) == TURNS[:2]


def test_claude_ai_branches_and_attachments(document):
    (conversation,) = formats.claude_ai(TURNS)
    parents = ["00000000-0000-4000-8000-000000000000", "u0", "a0", "u1", "a0", "u2"]
    for message, parent in zip(conversation["chat_messages"], parents, strict=True):
        message |= {"parent_message_uuid": parent, "attachments": [{"extracted_content": "NEVER"}]}
    assert typed(document([conversation])) == [TURNS[0], TURNS[2]]


def test_an_archive_in_parts_has_one_position_for_each_turn(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        for n in range(2):
            archive.writestr(f"conversations-00{n}.json", json.dumps([None, *formats.chatgpt(TURNS, f"chat-{n}")]))
    assert [transcript.id for transcript in read(tmp_path / "export.zip")] == ["chat-0", "chat-1"]
    assert [event.line for event in events(tmp_path / "export.zip", EventKind.HUMAN)] == [1, 2, 3, 4, 5, 6]


def test_plain_sessions_and_conversations(lines, document):
    def sessions(path):
        return [(transcript.id, transcript.cwd, len(transcript.events)) for transcript in read(path)]

    hello = {"role": "user", "content": "hello"}
    mixed = [hello | {"session": "a", "cwd": "/srv"}, hello | {"session": "b"}, hello, hello | {"session": "a"}]
    assert sessions(lines(*mixed)) == sessions(document(mixed)) == [("a", "/srv", 2), ("b", "", 2)]
    whole = [{"session": "a", "cwd": "/srv", "messages": [hello]}, {"id": 7, "messages": [hello, hello]}]
    assert sessions(lines(*whole)) == sessions(document(whole)) == [("a", "/srv", 1), ("7", "", 2)]
    assert sessions(document(whole[0])) == [("a", "/srv", 1)]
    assert typed(lines(hello)) == ["hello"]


def test_vscode_changes_are_replayed(lines):
    edit = {"kind": "textEditGroup", "uri": {"path": "/srv/a"}, "edits": [[{"text": "new"}]]}
    path = lines(
        *formats.vscode_lines(["start", "@agent Try Again"]),
        {"kind": 2, "k": ["requests", 0, "response"], "v": [edit], "i": 1},
        {"kind": 3, "k": ["requests", 1, "response"]},
        {"kind": 1, "k": ["requests", 1, "isCanceled"], "v": True},
    )
    assert story(path) == [("human", "start"), ("agent", formats.REPLY), ("call", "new"), ("interrupt", "")]


def test_cline_edits_and_picks(document):
    edit = {"tool": "editedExistingFile", "path": "a", "content": "------- SEARCH\nx\n=======\ny\n+++++++ REPLACE"}
    path = document(
        [
            {"ts": 1, "type": "say", "say": "text", "text": "start"},
            {"ts": 2, "type": "ask", "ask": "tool", "text": json.dumps(edit)},
            {"ts": 3, "type": "ask", "ask": "followup", "text": json.dumps({"question": "Store?", "options": ["A"]})},
            {"ts": 4, "type": "say", "say": "user_feedback", "text": "A"},
        ]
    )
    assert story(path) == [("human", "start"), ("call", "y"), ("agent", "Store?"), ("pick", "A")]


def skipped(path):
    with open_log(path) as log:
        list(recognise(path).read(log))
        return log.skipped


@pytest.mark.parametrize(
    ("old", "new"),
    [("old_string", "new_string"), ("oldString", "newString"), ("old_str", "new_str"), ("oldText", "newText")],
)
def test_an_edit_adds_only_the_lines_that_were_not_there(old, new):
    change = {old: "console.log(1)\nf()", new: "console.log(1)\ng()"}
    assert describe_call("edit", change)[1] == describe_call("edit", {"edits": [change]})[1] == "g()"


def test_cline_adds_only_the_lines_that_were_not_there(document):
    blocks = "------- SEARCH\nkept\nx\n=======\nkept\ny\n+++++++ REPLACE\n<<<<<<< SEARCH\n=======\nz\n>>>>>>> REPLACE"
    calls = {"tool": "editedExistingFile", "diff": blocks}, {"tool": "newFileCreated", "content": "whole"}
    path = document([{"ts": 1, "type": "ask", "ask": "tool", "text": json.dumps(call)} for call in calls])
    assert story(path) == [("call", "y\nz"), ("call", "whole")]


def test_a_call_that_a_gemini_hook_blocked_was_refused(gemini):
    record = gemini_call("run_shell_command", {"command": "npm ci"}, "Tool execution blocked: not here")
    record["toolCalls"][0]["status"] = "error"
    assert story(gemini(record)) == [("call", "npm ci"), ("denial", "")]


@pytest.mark.parametrize(
    "damage",
    [
        *({"k": [key]} for key in ("Requests", "requests.", " requests ", "ｒｅｑｕｅｓｔｓ", "reqests")),
        {"kind": "2"},
        {"v": None},
    ],
)
def test_a_vscode_change_that_is_misspelt_is_counted(lines, damage):
    snapshot, first, *rest = formats.vscode_lines(TURNS)
    path = lines(snapshot, first | damage, *rest)
    assert (typed(path), skipped(path)) == (TURNS[1:], 1)


def test_a_vscode_change_may_bring_a_new_key_or_only_cut_a_list(lines):
    changes = {"kind": 2, "k": ["pendingRequests"], "v": [{"id": "p"}]}, {"kind": 2, "k": ["requests"], "i": 2}
    path = lines(*formats.vscode_lines(TURNS), *changes)
    assert (typed(path), skipped(path)) == (TURNS[:2], 0)


@pytest.mark.parametrize(
    "named", [{"toolname": "bash"}, *({"toolName": name} for name in ("bash.", " bash", "ｂａｓｈ", 5))]
)
def test_a_copilot_call_without_a_proper_name_is_counted(lines, named):
    calls = (copilot_event("tool.execution_start", **name) for name in (named, {"toolName": "docs-server/get_page"}))
    path = lines(*formats.copilot([]), *calls)
    assert (story(path), skipped(path)) == ([("call", "docs-server/get_page")], 1)


def test_custom_commands_and_skills_leave_their_names(gemini, lines):
    path = gemini(user("a", "Commit the staged files.", displayContent="/git:commit"), user("b", "/help"))
    assert story(path) == [("command", "git:commit")]
    path = lines(*formats.pi(['<skill name="release" location="/s">\nPush the tag.\n</skill>']))
    assert story(path)[0] == ("command", "release")
