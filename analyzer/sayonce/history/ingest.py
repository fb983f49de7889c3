"""Bring the store up to date with the logs."""

import math
import os
import sqlite3
import stat
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from sayonce.agents.registry import format_named, recognise
from sayonce.history.discover import default_logs, may_hold_credentials, named_logs, real_place
from sayonce.history.placement import Placement, storable
from sayonce.history.projects import follow
from sayonce.history.retention import oldest_kept
from sayonce.history.scan import Batch, Job, scan, scan_all
from sayonce.history.strays import claim_strays, is_of_another_repository
from sayonce.logs.format import Transcript
from sayonce.logs.logfile import read_head
from sayonce.logs.places import NO_PROJECT
from sayonce.logs.prompt_history import PromptHistory
from sayonce.logs.unpacking import UnreadableLog
from sayonce.model.logs import SessionFacts
from sayonce.store.database import transaction
from sayonce.store.files import known_file, load_cursor, save_file, settled_stamps
from sayonce.store.forgotten import is_forgotten
from sayonce.store.logs import (
    StoredSession,
    delete_session,
    drop_stand_ins,
    has_transcript,
    move_session,
    save_session,
    sessions_in,
)
from sayonce.store.projects import folders_of, tenancies
from sayonce.store.sessions import note_client
from sayonce.system.birth import birth_time
from sayonce.system.config import Config
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError

READING_VERSION = 4  # raise it when formats find something new, to have the logs that still exist read again

Warn = Callable[[str], None]
Progress = Callable[[int, int], None]


def ingest(
    db: sqlite3.Connection,
    environment: Environment,
    config: Config,
    *,
    project: Path | None,
    paths: Sequence[Path] = (),
    pin: bool = False,
    progress: Progress | None = None,
    warn: Warn,
) -> None:
    """Read what is new in `paths`, or else in the agents' own folders for `project` (None: for every project).

    With `pin`, logs given by path all count as the project's. `progress` gets the files done and their total.
    """
    follow(db, environment, project)
    if paths:
        named, inside = named_logs(paths, warn)
        if len(named) == 1 and not inside:
            warn = _refuse  # there are no others to go on with
        logs = [path for path in named if _is_readable(db, path, warn)] + inside
    else:
        settled = settled_stamps(db)
        former = [Path(folder) for folder in folders_of(db, storable(project))] if project else []
        found = default_logs(environment, project, warn, former)
        logs = [log for log in found if not _has_stamp(log, settled.get(str(log)))]
    ingestion = partial(_Ingestion, db, environment, config, project, warn)
    reading = ingestion(named=bool(paths), pin=pin)
    reading.run(logs, progress)
    if project and not paths and (strays := claim_strays(db, project, reading.placement)):
        ingestion(named=True, pin=True).run(strays, progress)


def ingest_logs(
    db: sqlite3.Connection,
    environment: Environment,
    config: Config,
    logs: Iterable[Path],
    *,
    project: Path | None = None,
    warn: Warn,
) -> None:
    """Read what is new in these files, each for its own project, or only those of `project`.

    Files that are gone, or are no logs, are passed over.
    """
    follow(db, environment, project)
    _Ingestion(db, environment, config, project, warn).run((real_place(log, project) for log in logs), None)


def _refuse(problem: str) -> None:
    raise UserError(problem)


def _is_readable(db: sqlite3.Connection, path: Path, warn: Warn) -> bool:
    """Check a file that was named outright. An unknown format is an error, but an empty file is only empty."""
    try:
        known = known_file(db, storable(path))
        if (known.format and known.stamp == _stamp(path, path.stat())) or recognise(path):
            return True
        if path.stat().st_size > 4 or read_head(path).strip():
            raise UserError(f"{path}: unknown format; it is no agent's log or chat export that sayonce can read")
    except OSError as error:
        warn(f"cannot read {path}: {error.strerror}")
    except UnreadableLog as error:
        warn(f"cannot read {path}: {error}")
    return False


def _stamp(path: Path, status: os.stat_result) -> str:
    stamp = f"{READING_VERSION} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    if path.suffix == ".db" and os.path.exists(journal := f"{path}-wal"):
        stamp += f" {os.stat(journal).st_mtime_ns}"  # a database's newest rows lie beside it
    return stamp


def _has_stamp(path: Path, stamp: str | None) -> bool:
    try:
        return stamp is not None and stamp == _stamp(path, path.stat())
    except OSError:
        return False  # planning reports it


def _began(log: Path, transcript: Transcript) -> float:
    """When a session began on this machine: neither before its first event, nor before its log was made."""
    first = next((event.time for event in transcript.events if event.time is not None), 0)
    return max(first, birth_time(log)) or math.inf


