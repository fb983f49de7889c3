"""`sayonce guard`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from sayonce.agents import all_agents
from sayonce.analysis import sync
from sayonce.checks.guard import install as guards
from sayonce.checks.guard.changes import Change
from sayonce.checks.guard.install import Plan, Preview
from sayonce.cli.documents import SCHEMA, Document, evidence_documents
from sayonce.cli.keyboard import discard_typed_ahead, is_interactive
from sayonce.cli.options import json_option, opened, project_option
from sayonce.cli.output import paragraph, print_json, quote
from sayonce.history.workspace import Selection, Workspace
from sayonce.memory.diff import unified_diff
from sayonce.model.events import Evidence
from sayonce.system.errors import UserError
from sayonce.system.files import real_path
from sayonce.text.terminal import counted, printable

_LATEST = 10


@click.command("guard")
@click.argument("id", required=False)
@project_option
@click.option(
    "--agent",
    "agents",
    multiple=True,
    type=click.Choice([agent.name for agent in all_agents() if agent.guard], case_sensitive=False),
    help="Only for this agent; may be repeated. The default is those that you use.",
)
@click.option("--yes", "-y", is_flag=True, help="Change the settings without asking.")
@click.option("--dry-run", is_flag=True, help="Show what would be refused and changed, and change nothing.")
@click.option("--remove", is_flag=True, help="Take the guard away.")
@click.option("--list", "listing", is_flag=True, help="List the project's guards.")
@json_option
def command(
    id: str | None,
    project: Path | None,
    agents: tuple[str, ...],
    yes: bool,
    dry_run: bool,
    remove: bool,
    listing: bool,
    as_json: bool,
) -> None:
    """Have the agent's host refuse tool calls that break a rule. ID is a rule's, or an accepted suggestion's."""
    if listing == bool(id) or (listing and remove):
        raise click.UsageError("give a rule's ID, which `sayonce rules` shows, or --list alone")
    with opened(project) as workspace:
        if not id:
            _list(workspace, as_json)
            return
        document: Document = {}
        if remove:
            plan = guards.plan_removal(workspace, id, agents)
        else:
            plan, document = _prepare(workspace, id, agents, as_json)
        if not as_json:
            for change in plan.settings:
                click.echo(printable(_diff(change)))
        # A script that asks for JSON gets the preview unless it also says --yes.
        wanted = not (plan.is_empty or dry_run) and (yes or (not as_json and _confirm(plan, remove)))
        if wanted:
            guards.carry_out(workspace, plan)
        if as_json:
            print_json(_plan_document(plan, wanted, remove) | document)
        else:
            _say_outcome(plan, wanted, remove)


def _prepare(workspace: Workspace, id: str, agents: Sequence[str], as_json: bool) -> tuple[Plan, Document]:
    sync(workspace, Selection())
    rule, check = guards.guardable_rule(workspace, id)
    plan, preview = guards.plan_install(workspace, rule, check, agents), guards.preview(workspace, check)
    refuses = f"Refuses a call that {check.describe()}."
    if not as_json:
        click.secho(paragraph(rule.text, f"{rule.id}  "), bold=True)
        click.echo(paragraph(refuses) + "\n")
        _show_preview(preview)
    return plan, {
        "check": refuses,
        "sessions": preview.sessions,
        "would_refuse": evidence_documents((*preview.violations, *preview.excused)),
        "excused": evidence_documents(preview.excused),
    }


def _show_preview(preview: Preview) -> None:
    total = len(preview.violations) + len(preview.excused)
    refused = counted(total, "call") if total else "nothing"
    click.echo(f"In the {counted(preview.sessions, 'session')} on record, it would have refused {refused}.")
    _show_calls(preview.violations)
    if preview.excused:
        click.secho(f"{len(preview.excused):,} of them you had asked for, or did no harm:", fg="yellow")
        _show_calls(preview.excused)
    click.echo()


def _show_calls(calls: Sequence[Evidence]) -> None:
    for call in calls[-_LATEST:]:
        click.echo(quote(call, "  ", 160))
    if len(calls) > _LATEST:
        click.echo(f"  and {len(calls) - _LATEST:,} earlier; --dry-run --json lists all")


def _diff(change: Change) -> str:
    before, after = (None if content is None else content.decode() for content in (change.before, change.after))
    return unified_diff(real_path(change.path), before, after)


def _names(plan: Plan) -> str:
    return ", ".join(host.title for host in plan.hosts)


def _confirm(plan: Plan, remove: bool) -> bool:
    discard_typed_ahead()
    click.echo(f"{'Remove' if remove else 'Install'} this guard for {_names(plan)}? [y/N] ", nl=False, err=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if not (answer and is_interactive()):
        click.echo(err=True)
    if not answer:
        raise UserError("nothing was changed, since no answer came; pass --yes to confirm, or --dry-run to only look")
    return answer.strip().lower() in ("y", "yes")


def _say_outcome(plan: Plan, changed: bool, remove: bool) -> None:
    if not changed:
        click.echo("It is installed already." if plan.is_empty and not remove else "Nothing was changed.")
    elif remove:
        click.echo(paragraph(f"Removed the guard for {_names(plan)}: {plan.guard.rule}"))
    else:
        click.secho(f"Installed for {_names(plan)}.", fg="green")
        for host in plan.hosts:
            click.echo(paragraph(f"{host.title}: {host.hook.note}", "  ", hanging="    "))
        click.echo(f"To take it away: sayonce guard {plan.guard.id} --remove")


def _plan_document(plan: Plan, changed: bool, remove: bool) -> Document:
    return {
        "schema": SCHEMA,
        "id": plan.guard.id,
        "text": plan.guard.rule,
        "action": "remove" if remove else "install",
        "changed": changed,
        "agents": [host.agent for host in plan.hosts],
        "changes": [{"file": str(real_path(change.path)), "diff": _diff(change)} for change in plan.settings],
        "notes": [] if remove else [f"{host.title}: {host.hook.note}" for host in plan.hosts],
    }


def _list(workspace: Workspace, as_json: bool) -> None:
    listed = [(guard, guards.guard_problems(workspace, guard)) for guard in guards.installed_guards(workspace)]
    if as_json:
        items = [{"id": one.id, "text": one.rule, "agents": one.agents, "problems": found} for one, found in listed]
        print_json({"schema": SCHEMA, "guards": items})
        return
    for guard, problems in listed:
        click.echo(paragraph(f"{guard.rule} ({', '.join(guard.agents)})", f"{guard.id}  "))
        for problem in problems:
            click.secho(paragraph(f"Install it again or remove it: {problem}.", " " * 10), fg="yellow")
    if not listed:
        click.echo(paragraph(f"No guards in {workspace.project}. `sayonce rules` shows the rules that could have one."))
