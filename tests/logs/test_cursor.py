"""Reading on from where the last read stopped."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from native_logs import SAMPLES, Store, assistant, claude, encoded, write
from sayonce.history import scan
from sayonce.logs.logfile import open_log

FACTS = "SELECT name, cwd, headless, turns, started, ended FROM sessions"


@given(st.sampled_from(sorted(SAMPLES)), st.sampled_from([b"\n", b"\r\n", b"\nnull\n"]), st.data())
@pytest.mark.slow
def test_reading_in_pieces_equals_reading_at_once(sample, ending, data):
    content = encoded(SAMPLES[sample]).replace(b"\n", ending)
    line_ends = [at + step for at, byte in enumerate(content) if byte == ord("\n") for step in (-1, 0, 1)]
    cuts = data.draw(st.sets(st.integers(0, len(content)) | st.sampled_from(line_ends), max_size=12))
    with tempfile.TemporaryDirectory() as folder:
        logs, pieces = Path(folder, "logs"), Store(Path(folder, "pieces"))
        for cut in (*sorted(cuts), len(content)):
            write(logs / "log.jsonl", content[:cut])
            pieces.read(logs)
        whole = Store(Path(folder, "whole")).read(logs)
        assert (pieces.sessions, pieces.skipped, pieces.warnings) == (whole.sessions, whole.skipped, [])
        assert pieces.db.execute(FACTS).fetchall() == whole.db.execute(FACTS).fetchall()


def test_only_new_lines_are_read(tmp_path):
    path = write(tmp_path / "log.jsonl", b'{"n": 1}\n{"n": 2}')
    with open_log(path) as log:
        assert len(list(log.records())) == 2
        cursor = log.cursor()
    write(path, b'{"n": 1}\n{"n": 2}\n{"n": 3}\n')
    with open_log(path, cursor) as log:
        assert list(log.records()) == [(3, {"n": 3})]


def test_a_text_line_that_grows_is_read_again(tmp_path):
    path = write(tmp_path / "log.md", b"one\ntw")
    with open_log(path) as log:
        assert list(log.lines()) == [(1, "one"), (2, "tw")]
        cursor = log.cursor()
    with open_log(write(path, b"one\ntwo\n"), cursor) as log:
        assert (log.resumed, list(log.lines())) == (False, [(1, "one"), (2, "two")])


def test_a_rewritten_log_replaces_its_rows(read):
    read(claude("first", assistant("Ok."), "second"))
    assert read(claude("first")).texts == ["first"]
    assert read(claude("other", assistant("Ok."), "and longer")).texts == ["other", "and longer"]
    assert read(SAMPLES["envelope"]).column("SELECT agent FROM sessions") == ["codex"]


def test_a_change_in_the_middle_is_noticed(read):
    padding = [assistant("word " * 2000)]
    read(claude(*padding, "use npm", *padding))
    assert read(claude(*padding, "use bun", *padding)).texts == ["use bun"]


def test_a_deleted_log_keeps_its_rows(store, tmp_path):
    path = write(tmp_path / "logs" / "log.jsonl", claude("use tabs"))
    store.read(path.parent)
    path.unlink()
    assert store.read(path.parent).texts == ["use tabs"]


def test_a_session_is_dirty_only_when_its_events_change(read, store):
    records = claude("one", {"type": "system"}, assistant("Ok."))
    assert read(records[:1]).column("SELECT dirty FROM sessions") == [1]
    assert read(records[:2]).column("SELECT dirty FROM sessions") == [1]
    assert read(records).column("SELECT dirty FROM sessions") == [2]


def many_logs(folder, count):
    for number in range(count):
        records = claude(f"task {number}", assistant("Ok."), f"check {number}", session=number, day=number)
        write(folder / f"{number}.jsonl", records)
    return [f"{verb} {number}" for number in range(count) for verb in ("task", "check")]


@pytest.mark.slow
def test_several_processes_at_once_store_each_turn_once(store, tmp_path):
    expected = many_logs(tmp_path / "logs", 40)
    script = (
        "import pathlib, sys, native_logs; folder = pathlib.Path(sys.argv[1]);"
        "sys.exit(len(native_logs.Store(folder).read(folder / 'logs').warnings))"
    )
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1] / "support")}
    processes = [subprocess.Popen([sys.executable, "-c", script, tmp_path], env=variables) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert store.texts == expected


def test_a_scan_in_workers_gives_the_same(store, tmp_path, monkeypatch):
    monkeypatch.setattr(scan, "BYTES_WORTH_A_PROCESS", 1)
    expected = many_logs(tmp_path / "logs", 6)
    assert store.read(tmp_path / "logs").texts == expected