class _Ingestion:
    def __init__(
        self,
        db: sqlite3.Connection,
        environment: Environment,
        config: Config,
        project: Path | None,
        warn: Warn,
        *,
        named: bool = False,
        pin: bool = False,
    ) -> None:
        self._db, self._environment, self._project, self._warn = db, environment, project, warn
        self._named = named
        self._cutoff = oldest_kept(config) if project != environment.demo_project else None
        self.placement = Placement(environment.home, config.exclude, project, tenancies(db), named=named, pin=pin)

    def run(self, logs: Iterable[Path], progress: Progress | None) -> None:
        jobs = [job for job in map(self._plan, logs) if job]
        for done, (job, batches) in enumerate(scan_all(jobs, self.placement), 1):
            # Where another process stored the file meanwhile, go on from where it stopped.
            # A history that was read on from its cursor may also have earlier prompts that this scan takes.
            if (not self._store(job, batches) or (job.cursor and job.known.passed)) and (again := self._plan(job.path)):
                self._store(again, scan(again, self.placement))
            if progress:
                progress(done, len(jobs))
        if jobs and self._project is None:
            follow(self._db, self._environment, None)  # the logs may have named new ones

    def _plan(self, path: Path) -> Job | None:
        """The reading that a file needs, if any."""
        source = storable(path)
        if self.placement.excludes(source):
            return None
        try:
            status = path.stat()
            stamp = _stamp(path, status)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            self._warn(f"cannot read {path}: {error.strerror}")
            return None
        known = known_file(self._db, source)
        stored = sessions_in(self._db, source)
        is_history = isinstance(format_named(known.format), PromptHistory)
        if stored and not self._claim(stored.values()) and not known.passed and not is_history:
            return None
        if known.stamp == stamp and not any(map(self.placement.takes, known.passed)):
            return None
        if not stat.S_ISREG(status.st_mode) or may_hold_credentials(path):
            return None
        # A log that changed without growing was rewritten, even if its two ends look the same.
        version, size, *_ = known.stamp.split() or ("", "0")
        grew = version == str(READING_VERSION) and status.st_size > int(size)
        cursor = load_cursor(self._db, source) if grew else None
        return Job(path, source, status.st_size, stamp, known, cursor, frozenset(stored))

    def _claim(self, sessions: Iterable[StoredSession]) -> bool:
        """Move stored sessions to the project that this scan gives them, and tell whether it takes any."""
        taken = [session for session in sessions if self.placement.takes(session.cwd, session.project)]
        for session in taken:
            project = self.placement.project_of(session.cwd, session.project)
            if project != session.project:
                with transaction(self._db):
                    move_session(self._db, session.id, project)
        return bool(taken)

    def _store(self, job: Job, batches: Iterable[Batch]) -> bool:
        """Returns False if another process got there first."""
        seen: set[str] = set()
        stored, whole = None, True
        for batch in batches:
            if batch.problem:
                self._warn(f"cannot read {job.path}: {batch.problem}")
                break
            with transaction(self._db):
                if known_file(self._db, job.source) != job.known:
                    return False
                stored = sessions_in(self._db, job.source) if stored is None else stored
                for transcript in batch.transcripts:
                    facts = self._facts(job.path, transcript, batch.agent, stored.get(transcript.id))
                    append = batch.resumed or transcript.id in seen
                    if batch.stands_in:
                        self._store_stand_in(job.source, facts, transcript, is_new=transcript.id not in stored)
                    elif not append and self._is_expired(transcript):
                        whole = False
                    else:
                        retracted = set(transcript.retracted) - {""}
                        events = transcript.events
                        whole &= save_session(self._db, job.source, facts, events, append=append, retracted=retracted)
                        note_client(self._db, job.source, transcript.id, transcript.client)
                        drop_stand_ins(self._db, transcript.id, NO_PROJECT)
                    seen.add(transcript.id)
                if batch.complete:
                    for name in stored.keys() - seen:
                        delete_session(self._db, stored[name].id)
                if batch.file:
                    # A cursor would hold the last prompts of what was left out.
                    save_file(self._db, job.source, batch.file, batch.cursor if whole else None)
        return True

    def _store_stand_in(self, source: str, facts: SessionFacts, transcript: Transcript, *, is_new: bool) -> None:
        if not transcript.events or (is_new and self._is_expired(transcript)):
            return
        if not has_transcript(self._db, facts.name) and not is_forgotten(self._db, facts.name):
            save_session(self._db, source, facts, transcript.events, append=True)

    def _is_expired(self, transcript: Transcript) -> bool:
        times = (event.time for event in transcript.events if event.time is not None)
        return self._cutoff is not None and max(times, default=self._cutoff) < self._cutoff

    def _facts(self, log: Path, transcript: Transcript, agent: str, earlier: StoredSession | None) -> SessionFacts:
        cwd = transcript.cwd or (earlier.cwd if earlier else "")
        if earlier and earlier.cwd == cwd:
            home, project = earlier.home, earlier.project  # the folder may be gone by now
        else:
            began = _began(log, transcript) if self.placement.has_changed_hands(cwd) else math.inf
            home, project = self.placement.home_of(cwd, began), self.placement.project_of(cwd, began=began)
            if cwd and not self._named and is_of_another_repository(log, cwd, Path(home)):
                home = project = f"{home} (another repository)"
        return SessionFacts(transcript.id, agent, cwd, home, project, transcript.headless, transcript.rendering)
