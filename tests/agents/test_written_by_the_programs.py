"""Logs that the real programs wrote."""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime

from other_agents import WRITTEN, events, read, save, story, typed
from sayonce.model.events import EventKind

OPENCODE = [
    ("human", "list the files RUN[ls]"),
    ("call", "ls"),
    ("denial", ""),
    ("human", "no, always use tabs"),
    ("agent", "mock reply"),
]


def test_gemini_through_a_refusal_commands_a_checkpoint_and_compression():
    path = WRITTEN / "gemini-0.72.jsonl"
    assert [step for step in story(path) if step != ("agent", "mock reply")] == [
        ("human", "add a greeting"),
        ("human", "look at @notes.txt and always use tabs"),
        ("human", "make it RUN[touch a]"),
        ("call", "touch a"),
        ("denial", ""),
        ("interrupt", ""),
        ("human", "no, run this RUN[cat missing > b]"),
        ("call", "cat missing > b"),
        ("failure", "cat: missing: No such file or directory"),
        ("human", "the parser only"),
        ("command", "review"),
        ("human", "the broken link"),
        ("command", "fix"),
        ("human", "add a greeting"),
    ]


def test_gemini_is_headless_only_where_the_prompt_list_lacks_it(tmp_path):
    typed_log, scripted = (
        save(tmp_path / "chats" / name, (WRITTEN / name).read_text())
        for name in ("gemini-0.72.jsonl", "gemini-0.72-headless.jsonl")
    )
    assert not read(scripted)[0].headless
    shutil.copy(WRITTEN / "gemini-0.72-prompts.json", tmp_path / "logs.json")
    assert read(scripted)[0].headless
    assert not read(typed_log)[0].headless


def test_pi():
    path = WRITTEN / "pi-0.73.jsonl"
    assert typed(path) == ["list the files RUN[ls]", "no, always use tabs in this file"]
    assert story(path)[1:3] == [("call", "ls"), ("failure", "Tool Bash not found")]
    assert read(path)[0].cwd == "/srv/shop"


def test_copilot():
    for name, headless in (("copilot-1.0.jsonl", False), ("copilot-1.0-headless.jsonl", True)):
        (transcript,) = read(WRITTEN / name)
        assert (transcript.cwd, transcript.headless) == ("/srv/shop", headless)
        assert typed(WRITTEN / name) == ["list the files RUN[ls]", "no, always use tabs"]
        assert story(WRITTEN / name)[1:3] == [("call", "ls"), ("failure", "Tool 'Bash' does not exist.")]


def test_opencode_export():
    assert story(WRITTEN / "opencode-1.19.json") == OPENCODE
    assert not read(WRITTEN / "opencode-1.19.json")[0].headless
    assert read(WRITTEN / "opencode-1.19-headless.json")[0].headless
    assert story(WRITTEN / "opencode-1.19-headless.json")[-3:-1] == [("call", "false"), ("failure", "(no output)")]


def test_opencode_database_open_and_closed_is_left_as_it_was(tmp_path):
    path = tmp_path / "a #1 é?" / "opencode.db"
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA journal_mode = WAL;" + (WRITTEN / "opencode-1.19.sql").read_text())
        assert path.stat().st_size <= 4096  # every row is still in the journal
        assert story(path) == OPENCODE
    before = path.read_bytes()
    assert story(path) == OPENCODE
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


def test_aider(tmp_path):
    path = shutil.copy(WRITTEN / "aider-0.86.txt", tmp_path / ".aider.chat.history.md")
    shutil.copy(WRITTEN / "aider-0.86-input.txt", tmp_path / ".aider.input.history")
    assert typed(path) == [
        "add a greeting",
        "why is it lower case?",
        "never use tabs\n\nand keep lines short",
        "plan a rename",
        "no, keep the name",
        "fix the typo",
    ]
    assert [transcript.cwd for transcript in read(path)] == [str(tmp_path)] * 2
    assert events(path, EventKind.HUMAN)[1].time == datetime(2026, 12, 25, 11, 59, 42, 959097).timestamp()
