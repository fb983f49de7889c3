import json
import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import replace

import pytest

from conversations import DAY, PNPM, START, agent, claude_lines, claude_log
from memory_desk import files_in, put
from sayonce.analysis import analyse
from sayonce.history import forget
from sayonce.history.workspace import Selection, open_workspace
from sayonce.model.events import Evidence
from sayonce.model.suggestions import Suggestion
from sayonce.store import suggestions as stored
from stored_history import files_with, is_whole, query, session_names, state, store_file, suggested, talk, typed
from unattended import SAYONCE, eventually, sayonce

TOMORROW = (time.time() - START) / DAY + 1


@pytest.fixture
def other(tmp_path):
    folder = tmp_path.resolve() / "other"
    (folder / ".git").mkdir(parents=True)
    return folder


def append(log, lines):
    with log.open("a") as file:
        file.writelines(lines)


def test_it_deletes_this_project_and_nothing_else(desk, home, other):
    logs = [talk(home, desk.project, "quokka"), talk(home, other, "wombat", id="s2")]
    desk.put("- Never run `quokka --reset`.\n")
    guard = put(state(), "guards/rules.json", "{}")
    put(state(), "hooks/worker.log", "ValueError: quokka")
    for command in (("report", "--all"), ("rules",), ("brief",), ("accept", *suggested(desk, "quokka"))):
        assert desk(*command).status == 0
    before = files_in(desk.project), [log.read_bytes() for log in logs]
    assert "sayonce.db" in files_with("quokka")

    assert "Deleted 1 session (2 turns)" in desk("forget", "--yes").words
    assert files_with("quokka") == [] and files_with("wombat") == ["sayonce.db"] and is_whole()
    assert (files_in(desk.project), [log.read_bytes() for log in logs]) == before and guard.exists()

    assert "1 forgotten session" in desk("analyze").words
    assert len(typed(desk, "--all")) == 2 and typed(desk, logs[0]) == []
    assert files_with("quokka") == []


def test_all_leaves_no_text_or_path_in_any_table(desk, home, other):
    talk(home, desk.project, "quokka", PNPM)
    talk(home, other, "wombat", id="s2")
    desk("analyze", "--all")
    desk("reject", *suggested(desk, "pnpm"))
    desk("accept", *suggested(desk, "quokka"))
    desk("rules")
    desk("brief")
    put(state(), "damaged-20260302-090000-x/sayonce.db", "quokka")
    assert "may hold the same text" in desk("forget", "--agent", "codex").err
    assert desk("forget", "--all", "--yes").status == 0
    tables = [name for (name,) in query("SELECT name FROM sqlite_master WHERE type = 'table'")]
    filled = {name for name in tables if query(f"SELECT 1 FROM {name}")}
    assert filled == {"forgotten_sessions", "forgotten_marks", "redaction", "sqlite_sequence"}
    assert [word for word in ("quokka", "wombat", "pnpm", str(desk.project).lower()) if files_with(word)] == []


def test_it_leaves_no_remains_of_a_long_history(desk, home):
    for number in range(30):
        word = ("quokka", "wombat")[number % 2]
        steps = [agent(f"{word} {n} " * (1 + n * number % 300)) for n in range(40)]
        claude_log(home, desk.project, "Go on.", *steps, id=f"{word[0]}{number}", day=number % 2 * 100)
    desk("doctor")
    assert desk("forget", "--before", "2026-04-01", "--yes").status == 0
    assert files_with("quokka") == [] and len(session_names()) == 15


@pytest.mark.parametrize(
    ("options", "left"),
    [
        (("--session", "a1"), ["a12", "b1", "notes"]),
        (("--session", "b"), ["a1", "a12", "notes"]),
        (("--agent", "Claude"), ["notes"]),
        (("--before", "2026-03-20"), ["b1", "notes"]),
        (("--since", "2026-03-08", "--before", "2026-03-20"), ["a1", "b1", "notes"]),
        (("--since", "1h"), ["a1", "a12", "b1"]),
        (("--session", "zz"), ["a1", "a12", "b1", "notes"]),
    ],
)
def test_it_can_be_narrowed(desk, home, tmp_path, options, left):
    for id, day in (("a1", 0), ("a12", 10), ("b1", 30)):
        talk(home, desk.project, f"part{day}", id=id, day=day)
    undated = put(tmp_path, "notes.jsonl", '{"role": "user", "content": "Add a footer.", "session": "notes"}\n')
    desk("doctor")
    desk("doctor", undated)
    assert desk("forget", "--yes", *options).status == 0
    assert session_names() == left


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ((), 1),
        (("--json",), 1),
        (("--dry-run",), 0),
        (("--dry-run", "--yes"), 0),
        (("--yes", "--session", "s"), 1),
        (("--yes", "--session", ""), 2),
        (("--yes", "--project", ""), 2),
        (("--yes", "--before", "soon"), 2),
        (("--yes", "--all", "--project", "."), 2),
        (("--yes", "--reread", "--agent", "claude"), 2),
    ],
)
def test_in_doubt_nothing_is_deleted(desk, home, options, status):
    talk(home, desk.project, "quokka")
    talk(home, desk.project, "wombat", id="s2", day=1)
    desk("doctor")
    assert desk("forget", *options).status == status
    assert session_names() == ["s1", "s2"]


