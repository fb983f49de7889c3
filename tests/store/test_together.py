"""The watcher, the plugin's hooks, `accept` and `guard` on one store at one time."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from conversations import PNPM
from memory_desk import block, files_in
from sayonce.checks.guard import changes
from stored_history import is_whole, query, state, suggested, talk
from unattended import ROOT, SAYONCE, eventually

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")


def start_hook(project, log):
    event = {"hook_event_name": "SessionEnd", "cwd": str(project), "transcript_path": str(log)}
    variables = os.environ | {"PATH": f"{Path(SAYONCE).parent}{os.pathsep}{os.environ['PATH']}"}
    hook = subprocess.Popen([sys.executable, ROOT / "scripts" / "hook.py"], stdin=subprocess.PIPE, env=variables)
    with hook.stdin:
        hook.stdin.write(json.dumps(event).encode())
    return hook


@pytest.mark.slow
def test_the_watcher_hooks_and_accept_end_where_one_run_would(desk, home, tmp_path):
    old = "# Shop\n"
    memory = desk.put(old)
    talk(home, desk.project, "quokka", PNPM)
    [offered] = [item for item in desk("analyze", "--json").json["suggestions"] if "pnpm" in item["text"]]
    new, seen, printed = f"{old}\n{block(offered['text'])}", {old}, tmp_path / "printed"

    def all_done(processes):
        seen.add(memory.read_text())
        return all(process.poll() is not None for process in processes) and not any(state().glob("hooks/*.json"))

    with printed.open("w") as output, subprocess.Popen([SAYONCE, "watch"], stdout=output, stderr=output) as watcher:
        try:
            eventually(lambda: "Watching" in printed.read_text())
            running = [subprocess.Popen([SAYONCE, "accept", offered["id"]]) for _ in range(2)]
            for day, word in enumerate(("wombat", "bilby", "dingo", "numbat"), 1):
                running.append(start_hook(desk.project, talk(home, desk.project, word, id=word, day=day)))
            eventually(lambda: all_done(running))
            eventually(lambda: "numbat" in printed.read_text())
        finally:
            watcher.terminate()

    assert [process.returncode for process in (watcher, *running)] == [0] * 7
    assert "sayonce: " not in printed.read_text() and not (state() / "hooks" / "problem.txt").exists()
    assert seen <= {old, new} and files_in(desk.project) == {"AGENTS.md": new.encode()}
    assert is_whole() and query("SELECT state FROM edits") == [("done",)]
    with FileLock(state() / "hooks" / "worker.lock", timeout=90):
        together = desk("analyze", "--json").json, desk("signals", "--json").out
    shutil.rmtree(state())
    desk.put(old)
    assert desk("accept", offered["id"]).status == 0 and memory.read_text() == new
    assert (desk("analyze", "--json").json, desk("signals", "--json").out) == together


def test_guard_waits_for_another_writer(desk, home, monkeypatch):
    talk(home, desk.project, "quokka", PNPM)
    [id] = suggested(desk, "pnpm")
    desk("accept", id)
    before, command = files_in(desk.project), ("guard", id, "--agent", "claude", "--yes")
    monkeypatch.setattr(changes, "_LOCK_SECONDS", 0)
    with FileLock(state() / "guards.lock"):
        assert desk(*command).refused("another sayonce") and files_in(desk.project) == before
    assert desk(*command).status == 0 and files_in(desk.project) != before
