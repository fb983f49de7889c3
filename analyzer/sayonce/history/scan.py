"""Read one file into batches that are ready to store. This touches no store, so it can run in another process."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from sayonce.agents.registry import format_named, recognise
from sayonce.history.placement import Placement
from sayonce.logs.clean import clean_state, clean_transcript
from sayonce.logs.format import Format, Locator, Transcript
from sayonce.logs.limits import MIB
from sayonce.logs.logfile import open_log, read_head
from sayonce.logs.outline import shows_reply, shows_words
from sayonce.logs.prompt_history import PromptHistory
from sayonce.logs.unpacking import UnreadableLog
from sayonce.model.logs import Cursor, KnownFile
from sayonce.system.workers import parcels, spread, workers_for

BYTES_WORTH_A_PROCESS = 96 * MIB
_PARCEL_BYTES = 8 * MIB
_STREAMED_BYTES = 256 * MIB
_BATCH_EVENTS = 5_000


@dataclass(frozen=True, slots=True)
class Job:
    path: Path
    source: str  # the path as it is stored
    size: int
    stamp: str
    known: KnownFile
    cursor: Cursor | None
    stored: frozenset[str]  # the names of the sessions already stored from the file


@dataclass(slots=True)
class Batch:
    """What goes into one transaction. Only a log that is rewritten whole has more than one."""

    agent: str = ""
    resumed: bool = False
    transcripts: list[Transcript] = field(default_factory=list)
    file: KnownFile | None = None  # on the last batch
    cursor: Cursor | None = None
    complete: bool = False  # whether the whole log was read, so that a session not seen is no longer in it
    stands_in: bool = False  # whether it is from a prompt history
    problem: str = ""


def scan_all(jobs: list[Job], placement: Placement) -> Iterator[tuple[Job, Iterable[Batch]]]:
    """Each job with its batches, in no particular order."""
    # A worker hands back a file's batches all at once, which a huge export would not fit.
    shared = [job for job in jobs if not job.cursor and job.size < _STREAMED_BYTES and job.path.suffix != ".zip"]
    done = set()
    if workers := workers_for(sum(job.size for job in shared), BYTES_WORTH_A_PROCESS):
        done = {job.source for job in shared}
        work = parcels(shared, lambda job: job.size, _PARCEL_BYTES)
        for scanned in spread(partial(_scan_parcel, placement=placement), work, workers):
            yield from scanned
    yield from ((job, scan(job, placement)) for job in jobs if job.source not in done)


def _scan_parcel(jobs: list[Job], placement: Placement) -> list[tuple[Job, list[Batch]]]:
    return [(job, list(scan(job, placement))) for job in jobs]


def scan(job: Job, placement: Placement) -> Iterator[Batch]:
    try:
        head = None if job.stored else read_head(job.path)
        log_format = (format_named(job.known.format) if job.cursor else None) or recognise(job.path, head)
        if log_format is None:
            yield Batch(file=KnownFile(job.stamp, mute=shows_words(read_head(job.path))))
        elif head and isinstance(log_format, Locator) and (cwd := log_format.cwd_in(head)) and not placement.takes(cwd):
            yield Batch(file=KnownFile(job.stamp, log_format.name, passed=(cwd,)))
        else:
            yield from _read(log_format, job, placement)
    except FileNotFoundError:
        return  # the agent cleaned it up since it was listed
    except OSError as error:
        yield Batch(problem=error.strerror or str(error))
    except UnreadableLog as error:
        yield Batch(problem=str(error))
    except Exception as error:  # one odd log must not stop the others
        yield Batch(problem=f"it is not laid out as expected ({type(error).__name__})")


def _read(log_format: Format, job: Job, placement: Placement) -> Iterator[Batch]:
    with open_log(job.path, job.cursor) as log:
        if job.cursor and not log.resumed:
            yield from scan(replace(job, cursor=None), placement)  # rewritten, perhaps in another format
            return
        stands_in = isinstance(log_format, PromptHistory)
        batch, size = Batch(log_format.agent, log.resumed, stands_in=stands_in), 0
        passed = dict.fromkeys(job.known.passed if log.resumed else ())
        understood = stands_in or bool(log.resumed and job.stored) or "subagents" in job.path.parts
        for transcript in log_format.read(log):
            understood = understood or bool(transcript.events) or transcript.headless
            if log.partial and job.stored:
                break  # it may be in the middle of a rewrite, and what is stored is whole
            needs_placing = stands_in or transcript.id not in job.stored
            if needs_placing and (transcript.cwd in passed or not placement.takes(transcript.cwd)):
                # In a history that has not changed, what was not passed over before has been stored.
                if not stands_in or job.stamp != job.known.stamp or transcript.cwd in job.known.passed:
                    passed[transcript.cwd] = None
                continue
            batch.transcripts.append(clean_transcript(transcript))
            size += len(transcript.events)
            if size > _BATCH_EVENTS and not log_format.appends:
                yield batch
                batch, size = Batch(log_format.agent), 0
        cursor = log.cursor() if log_format.appends and (stands_in or not passed) else None
        batch.cursor = cursor and replace(cursor, state=clean_state(cursor.state))
        mute = not understood and not passed and shows_reply(read_head(job.path))
        batch.file = KnownFile(job.stamp, log_format.name, log.skipped, tuple(passed), log.unknown_records, mute)
        batch.complete = not (log.resumed or log.partial or stands_in)
        yield batch
