import time

import pytest

from conversations import DAY, PNPM, START, agent, claude_lines, claude_log
from memory_desk import files_in, put
from sayonce.history.retention import expire
from sayonce.history.workspace import open_workspace
from stored_history import files_with, query, session_names, suggested, talk, typed
from unattended import configure


def ago(days):
    return (time.time() - START) / DAY - days


@pytest.fixture
def logs(desk, home):
    old = talk(home, desk.project, "quokka", PNPM, id="old", day=ago(40))
    return old, talk(home, desk.project, "wombat", id="new", day=ago(20))


@pytest.mark.parametrize("settings", ["", "retention_days = 0", "retention_days = 50", f"retention_days = {2**62}"])
def test_everything_is_kept_by_default_even_without_its_log(desk, logs, settings):
    configure(settings)
    desk("analyze")
    logs[0].unlink()
    assert desk("analyze").status == 0 and session_names() == ["new", "old"]


@pytest.mark.parametrize("stored_before", [True, False])
def test_an_idle_session_leaves_the_disk_and_stays_out(desk, logs, stored_before):
    if stored_before:
        assert desk("report").status == 0
    configure("retention_days = 30")
    for _ in range(2):
        assert len(typed(desk)) == 2 and files_with("quokka") == []
        logs[0].touch()
    assert suggested(desk, "wombat") and not suggested(desk, "pnpm")


def test_it_covers_other_projects(desk, logs, tmp_path):
    desk("analyze")
    configure("retention_days = 30")
    desk("analyze", "--project", tmp_path.parent)
    assert session_names() == ["new"]


def test_rejections_and_undo_outlast_their_sessions(desk, home, logs):
    desk("reject", *suggested(desk, "pnpm"))
    desk("accept", *suggested(desk, "quokka"))
    configure("retention_days = 30")
    desk("analyze")
    assert files_with("from now on") == files_with("quokka importer") == []
    claude_log(home, desk.project, PNPM, id="newer", day=ago(1))
    assert suggested(desk, "pnpm") == []
    assert desk("undo").status == 0 and files_in(desk.project) == {}


def test_a_session_that_is_taken_up_again_is_read_whole(desk, logs):
    configure("retention_days = 30")
    desk("analyze")
    with logs[0].open("a") as log:
        log.writelines(claude_lines(desk.project, *[agent("…")] * 6, "Add a footer.", id="old", day=ago(1))[6:])
    assert len(typed(desk, "--session", "old")) == 4


def test_a_longer_retention_takes_effect_with_reread(desk, logs):
    configure("retention_days = 30")
    desk("analyze")
    configure("retention_days = 60")
    desk("forget", "--reread")
    assert len(typed(desk)) == 5


def test_a_session_without_times_goes_by_when_it_last_changed(desk, tmp_path):
    configure("retention_days = 30")
    log = put(tmp_path, "notes.jsonl", '{"role": "user", "content": "Add a quokka."}\n')
    assert typed(desk, log) == ["Add a quokka."]
    query(f"UPDATE sessions SET changed = changed - {31 * DAY}")
    assert typed(desk, log) == typed(desk, log) == [] and files_with("quokka") == []


def test_with_nothing_expired_it_only_reads(desk, logs):
    configure("retention_days = 30")
    desk("analyze")
    statements = []
    with open_workspace() as workspace:
        workspace.db.set_trace_callback(statements.append)
        expire(workspace)
    assert [statement.split()[0] for statement in statements] == ["SELECT", "SELECT"]


def test_the_demo_is_left_whole(desk):
    configure("retention_days = 1")
    short = desk("analyze", "--demo", "--json").json["read"]
    configure("")
    desk("forget", "--all", "--reread")
    assert desk("analyze", "--demo", "--json").json["read"] == short and short["sessions"] > 1
