"""Wake up when the file system reports a change."""

import os
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch

# Not the opening and closing of files, which our own reading would cause.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]
_GATHERING_SECONDS = 0.05  # an agent writes several records at once
_MOST_HINTS = 10_000


class FileEvents(events.FileSystemEventHandler):
    """Gathers the paths that changed. Where events cannot be had, it only keeps time."""

    def __init__(self, warn: Callable[[str], None], *, poll: bool) -> None:
        self.polling = poll
        self._warn = warn
        self._observer: BaseObserver | None = None
        self._watches: dict[tuple[Path, bool, int], ObservedWatch] = {}  # by folder, depth and inode
        self._hints: set[Path] = set()
        self._lock, self._woken = threading.Lock(), threading.Event()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._hint(Path(os.fsdecode(event.dest_path or event.src_path).removesuffix("-wal")))

    def follow(self, folders: Mapping[Path, bool]) -> None:
        """Get events from those of the folders that exist now, including any that were replaced."""
        if self.polling:
            return
        wanted = {(folder, deep, inode) for folder, deep in folders.items() if (inode := _inode(folder)) is not None}
        try:
            self._reconcile(wanted)
        except (OSError, RuntimeError) as error:
            self._warn(f"file events are not available ({getattr(error, 'strerror', None) or error}); polling instead")
            self.close()
            self.polling = True

    def wait(self, seconds: float) -> set[Path]:
        """The paths that changed, as soon as there are any, or none after `seconds`."""
        if self._woken.wait(seconds):
            time.sleep(_GATHERING_SECONDS)
        with self._lock:
            self._woken.clear()
            hints, self._hints = self._hints, set()
        return hints

    def close(self) -> None:
        observer, self._observer = self._observer, None
        if observer and observer.is_alive():
            observer.stop()
            observer.join()

    def _hint(self, path: Path) -> None:
        with self._lock:
            if len(self._hints) < _MOST_HINTS:
                self._hints.add(path)
            self._woken.set()

    def _reconcile(self, wanted: set[tuple[Path, bool, int]]) -> None:
        if self._observer is None:
            self._observer = Observer()
            self._observer.start()
        # A folder that was deleted and made again can have the same inode, but its emitter has ended.
        alive = {emitter.watch for emitter in self._observer.emitters if emitter.is_alive()}
        for key, watch in list(self._watches.items()):
            if key not in wanted or watch not in alive:
                self._observer.unschedule(self._watches.pop(key))
        for key in wanted - self._watches.keys():
            folder, deep, _ = key
            with suppress(FileNotFoundError, NotADirectoryError):
                self._watches[key] = self._observer.schedule(self, str(folder), recursive=deep, event_filter=_CHANGES)
                self._hint(folder)  # for what was written before the watch began


def _inode(folder: Path) -> int | None:
    try:
        return os.stat(f"{folder}{os.sep}").st_ino
    except OSError:
        return None
