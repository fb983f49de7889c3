"""Real processes that are killed, run out of space or race each other."""

import itertools
import os
import signal
import subprocess
import sys

import pytest

from child_process import MAIN, OUT_OF_SPACE, child
from memory_desk import RULE, block, files_in
from sayonce.history.workspace import open_workspace
from sayonce.review.journal import settle_interrupted
from sayonce.store.edits import undoable_edits, unsettled_edits
from uses import used

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")

# Dies before and after each step that changes the disk, counting from the first argument.
DYING = f"""
import os, shutil, signal, sys
from sayonce.store import edits, suggestions
left = int(sys.argv.pop(1))

def step():
    global left
    left -= 1
    if left < 0:
        os.kill(os.getpid(), signal.SIGKILL)

def mortal(module, name):
    original = getattr(module, name)
    def function(*arguments, **options):
        step()
        result = original(*arguments, **options)
        if module is suggestions:
            step()
        return result
    setattr(module, name, function)

for module, names in [
    (os, ["fsync", "replace"]),
    (shutil, ["copystat"]),
    (edits, ["add_edit", "set_edit_state", "drop_edit"]),
    (suggestions, ["set_status"]),
]:
    for name in names:
        mortal(module, name)
{MAIN}
"""


def settled_edits():
    with open_workspace() as workspace:
        settle_interrupted(workspace)
        assert unsettled_edits(workspace.db) == []
        return undoable_edits(workspace.db)


@pytest.mark.parametrize("command", ["accept", "undo"])
@pytest.mark.slow
def test_a_kill_between_two_files_leaves_both_old_or_both_new(desk, command):
    desk.put("# Shop\n", "CLAUDE.md")
    used(desk.project, "claude", "gemini")
    accept, old = ("accept", desk.suggest()), files_in(desk.project)
    desk(*accept)
    new, halfway = files_in(desk.project), False
    for step in itertools.count():
        desk(*(accept if command == "undo" else ["undo"]))
        if child(DYING, step, *(accept if command == "accept" else ["undo"])).returncode == 0:
            break
        halfway |= RULE in desk.read("CLAUDE.md") and not (desk.project / "GEMINI.md").exists()
        halfway |= RULE not in desk.read("CLAUDE.md") and (desk.project / "GEMINI.md").exists()
        state = len(settled_edits()), files_in(desk.project), desk.status(accept[1])
        assert state in ((2, new, "accepted"), (0, old, "pending"))
    assert halfway


@pytest.mark.parametrize("command", ["accept", "undo"])
@pytest.mark.parametrize("existing", [True, False])
@pytest.mark.slow
def test_a_kill_at_any_step_leaves_the_file_old_or_new(desk, command, existing):
    name = ".claude/rules/team.md"
    if existing:
        desk.put("# Shop\r\n", name)
    accept = ("accept", desk.suggest(), "--to", name)
    old = files_in(desk.project)
    desk(*accept)
    new, outcomes = files_in(desk.project), set()
    for step in itertools.count():
        desk(*(accept if command == "undo" else ["undo"]))
        died = child(DYING, step, *(accept if command == "accept" else ["undo"]))
        if died.returncode == 0:
            break
        assert died.returncode == -signal.SIGKILL, died.stderr
        content = files_in(desk.project).get(name)
        assert content in (old.get(name), new[name])
        written = content == new[name]
        outcomes.add(written)
        assert len(settled_edits()) == written
        assert files_in(desk.project) == (new if written else old)
        assert desk.status(accept[1]) == ("accepted" if written else "pending")
    assert outcomes == {True, False}


@pytest.mark.slow
def test_a_crash_is_settled_even_if_the_file_was_edited_since(desk):
    desk.put("# Shop\n")
    id = desk.suggest()
    for step in itertools.count():
        assert child(DYING, step, "accept", id).returncode == -signal.SIGKILL
        if RULE in desk.read():
            break
        settled_edits()
    desk.put("Above\n" + desk.read())
    assert desk("undo").status == 0
    assert files_in(desk.project) == {"AGENTS.md": b"Above\n# Shop\n"}


@pytest.mark.parametrize("limit", [0, 4096, 200_000])
@pytest.mark.slow
def test_a_full_disk_leaves_the_old_file_and_the_next_run_succeeds(desk, limit):
    old = "word " * 60_000 + "\n"
    desk.put(old, "GEMINI.md")
    id = desk.suggest()
    failed = child(OUT_OF_SPACE, limit, "accept", id)
    assert failed.returncode == 1 and failed.stderr.count("\n") == 1, failed.stderr
    assert files_in(desk.project) == {"GEMINI.md": old.encode()} and desk.status(id) == "pending"
    assert desk("accept", id).status == 0 and desk.read("GEMINI.md") == f"{old}\n{block(RULE)}"


@pytest.mark.slow
def test_accepts_at_the_same_moment_each_land_once(desk):
    texts = [f"Keep rule {number}." for number in range(4)]
    ids = [desk.suggest(text) for text in texts]
    running = [subprocess.Popen([sys.executable, "-c", MAIN, "accept", id]) for id in ids + ids[:2]]
    assert [process.wait() for process in running] == [0] * 6
    assert sorted(rule.text for rule in desk.rules()) == texts
    for _ in ids:
        desk("undo")
    assert files_in(desk.project) == {}
