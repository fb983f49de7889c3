"""Guards as release 0.1.0 wrote them, with placeholders for the paths."""

import fcntl
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from memory_desk import put
from unattended import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="guards need a POSIX shell")
INSTALLED = Path(__file__).with_name("installed-by-0.1.0")
OLD_START = "/gone/python -I -m sayonce.pipeline.guard_hook"
GUARD = "8fad999a"


def install_as_released(project, home):
    put(project, "AGENTS.md", "- Use `bun`, not `npm`.\n")
    record = home / "state" / "guards" / f"{hashlib.blake2b(bytes(project), digest_size=8).hexdigest()}.json"
    settings = {
        "claude": project / ".claude" / "settings.local.json",
        "codex": project / ".codex" / "hooks.json",
        "gemini": home / ".gemini" / "settings.json",
    }
    for name, file in {**settings, "guards": record}.items():
        text = (INSTALLED / f"{name}.txt").read_text().replace("<python>", "/gone/python")
        put(file.parent, file.name, text.replace("<guards>", str(record)).replace("<project>", str(project)))
    return settings


def refuses(file, folder):
    (line,) = (line for line in file.read_text().splitlines() if '"command":' in line)
    command = json.loads("{" + line.rstrip(",") + "}")["command"]
    tool = "run_shell_command" if "gemini" in file.parent.name else "Bash"
    request = json.dumps({"cwd": str(folder), "tool_name": tool, "tool_input": {"command": "npm i"}})
    return "deny" in subprocess.run(["sh", "-c", command], input=request, capture_output=True, text=True).stdout


@pytest.mark.slow
def test_any_command_in_any_project_rewrites_only_the_hooks_commands(desk, home, tmp_path):
    other = tmp_path.resolve() / "other"
    settings = install_as_released(other, home)
    before = {file: file.read_text() for file in settings.values()}
    assert "until you approve it" in desk("signals").words
    for file, text in before.items():
        expected = text.replace(OLD_START, f"{sys.executable} -I -m sayonce.guard_hook")
        assert file.read_text().replace(" --in-project", "") == expected and refuses(file, other)
    assert not refuses(settings["gemini"], desk.project)
    assert "guards" not in desk("signals").err


def test_they_are_listed_and_removed(desk, home):
    settings = install_as_released(desk.project, home)
    (listed,) = desk("guard", "--list", "--json").json["guards"]
    assert (listed["id"], listed["problems"]) == (GUARD, [])
    assert desk("guard", GUARD, "--remove", "--yes").status == 0
    assert settings["gemini"].read_text() == '// mine\n{\n  "ui": {"theme": "Dracula"} // dark\n}\n'
    assert not settings["codex"].exists()


def test_settings_that_cannot_be_changed_are_told_of_and_tried_again(desk, home):
    settings = install_as_released(desk.project, home)
    settings["claude"].chmod(0o400)
    result = desk("guard", "--list")
    assert "do not act in Claude Code" in result.words and "is an earlier release's" in result.words
    assert refuses(settings["codex"], desk.project)
    settings["claude"].chmod(0o600)
    desk("signals")
    assert refuses(settings["claude"], desk.project)


def test_a_project_that_was_away_is_done_once_it_is_back(desk, home, tmp_path):
    other = tmp_path.resolve() / "other"
    settings = install_as_released(other, home)
    other.rename(tmp_path / "away")
    assert desk("signals").status == 0 and not other.exists()
    (tmp_path / "away").rename(other)
    desk("signals")
    assert refuses(settings["claude"], other)


@pytest.mark.slow
def test_the_start_of_a_session_rewrites_them(project, home):
    settings = install_as_released(project, home)
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(project)})
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
    subprocess.run([sys.executable, ROOT / "scripts" / "hook.py"], input=event, text=True, env=variables, check=True)
    with (home / "state" / "hooks" / "worker.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
    assert all(refuses(file, project) for file in settings.values())
