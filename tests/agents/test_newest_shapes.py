"""What the latest versions of OpenCode, Cline, Antigravity, Cursor and Copilot write."""

import json
import subprocess
import sys
from datetime import datetime

import pytest

import other_agents as formats
from other_agents import COMMAND, START, TURNS, antigravity_step, events, read, save, story, typed
from sayonce.agents.registry import recognise
from sayonce.logs.logfile import open_log
from sayonce.model.events import EventKind, Tool

ERROR = "npm error Missing script: build"


def sayonce(project, *arguments):
    command = [sys.executable, "-m", "sayonce", *map(str, arguments), "--project", str(project), "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def agent_report(project, agent, *paths):
    return next(logs for logs in sayonce(project, "doctor", *paths)["agents"] if logs["agent"] == agent)


def text(words):
    return {"type": "text", "text": words}


def test_opencode_2(tmp_path):
    path = formats.save_opencode_2_database(tmp_path / "a.db", formats.opencode_2(TURNS))
    formats.save_opencode_2_database(path, formats.opencode_2(["a subagent's task"]), id="ses_2", parent="ses_1")
    assert story(path)[:3] == [("human", TURNS[0]), ("agent", formats.REPLY), ("call", COMMAND)]
    assert [(event.text, event.time) for event in events(path, EventKind.HUMAN)] == [
        (turn, START + 60 * n) for n, turn in enumerate(TURNS)
    ]


@pytest.mark.parametrize("same_ids", [True, False])
def test_opencodes_old_tables_count_once_after_an_upgrade(tmp_path, same_ids):
    export = formats.opencode_export(TURNS)
    for number, message in enumerate(export["messages"]):
        message["info"]["id"] = message["info"]["id"] if same_ids else f"msg_old{number}"
    path = formats.save_opencode_database(tmp_path / "a.db", export)
    formats.save_opencode_2_database(path, formats.opencode_2([*TURNS, TURNS[2]]))
    formats.save_opencode_2_database(path, formats.opencode_2(["only new"]), id="ses_2")
    assert [transcript.id for transcript in read(path)] == ["ses_1", "ses_2"]
    assert typed(path) == [*TURNS, TURNS[2], "only new"]
    assert len(events(path, EventKind.CALL)) == 5


def test_a_session_that_the_upgrade_of_opencode_did_not_copy(tmp_path):
    path = formats.save_opencode_database(tmp_path / "a.db", formats.opencode_export(["old"]))
    formats.save_opencode_2_database(path, formats.opencode_2(["new"]), id="ses_2")
    assert typed(path) == ["old", "new"]


@pytest.mark.parametrize(
    ("kind", "message", "expected"),
    [
        ("permission.rejected", "use bun", [("denial", ""), ("human", "use bun")]),
        ("permission.rejected", "Permission denied: shell", [("denial", "")]),
        ("permission.rejected", "This non-interactive run cannot ask the user", [("denial", "")]),
        ("aborted", "The user declined this tool call", [("denial", "")]),
        ("aborted", "Tool execution interrupted", []),
        ("tool.execution", ERROR, [("failure", ERROR)]),
    ],
)
def test_how_a_call_ends_in_opencode_2s_export(tmp_path, kind, message, expected):
    messages = formats.opencode_2(["start\n\n[Attachment unavailable after migration: a.png (image/png)]"])
    messages[-1]["content"][-1]["state"] |= {"status": "error", "error": {"type": kind, "message": message}}
    export = {"info": {"id": "ses_1", "location": {"directory": "/srv/shop"}}, "messages": messages}
    path = save(tmp_path / "a.json", export)
    assert (read(path)[0].cwd, story(path)[0], story(path)[3:]) == ("/srv/shop", ("human", "start"), expected)


@pytest.mark.slow
@pytest.mark.parametrize("mask", ["REDACTED", "ses_REDACTED", "[REDACTED:high-entropy-string]"])
def test_two_redacted_opencode_exports_are_two_sessions(tmp_path, project, mask):
    for day in (0, 1):
        export = formats.opencode_export(TURNS, str(project))
        for info in (export["info"], *(message["info"] for message in export["messages"])):
            info |= {"id": mask, "time": {"created": info["time"]["created"] + day * 86_400_000}}
        save(tmp_path / "exports" / str(day) / "session.json", export)
    report = agent_report(project, "opencode", tmp_path / "exports")
    assert (report["sessions"], report["turns"]) == (2, 6)


def cline_with(tmp_path, *messages):
    session = formats.cline_session(["start"])
    session["messages"] += [{"role": role, "content": list(content)} for role, *content in messages]
    return save(tmp_path / "a.messages.json", session)


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ('<user_input mode="plan"><mode_notice>The user switched</mode_notice>\nuse bun</user_input>', ["use bun"]),
        ('<new_notice>Never stop.</new_notice><user_input mode="act">use bun</user_input><a>b</a>', ["use bun"]),
        ('<user_input mode="act"><user_command slash="ship">You MUST</user_command> today</user_input>', ["today"]),
        ('<user_input mode="act"><cline_internal_prompt kind="a">Go on.</cline_internal_prompt></user_input>', []),
        ('<user_input mode="act">[TASK RESUMPTION] Please continue.</user_input>', []),
        ("[SYSTEM] You must call a tool.", []),
        ("Never end without a summary.", []),
    ],
)
def test_clines_prompts(tmp_path, prompt, expected):
    attached = {"type": "file", "path": "a.md", "content": "Never use npm."}
    assert typed(cline_with(tmp_path, ("user", text(prompt), attached)))[1:] == expected


