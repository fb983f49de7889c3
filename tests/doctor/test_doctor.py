import json
import shutil

import pytest

import other_agents as formats
from other_agents import TURNS, WRITTEN, save
from sayonce.cli.main import run


@pytest.fixture
def doctor(project, capsys):
    def examine(*arguments, status=0):
        assert run(["doctor", *map(str, arguments)]) == status
        text = capsys.readouterr().out
        assert run(["doctor", "--json", *map(str, arguments)]) == status
        report = json.loads(capsys.readouterr().out)
        assert report["ok"] is (status == 0)
        return report | {"text": text, "agents": {logs["agent"]: logs for logs in report["agents"]}}

    return examine


def messages(report):
    return "\n".join(problem["message"] for problem in report["problems"])


def test_with_nothing_there_it_says_where_it_looked(doctor, home, project):
    report = doctor()
    assert report["agents"]["gemini"]["places"] == [{"path": str(home / ".gemini" / "tmp"), "exists": False}]
    assert {"claude", "codex", "cursor", "aider", "specstory", "pi", "copilot", "opencode"} < report["agents"].keys()
    assert report["config"]["status"] == "absent"
    assert report["memory"] == {"target": str(project / "AGENTS.md"), "files": []}
    assert "~/.gemini/tmp (no such folder)" in report["text"]
    assert "No problems." in report["text"]


def test_what_was_found_and_skipped(doctor, home, project):
    sessions = home / ".pi/agent/sessions/x"
    damaged = save(sessions / "1.jsonl", formats.pi(TURNS, str(project)))
    damaged.write_text(damaged.read_text() + "null\n{cut\n")
    save(sessions / "2.jsonl", formats.pi(TURNS, "/srv/other"))
    stranger = save(sessions / "3.jsonl", "hello\n")
    scripted = (WRITTEN / "copilot-1.0-headless.jsonl").read_text().replace("/srv/shop", project.as_posix())
    save(home / ".copilot/session-state/a/events.jsonl", scripted)
    database = save(home / ".local/share/opencode/opencode.db", "SQLite format 3\0" + "x" * 5000)
    for name in ("a.md", "b.md"):
        save(project / ".specstory/history" / name, formats.specstory(["a turn saved twice"]))

    report = doctor()
    pi = report["agents"]["pi"]
    assert (pi["files"], pi["sessions"], pi["turns"], pi["files_elsewhere"]) == (3, 1, 3, 1)
    assert (pi["damaged"], pi["unrecognised"]) == ({str(damaged): 2}, [str(stranger)])
    assert pi["last_active"] == "2026-03-02T09:16:07Z"
    assert report["agents"]["copilot"]["headless_sessions"] == 1
    assert report["agents"]["specstory"]["sessions_without_new_turns"] == 1
    assert list(report["agents"]["opencode"]["unreadable"]) == [str(database)]
    assert "skipped 2 damaged lines in ~/.pi/agent/sessions/x/1.jsonl" in report["text"]
    assert doctor("--all")["agents"]["pi"]["sessions"] == 2


def test_logs_given_by_path(doctor, tmp_path):
    formats.sample(tmp_path / "logs", "chatgpt")
    assert {name: logs["turns"] for name, logs in doctor(tmp_path / "logs")["agents"].items()} == {"chatgpt": 3}
    assert "unknown format" in messages(doctor(save(tmp_path / "notes.txt", "just some notes"), status=1))


def test_a_broken_config_is_reported_and_no_log_is_read(doctor, home, project):
    save(home / "state/config.toml", 'exclude = ["*"]\nsensitivty = "low"\n')
    save(project / ".aider.chat.history.md", formats.aider(TURNS))
    report = doctor(status=1)
    assert report["config"]["status"] == "broken"
    assert "sensitivty" in messages(report)
    assert (report["agents"]["aider"]["files"], report["agents"]["aider"]["turns"]) == (1, 0)


def test_a_state_folder_that_cannot_be_used(doctor, home):
    doctor()
    shutil.rmtree(home / "state")
    save(home / "state", "a file")
    assert "SAYONCE_HOME" in messages(doctor(status=1))


def test_memory_files_and_warnings(doctor, home, project, monkeypatch):
    save(project / "AGENTS.md", "- Never use npm.\n\n" + "Some prose. " * 3000).chmod(0o444)
    save(home / "state/config.toml", 'refine_command = ["no-such-program"]\n')
    monkeypatch.setenv("CODEX_HOME", str(home / "gone\x1b[31m"))
    report = doctor()
    (file,) = report["memory"]["files"]
    assert (file["scope"], file["rules"]) == ("project", 1)
    for fault in ("32 KiB", "read-only", "no-such-program", "CODEX_HOME"):
        assert fault in messages(report)
    assert "\x1b" not in report["text"]
