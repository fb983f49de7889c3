import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from conversations import agent, claude_log, session
from other_agents import chatgpt_node, stamp
from sayonce.cli.main import run
from sayonce.findings.decisions.madr import file_name, render
from sayonce.model.decisions import Decision

DATABASE = ["Postgres or MySQL?", agent("Both would work."), "let's go with Postgres because we need JSONB"]
FRONTEND = ["Should we use React or Vue?", agent("One upside is size; one drawback is hiring."), "Vue it is"]
CHANGE = ["Postgres or MySQL?", agent("You chose before."), "going with MySQL"]


@pytest.fixture
def sayonce(capfd):
    def call(*arguments, status=0):
        assert run([str(argument) for argument in arguments]) == status
        out, err = capfd.readouterr()
        return json.loads(out) if "--json" in arguments else out + err

    return call


@pytest.fixture
def history(home, project):
    for day, steps in enumerate([DATABASE, FRONTEND, ["Kafka or NATS?"]]):
        claude_log(home, project, *steps, id=f"s{day}", day=2 * day)


def chosen(document):
    return [decision["chosen"] for decision in document["decisions"]]


def test_the_log_is_listed(sayonce, history):
    lines = [" ".join(line.split()) for line in sayonce("decisions").splitlines()]
    assert lines[1:5] == ["Question Postgres or MySQL?", "Chosen Postgres", "Over MySQL", "Why we need JSONB"]
    assert "medium confidence, database" in lines[0]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], ["Postgres", "Vue"]),
        (["--sensitivity", "low"], ["Vue"]),
        (["--sensitivity", "high"], ["Postgres", "Vue", ""]),
        (["--tag", "frontend"], ["Vue"]),
        (["--tag", "frontend", "--tag", "Database"], ["Postgres", "Vue"]),
        (["--search", "jsonb MYSQL"], ["Postgres"]),
        (["--since", "2026-03-03T12:00Z"], ["Vue"]),
        (["--until", "2026-03-03T12:00Z"], ["Postgres"]),
        (["--until", "2026-03-04"], ["Postgres", "Vue"]),
        (["--tag", "hiring"], []),
    ],
)
def test_filters(sayonce, history, arguments, expected):
    assert chosen(sayonce("decisions", "--json", *arguments)) == expected


def test_it_says_why_nothing_is_shown(sayonce, home, project):
    assert ".claude" in sayonce("decisions")
    claude_log(home, project, "fix the typo")
    assert "No decisions found in 1 session" in sayonce("decisions")
    claude_log(home, project, *DATABASE, id="s2")
    assert "No match among 1 decision" in sayonce("decisions", "--search", "oracle")


def test_superseded_decisions_are_marked(sayonce, history, home, project):
    claude_log(home, project, *CHANGE, id="s9", day=9)
    old, _, new = sayonce("decisions", "--json")["decisions"]
    assert old["superseded_by"] == new["id"]
    assert f"superseded by {new['id']}" in sayonce("decisions")
    assert chosen(sayonce("decisions", "--json", "--current")) == ["Vue", "MySQL"]


def test_escape_codes_do_not_reach_the_terminal(sayonce, home, project):
    claude_log(home, project, *DATABASE[:2], "let's go with Postgres because \x1b]0;hi\x07 we like it")
    output = sayonce("decisions")
    assert "we like it" in output and "\x1b" not in output and "\x07" not in output


def chatgpt_export(messages):
    nodes = [
        chatgpt_node(f"n{n}", f"n{n - 1}" if n else None, ("user", "assistant")[n % 2], text, n)
        for n, text in enumerate(messages)
    ]
    for parent, child in pairwise(nodes):
        parent["children"] = [child["id"]]
    return [
        {"title": "Shop", "id": "c1", "mapping": {node["id"]: node for node in nodes}, "current_node": nodes[-1]["id"]}
    ]


def claude_ai_export(messages):
    said = [
        {"uuid": f"m{n}", "sender": ("human", "assistant")[n % 2], "text": text, "created_at": stamp(n)}
        for n, text in enumerate(messages)
    ]
    return [{"uuid": "c1", "name": "Shop", "chat_messages": said}]


