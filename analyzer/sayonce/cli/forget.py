"""`sayonce forget`."""

import os
from collections import Counter
from pathlib import Path

import click

from sayonce.cli.documents import Document
from sayonce.cli.keyboard import discard_typed_ahead, is_interactive
from sayonce.cli.options import json_option, opened, parse_moment
from sayonce.cli.output import full_path, paragraph, print_json, warn
from sayonce.history.forget import Erasure, Request, forget, plan, reread
from sayonce.history.placement import storable
from sayonce.history.workspace import Workspace
from sayonce.review.journal import settle_interrupted
from sayonce.system.errors import UserError
from sayonce.text.terminal import counted


def _not_empty(context: click.Context, parameter: click.Parameter, value: str | None) -> str:
    """An unset shell variable must not widen a deletion."""
    if value is not None and not value.strip():
        raise click.BadParameter("it is empty")
    return value or ""


@click.command("forget")
@click.option("--project", callback=_not_empty, metavar="DIR", help="This project; its folder may be gone.")
@click.option("--all", "all_projects", is_flag=True, help="Every project.")
@click.option("--session", callback=_not_empty, metavar="ID", help="Only this session; the start of its id is enough.")
@click.option("--agent", callback=_not_empty, metavar="NAME", help="Only this agent, such as claude, codex or gemini.")
@click.option(
    "--before", callback=parse_moment, metavar="WHEN", help="Only sessions idle since a date (2026-03-02) or age (90d)."
)
@click.option("--since", callback=parse_moment, metavar="WHEN", help="Only sessions active since a date or age.")
@click.option("--keep-reviewed", is_flag=True, help="Keep the wording of accepted and rejected rules, and undo.")
@click.option("--reread", "again", is_flag=True, help="Delete nothing; let forgotten sessions be read again.")
@click.option("--yes", "-y", is_flag=True, help="Delete without asking.")
@click.option("--dry-run", is_flag=True, help="Show what would be deleted, and change nothing.")
@json_option
def command(
    project: str,
    all_projects: bool,
    session: str,
    agent: str,
    before: float | None,
    since: float | None,
    keep_reviewed: bool,
    again: bool,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Delete what is stored about this project: its sessions, and the suggestions made from them.

    The agents' logs, memory files and guards stay as they are. What is forgotten is not read from the logs again.
    """
    request = Request(all_projects, session, agent.lower(), since, before, keep_reviewed)
    if project and all_projects:
        raise click.UsageError("give --project or --all, not both")
    if again and (request.is_narrowed or keep_reviewed):
        raise click.UsageError("--reread takes a whole project, or --all")
    with opened() as here:
        workspace = here.at(os.path.realpath(project)).followed() if project else here
        if again:
            _reread(workspace, all_projects, dry_run, as_json)
            return
        erasure = plan(workspace, request)
        # With nothing to delete it still runs, to clear any remains of an earlier deletion.
        wanted = not dry_run and (yes or erasure.is_empty or _confirm(workspace, request, erasure))
        if wanted:
            settle_interrupted(workspace)
            erasure = forget(workspace, request)
    if as_json:
        print_json(_document(workspace, request, erasure) | {"dry_run": not wanted})
    elif not (wanted or dry_run):
        click.echo("Nothing was deleted.")
    else:
        _say_outcome(workspace, request, erasure, dry_run)
    for folder in erasure.damaged_left:
        warn(f"the damaged store in {folder} may hold the same text; delete that folder, or use --all")


def _confirm(workspace: Workspace, request: Request, erasure: Erasure) -> bool:
    summary = _summary(workspace, request, erasure)
    if not is_interactive():
        raise UserError(f"this would delete {summary}; add --yes to go ahead")
    click.echo(paragraph(f"This will delete {summary}. {_consequences(erasure)}"), err=True)
    discard_typed_ahead()
    return click.confirm("Delete?", err=True)


def _say_outcome(workspace: Workspace, request: Request, erasure: Erasure, dry_run: bool) -> None:
    if erasure.is_empty:
        matching = " that matches" if request.is_narrowed else ""
        click.echo(f"Nothing{matching} is stored for {_whose(workspace, request.all_projects)}")
    elif dry_run:
        click.echo(paragraph(f"Would delete {_summary(workspace, request, erasure)}. {_consequences(erasure)}"))
    else:
        click.echo(paragraph(f"Deleted {_summary(workspace, request, erasure)}."))
        click.echo("The agents' logs are untouched, and what was deleted is not read from them again.")


def _summary(workspace: Workspace, request: Request, erasure: Erasure) -> str:
    turns = sum(session.turns for session in erasure.sessions)
    stored = (
        f"{counted(len(erasure.sessions), 'session')} ({counted(turns, 'turn')}) and "
        f"{counted(len(erasure.suggestions.deleted), 'suggestion')} of {_whose(workspace, request.all_projects)}"
    )
    damaged = len(erasure.damaged_deleted)
    return f"{stored}, and {counted(damaged, 'damaged store')}" if damaged else stored


def _consequences(erasure: Erasure) -> str:
    rejected, writes = Counter(erasure.suggestions.deleted.values())["rejected"], erasure.suggestions.writes
    losses = [counted(rejected, "rejection")] if rejected else []
    losses += [f"the undo of {counted(writes, 'write')}"] if writes else []
    return f"With them you lose {' and '.join(losses)}, unless you add --keep-reviewed." if losses else ""


def _document(workspace: Workspace, request: Request, erasure: Erasure) -> Document:
    return {
        "project": None if request.all_projects else storable(workspace.project),
        "sessions": [
            {"session": row.name, "agent": row.agent, "source": row.source, "project": row.project, "turns": row.turns}
            for row in erasure.sessions
        ],
        "suggestions": [{"id": id, "status": status} for id, status in erasure.suggestions.deleted.items()],
        "writes": erasure.suggestions.writes,
        "damaged_stores": {"deleted": _paths(erasure.damaged_deleted), "left": _paths(erasure.damaged_left)},
    }


def _reread(workspace: Workspace, all_projects: bool, dry_run: bool, as_json: bool) -> None:
    count = reread(workspace, all_projects=all_projects, dry_run=dry_run)
    if as_json:
        print_json({"reread": count, "dry_run": dry_run})
    else:
        sessions = f"{counted(count, 'forgotten session')} of {_whose(workspace, all_projects)}"
        click.echo(paragraph(f"The next run {'would' if dry_run else 'will'} read the logs again, with {sessions}."))


def _whose(workspace: Workspace, all_projects: bool) -> str:
    return "all projects" if all_projects else full_path(workspace.project)


def _paths(paths: list[Path]) -> list[str]:
    return list(map(storable, paths))
