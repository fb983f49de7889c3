"""Names and arguments whose bytes are not UTF-8 cannot be stored."""

import os
import sys

import pytest

from conversations import PNPM, claude_log
from memory_desk import files_in
from stored_history import state, suggested

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
ODD = os.fsdecode(b"caf\xe9")


@pytest.mark.parametrize("command", ["analyze", "doctor", "undo", "rules", "decisions", "signals", "report", "brief"])
def test_a_project_folder_is_refused(desk, tmp_path, monkeypatch, command):
    (tmp_path / ODD).mkdir()
    monkeypatch.chdir(tmp_path / ODD)
    assert desk(command).refused("caf\\xe9 is not valid UTF-8")
    assert list(state().glob("damaged*")) == []


@pytest.mark.parametrize("command", ["accept", "reject", "explain"])
def test_an_id_is_refused(desk, command):
    assert desk(command, ODD).refused("caf\\xe9 is not valid UTF-8")


@pytest.mark.parametrize("option", [("--to", f"{ODD}.md"), ("--text", f"Never use {ODD}.")])
def test_a_write_is_refused_whole(desk, home, option):
    claude_log(home, desk.project, PNPM)
    assert desk("accept", *suggested(desk, "pnpm"), *option).refused("UTF-8")
    assert files_in(desk.project) == {} and suggested(desk, "pnpm")


def test_a_memory_file_is_refused(desk, home):
    claude_log(home, desk.project, "Use npm from now on, never pnpm.")
    desk.put("- Always use pnpm, never npm.\n", f".claude/rules/{ODD}.md")
    assert desk("analyze", "--json").refused("not valid UTF-8")
