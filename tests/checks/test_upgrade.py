"""Guards as release 0.1.0 wrote them, with placeholders for the paths."""

import fcntl
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from guarded import SHELL_TOOL, git
from memory_desk import put
from unattended import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="guards need a POSIX shell")
INSTALLED = Path(__file__).with_name("installed-by-0.1.0")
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
        text = (INSTALLED / f"{name}.txt").read_text().replace("<python>", sys.executable)
        put(file.parent, file.name, text.replace("<guards>", str(record)).replace("<project>", str(project)))
    return settings


def command_in(file):
    line = next(line for line in file.read_text().splitlines() if '"command":' in line)
    return json.loads("{" + line.rstrip(",") + "}")["command"]


def refuses(home, agent, folder, command=""):
    command = command or command_in(home / f".{agent}" / ("hooks.json" if agent == "codex" else "settings.json"))
    request = json.dumps({"cwd": str(folder), "tool_name": SHELL_TOOL[agent], "tool_input": {"command": "npm i"}})
    return "deny" in subprocess.run(["sh", "-c", command], input=request, capture_output=True, text=True).stdout


@pytest.mark.slow
def test_any_command_in_any_project_makes_them_personal_guards(desk, home, tmp_path):
    other = tmp_path.resolve() / "other"
    settings = install_as_released(other, home)
    assert "until you approve it" in desk("signals").words
    assert all(refuses(home, agent, other) and not refuses(home, agent, desk.project) for agent in settings)
    assert json.loads(settings["claude"].read_text()) == {"permissions": {"deny": ["Bash(make clean)"]}}
    assert "guard_hook" not in settings["gemini"].read_text() and not settings["codex"].exists()
    git("init", other)
    assert "sayonce" not in git("-C", other, "status", "--short")
    assert "guards" not in desk("signals").err


@pytest.mark.slow
def test_the_old_hooks_refuse_before_any_command_and_in_sessions_still_open_after_one(desk, home, tmp_path):
    settings = install_as_released(desk.project, home)
    old = {agent: command_in(file) for agent, file in settings.items()}
    assert all(refuses(home, agent, desk.project, command) for agent, command in old.items())
    assert not refuses(home, "gemini", tmp_path, old["gemini"])
    assert {agent: command_in(file) for agent, file in settings.items()} == old
    assert len(desk("guard", "--list", "--json").json["guards"]) == 1
    assert all(refuses(home, agent, desk.project, command) for agent, command in old.items())


def test_a_project_that_had_moved_is_known_by_its_hook(desk, home, tmp_path):
    other = tmp_path.resolve() / "other"
    install_as_released(other, home)
    (other / ".claude").rename(desk.project / ".claude")
    other.rename(tmp_path / "away")
    desk("signals")
    assert refuses(home, "claude", desk.project)


def test_they_are_listed_and_removed(desk, home):
    settings = install_as_released(desk.project, home)
    (listed,) = desk("guard", "--list", "--json").json["guards"]
    assert (listed["id"], listed["shared"], listed["agents"]) == (GUARD, False, list(settings))
    assert desk("guard", GUARD, "--remove", "--yes").status == 0
    assert settings["gemini"].read_text() == '// mine\n{\n  "ui": {"theme": "Dracula"} // dark\n}\n'
    assert not settings["codex"].exists()


def test_settings_that_cannot_be_changed_are_told_of_and_tried_again(desk, home):
    settings = install_as_released(desk.project, home)
    settings["claude"].chmod(0o400)
    assert "cannot move the guards" in desk("guard", "--list").words
    settings["claude"].chmod(0o600)
    desk("signals")
    assert refuses(home, "claude", desk.project)


def test_a_project_that_was_away_is_done_once_it_is_back(desk, home, tmp_path):
    other = tmp_path.resolve() / "other"
    install_as_released(other, home)
    other.rename(tmp_path / "away")
    assert desk("signals").status == 0 and not other.exists()
    (tmp_path / "away").rename(other)
    desk("signals")
    assert refuses(home, "claude", other)


@pytest.mark.slow
def test_the_start_of_a_session_rewrites_them(project, home):
    settings = install_as_released(project, home)
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(project)})
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
    subprocess.run([sys.executable, ROOT / "scripts" / "hook.py"], input=event, text=True, env=variables, check=True)
    with (home / "state" / "hooks" / "worker.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
    assert all(refuses(home, agent, project) for agent in settings)