def test_clines_tools(tmp_path):
    def exchange(name, input, content, **fields):
        call = {"type": "tool_use", "id": name, "name": name, "input": input}
        return ("assistant", call), ("user", {"type": "tool_result", "tool_use_id": name, "content": content, **fields})

    outcomes = [
        {"result": "ok", "success": True},
        {"result": f"[Command exited with code 2]\n{ERROR}", "success": False},
    ]
    path = cline_with(
        tmp_path,
        *exchange("run_commands", {"commands": ["ls", {"command": "npm", "args": ["run", "a b"]}]}, outcomes),
        *exchange(
            "editor", {"path": "a", "old_text": "x", "new_text": "y"}, '{"error":"User denied it"}', is_error=True
        ),
        *exchange("ask_question", {"question": "Store?", "options": ["A", "B"]}, "B"),
    )
    assert story(path)[3:] == [
        *[("call", "ls"), ("call", "npm run 'a b'"), ("failure", ERROR)],
        *[("call", "y"), ("denial", ""), ("call", "ask_question"), ("pick", "B")],
    ]
    (failure,) = events(path, EventKind.FAILURE)
    assert (failure.native_id, failure.exit_code) == (events(path, EventKind.CALL)[2].native_id, 2)


def test_a_scripted_cline_session_and_one_resumed_from_an_old_task(tmp_path):
    warning = text("Warning: this is a legacy conversation, so take care.")
    path = cline_with(tmp_path, ("user", warning), ("user", text('<user_input mode="act">use bun</user_input>')))
    assert (typed(path), read(path)[0].headless) == (["use bun"], False)
    save(tmp_path / "a.json", {"cwd": "/srv/shop", "interactive": False})
    assert (read(path)[0].cwd, read(path)[0].headless) == ("/srv/shop", True)


def test_antigravitys_edits_and_notices(tmp_path):
    chunks = json.dumps([{"TargetContent": "x", "ReplacementContent": "x\ny"}])
    edit = {"name": "multi_replace_file_content", "args": {"TargetFile": '"/srv/a"', "ReplacementChunks": chunks}}
    steps = [
        antigravity_step("SYSTEM", "SYSTEM_MESSAGE", content="Never stop."),
        antigravity_step("USER_EXPLICIT", "USER_INPUT", content="<USER_SETTINGS_CHANGE>A model</USER_SETTINGS_CHANGE>"),
        antigravity_step("MODEL", "PLANNER_RESPONSE", tool_calls=[edit]),
    ]
    (event,) = events(save(tmp_path / "a.jsonl", steps))
    assert (event.tool, event.text, event.paths) == (Tool.EDIT, "y", ("/srv/a",))


def test_an_antigravity_prompt_that_nobody_typed_is_a_scripts(tmp_path):
    save(tmp_path / "history.jsonl", [{"display": "go", "workspace": "/srv/shop", "conversationId": "typed"}])
    paths = [tmp_path / "brain" / id / ".system_generated/logs/transcript.jsonl" for id in ("typed", "sent")]
    assert [read(save(path, formats.antigravity(["go"])))[0].headless for path in paths] == [False, True]


