import json
import os
import pty
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest

from conversations import PNPM
from memory_desk import put
from other_agents import cursor_export
from rig import Rig, needs_rig
from sayonce.doctor.plugin_folder import PARTS
from scripted_model import REWORDING, Model
from unattended import ROOT, SAYONCE, configure, export


@pytest.fixture
def model(tmp_path, judge, monkeypatch):
    judge.say(PNPM)
    return Model(tmp_path / "model").alone_on_the_path(monkeypatch)


def settings(judge):
    file = judge.home / "state" / "config.toml"
    return tomllib.loads(file.read_text()) if file.exists() else {}


def on_a_terminal(*arguments, answers=()):
    """All that is shown. Each answer is typed once its question is out."""
    keyboard, terminal = pty.openpty()
    shown, answered = b"", 0
    with subprocess.Popen([SAYONCE, *map(str, arguments)], stdin=terminal, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        try:
            while part := os.read(keyboard, 4096):
                shown += part
                if shown.lower().count(b"[y/n]") > answered:
                    os.write(keyboard, f"{answers[answered]}\n".encode())
                    answered += 1
        except OSError:  # the terminal has closed
            pass
        finally:
            os.close(keyboard)
    assert process.returncode == 0 and answered == len(answers)
    return " ".join(shown.decode().split())


def test_without_a_terminal_it_says_what_would_go_to_whom_and_changes_nothing(judge, model):
    model.installed_as("claude")
    said = judge("setup").words
    assert "Turns from Claude Code would go to Anthropic through `claude -p`" in said and "A usual day: up to" in said
    assert "--connect claude" in said and settings(judge) == {} and model.calls == []


@pytest.mark.parametrize("routes", ['read_by = {pi = "codex"}  # mine\n', '[read_by]\npi = "codex"  # mine\n'])
def test_flags_change_their_settings_and_keep_the_rest(judge, model, routes):
    configure(f'# My settings\nreader = "offline"  # for now\n\nnotices   = false\n{routes}')
    shown = judge("setup", "--reader", "agent", "--read-by", "cursor=gemini", "--daily-tokens", "0", "--json").json
    wanted = {"reader": "agent", "read_by": {"pi": "codex", "cursor": "gemini"}, "daily_tokens": 0}
    assert settings(judge) == wanted | {"notices": False} and wanted.items() <= shown.items()
    text = (judge.home / "state" / "config.toml").read_text()
    assert text.startswith('# My settings\nreader = "agent"  # for now\n\nnotices   = false\n') and "# mine" in text


def test_a_command_is_checked_before_it_is_chosen(judge, model):
    assert judge("setup", "--command", "gone").refused("not found")
    assert judge("setup", "--reader", "command").refused("not found")
    assert judge("setup", "--read-by", "cursor=nobody").status == 2 and settings(judge) == {}
    model.installed_as("local")
    assert "Turns from every agent go to `local run a b`" in judge("setup", "--command", "local run 'a b'").words
    assert settings(judge) == {"reader": "command", "refine_command": ["local", "run", "a b"]} and model.calls == []


@pytest.mark.slow
@pytest.mark.parametrize(("answer", "reader", "calls"), [("y", "command", 1), ("", "offline", 0)])
def test_the_first_run_in_a_terminal_asks_once(judge, model, answer, reader, calls):
    model.does(REWORDING)
    on_a_terminal("--json")
    on_a_terminal("--demo")
    shown = on_a_terminal(answers=[answer])
    assert "tokens" in shown and ("1 turn to read" in shown) == bool(calls)
    assert "sayonce setup" not in on_a_terminal()
    assert settings(judge)["reader"] == reader and len(model.calls) == calls


@pytest.mark.slow
def test_on_a_terminal_another_vendor_is_a_question_of_its_own(judge, model, tmp_path):
    judge("analyze", "--project", judge.project, put(tmp_path, "chat.md", cursor_export([PNPM])))
    model.installed_as("claude")
    shown = on_a_terminal("setup", answers=["y", "y", "n"])
    assert "Send your turns from Cursor to Anthropic too" in shown and model.calls == []
    assert settings(judge) == {"reader": "agent", "read_by": {"cursor": "claude"}}


def test_an_agent_that_cannot_be_connected_holds_up_no_other(judge, model):
    put(model.folder, "claude", "#!/bin/sh\necho 'Plugins are turned off.'; exit 1").chmod(0o755)
    put(model.folder, "codex", "#!/bin/sh\n").chmod(0o755)
    result = judge("setup", "--connect", "--json")
    assert result.status == 1 and "Plugins are turned off." in result.err and settings(judge) == {}
    assert {agent["name"]: agent["status"] for agent in result.json["agents"]} == {
        "claude": "failed",
        "codex": "connected",
    }
    assert "need `python3` on the PATH" in result.json["agents"][1]["note"]
    launcher = judge.home / "state" / "agent-plugin" / "scripts" / "launch.py"
    assert b"sayonce" in subprocess.check_output([sys.executable, launcher, "--version"])  # though not on the PATH


def test_an_upgrade_renews_the_plugin_and_a_copy_that_a_host_took_says_that_it_is_old(judge, model, tmp_path):
    put(model.folder, "codex", "#!/bin/sh\n").chmod(0o755)
    judge("setup", "--connect")
    folder = judge.home / "state" / "agent-plugin"
    earlier = [put(folder, name, "earlier") for name in ("stamp.txt", "hooks/codex.json", "skills/gone/SKILL.md")]
    copy = shutil.copytree(folder, tmp_path / "cache")
    judge("doctor")
    assert earlier[1].read_bytes() == (ROOT / "hooks" / "codex.json").read_bytes() and not earlier[2].exists()

    find = [sys.executable, "-c", "import sayonce_install; sayonce_install.find_quietly()"]
    assert subprocess.run(find, cwd=folder / "scripts").returncode == 0
    assert b"run `sayonce setup --connect`" in subprocess.run(find, cwd=copy / "scripts", capture_output=True).stderr


def test_the_wheel_is_told_to_carry_every_part():
    targets = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]
    assert targets["wheel"]["force-include"] == {part: f"sayonce/bundled/{part}" for part in PARTS}


@needs_rig
@pytest.mark.slow
def test_from_a_wheel_it_connects_the_real_clients_and_their_hooks_find_the_command(tmp_path):
    rig = Rig(tmp_path)
    (tmp_path / "bin" / "sayonce").unlink()
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=export(tmp_path / "src"), check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("src/dist/*.whl"))).extractall(tmp_path / "site")
    shutil.rmtree(tmp_path / "src")
    put(rig.home, ".config/sayonce/config.toml", "include_headless = true\n")
    for _ in range(2):
        shown = json.loads(rig.run(f'PYTHONPATH="$S/site" {SAYONCE} setup --reader offline --connect --json'))
        assert [agent["status"] for agent in shown["agents"]] == ["connected"] * 3
    rig.run('bash "$RIG/codex_trust.sh"')
    store = rig.home / ".local" / "share" / "sayonce" / "sayonce.db"
    count = f"import sqlite3; print(sqlite3.connect('{store}').execute('SELECT count(*) FROM sessions').fetchone()[0])"
    for number, ask in enumerate(("claude -p", "codex exec", "gemini -p"), 1):
        rig.run(f"{ask} 'hello'; sleep 1; flock {store.parent}/hooks/worker.lock true")
        assert int(rig.run(f'python3 -c "{count}"')) == number, ask
