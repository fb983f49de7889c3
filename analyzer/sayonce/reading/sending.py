"""Choose the next request, keep it within the budget, and see that no other process sends the same turns."""

import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime

from sayonce.history.workspace import Selection, Workspace
from sayonce.model.build import digest
from sayonce.model.checks import Answer
from sayonce.model.events import Turn
from sayonce.model.readings import turn_id
from sayonce.reading.base import Batch, Failure, Job, Reader, ReaderError, Readers
from sayonce.reading.consent import sendable_sessions
from sayonce.reading.mistakes import recurring_mistakes
from sayonce.reading.unread import known_rules, unread_in
from sayonce.store import requests
from sayonce.store.analyses import load_statements
from sayonce.store.database import transaction
from sayonce.store.mistakes import load_wordings, save_wordings
from sayonce.store.readings import load_readings, save_readings
from sayonce.store.sessions import SessionRow
from sayonce.system.errors import UserError

_SPARE_SECONDS = 60  # beyond the timeout, before a request is taken to have died with its process
_FIRST_PAUSE, _LONGEST_PAUSE = 300, 6 * 3600
_MOST_ATTEMPTS = 3
_WORKING_DAY = 8 * 3600
_HASTE = 50
_MAY_HOLD_A_RULE = 0.08  # a standing that about a quarter of turns reach, and nine in ten of those with a clear rule
_PAID_FAILURES: tuple[Failure, ...] = ("timeout", "bad answer")


class OverBudget(UserError):
    pass


@dataclass(frozen=True, slots=True)
class Claim:
    """A job that is in the ledger. End it with `settle`."""

    id: int
    reader: Reader
    job: Job
    project: Workspace


@dataclass(slots=True)
class Sender:
    """Hands out the jobs of one run, the session that was active last first."""

    workspace: Workspace
    selection: Selection
    readers: Readers
    attended: bool = False  # the person has just asked, so a reader that failed is tried at once
    batched: bool = False  # a few turns wait for more, since each request has a cost of its own
    resting: set[str] = field(default_factory=set)  # the names of the readers to pass over
    _handed_out: set[str] = field(default_factory=set)

    def claim_next(self) -> Claim | None:
        """Raises `OverBudget`."""
        while found := self._next_job():
            if claim := self._claim(*found):
                return claim
        return None

    def claim_lessons(self) -> Claim | None:
        """A request to word the lessons that have no wording yet. Raises `OverBudget`."""
        for project, reader, rows in by_reader(self.workspace, self.selection, self.readers):
            ids, mark = {row.name: row.id for row in rows}, f"lessons {digest(project.project, reader.name)}"
            failures = requests.failed_turns(project.db, _PAID_FAILURES)[mark]
            if mark in self._handed_out or failures >= _MOST_ATTEMPTS or not self._is_awake(reader):
                continue
            worded = load_wordings(project.db, (row.id for row in project.sessions()))
            if lessons := [lesson for lesson in recurring_mistakes(project, rows) if lesson.key not in worded]:
                from sayonce.reading.llm.lessons import wording_job

                job = wording_job(reader, lessons, ids)
                if job and (claim := self._claim(reader, job, project, mark)):
                    return claim
        return None

    def claim_check(self, rule: str, take: Callable[[Answer], None]) -> Claim | None:
        """A request for a rule's check, to a reader of the project's sessions. Raises `OverBudget`."""
        from sayonce.reading.llm.checks import check_job

        for project, reader, _ in by_reader(self.workspace, self.selection, self.readers):
            if job := check_job(reader, rule, take):
                return self._claim(reader, job, project, f"check {digest(rule)}")
        return None

    def _next_job(self) -> tuple[Reader, Job, Workspace] | None:
        """Turns that a request has failed on come last, so that they hold up no others."""
        db = self.workspace.db
        busy, failed = requests.turns_under_way(db) | self._handed_out, requests.failed_turns(db, _PAID_FAILURES)
        hopeless = {turn for turn, count in failed.items() if count >= _MOST_ATTEMPTS and not self.attended}
        for skipped in (busy | set(failed), busy | hopeless):
            for project, reader, rows in self._queues(skipped):
                unread = unread_in(db, rows, self.selection, skipped)
                jobs = reader.jobs(unread, known_rules(project, shared_with(project, self.readers, reader)))
                job = next(jobs, None)
                if job and (not self.batched or next(jobs, None) or self._has_waited(reader, job, rows)):
                    return reader, job, project
        return None

    def _queues(self, skipped: Collection[str]) -> list[tuple[Workspace, Reader, list[SessionRow]]]:
        """For each project and reader, the sessions from the newest with a turn to send."""
        queues = []
        for project, reader, rows in by_reader(self.workspace, self.selection, self.readers):
            first = self._is_awake(reader) and next(unread_in(project.db, rows, self.selection, skipped), None)
            if first:
                queues.append((first.turns[-1].time or 0, (project, reader, rows)))
        return [queue for _, queue in sorted(queues, key=lambda pair: -pair[0])]

    def _is_awake(self, reader: Reader) -> bool:
        db = self.workspace.db
        failures = 0 if self.attended else requests.failures_in_a_row(db, reader.name)
        pause = min(_FIRST_PAUSE * 2 ** (failures - 1), _LONGEST_PAUSE) if failures else 0
        is_pausing = 0 <= time.time() - requests.last_sent(db, reader.name) < pause
        return reader.name not in self.resting and not is_pausing

    def _has_waited(self, reader: Reader, job: Job, rows: list[SessionRow]) -> bool:
        """Small requests go at a pace that makes the budget last a working day. What looks like a rule goes sooner."""
        db, keys = self.workspace.db, {turn.key for turn in job.turns}
        gap = _WORKING_DAY * job.tokens / max(self.workspace.config.daily_tokens, job.tokens, 1)
        hinted = {said.evidence.turn for said in load_statements(db, rows, _MAY_HOLD_A_RULE)}
        if not hinted.isdisjoint(keys) or any(row.uncovered for row in rows):  # no hint in other languages
            gap /= _HASTE
        return not 0 <= time.time() - requests.last_sent(db, reader.name) < gap

    def _claim(self, reader: Reader, job: Job, project: Workspace, *marks: str) -> Claim | None:
        """None if another process has been quicker. `marks` stand in the ledger for work that is no turn."""
        db, config, ids = project.db, project.config, [*turn_ids(job.turns), *marks]
        with transaction(db):
            read = (load_readings(db, session).keys() & own for session, own in _by_session(job.turns).items())
            if any(read) or not requests.turns_under_way(db).isdisjoint(ids):
                return None
            if (spent := spent_today(project)) + job.tokens > config.daily_tokens:
                raise OverBudget(
                    f"the next request would take about {job.tokens:,} tokens, and {spent:,} of today's budget of "
                    f"{config.daily_tokens:,} are spent (setting: daily_tokens)"
                )
            id = requests.open_request(db, reader.name, ids, job.tokens, config.refine_timeout + _SPARE_SECONDS)
        self._handed_out.update(ids)
        return Claim(id, reader, job, project)