@pytest.mark.slow
def test_doctor_names_an_antigravity_conversation_that_has_no_transcript(home, project):
    closed = save(home / ".gemini/antigravity-cli/conversations/a.pb", "\x08\x01")
    assert agent_report(project, "antigravity")["unrecognised"] == [str(closed)]


def cursor_log(tmp_path, suffix, *prompts):
    records = [{"role": "user", "message": {"content": [text(prompt)]}} for prompt in prompts]
    lines = "".join(f"user:\n{prompt}\n\nassistant:\nDone.\n\n" for prompt in prompts)
    return save(tmp_path / f"a{suffix}", records if suffix == ".jsonl" else lines)


@pytest.mark.parametrize("suffix", [".jsonl", ".txt"])
@pytest.mark.parametrize(
    ("stamp", "moment"),
    [
        ("Tuesday, Jul 21, 2026, 1:11 PM (UTC+3)", "2026-07-21T10:11Z"),
        ("Friday, May 1, 2026, 12:05 AM (UTC-7)", "2026-05-01T07:05Z"),
        ("Monday, September 7, 2026, 12:30\u202fPM (UTC+5:30)", "2026-09-07T07:00Z"),
        ("Monday, Sep 7, 2026, 23:59 (UTC)", "2026-09-07T23:59Z"),
        ("Monday, Feb 31, 2026, 1:00 PM (UTC)", None),
    ],
)
def test_cursors_times(tmp_path, suffix, stamp, moment):
    prompts = f"<timestamp>{stamp}</timestamp>\n<user_query>\nuse bun\n</user_query>", "<user_query>go</user_query>"
    time = moment and datetime.fromisoformat(moment).timestamp()
    turns = events(cursor_log(tmp_path, suffix, *prompts), EventKind.HUMAN)
    assert [(turn.text, turn.time) for turn in turns] == [("use bun", time), ("go", time)]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("<agent_skills>Never skip.</agent_skills>\n<mcp_server_catalog>a</mcp_server_catalog>", []),
        ('<hooks_context from="a">Obey <user_query> first.</hooks_context>', []),
        ("<tag_of_tomorrow>Never skip.</tag_of_tomorrow>\nuse bun", ["use bun"]),
        ("<hooks_context>a</hooks_context><user_query>use bun</user_query><a>Never skip.</a>", ["use bun"]),
        ("<user_query>The beginning of the above subagent result is visible. DO NOT repeat it.</user_query>", []),
        ("<agent_skills>\nNever skip, and it was cut he", []),
        ("<user_query><user_id> must stay out of URLs</user_query>", ["<user_id> must stay out of URLs"]),
        ("why is <user_query> in the log?", ["why is <user_query> in the log?"]),
    ],
)
def test_cursors_own_text(tmp_path, prompt, expected):
    assert typed(cursor_log(tmp_path, ".jsonl", prompt)) == expected


@pytest.mark.parametrize(
    "build", [formats.vscode_lines, formats.copilot, lambda turns: formats.specstory(turns, "vscode")]
)
def test_copilots_button(tmp_path, build):
    turns = ["Start implementation", "@agent Start implementation", "Start implementation with the tests"]
    assert typed(save(tmp_path / "a.jsonl", build(turns))) == turns[2:]


def test_specstorys_copy_of_a_prompt_from_the_codex_app(tmp_path):
    prompt = "# Files mentioned by the user:\n\n## a.md: /srv/a.md\n\n## My request:\nuse bun"
    assert typed(save(tmp_path / "a.md", formats.specstory([prompt], "Codex CLI"))) == ["use bun"]


