from dataclasses import replace
from pathlib import Path

import pytest

from conversations import PNPM, claude_log
from sayonce.history.workspace import Selection, open_workspace
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.review.actions import accept, reject, undo
from sayonce.review.plan import Plan
from sayonce.watch.auto_accept import accept_the_certain, is_certain
from sayonce.watch.tail import Tail
from unattended import LOCKFILE, configure, say_on_three_days


def watch_once(warn=lambda message: None):
    told = []
    with open_workspace(warn=warn) as workspace:
        tail = Tail(workspace, Selection())
        tail.read_all()
        tail.report(told.append)
    return [news.item for news in told]


def writes(items):
    return [item for item in items if isinstance(item, Plan)]


@pytest.fixture
def memory(home, project):
    say_on_three_days(home, project)
    claude_log(home, project, LOCKFILE, id="once", day=5)
    path = project / "CLAUDE.md"
    path.write_text("# Notes\n")
    return path


def test_nothing_is_written_by_default(memory):
    assert any(is_certain(item) for item in watch_once() if isinstance(item, Suggestion))
    assert memory.read_text() == "# Notes\n"


def test_only_the_critical_rule_is_written(memory):
    configure("auto_accept = true")
    items = watch_once()
    assert ["pnpm" in plan.entry for plan in writes(items)] == [True]
    assert ["schema" in item.text for item in items if isinstance(item, Suggestion)] == [True]
    assert "pnpm" in memory.read_text() and "schema" not in memory.read_text()


@pytest.mark.parametrize("taken_back", ["undone", "accepted by hand and undone", "deleted"])
def test_what_was_taken_back_is_never_written_again(home, project, memory, taken_back):
    if taken_back == "accepted by hand and undone":
        [certain] = [item for item in watch_once() if isinstance(item, Suggestion) and is_certain(item)]
        with open_workspace() as workspace:
            accept(workspace, [certain.id])
    configure("auto_accept = true")
    watch_once()
    assert "pnpm" in memory.read_text()
    if taken_back == "deleted":
        memory.write_text("# Notes\n")
    else:
        with open_workspace() as workspace:
            undo(workspace)
    say_on_three_days(home, project, first=10)
    items = watch_once()
    assert any(is_certain(item) for item in items if isinstance(item, Suggestion))
    assert memory.read_text() == "# Notes\n"


def test_what_was_rejected_during_the_analysis_is_not_written(memory):
    [certain] = [item for item in watch_once() if isinstance(item, Suggestion) and is_certain(item)]
    with open_workspace() as workspace:
        reject(workspace, [certain.id])
        assert list(accept_the_certain(workspace, [certain])) == []
    assert memory.read_text() == "# Notes\n"


@pytest.mark.parametrize("content", [b"\xff not UTF-8\n", b"Filler.\n\n" * 400], ids=["unreadable", "too long"])
def test_a_write_that_is_refused_or_warned_of_is_left_to_the_person(memory, content):
    configure("auto_accept = true")
    memory.write_bytes(content)
    warnings = []
    assert not writes(watch_once(warnings.append))
    assert memory.read_bytes() == content
    assert any("auto_accept left" in warning for warning in warnings)


@pytest.mark.parametrize("settings", ["auto_accept = false", "auto_accept = "])
def test_turning_it_off_needs_no_restart(home, project, settings):
    configure("auto_accept = true")
    told = []
    with open_workspace() as workspace:
        tail = Tail(workspace, Selection())
        configure(settings)
        tail.read(say_on_three_days(home, project))
        tail.report(told.append)
    assert told and not writes(news.item for news in told)


@pytest.mark.parametrize(
    "doubt",
    [
        {"priority": "high"},
        {"confidence": 0.79},
        {"scope": "user"},
        {"needs_wording": True},
        {"worded_by": "llm", "confidence": 0.65},
        {"action": "replace", "existing": MemoryRule("r", "Use npm.", Path("CLAUDE.md"), 1, "project")},
    ],
)
def test_any_doubt_keeps_a_suggestion_from_being_written(doubt):
    certain = Suggestion("a", PNPM, 0.9, (), ("k",), priority="critical")
    assert is_certain(certain) and not is_certain(replace(certain, **doubt))
