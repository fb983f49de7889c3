"""`sayonce accept`."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from sayonce.cli.changes import print_diff, print_notes
from sayonce.cli.options import dry_run_option, json_option, known_ids, opened, project_option, scope_option, to_option
from sayonce.cli.output import full_path, print_json, warn
from sayonce.model.suggestions import Scope
from sayonce.review.actions import accept, preview
from sayonce.review.plan import Choice, Plan
from sayonce.system.files import real_path

_VERBS = {
    "add": ("Added {} to", "Would add {} to"),
    "replace": ("Replaced the old rule with {} in", "Would replace the old rule with {} in"),
    "remove": ("Removed {} from", "Would remove {} from"),
    "strengthen": ("Strengthened the rule with {} in", "Would strengthen the rule with {} in"),
}


@click.command("accept")
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--text", metavar="RULE", help="Write this wording instead.")
@to_option
@scope_option
@dry_run_option
@project_option
@json_option
def command(
    ids: tuple[str, ...],
    text: str | None,
    to: Path | None,
    scope: Scope | None,
    dry_run: bool,
    project: Path | None,
    as_json: bool,
) -> None:
    """Write suggestions to the memory file and print the diff, with no prompt. `sayonce undo` takes one back."""
    choice = Choice(text, located(to, project) if to else None, scope)
    with opened(project) as workspace:
        plans = (preview if dry_run else accept)(workspace, known_ids(workspace, ids), choice, pin=project is not None)
    print_plans(plans, _outcome, dry_run=dry_run, as_json=as_json)


def print_plans(plans: Sequence[Plan], outcome: Callable[[Plan, bool], str], *, dry_run: bool, as_json: bool) -> None:
    for warning in dict.fromkeys(warning for plan in plans for warning in plan.warnings) if dry_run else ():
        warn(warning)
    if as_json:
        print_json({"accepted": [_document(plan) for plan in plans], "dry_run": dry_run})
        return
    for plan in plans:
        for one in plan.writes:
            print_diff(one.own_diff)
        click.echo(outcome(plan, dry_run))
    print_notes(dict.fromkeys(note for plan in plans for note in plan.notes))


def located(file: Path, project: Path | None) -> Path:
    """A relative path starts at the working folder or, where only that puts it in the project, at --project."""
    file = Path(os.path.expanduser(file))
    if project is None or real_path(file.parent).is_relative_to(real_path(project)):
        return file.absolute()
    return project.absolute() / file


def _outcome(plan: Plan, dry_run: bool) -> str:
    if plan.splice is None:
        return f"Nothing to write for {plan.suggestion.id}."
    lines = (f"{_VERBS[one.action][dry_run].format(plan.suggestion.id)} {full_path(one.path)}" for one in plan.writes)
    return "\n".join(lines)


def _document(plan: Plan) -> dict[str, object]:
    return {
        "id": plan.suggestion.id,
        "action": plan.action,
        "text": plan.entry,
        "scope": plan.scope,
        "file": str(plan.path),
        "files": [str(one.path) for one in plan.writes],
        "changed": plan.splice is not None,
        "diff": plan.diff,
        "tracked": plan.tracked,
        "not_loaded_by": plan.not_loaded_by,
        "warnings": plan.warnings,
        "notes": plan.notes,
    }