def test_a_dry_run_lists_what_the_real_one_deletes(desk, home):
    log = talk(home, desk.project, "quokka")
    [id] = suggested(desk, "quokka")
    desk("accept", id)
    assert "you lose the undo of 1 write" in desk("forget", "--dry-run").words
    planned = desk("forget", "--dry-run", "--json").json
    assert planned["sessions"][0]["source"] == str(log) and {"id": id, "status": "accepted"} in planned["suggestions"]
    assert desk("forget", "--yes", "--json").json == planned | {"dry_run": False}
    assert "Nothing is stored" in desk("forget").out


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "left"), [(b"y\n", []), (b"\n", ["s1"])])
@pytest.mark.slow
def test_it_asks_on_a_terminal(desk, home, answer, left):
    talk(home, desk.project, "quokka")
    desk("doctor")
    keyboard, terminal = os.openpty()
    with subprocess.Popen([SAYONCE, "forget"], stdin=terminal, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"Delete?" not in shown:
            shown += os.read(keyboard, 4096)
        os.write(keyboard, answer)
    os.close(keyboard)
    assert process.returncode == 0 and b"1 session" in shown and session_names() == left


def test_a_project_whose_folder_is_gone_can_be_forgotten(desk, home, other):
    talk(home, other, "wombat")
    desk("analyze", "--all")
    shutil.rmtree(other)
    assert desk("forget", "--project", other, "--yes").status == 0
    assert typed(desk, "--all") == [] and files_with("wombat") == []


def test_a_forgotten_session_that_goes_on_keeps_only_its_new_turns(desk, home):
    log = talk(home, desk.project, "quokka")
    desk("analyze")
    append(log, claude_lines(desk.project, *[agent("…")] * 5, "Unread quokka turn.")[5:])
    desk("forget", "--yes")
    steps = [*[agent("…")] * 6, agent("Forgot the quokka."), "Add a footer.", agent("Done."), "Add a header."]
    later = claude_lines(desk.project, *steps, day=TOMORROW)
    append(log, later[6:9])
    assert typed(desk) == ["Add a footer."]
    append(log, later[9:])
    assert typed(desk) == ["Add a footer.", "Add a header."] and files_with("quokka") == []


def fork(log, project):
    own = claude_lines(project, "Add a footer.", agent("Done."), id="fork", day=1)
    return put(
        log.parent, "fork.jsonl", log.read_text().replace('"sessionId": "s1"', '"sessionId": "fork"') + "".join(own)
    )


@pytest.mark.parametrize("forked_first", [True, False])
def test_copies_of_its_turns_in_other_logs_go_too(desk, home, forked_first):
    log = talk(home, desk.project, "quokka")
    if forked_first:
        fork(log, desk.project)
    desk("analyze")
    desk("forget", "--session", "s1", "--yes")
    assert files_with("quokka") == []
    fork(log, desk.project)
    log.rename(log.with_name("moved.jsonl"))
    assert typed(desk) == ["Add a footer."] and files_with("quokka") == []


def test_forgetting_a_fork_spares_the_original(desk, home):
    log = talk(home, desk.project, "quokka")
    fork(log, desk.project)
    desk("analyze")
    desk("forget", "--session", "fork", "--yes")
    log.touch()
    assert len(typed(desk)) == 2 and files_with("footer") == []


def test_the_same_words_in_a_new_session_are_read(desk, home):
    talk(home, desk.project, "quokka")
    said = typed(desk)
    desk("forget", "--yes")
    talk(home, desk.project, "quokka", id="s2", day=1)
    assert typed(desk) == said


def test_reread_brings_back_what_the_logs_still_hold(desk, home, other):
    talk(home, desk.project, "quokka")
    talk(home, other, "wombat", id="s2")
    before = desk("analyze", "--json").json
    desk("analyze", "--all")
    desk("forget", "--all", "--yes")
    desk("analyze")
    assert desk("forget", "--reread", "--dry-run", "--json").json["reread"] == 1 and typed(desk) == []
    desk("forget", "--reread")
    assert desk("analyze", "--json").json == before and len(typed(desk, "--all")) == 2


def test_a_rejection_stands_while_any_of_its_evidence_does(desk, home):
    claude_log(home, desk.project, PNPM, id="s1")
    claude_log(home, desk.project, "Always use pnpm, never npm.", id="s2", day=1)
    [id] = suggested(desk, "pnpm")
    desk("reject", id)
    desk("forget", "--session", "s1", "--yes")
    assert files_with("from now on") == [] and desk.status(id) == "rejected" and suggested(desk, "pnpm") == []
    desk("forget", "--session", "s2", "--yes")
    assert files_with("pnpm") == []


def test_keep_reviewed_keeps_rejections_and_undo_without_their_quotes(desk, home):
    talk(home, desk.project, "quokka", PNPM)
    [rejected], [accepted] = suggested(desk, "pnpm"), suggested(desk, "quokka")
    desk("reject", rejected)
    desk("accept", accepted)
    desk("forget", "--keep-reviewed", "--yes")
    assert files_with("from now on") == files_with("importer") == []
    claude_log(home, desk.project, PNPM, id="s2", day=1)
    assert suggested(desk, "pnpm") == []
    assert [desk("explain", id).status for id in (rejected, accepted)] == [0, 0]
    assert desk("undo").status == 0 and files_in(desk.project) == {}
    assert desk("analyze").status == desk("accept", rejected).status == 0


def test_an_analysis_that_was_under_way_stores_nothing_of_it(desk, home):
    talk(home, desk.project, "quokka")
    desk("analyze")
    with open_workspace() as slow:
        found = analyse(slow, Selection()).suggestions
        sayonce("forget", "--yes")
        stored.save(slow.db, found)
    assert found and files_with("quokka") == []


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.slow
def test_it_works_while_the_watcher_holds_the_store(desk, home, tmp_path):
    talk(home, desk.project, "quokka")
    printed = tmp_path / "printed"
    with printed.open("w") as output, subprocess.Popen([SAYONCE, "watch", "--json"], stdout=output) as watcher:
        try:
            eventually(lambda: "quokka" in printed.read_text())
            assert "sayonce.db-wal" in files_with("quokka")
            assert desk("forget", "--yes").status == 0
            assert files_with("quokka") == []
            talk(home, desk.project, "wombat", id="s2", day=1)
            eventually(lambda: "wombat" in printed.read_text())
            assert files_with("quokka") == []
        finally:
            watcher.terminate()
    assert all(json.loads(line)["id"] for line in printed.read_text().splitlines())


def test_a_reader_that_holds_on_is_reported_and_the_next_run_finishes(desk, home, monkeypatch):
    talk(home, desk.project, "quokka")
    desk("analyze")
    monkeypatch.setattr(forget, "_PATIENCE_SECONDS", 0)
    with closing(sqlite3.connect(store_file(), isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM events").fetchall()
        assert desk("forget", "--yes").refused("remains of it stay on disk")
        assert desk("analyze").status == 0
        reader.execute("COMMIT")
        desk("analyze")
        assert files_with("quokka") == []


@pytest.mark.slow
def test_the_demo_works_again_after_all(desk):
    turns = desk("analyze", "--demo", "--json").json["read"]["turns"]
    desk("forget", "--all", "--yes")
    assert desk("analyze", "--demo", "--json").json["read"]["turns"] == turns > 0


@pytest.mark.parametrize(
    ("options", "text"), [(("--session", "s1"), "Not the wombat way!"), (("--keep-reviewed",), "")]
)
def test_a_quote_that_stands_in_for_a_wording_goes_with_its_turn(desk, home, options, text):
    quotes = {"s1": "Not the  quokka way!", "s2": "Not the wombat way!"}
    evidence = tuple(
        Evidence(str(claude_log(home, desk.project, quote, id=id, day=day)), 1, quote, id, "claude")
        for day, (id, quote) in enumerate(quotes.items())
    )
    desk("doctor")
    unworded = Suggestion("a1b2c3", "Not the quokka way!", 0.9, evidence, ("k",), needs_wording=True)
    with open_workspace() as workspace:
        stored.save(workspace.db, [replace(unworded, project=str(desk.project))])
    desk("reject", "a1b2c3")
    assert desk("forget", "--yes", *options).status == 0 and files_with("quokka") == []
    with open_workspace() as workspace:
        record = stored.find(workspace.db, "a1b2c3")
    assert (record.status, record.suggestion.text) == ("rejected", text)
    assert desk("analyze").status == desk("explain", "a1b2c3").status == 0
