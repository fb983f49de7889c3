"""What a long history must not pile up. Cycles are collected seldom, so nothing large may wait for that."""

import gc
import tracemalloc

from conversations import agent, claude_log
from sayonce.history.workspace import Selection, open_workspace
from sayonce.model.events import Event
from sayonce.store import codec
from sayonce.sync import read_new


def test_a_stored_log_leaves_no_event_behind(home, project):
    claude_log(home, project, "Start on the quokka importer.", agent("Done."))
    gc.collect()
    gc.disable()
    try:
        with open_workspace(project) as workspace:
            read_new(workspace, Selection(), print)
            assert len(workspace.sessions()) == 1
        assert [each for each in gc.get_objects() if type(each) is Event and "quokka importer" in each.text] == []
    finally:
        gc.enable()


def test_a_small_value_is_small_when_encoded():
    tracemalloc.start()
    try:
        held = [codec.encode([number]) for number in range(1000)]
        size, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert size < 200 * len(held)
