"""Work that is spread over processes gives what one process gives."""

import concurrent.futures
import json
import os

import pytest

from conversations import agent, claude_log, shell
from memory_desk import Desk
from sayonce.checks import results as rule_checks
from sayonce.history import scan
from sayonce.reading import run as derive
from sayonce.system import workers
from sayonce.system.workers import largest_first, parcels, spread, workers_for


def test_results_keep_their_order():
    assert list(spread(abs, range(0, -200, -1), workers=2)) == list(range(200))


def test_a_worker_takes_a_share_and_so_does_this_process():
    ids = set(spread(eval, ["__import__('os').getpid()"] * 20, workers=1))
    assert len(ids) == 2 and os.getpid() in ids


def test_the_share_of_a_worker_that_dies_is_done_here():
    dies_elsewhere = f"__import__('os').getpid() == {os.getpid()} or __import__('os')._exit(1)"
    assert list(spread(eval, [dies_elsewhere] * 100, workers=1)) == [True] * 100


def test_all_is_done_here_where_no_process_can_start(monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("no semaphores")

    monkeypatch.setattr(concurrent.futures, "ProcessPoolExecutor", refuse)
    assert list(spread(abs, [-1, -2], workers=3)) == [1, 2]


def test_a_worker_imports_nothing_from_the_working_folder(project):
    (project / "multiprocessing.py").write_text("open('imported', 'w').close()")
    assert list(spread(abs, [-1], workers=1)) == [1]
    assert not (project / "imported").exists()


def test_an_error_in_a_worker_is_raised_here():
    with pytest.raises(ValueError, match="seven"):
        list(spread(int, ["seven", "8"], workers=1))


@pytest.mark.parametrize(
    ("cores", "work", "expected"), [(1, 900, 0), (4, 199, 0), (4, 200, 1), (4, 900, 3), (64, 9000, 7)]
)
def test_only_enough_work_starts_workers(monkeypatch, cores, work, expected):
    monkeypatch.setattr(workers, "_cores", lambda: cores)
    assert workers_for(work, 100) == expected


def test_parcels_hold_every_item_once():
    assert list(parcels([3, 1, 9, 2, 2, 1], int, 4)) == [[3, 1], [9], [2, 2], [1]]


def test_the_largest_come_first_and_equals_keep_their_order():
    assert largest_first(["b", "ccc", "a", "dd"], len) == ["ccc", "dd", "b", "a"]


@pytest.mark.slow
def test_a_first_scan_in_workers_reports_the_same(home, project, capsys, monkeypatch):
    desk = Desk(project, capsys)
    desk.put("- Never run `git push --force`.\n")
    for day in range(6):
        steps = ("Ship the cart.", shell("git push --force"), agent("Pushed."), "Always use pnpm, never npm.")
        claude_log(home, project, *steps, id=f"s{day}", day=day)
    alone = [desk(command, "--json").out for command in ("analyze", "signals")]
    assert {item["action"] for item in json.loads(alone[0])["suggestions"]} == {"add", "strengthen"}

    monkeypatch.setenv("SAYONCE_HOME", str(home / "second"))
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    monkeypatch.setattr(scan, "BYTES_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(derive, "TURNS_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(rule_checks, "TURNS_WORTH_A_PROCESS", 1)
    assert [desk(command, "--json").out for command in ("analyze", "signals")] == alone
