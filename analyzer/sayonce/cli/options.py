"""The options that the reporting commands share, and the workspace that they open."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import click

from sayonce.analysis import find_suggestion, sync
from sayonce.cli.output import ProgressLine, warn
from sayonce.history.workspace import Selection, Workspace, open_workspace
from sayonce.system.config import Sensitivity
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError

Command = TypeVar("Command", bound=Callable[..., Any])
_SECONDS = {"m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def parse_moment(context: click.Context, parameter: click.Parameter, value: str | None) -> float | None:
    if value is None:
        return None
    if age := re.fullmatch(r"(\d{1,6})([mhdw])", value):
        return max(time.time() - int(age[1]) * _SECONDS[age[2]], 0.0)
    try:
        return datetime.fromisoformat(value).timestamp()
    except (ValueError, OverflowError):
        raise click.BadParameter("give a date such as 2026-03-02, or an age such as 12h, 7d or 2w") from None


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
demo_option = click.option("--demo", is_flag=True, help="Run on a made-up history, in a scratch project.")
project_option = click.option(
    "--project",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Make DIR the project; logs given by PATH then count as its.",
)
paths_argument = click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False), metavar="[PATH]...")
all_option = click.option("--all", "all_projects", is_flag=True, help="Take every project.")
to_option = click.option(
    "--to", type=click.Path(path_type=Path, readable=False), metavar="FILE", help="Write to this file."
)
scope_option = click.option(
    "--scope", type=click.Choice(["project", "user"]), help="For this project, or for all of yours."
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the diff and change nothing.")
_SELECTION_OPTIONS = (
    paths_argument,
    project_option,
    all_option,
    click.option(
        "--since", callback=parse_moment, metavar="WHEN", help="Only from this date (2026-03-02) or age (7d)."
    ),
    click.option("--session", default="", metavar="ID", help="Only this session; the start of its id is enough."),
    click.option("--agent", default="", metavar="NAME", help="Only this agent, such as claude, codex or gemini."),
    click.option("--sensitivity", type=click.Choice(["low", "medium", "high"]), help="How much to suggest."),
)


def selection_options(command: Command) -> Command:
    """Add PATH, --project, --all, --since, --session, --agent and --sensitivity; pass them on to `synced`."""
    for option in reversed(_SELECTION_OPTIONS):
        command = option(command)
    return command


@contextmanager
def opened(project: Path | None = None) -> Iterator[Workspace]:
    """A workspace that warns and shows progress on stderr. Nothing is read yet."""
    with ProgressLine() as progress, open_workspace(project, warn=warn, progress=progress) as workspace:
        yield workspace


def select(
    paths: tuple[Path, ...] = (),
    project: Path | None = None,
    all_projects: bool = False,
    since: float | None = None,
    session: str = "",
    agent: str = "",
    sensitivity: Sensitivity | None = None,
) -> Selection:
    for path in paths:
        if not path.exists():
            raise UserError(f"{path}: no such file or folder")
    absolute = tuple(path.resolve() for path in paths)
    return Selection(absolute, bool(paths and project), all_projects, since, session, agent.lower(), sensitivity)


@contextmanager
def synced(**options: Any) -> Iterator[tuple[Workspace, Selection]]:
    """Open the workspace that the selection options name, and read what is new."""
    selection = select(**options)
    with opened(options.get("project")) as workspace:
        sync(workspace, selection)
        if workspace.config.sends_turns:
            from sayonce.reading.agreed import untold_failures

            for line in untold_failures(workspace):
                warn(line)
        yield workspace, workspace.with_originals(selection)


def known_ids(workspace: Workspace, ids: Iterable[str]) -> list[str]:
    """An id may come from logs that this store has not read yet. Only then are they read."""
    return [find_suggestion(workspace, id).suggestion.id for id in ids]


def demo_options(options: dict[str, Any]) -> dict[str, Any]:
    """Make the demo project, and return the selection options that name it."""
    from sayonce.demo.project import create_demo

    if options["paths"] or options["project"] or options["all_projects"]:
        raise click.UsageError("--demo brings its own logs and project")
    project = Environment.current().demo_project
    with opened():  # which makes the state folder private before the demo goes into it
        return {"paths": (create_demo(project),), "project": project}
