"""The front door: have the reader that the person agreed to read what is unread."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.base import ReaderError, Refusal
from sayonce.reading.consent import agreed_reader
from sayonce.reading.readers import readers_named
from sayonce.reading.run import read_changed
from sayonce.reading.sending import Sender, settle
from sayonce.store import requests
from sayonce.store.snapshot import is_read_only
from sayonce.system.errors import UserError

_FAILURES = {
    "rate limit": "has reached a rate or usage limit",
    "logout": "is not logged in",
    "timeout": "timed out",
    "bad answer": "gave no usable answer",
}


@dataclass(slots=True)
class Outcome:
    turns: int = 0  # that were read
    refused: list[Refusal] = field(default_factory=list)
    failures: dict[str, ReaderError] = field(default_factory=dict)  # by reader
    stopped: str = ""  # why no more could be sent, such as the budget
    out_of_time: bool = False


def read_agreed(workspace: Workspace, selection: Selection, *, batched: bool = False) -> Outcome:
    """In the background, after a `sync`. Without consent it does nothing. A failure is kept for `untold_failures`."""
    sender = agreed_sender(workspace, selection, batched=batched)
    return read_all(sender) if sender else Outcome()


def agreed_sender(
    workspace: Workspace, selection: Selection, *, attended: bool = False, batched: bool = False
) -> Sender | None:
    """None without consent, and where the answers could not be kept."""
    if not (name := agreed_reader(workspace)) or is_read_only(workspace.environment.state_folder):
        return None
    return Sender(workspace, selection, readers_named(name, workspace, attended=attended), attended, batched)


def read_all(
    sender: Sender, seconds: float = math.inf, starting: Callable[[str], None] = lambda reader: None
) -> Outcome:
    """Send job after job, starting none after `seconds`. A reader that fails gets no more."""
    outcome, deadline = Outcome(), time.monotonic() + seconds
    try:
        while not outcome.out_of_time and (claim := sender.claim_next() or sender.claim_lessons()):
            starting(claim.reader.name)
            try:
                batch = settle(claim.project, claim.id, claim.job.send)
                outcome.turns += len(claim.job.turns)
                outcome.refused += batch.refused
            except ReaderError as error:
                outcome.failures[claim.reader.name] = error
                sender.resting.add(claim.reader.name)
            outcome.out_of_time = time.monotonic() > deadline
    except UserError as error:
        outcome.stopped = str(error)
    for project in sender.workspace.projects(sender.selection) if outcome.turns else ():
        read_changed(project)
    return outcome


def untold_failures(workspace: Workspace) -> list[str]:
    """A line for each reader that has failed since the person last heard of it. They then count as told."""
    failures = requests.standing_failures(workspace.db, untold=True)
    for reader in failures:
        requests.mark_told(workspace.db, reader)
    return [describe_failure(reader, failure) for reader, failure in failures.items()]


def describe_failure(reader: str, failure: str) -> str:
    return f"`{reader}` {_FAILURES[failure]}, so the offline reader stands in until a later try"
