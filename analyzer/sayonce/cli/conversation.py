"""Show a piece of evidence among the steps of its session."""

import click

from sayonce.cli.output import day, paragraph, short_path
from sayonce.history.workspace import Workspace
from sayonce.model.events import Event, EventKind, Evidence, Tool
from sayonce.store.logs import load_session
from sayonce.store.sessions import list_sessions
from sayonce.text.terminal import one_line

_LENGTH = 240
_BEFORE, _AFTER = 3, 2
_SPEAKERS = {
    EventKind.HUMAN: "you:",
    EventKind.AGENT: "agent said:",
    EventKind.CALL: "agent did:",
    EventKind.FAILURE: "it failed:",
    EventKind.DENIAL: "refused:",
    EventKind.INTERRUPT: "stopped:",
    EventKind.COMMAND: "you ran:",
    EventKind.PICK: "you picked:",
}
_STAND_INS = {EventKind.INTERRUPT: "you stopped the agent", EventKind.DENIAL: "the call was not allowed"}


def print_conversation(workspace: Workspace, evidence: Evidence) -> None:
    place = f"{short_path(evidence.source, workspace.project)}:{evidence.line}"
    click.secho(
        f"\n{day(evidence.time)}, {one_line(evidence.agent)}, {place}" if evidence.session else f"\n{place}", bold=True
    )
    rows = (
        row
        for row in list_sessions(workspace.db, None)
        if (row.name, row.source) == (evidence.session, evidence.source)
    )
    events = [event for row in rows for event in load_session(workspace.db, row.id).events]
    cited = (
        at
        for at, event in enumerate(events)
        if event.line == evidence.line
        and (event.kind is EventKind.HUMAN) == bool(evidence.turn)
        and event.kind is not EventKind.AGENT
    )
    at = next(cited, None)
    if at is None:  # a file's line, or a session that is no longer stored
        click.echo(paragraph(evidence.quote, "  "))
        return
    for event in events[max(at - _BEFORE, 0) : at + 1 + _AFTER]:
        words = (
            _around(event.text, evidence.quote) if event is events[at] and evidence.turn else _words(event, workspace)
        )
        click.secho(paragraph(words, f"  {_SPEAKERS[event.kind]:<12}"), dim=event is not events[at])


def _around(text: str, quote: str) -> str:
    start = max(text.find(quote) - _LENGTH, 0)
    return ("…" if start else "") + one_line(text[start:], len(quote) + 2 * _LENGTH)


def _words(event: Event, workspace: Workspace) -> str:
    if event.kind is EventKind.AGENT and len(event.text) > _LENGTH:
        return f"…{event.text[-_LENGTH:]}"  # its last words are those that get an answer
    if event.kind is EventKind.CALL and event.tool is not Tool.SHELL and event.paths:
        return one_line(
            f"{event.tool} {' '.join(short_path(path, workspace.project) for path in event.paths)}", _LENGTH
        )
    return one_line(event.text, _LENGTH) or _STAND_INS.get(event.kind, "…")
