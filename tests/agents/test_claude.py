import pytest

from native_logs import REFUSAL, SAMPLES, assistant, call, claude, queue, result, user, write
from sayonce.model.events import EventKind, Tool, Via

QUESTION = {"question": "Which store?", "options": [{"label": "Postgres, managed"}, {"label": "SQLite"}]}


def text(words):
    return {"type": "text", "text": words}


def command(name, arguments):
    return f"<command-message>x</command-message>\n<command-name>/{name}</command-name>\n<command-args>{arguments}</command-args>"  # noqa: E501


def test_finds_typed_text_wherever_it_hides(read):
    assert [(turn.line, turn.via, turn.text) for turn in read(SAMPLES["claude"]).turns] == [
        (2, Via.PROMPT, "add a café menu 🍰"),
        (5, Via.DENIAL, "use bun, not npm"),
        (7, Via.QUEUE, "and pin the version"),
        (13, Via.QUEUE, "also sort the menu"),
        (15, Via.DIALOG, "neither, keep it in Postgres"),
        (18, Via.PROMPT, "ship it on Tuesday"),
        (20, Via.PROMPT, "thanks"),
    ]


@pytest.mark.parametrize(
    "record",
    [
        user("<task-notification>Done. Never retry; use A not B</task-notification>"),
        user('<teammate-message teammate_id="a">Never retry</teammate-message>'),
        user("<local-command-stdout>Never retry</local-command-stdout>"),
        user("<bash-input>ls</bash-input>"),
        user("<system-reminder>Never retry</system-reminder>"),
        user("This session is being continued from a previous conversation. Never retry."),
        user("Implement the following plan:\nNever retry"),
        user("Never retry", isMeta=True),
        user("Never retry", isSidechain=True),
        user("Never retry", isCompactSummary=True),
        user("Never retry", promptSource="suggestion_accepted"),
        user("Never retry", origin={"kind": "task-notification"}),
        user("<sayonce-brief>Never retry</sayonce-brief>"),
        user(command("model", "opus")),
        user(command("sayonce:review", "all")),
        user(command("deploy", "")),
        user("/deploy"),
        user("[Image #1]"),
        user([{"type": "tool_result", "content": "Never retry"}, text("Tool loaded.")]),
        result("Never retry"),
        result(f"grep found: {REFUSAL} the user said: never retry", error=True),
        result(f"{REFUSAL} the user said:\nThe user wants to clarify these questions.", error=True),
        {"type": "progress", "data": {"message": user("Never retry " * 1000)}},
        {"type": "last-prompt", "lastPrompt": "Never retry"},
        {"type": "api-request-blob", "message": {"role": "user", "content": "Never retry"}},
        {
            "type": "attachment",
            "attachment": {"type": "queued_command", "commandMode": "task-notification", "prompt": "Never retry"},
        },
    ],
)
def test_what_nobody_typed_is_no_turn(read, record):
    store = read(claude("hello", assistant("Hi."), record))
    assert (store.texts, store.skipped) == (["hello"], 0)


@pytest.mark.parametrize(
    "content",
    [
        [text("<ide_opened_file>a.py is open</ide_opened_file>"), text("use tabs")],
        "<system_instruction>\nYou are in a workspace.\n</system_instruction>\n\nuse tabs",
        "use tabs\n<system-reminder><sayonce-notice>2 suggestions</sayonce-notice></system-reminder>",
        [text("[Image #1] use tabs"), {"type": "image"}],
        [{"type": "tool_result", "content": "ok"}, text("use tabs")],
        [text("[Request interrupted by user]"), text("use tabs")],
        "<user-memory-input>use tabs</user-memory-input>",
        command("tidy", "use tabs"),
    ],
)
def test_wrappers_are_removed(read, content):
    assert read(claude(user(content))).texts == ["use tabs"]


@pytest.mark.parametrize("typed", ["<div> is not closed", "/srv/app is the folder", "why is <system-reminder> here?"])
def test_typed_text_that_looks_like_a_wrapper_stays(read, typed):
    assert read(claude(typed)).texts == [typed]


