"""SAYONCE_HOME may name a folder that already holds the person's own files."""

import os

import pytest

from memory_desk import files_in, put
from stored_history import state, talk


@pytest.mark.parametrize("name", ["damaged-photos/front.jpg", "damaged-parts.csv"])
def test_only_a_store_that_was_set_aside_is_deleted_as_one(desk, name):
    own = put(state(), name, "mine")
    assert "damaged store" not in desk("doctor").words
    assert desk("forget", "--all", "--yes").status == 0 and own.read_text() == "mine"


def test_the_demo_does_not_take_over_a_folder(desk):
    folder = put(state(), "demo/AGENTS.md", "mine").parent
    assert desk("analyze", "--demo").refused("holds other files")
    assert files_in(folder) == {"AGENTS.md": b"mine"}


def test_a_demo_that_was_cut_short_is_made_again(desk):
    put(state(), "demo/logs.new/demo-1.jsonl", "{")
    put(state(), "demo/AGENTS.md", "# Bak")
    assert desk("analyze", "--demo", "--json").json["read"]["skipped_lines"] == 0


def test_only_reports_are_deleted_from_their_folder(desk):
    own = put(state(), "reports/q3.html", "mine")
    put(state(), "reports/.sayonce-1.tmp", "<!doc")
    assert desk("report", "--demo").status == desk("forget", "--all", "--yes").status == 0
    assert files_in(own.parent) == {"q3.html": b"mine"}


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
@pytest.mark.parametrize(("own_files", "mode"), [(True, 0o755), (False, 0o700)])
def test_only_a_folder_of_its_own_is_closed_to_others(desk, home, own_files, mode):
    talk(home, desk.project, "quokka")
    state().mkdir()
    state().chmod(0o755)
    own = [put(state(), "notes.txt", "mine")] if own_files else []
    assert desk("report").status == 0 and state().stat().st_mode & 0o777 == mode
    assert [path for path in state().iterdir() if path.stat().st_mode & 0o077 and path not in own] == []
