"""The work behind the plugin's hooks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sayonce.analysis import analyse, sync
from sayonce.history.ingest import ingest_logs
from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.agreed import agreed_sender, read_agreed, read_all
from sayonce.store.unattended import save_noticed
from sayonce.watch.auto_accept import accept_the_certain
from sayonce.watch.mail import Box
from sayonce.watch.notes import note_reader, note_write
from sayonce.watch.offers import hold_for_session, offer_the_sure

_BACKLOG_SECONDS = 20  # no further request is started after this, since a turn may be waiting for the worker


@dataclass(frozen=True, slots=True)
class Hook:
    """A hook that fired. Those of the first release name no session and no event."""

    transcript: Path | None = None
    session: str = ""
    event: str = ""
    has_mod: bool = False  # which goes on from where the worker stops


def catch_up(workspace: Workspace, hooks: Sequence[Hook]) -> None:
    """Analyse all that is new in a project, and leave word of it for the sessions that are under way."""
    # A host may keep its logs in a folder that only its own variables name, and another host started this worker.
    ingest_logs(
        workspace.db,
        workspace.environment,
        workspace.config,
        sorted({hook.transcript for hook in hooks if hook.transcript}),
        project=workspace.project,
        warn=workspace.warn,
    )
    sync(workspace, Selection())
    latest = {hook.session: hook for hook in hooks}.values()
    typing = [hook for hook in latest if hook.event == "UserPromptSubmit"]
    for hook in typing:
        read_agreed(workspace, Selection(session=hook.session), batched=True)
    if len(typing) < len(latest):
        is_batched = all(hook.event != "SessionEnd" for hook in latest)
        if sender := agreed_sender(for_backlog(workspace), Selection(), batched=is_batched):
            read_all(sender, _BACKLOG_SECONDS)
    if not all(hook.has_mod for hook in latest):
        can_tell = any(hook.session for hook in latest)
        report(workspace, [hook.session for hook in typing if not hook.has_mod], can_tell=can_tell)


def for_backlog(workspace: Workspace) -> Workspace:
    """Old turns get half of the day's budget, so that a rule that is stated today can still be offered today."""
    return replace(workspace, config=replace(workspace.config, daily_tokens=workspace.config.daily_tokens // 2))


def report(workspace: Workspace, sessions: Sequence[str], *, can_tell: bool = True) -> None:
    """Write what `auto_accept` allows, make offers in these sessions, and note what the next start should announce."""
    suggestions = analyse(workspace, Selection()).suggestions
    attended = {row.name for row in workspace.sessions()}.intersection(sessions)
    boxes = [Box.of_session(workspace.environment, session) for session in attended]
    for box in boxes:
        box.open()
    for plan in accept_the_certain(workspace, suggestions) if workspace.config.auto_accept and can_tell else ():
        suggestions = [item for item in suggestions if item.id != plan.suggestion.id]
        note_write(workspace, plan)
        for box in boxes:
            hold_for_session(box, plan)
    save_noticed(workspace.db, str(workspace.project), (suggestion.id for suggestion in suggestions))
    if workspace.config.notices and can_tell:
        note_reader(workspace)
        for session in attended:
            offer_the_sure(workspace, session, suggestions)