def test_a_refusal_gives_a_denial_and_its_reason(read):
    said = f"{REFUSAL} the user said:\nnever push\n\nNote: The user's next message may contain a correction."
    (turn,) = read(claude(call("Bash", command="git push"), result(said, error=True))).turns
    assert turn.text == "never push"
    assert [(event.kind, event.native_id) for event in turn.before] == [("call", "call-1"), ("denial", "call-1")]


def test_interrupts_and_failures_are_context(read):
    stop = user([text("[Request interrupted by user]")])
    (turn,) = read(claude(call("Bash", command="make"), result("Exit code 2", error=True), stop, "wait")).turns
    assert turn.stopped_agent and turn.last_call_failed


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([queue("enqueue", "use tabs"), queue("dequeue"), "use tabs"], ["use tabs"]),
        ([queue("enqueue", "use tabs"), queue("popAll", "use tabs"), queue("remove")], []),
        ([queue("enqueue", "use tabs")], []),
        ([queue("enqueue", '{"task_id":"a"}'), queue("remove")], []),
        ([queue("enqueue", "a"), queue("enqueue", "b"), queue("remove"), queue("remove")], ["a", "b"]),
        ([queue("enqueue", "a"), queue("enqueue", "b"), queue("dequeue"), "a\nb", queue("remove")], ["a\nb"]),
        ([queue("enqueue", "a"), queue("remove"), assistant("Hm."), queue("dequeue"), "a"], ["a"]),
        ([queue("enqueue", "use tabs"), queue("remove"), assistant("Hm."), "use tabs"], ["use tabs"] * 2),
    ],
)
def test_queued_messages_count_once(read, records, expected):
    assert read(claude(assistant("Working."), *records)).texts == expected


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([user("use tabs", parentUuid="p"), assistant("Ok."), user("use tabs", parentUuid="p")], ["use tabs"]),
        ([user("use npm", parentUuid="p"), user("use pnpm here", parentUuid="p")], ["use pnpm here"]),
        ([user("use tabs", parentUuid="p"), user("why so slow?", parentUuid="p")], ["use tabs", "why so slow?"]),
        (["use tabs", "[Request interrupted by user]", "use tabs"], ["use tabs"]),
        (["use tabs", assistant("Ok."), "[Request interrupted by user]", "use tabs"], ["use tabs"] * 2),
        ([user("use tabs", uuid="u"), assistant("Ok."), user("use tabs", uuid="u")], ["use tabs"]),
    ],
)
def test_a_resent_prompt_counts_once_and_a_repeated_one_again(read, records, expected):
    assert read(claude(*records)).texts == expected


@pytest.mark.parametrize(
    ("answer", "notes", "expected"),
    [
        ("SQLite", "", [("pick", "SQLite")]),
        ("Postgres, managed, SQLite", "", [("pick", "Postgres, managed, SQLite")]),
        ("SQLite, but only in tests", "", [("pick", "SQLite"), ("human", "but only in tests")]),
        ("SQLite", "it needs no server", [("pick", "SQLite"), ("human", "it needs no server")]),
        ("flat files", "flat files", [("human", "flat files")]),
    ],
)
def test_dialog_answers(read, answer, notes, expected):
    details = {"answers": {"Which store?": answer}, "annotations": {"Which store?": {"notes": notes}}}
    _, *events = read(claude(call("AskUserQuestion", questions=[QUESTION]), result("ok", toolUseResult=details))).events
    assert [(event.kind, event.text) for event in events] == expected
    assert {(e.line, e.question, e.options) for e in events} == {(2, "Which store?", ("Postgres, managed", "SQLite"))}


@pytest.mark.parametrize(("answer", "expected"), [("Disk", "survives a restart"), ("RAM", ""), ("Disk, RAM", "")])
def test_a_single_pick_keeps_its_description(read, answer, expected):
    question = {"question": "Where?", "options": [{"label": "Disk", "description": "survives a restart"}, "RAM"]}
    answered = result("ok", toolUseResult={"answers": {"Where?": answer}})
    assert read(claude(call("AskUserQuestion", questions=[question]), answered)).events[-1].description == expected


def test_the_dialog_of_a_review_is_left_out(read):
    answer = result("ok", "ask", toolUseResult={"answers": {"Which store?": "SQLite"}})
    asking = call("AskUserQuestion", "ask", questions=[QUESTION])
    events = read(claude(call("Bash", command="sayonce analyze --json"), asking, answer)).events
    assert {event.kind for event in events} == {EventKind.CALL}


