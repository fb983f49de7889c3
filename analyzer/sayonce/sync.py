"""Bring the store up to date: the one path for a full analysis and for tailing."""

from functools import partial

from sayonce.history.ingest import ingest
from sayonce.history.retention import expire, redact_stored
from sayonce.history.workspace import Selection, Warn, Workspace
from sayonce.store.derived import stale_sessions
from sayonce.store.edits import unsettled_edits
from sayonce.system.version import ANALYSIS_VERSION
from sayonce.system.workers import largest_first


def sync(workspace: Workspace, selection: Selection) -> None:
    """Read what is new in the selected logs, and analyse the sessions that changed."""
    if unsettled_edits(workspace.db):
        from sayonce.review.journal import settle_interrupted  # with all that writing needs

        settle_interrupted(workspace)
    read_new(workspace, selection, workspace.warn)
    expire(workspace)
    derive_changed(workspace, everywhere=selection.all_projects or bool(selection.paths and not selection.pin))


def read_new(workspace: Workspace, selection: Selection, warn: Warn) -> None:
    """Store what is new in the selected logs. `warn` hears of those that cannot be read."""
    redact_stored(workspace)  # first, since reading a log again would replace a secret but leave what quotes it
    ingest(
        workspace.db,
        workspace.environment,
        workspace.config,
        project=None if selection.all_projects and not selection.paths else workspace.project,
        paths=selection.paths,
        pin=selection.pin,
        progress=partial(workspace.progress, "Reading logs"),
        warn=warn,
    )


def derive_changed(workspace: Workspace, *, everywhere: bool = False) -> None:
    """Analyse the project's (or every) session that changed, or that other code analysed."""
    project = None if everywhere else str(workspace.project)
    if stale := workspace.counting(stale_sessions(workspace.db, project, ANALYSIS_VERSION)):
        # The cues and the model take longer to load than a run with nothing new takes in all.
        from sayonce.reading.run import derive

        derive(workspace, largest_first(stale, lambda session: session.turns))
