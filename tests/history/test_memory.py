"""What a long history must not pile up. Cycles are collected seldom, so nothing large may wait for that."""

import gc

from conversations import agent, claude_log
from sayonce.analysis import store_new
from sayonce.history.workspace import Selection, open_workspace
from sayonce.model.events import Event


def test_a_stored_log_leaves_no_event_behind(home, project):
    claude_log(home, project, "Start on the quokka importer.", agent("Done."))
    gc.collect()
    gc.disable()
    try:
        with open_workspace(project) as workspace:
            store_new(workspace, Selection(), print)
            assert len(workspace.sessions()) == 1
        assert [each for each in gc.get_objects() if type(each) is Event and "quokka importer" in each.text] == []
    finally:
        gc.enable()
