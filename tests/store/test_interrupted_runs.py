"""Real processes that are killed or run out of space in a scan, a deletion or a repair of the store."""

import itertools
import os
import shutil
import signal

import pytest

from child_process import MAIN, OUT_OF_SPACE, child
from conversations import PNPM, agent, claude_lines
from sayonce.store.recovery import set_aside_stores
from stored_history import files_with, is_whole, query, session_names, state, store_file, suggested, talk

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")

# Dies before each step that makes a change last, counting from the first argument.
DYING = f"""
import os, signal, sys
from sayonce.store.database import Store
left = int(sys.argv.pop(1))

def step():
    global left
    left -= 1
    if left < 0:
        os.kill(os.getpid(), signal.SIGKILL)

def connect(db, path, original=Store.__init__):
    def trace(sql):
        alone = not db.in_transaction and sql.startswith(("INSERT", "UPDATE", "DELETE", "VACUUM", "PRAGMA wal_"))
        if alone or sql == "COMMIT":
            step()
    original(db, path)
    db.set_trace_callback(trace)

def rename(*paths, original=os.rename):
    step()
    original(*paths)

Store.__init__, os.rename = connect, rename
{MAIN}
"""


def outcome(desk):
    result = desk("analyze", "--json")
    assert result.status == 0 and is_whole()
    events = query("SELECT name, seq, kind, text FROM events JOIN sessions ON id = session_id ORDER BY 1, 2")
    return result.json, desk("signals", "--json").out, events


@pytest.fixture
def log(desk, home):
    talk(home, desk.project, "quokka", *[agent(f"{n} " * 900) for n in range(100)])
    return talk(home, desk.project, "wombat", PNPM, id="s2", day=1)


@pytest.fixture
def rewind(tmp_path):
    """The first call saves the state folder, and each later one puts it back."""
    saved = tmp_path / "saved"

    def rewind():
        state().mkdir(exist_ok=True)
        if saved.exists():
            shutil.rmtree(state())
            shutil.copytree(saved, state())
        else:
            shutil.copytree(state(), saved)

    return rewind


def kills(rewind, *command):
    """Yields after each death, until the command gets through."""
    for step in itertools.count():
        rewind()
        died = child(DYING, step, *command)
        if died.returncode == 0:
            assert step >= 3
            return
        assert died.returncode == -signal.SIGKILL, died.stderr
        yield step


@pytest.mark.parametrize("first_scan", [True, False])
@pytest.mark.slow
def test_a_scan_killed_at_any_step_is_finished_by_the_next(desk, log, rewind, first_scan):
    if not first_scan:
        desk("analyze")
        with log.open("a") as file:
            file.writelines(claude_lines(desk.project, *[agent("…")] * 7, "Never use npm!", id="s2", day=1)[6:])
    rewind()
    undisturbed = outcome(desk)
    for _ in kills(rewind, "analyze"):
        assert outcome(desk) == undisturbed and set_aside_stores(state()) == []


@pytest.mark.parametrize("limit", [0, 4096, 40_000, 200_000, 400_000])
@pytest.mark.slow
def test_a_scan_that_fills_the_disk_is_finished_by_the_next(desk, log, rewind, limit):
    rewind()
    undisturbed = outcome(desk)
    rewind()
    failed = child(OUT_OF_SPACE, limit, "analyze")
    assert failed.returncode == 1 and failed.stderr.count("\n") == 1, failed.stderr
    assert outcome(desk) == undisturbed and set_aside_stores(state()) == []


@pytest.mark.slow
def test_a_killed_forget_has_deleted_all_or_nothing(desk, log, rewind):
    command = ("forget", "--session", "s2", "--yes")
    before = outcome(desk)
    rewind()
    desk(*command)
    after, seen = outcome(desk), set()
    for _ in kills(rewind, *command):
        now = outcome(desk)
        assert now == before or (now == after and files_with("wombat") == [])
        seen.add(now == after)
    assert seen == {True, False}


def test_a_forget_that_fills_the_disk_is_finished_by_the_next(desk, log):
    desk("analyze")
    failed = child(OUT_OF_SPACE, 200_000, "forget", "--session", "s2", "--yes")
    assert failed.returncode == 1 and failed.stderr.count("\n") == 1, failed.stderr
    assert desk("forget", "--session", "s2", "--yes").status == 0
    assert files_with("wombat") == [] and session_names() == ["s1"]


@pytest.fixture
def damaged(desk, log):
    """The bytes of a damaged store that holds a rejection."""
    desk("reject", *suggested(desk, "pnpm"))
    content = b"\xff" * 100 + store_file().read_bytes()[100:]
    store_file().write_bytes(content)
    return content


@pytest.mark.slow
def test_a_killed_repair_loses_neither_the_damaged_store_nor_what_was_saved(desk, damaged, rewind):
    for _ in kills(rewind, "forget", "--dry-run"):
        assert suggested(desk, "pnpm") == [] and is_whole()
        assert damaged in [path.read_bytes() for path in state().glob("damaged-*/sayonce.db")]


def test_a_repair_that_fills_the_disk_moves_nothing(desk, damaged):
    failed = child(OUT_OF_SPACE, 250_000, "analyze")
    assert failed.returncode == 1 and failed.stderr.count("\n") == 1 and "cannot be set aside" in failed.stderr
    assert store_file().read_bytes() == damaged and set_aside_stores(state()) == []
    assert suggested(desk, "pnpm") == []