@pytest.mark.parametrize("export", [chatgpt_export, claude_ai_export])
def test_chat_exports(sayonce, project, tmp_path, export):
    messages = ["Should I use Postgres or MongoDB?", "Pros:\n- joins\n\nCons:\n- migrations", "I’ll go with Postgres."]
    messages += ["Good. To host it:\n1. **Fly** - cheap\n2. **Railway** - easy\n\nWhich do you prefer?", "the latter"]
    path = tmp_path / "conversations.json"
    path.write_text(json.dumps(export(messages)))
    first, second = sayonce("decisions", "--json", "--project", project, path)["decisions"]
    assert (first["chosen"], first["alternatives"], first["confidence"]) == ("Postgres", ["MongoDB"], "high")
    assert (second["chosen"], second["alternatives"]) == ("Railway", ["Fly"])
    assert [evidence["quote"] for evidence in first["evidence"]] == [messages[0], messages[2]]


def test_export_writes_one_record_for_each(sayonce, history, project):
    assert "Wrote 2 records to adr" in sayonce("decisions", "--export", "adr")
    assert sorted(path.name for path in (project / "adr").iterdir()) == ["0001-postgres.md", "0002-vue.md"]
    text = (project / "adr" / "0001-postgres.md").read_text()
    assert text.startswith("---\nstatus: accepted\ndate: 2026-03-0")
    assert "## Context and Problem Statement\n\nPostgres or MySQL?\n" in text
    assert "## Considered Options\n\n* Postgres\n* MySQL\n" in text
    assert '## Decision Outcome\n\nChosen option: "Postgres", because we need JSONB.\n' in text


def test_a_second_export_keeps_the_names_and_marks_the_superseded(sayonce, history, home, project):
    sayonce("decisions", "--export", "adr")
    claude_log(home, project, *CHANGE, id="s9", day=9)
    assert "Wrote 2 records to adr; 1 up to date" in sayonce("decisions", "--export", "adr")
    assert sorted(path.name for path in (project / "adr").iterdir()) == [
        "0001-postgres.md",
        "0002-vue.md",
        "0003-mysql.md",
    ]
    assert "status: superseded by ADR-0003" in (project / "adr" / "0001-postgres.md").read_text()


def test_export_leaves_other_files_and_edited_records_alone(sayonce, history, home, project):
    (project / "adr").mkdir()
    (project / "adr" / "0001-postgres.md").write_text("ours\n")
    sayonce("decisions", "--export", "adr")
    record = project / "adr" / "0002-postgres.md"
    edited = record.read_text().replace("we need JSONB", "the team knows it")
    record.write_text(edited)
    claude_log(home, project, *CHANGE, id="s9", day=9)
    assert "0002-postgres.md was edited" in sayonce("decisions", "--export", "adr")
    assert ((project / "adr" / "0001-postgres.md").read_text(), record.read_text()) == ("ours\n", edited)


def test_export_to_a_file_is_refused(sayonce, history, project):
    (project / "adr").write_text("notes")
    assert "cannot export to adr" in sayonce("decisions", "--export", "adr", status=1)
    assert (project / "adr").read_text() == "notes"


MARKUP = [
    "<b>",
    "</b>",
    "<!--",
    "-->",
    "![a](b)",
    "[a]: b",
    "# ",
    "1. ",
    "- ",
    "> ",
    "---",
    "`",
    "``",
    "\\",
    "*",
    "_",
    "&lt;",
]
TYPED = st.lists(st.sampled_from([*MARKUP, "\n", "../", "a", " ", "\x1b", "日本", "~~~"]), min_size=1, max_size=8).map(
    "".join
)


@given(TYPED.filter(str.strip), TYPED.filter(str.strip))
def test_typed_text_stays_text_in_a_record(words, more):
    evidence = session(words).turns[0].evidence()
    decision = Decision("ab12", words, more, (words,), words, "medium", (), "typed", (evidence,))
    body = render(decision, {}).split("---\n", 2)[2].rpartition("<!-- sayonce")[0]
    tokens = MarkdownIt().parse(body)
    opened = [token.tag for token in tokens if token.nesting >= 0 and token.type != "inline" and not token.hidden]
    assert opened == ["h1", "h2", "p", "h2", "ul", "li", "li", "h2", "p", "h2", "p", "blockquote", "p"]
    assert {child.type for token in tokens for child in token.children or ()} <= {"text", "code_inline"}
    assert set(file_name(decision, 1).removesuffix(".md")) <= set("abcdefghijklmnopqrstuvwxyz0123456789-")
