"""What the person has agreed to have sent, and to whom."""

from sayonce.history.placement import Placement
from sayonce.history.workspace import Workspace
from sayonce.reading.readers import READERS
from sayonce.store.sessions import SessionRow, working_folders
from sayonce.system.config import Config
from sayonce.system.errors import UserError
from sayonce.system.git import git_folder, is_tracked, project_root


def agreed_reader(workspace: Workspace) -> str:
    """Its name in `READERS`; empty where nothing may be sent."""
    name, file = workspace.config.reader, workspace.environment.config_file
    if not (name and workspace.config.sends_turns):
        return ""
    if name not in READERS:
        raise UserError(f"{file}: reader: should be one of offline, {', '.join(READERS)}")
    if _came_with_a_repository(workspace):
        workspace.warn(f"{file} is one of the project's files, so its `reader` is passed over")
        return ""
    return name


def hosts_for(config: Config, agent: str) -> list[str]:
    """The agents whose models may read this one's turns, the first choice first."""
    return [agent, *filter(None, [config.read_by.get(agent)])]


def sendable_sessions(workspace: Workspace) -> list[SessionRow]:
    """The project's sessions that may leave the machine. One may have been stored before it was excluded."""
    environment, rows = workspace.environment, [row for row in workspace.sessions() if row.turns]
    if workspace.project == environment.demo_project:
        return []
    if not workspace.config.exclude:
        return rows
    placement, folders = Placement(environment.home, workspace.config.exclude, None, {}), working_folders(workspace.db)
    return [
        row
        for row in rows
        if placement.takes(folders.get(row.id, "")) and not any(map(placement.excludes, (row.source, row.project)))
    ]


def _came_with_a_repository(workspace: Workspace) -> bool:
    """A project can set SAYONCE_HOME through its agent's settings. A repository of the home folder is the person's."""
    environment = workspace.environment
    if not environment.variables.get("SAYONCE_HOME"):
        return False
    root = project_root(environment.state_folder.resolve())
    is_a_project = git_folder(root) and not environment.home.resolve().is_relative_to(root)
    return bool(is_a_project) and is_tracked(environment.config_file)
