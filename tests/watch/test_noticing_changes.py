import errno
import os
from contextlib import closing

from watchdog.observers.api import BaseObserver

from conversations import PNPM, claude_log
from sayonce.history.workspace import Selection, open_workspace
from sayonce.watch.events import FileEvents
from sayonce.watch.places import Survey, log_folders
from unattended import eventually


def test_events_come_from_a_folder_that_was_replaced(tmp_path):
    folder = tmp_path / "logs"
    with closing(FileEvents(print, poll=False)) as events:
        for name in ("first", "second"):
            folder.mkdir()
            log = folder / name

            def is_seen(log=log):
                events.follow({folder: True})
                log.write_text("more")
                return log in events.wait(0.1)

            eventually(is_seen)
            log.unlink()
            folder.rmdir()
        assert not events.polling


def test_it_polls_once_the_system_has_no_watches_left(tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(BaseObserver, "schedule", refuse)  # the real limit is shared with the whole machine
    warnings = []
    with closing(FileEvents(warnings.append, poll=False)) as events:
        events.follow({tmp_path: True})
        events.follow({tmp_path: True})
        assert events.polling
    assert warnings == ["file events are not available (inotify watch limit reached); polling instead"]


def test_the_project_is_never_watched_to_its_depths(home, project):
    with open_workspace() as workspace:
        folders = log_folders(workspace, Selection())
    assert folders[home / ".claude" / "projects"] and not folders.get(project) and not folders.get(home)


def test_a_log_in_use_is_followed_without_any_event_and_an_old_one_by_its_hint(home, project):
    logs = [claude_log(home, project, PNPM, id=f"s{number:02}") for number in range(30)]
    with open_workspace() as workspace:
        survey = Survey(workspace, Selection())
        assert survey.changes((), 3600) == []
        logs[0].write_text("old")
        assert survey.changes([logs[0]], 3600) == [logs[0]]
        logs[0].write_text("in use now")
        assert survey.changes((), 3600) == [logs[0]]


def test_polling_takes_a_new_log_for_a_change_of_its_folder(home, project):
    folder = claude_log(home, project, PNPM).parent
    os.utime(folder, (0, 0))
    with open_workspace() as workspace:
        survey, roots = Survey(workspace, Selection()), log_folders(workspace, Selection())
        eventually(lambda: not survey.changed_folders(roots))
        claude_log(home, project, PNPM, id="s2")
        assert survey.changed_folders(roots) == {folder}