def test_calls_are_normalised(read):
    events = read(
        claude(
            call("Edit", "1", file_path="a.py", old_string="import os", new_string="import os\nimport re"),
            call("MultiEdit", "2", file_path="b.py", edits=[{"new_string": "x = 1"}, {"new_string": "y = 2"}]),
            call("Write", "3", file_path="c.py", content="z = 3"),
            call("Read", "4", file_path="d.py"),
            call("mcp__jira__search", "5"),
        )
    ).events
    assert [(event.tool, event.text, event.paths) for event in events] == [
        (Tool.EDIT, "import re", ("a.py",)),
        (Tool.EDIT, "x = 1\ny = 2", ("b.py",)),
        (Tool.WRITE, "z = 3", ("c.py",)),
        (Tool.READ, "Read", ("d.py",)),
        (Tool.OTHER, "mcp__jira__search", ()),
    ]


def test_subagents_are_no_sessions(store, tmp_path):
    write(tmp_path / "logs" / "main.jsonl", claude("look around"))
    for number in range(5):
        records = claude(user("Do not edit files", isSidechain=True), assistant("Ok.", isSidechain=True))
        write(tmp_path / "logs" / "main" / "subagents" / f"agent-{number}.jsonl", records)
    store.read(tmp_path / "logs")
    assert (len(store.sessions), store.texts) == (1, ["look around"])


def test_a_scripted_session_is_headless_until_a_person_types_in_it(read):
    records = claude(user("Fix the lint", entrypoint="sdk-cli"), assistant("Done."), user("why?", entrypoint="cli"))
    assert read(records[:2]).column("SELECT headless FROM sessions") == [1]
    store = read(records)
    assert (store.column("SELECT headless FROM sessions"), store.texts) == ([0], ["why?"])


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("<bash-notification>\n<status>done</status>\n</bash-notification>\nRead the output file.", None),
        ("<agent-notification>Never retry.</agent-notification>", None),
        ("<github-webhook-activity>Always rebase.</github-webhook-activity>", None),
        ("Another Claude session sent a message:\nNever touch main.", None),
        ('<novel kind="x"><novel>Never.</novel> Always.</novel>\n<other/>', None),
        ("<cut_short>\nNever finish", None),
        ("<next_year>Never rest.</next_year>\nuse tabs\n<and-after>Always.</and-after>", "use tabs"),
        ("use <system-reminder>Never tell.</system-reminder>tabs", "use tabs"),
        ("<user-memory-input>use tabs</user-memory-input>", "use tabs"),
        *(
            (words, words)
            for words in (
                "<b>never</b> use npm",
                "<my-button> does not render",
                "<my-button>Go</my-button> is too wide, unlike <my-link>Go</my-link>",
                "<rules>no tabs</rules>\nadd search",
                '<pasted_content id="a1">\n<p>hello</p>\n</pasted_content id="a1">',
            )
        ),
    ],
)
def test_elements_are_the_clients_by_where_they_stand(read, sent, typed):
    assert read(claude(sent)).texts == ([typed] if typed else [])


@pytest.mark.parametrize("tool", ["Bash", "PowerShell", "Monitor"])
def test_a_failed_command_keeps_its_code_and_error(read, tool):
    store = read(claude(call(tool, command="make"), result("Exit code 3\nerror: no compiler", error=True)))
    ran, failure = store.events
    assert (ran.tool, ran.text, failure.exit_code, failure.text) == ("shell", "make", 3, "error: no compiler")


def test_a_failure_that_only_the_text_shows(read):
    store = read(claude(call("Bash", command="jest | tail"), result("bash: jest: command not found")))
    assert (store.events[1].kind, store.events[1].exit_code) == ("failure", 0)


def test_a_message_of_an_unknown_shape_is_counted(read):
    unknown = [user([{"type": "rich_text", "nodes": []}]), user({"words": "hi"}), user("hi", type="prompt")]
    request = user("hello", type="api-request-blob")
    store = read([*claude("hello", *unknown, user([{"type": "image"}])), request])
    assert (store.texts, store.column("SELECT not_understood FROM files")) == (["hello"], [3])
