"""`sayonce add`."""

from pathlib import Path

import click

from sayonce.analysis import sync
from sayonce.cli.accept import located, print_plans
from sayonce.cli.options import dry_run_option, json_option, opened, project_option, scope_option, to_option
from sayonce.cli.output import full_path
from sayonce.history.workspace import Selection
from sayonce.model.suggestions import Scope
from sayonce.review.adding import add_rule
from sayonce.review.plan import Choice, Plan


@click.command("add")
@click.argument("rule")
@to_option
@scope_option
@dry_run_option
@project_option
@json_option
def command(
    rule: str, to: Path | None, scope: Scope | None, dry_run: bool, project: Path | None, as_json: bool
) -> None:
    """Write RULE to the memory file and print the diff, unless it is there already. `sayonce undo` takes it back."""
    with opened(project) as workspace:
        sync(workspace, Selection())
        plan = add_rule(workspace, Choice(rule, located(to, project) if to else None, scope), dry_run=dry_run)
    print_plans([plan], _outcome, dry_run=dry_run, as_json=as_json)


def _outcome(plan: Plan, dry_run: bool) -> str:
    where = " and ".join(full_path(one.path) for one in plan.writes)
    return f"{'Would write' if dry_run else 'Wrote'} it to {where}" if plan.splice else "Nothing to write."
