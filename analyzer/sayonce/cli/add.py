"""`sayonce add`."""

from pathlib import Path

import click

from sayonce.analysis import sync
from sayonce.cli.accept import located, plan_document
from sayonce.cli.changes import print_diff, print_notes
from sayonce.cli.options import json_option, opened, project_option
from sayonce.cli.output import full_path, print_json, warn
from sayonce.history.workspace import Selection
from sayonce.model.suggestions import Scope
from sayonce.review.adding import add_rule
from sayonce.review.plan import Choice


@click.command("add")
@click.argument("rule")
@click.option("--to", type=click.Path(path_type=Path, readable=False), metavar="FILE", help="Write to this file.")
@click.option("--scope", type=click.Choice(["project", "user"]), help="For this project, or for all of yours.")
@click.option("--dry-run", is_flag=True, help="Show the diff and change nothing.")
@project_option
@json_option
def command(
    rule: str, to: Path | None, scope: Scope | None, dry_run: bool, project: Path | None, as_json: bool
) -> None:
    """Write RULE to the memory file and print the diff, unless it is there already. `sayonce undo` takes it back."""
    with opened(project) as workspace:
        sync(workspace, Selection())
        plan = add_rule(workspace, Choice(rule, located(to, project) if to else None, scope), dry_run=dry_run)
    for warning in plan.warnings if dry_run else ():
        warn(warning)
    if as_json:
        print_json({"accepted": [plan_document(plan)], "dry_run": dry_run})
        return
    for one in plan.writes:
        print_diff(one.own_diff)
    where = " and ".join(full_path(one.path) for one in plan.writes)
    click.echo(f"{'Would write' if dry_run else 'Wrote'} it to {where}" if plan.splice else "Nothing to write.")
    print_notes(plan.notes)
