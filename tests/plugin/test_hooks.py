import json
import os
import runpy
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations import PNPM, claude_lines, claude_log
from sayonce.history.workspace import open_workspace
from sayonce.system.environment import Environment
from sayonce.system.git import project_root
from unattended import LOCKFILE, ROOT, configure, eventually, pending, sayonce

ONE_WAITING = 'sayonce: 1 suggested rule is waiting. Say "review my sayonce suggestions".'


def stored_sessions():
    with open_workspace() as workspace:
        return workspace.sessions()


@pytest.mark.slow
def test_the_line_shows_at_the_next_start_and_follows_each_decision(home, project, host):
    assert host.fire("SessionStart") == ""
    log = claude_log(home, project, PNPM, LOCKFILE)
    assert host.fire("SessionEnd", transcript_path=str(log)) == ""
    (project / "web").mkdir()
    assert "2 suggested rules are waiting" in host.fire("SessionStart", cwd=str(project / "web"))
    first, second = pending()
    sayonce("reject", first["id"])
    assert host.fire("SessionStart") == ONE_WAITING
    sayonce("accept", second["id"])
    assert host.fire("SessionStart") == ""
    sayonce("undo")
    assert host.fire("SessionStart") == ONE_WAITING
    assert host.fire("SessionStart", source="compact") == ""
    assert host.fire("SessionStart", cwd=str(home)) == ""


@pytest.mark.slow
def test_a_start_catches_up_on_missed_sessions_and_notices_can_be_turned_off(home, project, host):
    claude_log(home, project, PNPM)
    configure("# notices = false\nnotices = true\nauto_accept = true")
    assert host.fire("SessionStart") == ""
    assert host.fire("SessionStart") == ONE_WAITING
    configure("notices = false  # quiet")
    claude_log(home, project, LOCKFILE, id="s2")
    assert host.fire("SessionStart") == ""
    assert len(stored_sessions()) == 2


@pytest.mark.slow
def test_fifty_hooks_at_once_give_one_worker_and_lose_nothing(tmp_path, project, host):
    host.gate.touch()
    hooks = []
    for number in range(50):
        log, event = tmp_path / f"{number}.jsonl", tmp_path / f"{number}.json"  # only its own hook leads to this log
        log.write_text("".join(claude_lines(project, f"Rename column {number}.", id=f"s{number}", day=number)))
        event.write_text(host.input("SessionEnd", transcript_path=str(log)))
        with event.open() as stdin:
            hooks.append(host.begin("SessionEnd", stdin))
    assert [(*hook.communicate(), hook.returncode) for hook in hooks] == [("", "", 0)] * 50
    host.gate.unlink()
    eventually(lambda: not list(host.queue.glob("*.json")))
    runs = [line.split() for line in host.runs.read_text().splitlines()]
    assert len({worker for worker, _ in runs}) == 1 and len(runs) <= 2
    assert [(session.turns, session.changes) for session in stored_sessions()] == [(1, 0)] * 50


@pytest.mark.slow
def test_a_killed_worker_leaves_its_sessions_for_the_next(tmp_path, project, host):
    log = tmp_path / "log.jsonl"
    log.write_text("".join(claude_lines(project, PNPM)))
    host.gate.touch()
    host.send("SessionEnd", host.input("SessionEnd", transcript_path=str(log)))
    for process in eventually(lambda: host.runs.exists() and host.runs.read_text().split()):
        os.kill(int(process), 9)
    host.settle()
    host.gate.unlink()
    host.fire("SessionStart")
    assert [session.source for session in stored_sessions()] == [str(log)]


@pytest.mark.slow
def test_a_failure_is_told_at_the_next_start_and_its_sessions_are_kept(home, project, host):
    configure("sensitivty = 'high'")
    claude_log(home, project, PNPM)
    host.fire("SessionEnd")
    assert len(list(host.queue.glob("*.json"))) == 1
    configure("")
    assert "could not analyse your sessions" in (line := host.fire("SessionStart")) and "sensitivty" in line
    assert host.fire("SessionStart") == ONE_WAITING


@pytest.mark.slow
def test_the_line_is_not_taken_for_typed_words_when_it_is_pasted(home, project):
    claude_log(home, project, f"What is this?\n  ⎿  SessionStart:startup says: {ONE_WAITING}")
    assert json.loads(sayonce("signals", "--json"))["text"] == "What is this?"


def test_hooks_do_nothing_while_refining(host):
    assert host.send("SessionStart", host.input("SessionStart"), SAYONCE_REFINING="1") == ""
    assert not host.queue.parent.exists()


@pytest.mark.parametrize("text", ["", "{", "null", "[1]", '{"cwd": 7}', '{"cwd": "relative"}', '{"cwd": "/\\u0000"}'])
def test_bad_input_is_passed_over_in_silence(host, text):
    assert host.send("SessionStart", text) == ""


def test_a_hook_exits_0_whatever_is_broken(tmp_path, host):
    event = host.input("SessionStart")
    (tmp_path / "file").write_text("no store")
    (tmp_path / "sayonce.db").write_text("no store either")
    assert host.send("SessionStart", event, SAYONCE_HOME=str(tmp_path / "file")) == ""
    assert host.send("SessionStart", event, SAYONCE_HOME=str(tmp_path)) == ""
    assert host.send("SessionStart", event, CLAUDE_PLUGIN_ROOT=str(tmp_path / "uninstalled")) == ""
    assert host.send("SessionStart", event, PATH=str(tmp_path / "no-python")) == ""


@pytest.mark.slow
def test_a_hook_does_not_wait_for_input_that_never_comes(host):
    with host.begin("SessionStart") as hook:
        assert hook.wait(60) == 0


@pytest.mark.parametrize(
    "variables",
    [{}, {"SAYONCE_HOME": "~/own"}, {"SAYONCE_HOME": "near"}, {"XDG_DATA_HOME": "/data", "XDG_CONFIG_HOME": "/conf"}],
)
def test_the_scripts_find_the_folders_that_the_package_does(project, monkeypatch, places, variables):
    monkeypatch.delenv("SAYONCE_HOME")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert Path(places["state_folder"]()) == Environment.current().state_folder
    assert Path(places["config_file"]()) == Environment.current().config_file


def test_the_scripts_find_the_project_that_the_package_does(tmp_path, project, places):
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com"]
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "Start"], check=True)
    subprocess.run([*git, "worktree", "add", "-q", tmp_path / "branch"], check=True)
    subprocess.run([*git, "init", "-q", "--separate-git-dir", project / ".git" / "inner", "inner"], check=True)
    (tmp_path / "link").symlink_to(project)
    for folder in (project / "a" / "b", tmp_path / "branch" / "a", project / "inner", tmp_path / "link", tmp_path):
        assert Path(places["project_root"](str(folder))) == project_root(folder)


@pytest.fixture
def places():
    return runpy.run_path(str(ROOT / "scripts" / "sayonce_places.py"))


@given(st.dictionaries(st.sampled_from(["cwd", "prompt"]), st.text(), min_size=1), st.booleans())
def test_the_scripts_read_and_write_json_as_the_standard_library_does(fields, escaped):
    codec = runpy.run_path(str(ROOT / "scripts" / "sayonce_json.py"))
    data = json.dumps(fields, ensure_ascii=escaped).encode()
    assert codec["parse_object"](data) == fields == json.loads(codec["object_line"](**fields))
    assert all(codec["parse_object"](data[:cut]) is None for cut in range(len(data)))
