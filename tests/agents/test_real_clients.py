import pytest

from native_logs import Store
from rig import Rig, needs_rig


@needs_rig
@pytest.mark.slow
def test_logs_that_the_current_clients_write(tmp_path):
    rig = Rig(tmp_path / "rig")
    rig.run(
        """claude -p 'first RUN[false]' --allowedTools Bash
           claude -p --continue --fork-session second
           codex exec -s danger-full-access 'third RUN[false]'
           codex exec resume --last fourth"""
    )
    store = Store(tmp_path, rig.home).read(project=rig.project)
    assert sorted(store.texts) == ["first RUN[false]", "fourth", "second", "third RUN[false]"]
    assert [(e.kind, e.text) for e in store.events if e.kind in ("call", "failure")] == [
        ("call", "false"),
        ("failure", ""),
    ] * 2
    assert (store.column("SELECT headless FROM sessions"), store.skipped, store.warnings) == ([1, 1, 1], 0, [])
