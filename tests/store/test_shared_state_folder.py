"""SAYONCE_HOME may name a folder that already holds the person's own files."""

import pytest

from memory_desk import files_in, put
from stored_history import state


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
