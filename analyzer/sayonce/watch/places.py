"""Where the selected logs lie, and which of them changed."""

import heapq
import os
import time
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from sayonce.history.discover import default_logs, files_under
from sayonce.history.workspace import Selection, Workspace

Stamp = tuple[int, ...]  # starts with the time of the last change
RESCAN_SECONDS = 30.0  # for what events miss
_RECENT_LOGS = 20
_BUSY_FOLDERS = 100
_REST_AFTER_LISTING = 100  # times its cost, which keeps listing to 1% of a core however many logs there are
_REST_AFTER_HINTED_LISTING = 5
_MOST_STRANGERS = 10_000


def log_folders(workspace: Workspace, selection: Selection) -> dict[Path, bool]:
    """The folders to get events from, whether or not they exist, and whether to include their subfolders."""
    if selection.paths:
        beside = {path.parent: False for path in selection.paths if not os.path.isdir(path)}
        return beside | {path: True for path in selection.paths if os.path.isdir(path)}
    # Some agents log into the project itself, whose whole tree would use up the system's watches.
    trees = (workspace.project, workspace.environment.home)
    return {
        folder: not any(tree.is_relative_to(folder) for tree in trees) for folder in workspace.log_folders(selection)
    }


class Survey:
    """Knows the logs by their size and times. Events are only hints: without any, it finds every change itself."""

    def __init__(self, workspace: Workspace, selection: Selection) -> None:
        self._workspace, self._selection = workspace, selection
        self._stamps: dict[Path, Stamp] = {}
        self._recent: list[Path] = []
        self._unknown: set[Path] = set()  # hints that the next listing will explain
        self._strangers: set[Path] = set()  # files that change beside the logs, and are none
        self._busy_folders: set[Path] = set()
        self._folder_stamps: dict[Path, Stamp] = {}
        self._listed, self._cost = 0.0, 0.0
        self._folders: dict[Path, bool] = {}
        self._folders_due = 0.0
        self.all_changes()

    def folders(self) -> dict[Path, bool]:
        """The `log_folders`, of which the agents' own are looked for only now and then."""
        if self._selection.paths or time.monotonic() >= self._folders_due:
            self._folders = log_folders(self._workspace, self._selection)
            self._folders_due = time.monotonic() + RESCAN_SECONDS
        return self._folders

    def changes(self, hints: Collection[Path], seconds_between_listings: float) -> list[Path]:
        """The logs that are new or changed since the last call."""
        self._unknown.update(
            hint for hint in hints if hint not in self._stamps and hint not in self._strangers and os.path.exists(hint)
        )
        rest = (
            self._cost * _REST_AFTER_HINTED_LISTING
            if self._unknown
            else max(seconds_between_listings, self._cost * _REST_AFTER_LISTING)
        )
        if time.monotonic() - self._listed >= rest:
            return self.all_changes()
        return self._compare({*self._recent, *(hint for hint in hints if hint in self._stamps)})

    def changed_folders(self, roots: Mapping[Path, bool]) -> set[Path]:
        """Hints for where there are no events: the folders in use that gained or lost a file since the last call."""
        deep = [root for root, with_subfolders in roots.items() if with_subfolders]
        stamps = {folder: _stamp(folder) for folder in (*deep, *self._busy_folders)}
        changed = {folder for folder, stamp in stamps.items() if stamp != self._folder_stamps.get(folder)}
        if changed:
            newest = sorted(self._stamps, key=self._stamps.__getitem__, reverse=True)
            holding = list(dict.fromkeys(log.parent for log in newest))[:_BUSY_FOLDERS]
            above = {folder for holder in holding for folder in (holder, *holder.parents)}
            self._busy_folders = {folder for folder in above if not set(deep).isdisjoint(folder.parents)}
        self._folder_stamps = stamps
        return changed

    def all_changes(self) -> list[Path]:
        """The logs that are new or changed, from a fresh listing."""
        started = time.thread_time()
        logs = self._logs()
        self._stamps = {log: self._stamps.get(log, ()) for log in logs}
        changed = self._compare(logs)
        if len(self._strangers) > _MOST_STRANGERS:
            self._strangers.clear()
        self._strangers.update(path for path in self._unknown if path not in self._stamps and os.path.isfile(path))
        self._unknown.clear()
        self._listed, self._cost = time.monotonic(), time.thread_time() - started
        return changed

    def _compare(self, logs: Iterable[Path]) -> list[Path]:
        stamps = {log: stamp for log in logs if (stamp := _stamp(log)) != self._stamps[log]}
        if stamps:
            self._stamps.update(stamps)
            self._recent = list({*self._recent, *stamps})
        known = (log for log in self._recent if log in self._stamps)
        self._recent = heapq.nlargest(_RECENT_LOGS, known, key=self._stamps.__getitem__)
        return sorted(log for log, stamp in stamps.items() if stamp)

    def _logs(self) -> list[Path]:
        workspace, selection = self._workspace, self._selection
        if not selection.paths:
            return default_logs(workspace.environment, workspace.sought(selection), workspace.warn)
        state = workspace.environment.state_folder.resolve()  # or each write to the store would look like news
        folders = filter(os.path.isdir, selection.paths)
        inside = (log for folder in folders for log in files_under(folder, workspace.warn) if log.parent != state)
        return [*(path for path in selection.paths if not os.path.isdir(path)), *inside]


def _stamp(log: Path) -> Stamp:
    """Empty for a log that is gone."""
    try:
        status = os.stat(log)
    except OSError:
        return ()
    own = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
    # A database's newest rows lie beside it.
    journal = _stamp(Path(f"{log}-wal")) if log.suffix == ".db" else ()
    return (*journal[:1], *journal[2:], *own)
