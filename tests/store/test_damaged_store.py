import os
import random
import shutil
import subprocess

import pytest

from conversations import PNPM, agent
from memory_desk import files_in
from sayonce.store.recovery import set_aside_stores
from stored_history import is_whole, query, session_names, state, store_file, suggested, talk, typed
from unattended import SAYONCE, eventually

PAGE = 4096


def overwrite(offset, content):
    with store_file().open("r+b") as file:
        file.seek(offset)
        file.write(content)


def spoil_table(name):
    [(page,)] = query(f"SELECT rootpage FROM sqlite_master WHERE name = '{name}'")
    overwrite((page - 1) * PAGE, b"\xff" * PAGE)


def garble(words, content):
    store_file().write_bytes(store_file().read_bytes().replace(words, content * len(words)))


DAMAGE = {
    "header": lambda: overwrite(0, b"\xff" * 100),
    "no version": lambda: overwrite(60, bytes(4)),
    "schema": lambda: overwrite(100, b"\xff" * 3000),
    "a table's page": lambda: spoil_table("statements"),
    "within JSON": lambda: garble(b'"directive"', b"\0"),
    "within text": lambda: garble(b"s2.jsonl", b"\xff"),
    "cut short": lambda: os.truncate(store_file(), store_file().stat().st_size - 3 * PAGE - 7),
    "cut to a stub": lambda: os.truncate(store_file(), 50),
    "emptied": lambda: os.truncate(store_file(), 0),
    "another file": lambda: store_file().write_text("not a database\n" * 1000),
}


@pytest.fixture
def healthy(desk, home):
    """What `analyze` prints before the damage."""
    talk(home, desk.project, "quokka", PNPM, *[agent(f"{n} " * 900) for n in range(6)])
    talk(home, desk.project, "wombat", id="s2", day=1)
    desk("analyze")
    query("VACUUM")
    return desk("analyze", "--json").json


@pytest.mark.parametrize("kind", DAMAGE)
def test_it_is_set_aside_and_the_run_goes_on(desk, healthy, kind):
    DAMAGE[kind]()
    damaged = store_file().read_bytes()
    result = desk("analyze", "--json")
    [aside] = set_aside_stores(state())
    assert result.status == 0 and result.json == healthy
    assert result.err.count("\n") == 1 and "damaged" in result.err and str(aside) in result.err
    assert (aside / "sayonce.db").read_bytes() == damaged
    assert is_whole() and desk("analyze").err == ""
    if os.name == "posix":
        assert [path.stat().st_mode & 0o077 for path in (aside, store_file())] == [0, 0]


@pytest.mark.slow
def test_no_damaged_page_ends_in_a_traceback(desk, healthy):
    sound, chance = store_file().read_bytes(), random.Random(1)
    for page in chance.sample(range(1, len(sound) // PAGE), 20):
        store_file().write_bytes(sound)
        overwrite(page * PAGE + chance.choice((0, PAGE - 512)), chance.randbytes(512))
        assert desk("analyze").status == desk("signals").status == desk("doctor").status == 0
        assert is_whole()


@pytest.mark.parametrize("kind", ["header", "a table's page", "within JSON"])
def test_what_no_log_holds_is_carried_over(desk, home, healthy, kind):
    desk("reject", *suggested(desk, "pnpm"))
    desk("accept", *suggested(desk, "quokka"))
    desk("forget", "--session", "s2", "--yes")
    said = typed(desk)
    next(home.rglob("s1.jsonl")).unlink()
    DAMAGE[kind]()
    assert suggested(desk, "pnpm") == [] and set_aside_stores(state())
    assert typed(desk) == said
    assert desk("undo").status == 0 and files_in(desk.project) == {}


def test_a_store_that_was_cut_short_gives_up_its_whole_sessions(desk, home, healthy):
    talk(home, desk.project, "numbat", *[agent(f"{n} " * 900) for n in range(60)], id="s3", day=2)
    desk("doctor")
    shutil.rmtree(home / ".claude")
    DAMAGE["cut short"]()
    assert "damaged" in desk("analyze").err and session_names() == ["s1", "s2"]


def test_turns_are_printed_once_when_the_damage_shows_late(desk, healthy):
    said = typed(desk)
    garble(b"Start on the wombat", b"\xff")
    assert typed(desk) == said and set_aside_stores(state())


def test_undo_is_not_run_a_second_time(desk, healthy):
    desk("accept", *suggested(desk, "quokka"))
    written = files_in(desk.project)
    spoil_table("sessions")
    spoil_table("suggestions_by_project")
    assert desk("undo").status == 1 and files_in(desk.project) == written != {}
    assert desk("undo").status == 0 and files_in(desk.project) == {}


def test_doctor_finds_damage_that_no_query_has_met(desk, healthy):
    spoil_table("announced")
    assert desk("analyze").err == ""
    report = desk("doctor", "--json").json
    assert report["ok"] and "was damaged" in report["problems"][0]["message"] and is_whole()


def test_each_damaged_store_is_kept(desk, healthy):
    for _ in range(2):
        DAMAGE["header"]()
        desk("doctor")
    assert len(set_aside_stores(state())) == 2


def test_a_bug_is_not_taken_for_damage(desk, healthy, monkeypatch):
    monkeypatch.setattr("sayonce.cli.analyze.analyse", lambda *arguments: {}["missing"])
    with pytest.raises(KeyError):
        desk("analyze")
    assert set_aside_stores(state()) == []


@pytest.mark.parametrize("kind", ["header", "a table's page"])
@pytest.mark.slow
def test_processes_that_meet_it_together_set_it_aside_once(desk, healthy, kind):
    expected = desk("analyze", "--json").out
    DAMAGE[kind]()
    running = [subprocess.Popen([SAYONCE, "analyze", "--json"], stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert [(process.communicate()[0], process.returncode) for process in running] == [(expected, 0)] * 3
    assert len(set_aside_stores(state())) == 1 and is_whole()


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.slow
def test_a_running_watcher_moves_to_the_new_store(desk, home, healthy, tmp_path):
    spoil_table("brief_pages")
    printed = tmp_path / "printed"
    with printed.open("w") as output, subprocess.Popen([SAYONCE, "watch"], stdout=output, stderr=output) as watcher:
        try:
            eventually(lambda: "Watching" in printed.read_text())
            assert "was damaged" in desk("doctor").words
            talk(home, desk.project, "numbat", id="s3", day=2)
            eventually(lambda: "numbat" in printed.read_text())
        finally:
            watcher.terminate()
    assert watcher.returncode == 0 and session_names() == ["s1", "s2", "s3"] and is_whole()
