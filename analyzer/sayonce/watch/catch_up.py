"""The work behind the plugin's hooks."""

from collections.abc import Iterable
from pathlib import Path

from sayonce.analysis import analyse, sync
from sayonce.history.ingest import ingest_logs
from sayonce.history.workspace import Selection, Workspace
from sayonce.store.unattended import save_noticed


def catch_up(workspace: Workspace, transcripts: Iterable[Path]) -> None:
    """Analyse all that is new in a project, and note what its next start should announce."""
    # A host may keep its logs in a folder that only its own variables name, and another host started this worker.
    ingest_logs(
        workspace.db,
        workspace.environment,
        workspace.config,
        transcripts,
        project=workspace.project,
        warn=workspace.warn,
    )
    sync(workspace, Selection())
    suggestions = analyse(workspace, Selection()).suggestions
    save_noticed(workspace.db, str(workspace.project), (suggestion.id for suggestion in suggestions))
