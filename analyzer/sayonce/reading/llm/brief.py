"""The two halves of a reading by a model that sayonce cannot call: hand out a page, and take the answer back."""

import json
import os
from dataclasses import dataclass, replace
from functools import cache, partial

from sayonce.history.workspace import Selection, Workspace
from sayonce.model.build import digest
from sayonce.model.readings import Statement, turn_id
from sayonce.reading.base import Refusal
from sayonce.reading.llm.answer import Answer
from sayonce.reading.llm.checking import Readings
from sayonce.reading.llm.cited import Citable, as_path, spans
from sayonce.reading.llm.excerpts import excerpts
from sayonce.reading.llm.pages import Page, deal
from sayonce.reading.llm.prompt import log_name, quoted, render_page
from sayonce.reading.unread import known_rules, unread_turns
from sayonce.store import briefs
from sayonce.store.database import transaction
from sayonce.store.logs import load_session
from sayonce.store.readings import load_readings, save_readings
from sayonce.store.sessions import list_sessions


@dataclass(frozen=True, slots=True)
class Brief:
    pages: dict[int, tuple[Workspace, Page]]  # by number, those with turns left to read, each after its project
    last_page: int


@dataclass(frozen=True, slots=True)
class Taken:
    stated: list[list[Statement]]  # for each rule
    read: list[str]  # the dismissals that named turns
    refused: list[Refusal]


def latest_session(workspace: Workspace, selection: Selection) -> Selection:
    """The selection, narrowed to the session that was active last."""
    rows = [row for row in workspace.counting(workspace.selected(selection)) if row.turns]
    last = max(reversed(rows), key=lambda row: row.ended or 0, default=None)
    return replace(selection, session=last.name, agent=last.agent) if last else selection


def make_brief(workspace: Workspace, selection: Selection, *, keep_pages: bool) -> Brief:
    """With `keep_pages`, a turn stays on the page that the last brief of this selection put it on."""
    # An age such as "7d" gives another moment on each run.
    name = digest(workspace.project, replace(selection, since=selection.since and 1))
    numbers = briefs.load_pages(workspace.db, name) if keep_pages else {}
    pages: dict[int, tuple[Workspace, Page]] = {}
    for project in workspace.projects(selection):
        shown = [excerpt for unread in unread_turns(project, selection) for excerpt in excerpts(unread)]
        new = deal([excerpt for excerpt in shown if excerpt.turn.key not in numbers])
        for number, page in enumerate(new, max(numbers.values(), default=0) + 1):
            numbers |= {excerpt.turn.key: number for excerpt in page}
        for excerpt in shown:
            pages.setdefault(numbers[excerpt.turn.key], (project, []))[1].append(excerpt)
    briefs.save_pages(workspace.db, name, numbers)
    return Brief(dict(sorted(pages.items())), max(numbers.values(), default=0))


def render_brief(project: Workspace, page: Page, *, with_paths: bool) -> str:
    """Logs that were named by path are listed, since a brief made in a sandbox leaves nothing in the store."""
    closing = f'To mark these turns as read, add to the object:\n"dismiss": {json.dumps(spans(page))}'
    if with_paths:
        logs = {log_name(excerpt.turn.source, excerpt.turn.session): excerpt.turn.source for excerpt in page}
        closing += "".join(f"\n{name} is {quoted(source)}" for name, source in logs.items())
    return render_page(page, known_rules(project), closing)


def cited_logs(answer: Answer) -> list[str]:
    """The files that the answer names by path."""
    places = (place for item in (*answer.rules, *(answer.decisions or ())) for place in item.evidence)
    return sorted(path for path in {as_path(place.source) for place in places} if os.path.isfile(path))


def keep_answer(workspace: Workspace, answer: Answer) -> Taken:
    """Keep the answer's readings. It may cite any stored turn, and only the turns that it names count as read."""
    db, own = workspace.db, {row.id for row in workspace.sessions()}
    rows = sorted(workspace.counting(list_sessions(db, None)), key=lambda row: (row.id not in own, -(row.ended or 0)))
    turns, kept = Citable.in_store(rows, partial(load_session, db)), cache(partial(load_readings, db))
    read = turns.named(answer.dismiss)
    readings = Readings(turns, known_rules(workspace), lambda turn: kept(turn.session).get(turn_id(turn.key)))
    with transaction(db):
        batch = readings.take(answer, (turn for named in read.values() for turn in named))
        save_readings(db, batch.readings)
    return Taken(list(readings.stated.values()), [name for name in answer.dismiss if name in read], batch.refused)