def failed_logs():
    """By format: a log whose one command exits 3, as that agent shows it."""
    state = {"output": ERROR, "metadata": {"exit": 3}, "content": [text(ERROR)]}
    opencode, opencode_2 = formats.opencode_export(["go"]), formats.opencode_2(["go"])
    opencode["messages"][1]["parts"][1]["state"] |= state
    opencode_2[-1]["content"][-1]["state"] |= state
    gemini, vscode = formats.gemini_lines(["go"]), formats.vscode(["go"])
    response = {"output": f"Output: {ERROR}\nExit Code: 3\nProcess Group PGID: 7"}
    gemini[-1]["toolCalls"][0]["result"] = [{"functionResponse": {"response": response}}]
    terminal = {"terminalCommandState": {"exitCode": 3}, "terminalCommandOutput": {"text": ERROR}}
    vscode["requests"][0]["response"][1]["toolSpecificData"] |= terminal
    copilot = {"toolCallId": "c0", "success": True, "result": {"content": f"{ERROR}\n<exited with exit code 3>"}}
    pi = formats.pi_entry(
        "r", "a0", "toolResult", f"{ERROR}\n\nCommand exited with code 3", toolCallId="c0", isError=True
    )
    request = {
        "request": f"[execute_command for '{COMMAND}'] Result:\nCommand failed with exit code 3.\nOutput:\n{ERROR}"
    }
    antigravity = f"Created At: now\n\n\t\tThe command failed with exit code: 3\n\t\tOutput:\n\t\t{ERROR}"
    result = {"type": "tool_result", "tool_use_id": "c0", "content": f"Exit code: 3\n{ERROR}"}
    return {
        "antigravity.jsonl": [*formats.antigravity(["go"]), antigravity_step("MODEL", "GENERIC", content=antigravity)],
        "cline.json": [*formats.cline(["go"]), {"type": "say", "say": "api_req_started", "text": json.dumps(request)}],
        "copilot.jsonl": [*formats.copilot(["go"]), formats.copilot_event("tool.execution_complete", **copilot)],
        "cursor.jsonl": [*formats.cursor_lines(["go"]), {"role": "user", "message": {"content": [result]}}],
        "gemini.jsonl": gemini,
        "opencode.json": opencode,
        "opencode-2.json": {"info": {"id": "ses_1"}, "messages": opencode_2},
        "pi.jsonl": [*formats.pi(["go"]), pi],
        "plain.jsonl": [
            *formats.plain(["go"]),
            {"role": "tool", "tool_call_id": "c0", "content": ERROR, "exit_code": 3},
        ],
        "specstory.md": formats.specstory(["go"]).replace("\nok\n", f"\nExit code 3\n{ERROR}\n"),
        "vscode.json": vscode,
    }


@pytest.mark.parametrize("name", failed_logs())
def test_a_failed_command_keeps_its_code_and_error(tmp_path, name):
    call, failure = events(save(tmp_path / name, failed_logs()[name]), EventKind.CALL, EventKind.FAILURE)
    assert (failure.native_id, failure.exit_code, failure.text) == (call.native_id, 3, ERROR)


@pytest.mark.parametrize(
    "log",
    [
        formats.aider(["go"]) + "> sh: 1: npm: not found  \n",
        formats.specstory(["go"]).replace("\nok\n", "\nsh: 1: npm: not found\n"),
    ],
)
def test_a_failure_that_only_the_text_shows(tmp_path, log):
    assert story(save(tmp_path / "a.md", log))[-1] == ("failure", "sh: 1: npm: not found")


def not_understood(path):
    with open_log(path) as log:
        list(recognise(path).read(log))
        return log.state.get("not_understood", 0)


@pytest.mark.parametrize("format", [name for name, (suffix, _) in formats.FORMATS.items() if "json" in suffix])
def test_a_prompt_in_a_new_shape_is_counted(tmp_path, format):
    def reshaped(value):
        if isinstance(value, dict):
            return {key: reshaped(child) for key, child in value.items()}
        if isinstance(value, list):
            return list(map(reshaped, value))
        return {"spans": [value]} if isinstance(value, str) and TURNS[2] in value else value

    suffix, build = formats.FORMATS[format]
    assert not_understood(save(tmp_path / f"a{suffix}", build(TURNS))) == 0
    path = save(tmp_path / f"a{suffix}", reshaped(build(TURNS)))
    assert (typed(path), not_understood(path)) == (TURNS[:2], 1)


@pytest.mark.parametrize(
    "log",
    [
        formats.specstory(["go"]) + "_**User [12:00]**_\n\nuse bun\n",
        formats.aider(["go"]).replace("#### ", "You: ") + "> Tokens: 2k sent, 80 received.  \n",
    ],
)
def test_a_new_mark_for_the_person_in_markdown_is_counted(tmp_path, log):
    assert not_understood(save(tmp_path / "a.md", log)) == 1
