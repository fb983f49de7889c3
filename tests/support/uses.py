"""Make it look as if the person had used agents in a project."""

from sayonce.history.workspace import open_workspace
from sayonce.model.events import Event, EventKind
from sayonce.model.logs import SessionFacts
from sayonce.store.database import transaction
from sayonce.store.logs import save_session

CLAUDE_MD_ONLY = '{"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md"}}}}'


def used(project, *uses):
    """Store a session for each "AGENT [FOLDER]". The first is the one that `Desk.suggest` cites."""
    with open_workspace(project) as workspace, transaction(workspace.db):
        for number, use in enumerate(uses, 1):
            agent, _, folder = use.partition(" ")
            facts = SessionFacts(f"s{number}", agent, str(project / folder), str(project), str(project), False, False)
            events = [Event(EventKind.HUMAN, 1, number, f"Hello {number}")]
            save_session(workspace.db, f"/logs/s{number}.jsonl", facts, events, append=False)