def by_reader(
    workspace: Workspace, selection: Selection, readers: Readers
) -> list[tuple[Workspace, Reader, list[SessionRow]]]:
    """Each project's selected sessions that may be sent, by who would read them."""
    groups: dict[tuple[str, str], tuple[Workspace, Reader, list[SessionRow]]] = {}
    for project in workspace.projects(selection):
        for row in filter(selection.has_session, sendable_sessions(project)):
            if reader := readers(row.agent):
                groups.setdefault((str(project.project), reader.name), (project, reader, []))[2].append(row)
    return list(groups.values())


def shared_with(project: Workspace, readers: Readers, reader: Reader) -> list[SessionRow]:
    """The sessions whose rules it may be shown: a rule that was found in a turn goes no further than the turn."""
    return [row for row in sendable_sessions(project) if (its := readers(row.agent)) and its.name == reader.name]


def settle(workspace: Workspace, request: int, answer: Callable[[], Batch]) -> Batch:
    """Get a claimed job's answer, and keep it. However that ends, its turns are free again and its cost is counted."""
    db = workspace.db
    try:
        batch = answer()
    except ReaderError as error:
        tokens = error.tokens if error.failure in _PAID_FAILURES else 0
        requests.close_request(db, request, tokens, error.failure)
        raise
    except BaseException:
        requests.close_request(db, request, None)
        raise
    with transaction(db):
        save_readings(db, batch.readings)
        save_wordings(db, batch.wordings)
        requests.close_request(db, request, batch.tokens)
    return batch


def spent_today(workspace: Workspace) -> int:
    return requests.spent_since(workspace.db, datetime.combine(date.today(), datetime.min.time()).timestamp())


def turn_ids(turns: Iterable[Turn]) -> list[str]:
    return [turn_id(turn.key) for turn in turns]


def _by_session(turns: Iterable[Turn]) -> dict[str, set[str]]:
    ids: dict[str, set[str]] = {}
    for turn in turns:
        ids.setdefault(turn.session, set()).add(turn_id(turn.key))
    return ids
