"""`sayonce guard`."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from sayonce.agents import all_agents
from sayonce.analysis import sync
from sayonce.checks.check import Check, Uncheckable
from sayonce.checks.guard import SHARED_FILE, install, status
from sayonce.checks.guard.changes import Change
from sayonce.checks.guard.file import Guard
from sayonce.checks.guard.install import Plan, Preview
from sayonce.checks.results import checks_of
from sayonce.cli.documents import SCHEMA, Document, evidence_documents
from sayonce.cli.keyboard import discard_typed_ahead, is_interactive
from sayonce.cli.options import json_option, opened, project_option
from sayonce.cli.output import paragraph, print_json, quote, warn
from sayonce.history.workspace import Selection, Workspace
from sayonce.memory.diff import unified_diff
from sayonce.memory.rules import read_rules
from sayonce.model.events import Evidence
from sayonce.model.suggestions import MemoryRule
from sayonce.review.model_check import model_check
from sayonce.system.errors import UserError
from sayonce.system.files import real_path
from sayonce.text.terminal import counted, one_line, printable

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
@click.option("--shared/--personal", default=None, help=f"Keep it in {SHARED_FILE} for the team, or out of git.")
@click.option("--yes", "-y", is_flag=True, help="Change the files without asking.")
@click.option("--dry-run", is_flag=True, help="Show what would be refused and changed, and change nothing.")
@click.option("--remove", is_flag=True, help="Take the guard away.")
@click.option("--list", "listing", is_flag=True, help="List the project's guards.")
@click.option("--install", "hooks_only", is_flag=True, help="Have your agents enforce the guards that are there.")
@json_option
def command(
    id: str | None,
    project: Path | None,
    agents: tuple[str, ...],
    shared: bool | None,
    yes: bool,
    dry_run: bool,
    remove: bool,
    listing: bool,
    hooks_only: bool,
    as_json: bool,
) -> None:
    """Have the agent's host refuse tool calls that break a rule. ID is a rule's, or an accepted suggestion's."""
    if listing + hooks_only + bool(id) != 1 or (remove and not id):
        raise click.UsageError("give a rule's ID, which `sayonce rules` shows, or --list or --install alone")
    with opened(project) as workspace:
        if listing:
            _list(workspace, as_json)
            return
        document: Document = {}
        if id and remove:
            plan = install.plan_removal(workspace, id, agents)
        else:
            sync(workspace, Selection())
            plan = _plan(workspace, id, agents, shared)
            document = _replay(workspace, plan.id, plan.guard, as_json) if plan.guard else {}
        if not as_json:
            for change in plan.changes:
                click.echo(printable(_diff(change)))
        # A script that asks for JSON gets the preview unless it also says --yes.
        wanted = bool(plan.changes) and not dry_run and (yes or (not as_json and _confirm(plan)))
        if wanted:
            install.carry_out(workspace.environment, workspace.project, plan)
        if as_json:
            print_json(_plan_document(plan, wanted) | document)
        else:
            _say_outcome(plan, wanted)
            for problem in status.guard_problems(workspace) if wanted or not plan.changes else ():
                warn(problem)
        if wanted and plan.guard and not (plan.installs or agents):
            for tree in status.worktrees_holding(workspace.project, plan.guard):
                warn(f"the worktree {tree} still has this guard in its own {SHARED_FILE}")


def _plan(workspace: Workspace, id: str | None, agents: Sequence[str], shared: bool | None) -> Plan:
    if not id:
        return install.plan_hooks(workspace, agents)
    return install.plan_install(workspace, id, agents, shared, partial(_check_of, workspace))


def _check_of(workspace: Workspace, rule: MemoryRule) -> Check | Uncheckable:
    """The compiler's, or else that of the model that the person agreed to."""
    check = checks_of(workspace, [rule])[rule.id]
    if isinstance(check, Check):
        return check
    try:
        written = model_check(workspace, rule)
    except UserError as error:
        written = Uncheckable(f"{check.reason}, and {error}")
    if isinstance(written, Uncheckable):
        return Uncheckable(f"{written.reason}. You can write its check in {SHARED_FILE}")
    warn("your model wrote this check, so read it before you rely on it")
    return written


def _replay(workspace: Workspace, id: str, guard: Guard, as_json: bool) -> Document:
    preview, refuses = install.preview(workspace, guard.check), f"Refuses a call that {guard.check.describe()}."
    if not as_json:
        click.secho(paragraph(guard.rule, f"{id}  "), bold=True)
        click.echo(paragraph(refuses) + "\n")
        _show_preview(preview)
    return {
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
    return ", ".join(host.title for host in plan.hosts) or "this project"


def _is_shared(guard: Guard) -> bool:
    return guard.file.endswith(SHARED_FILE)


def _confirm(plan: Plan) -> bool:
    discard_typed_ahead()
    action = f"{'Install' if plan.installs else 'Remove'} {'this guard' if plan.guard else 'the hook'}"
    click.echo(f"{action} for {_names(plan)}? [y/N] ", nl=False, err=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if not (answer and is_interactive()):
        click.echo(err=True)
    if not answer:
        raise UserError("nothing was changed, since no answer came; pass --yes to confirm, or --dry-run to only look")
    return answer.strip().lower() in ("y", "yes")


def _notes(plan: Plan) -> list[str]:
    changed = {change.path for change in plan.changes}
    notes = [f"{host.title}: {host.hook.note}" for host in plan.hosts if host.file in changed]
    if not plan.hosts:
        notes.append("No agent was found here, so none enforces it yet: `sayonce guard --install --agent NAME`.")
    if plan.guard and _is_shared(plan.guard):
        notes.append(f"Commit {SHARED_FILE}, and everyone with the plugin has it.")
    elif plan.guard:
        notes.append("It is yours alone, and stays out of git. --shared gives it to the team.")
    return notes if plan.installs else []


def _say_outcome(plan: Plan, changed: bool) -> None:
    if not changed:
        is_there = plan.installs and plan.hosts and not plan.changes
        click.echo("It is installed already." if is_there else "Nothing was changed.")
    elif plan.guard and not plan.installs:
        click.echo(paragraph(f"Removed the guard for {_names(plan)}: {plan.guard.rule}"))
    else:
        click.secho(f"Installed for {_names(plan)}.", fg="green")
        for note in _notes(plan):
            click.echo(paragraph(note, "  ", hanging="    "))
        if plan.guard:
            click.echo(f"To take it away: sayonce guard {plan.id} --remove")


def _plan_document(plan: Plan, changed: bool) -> Document:
    return {
        "schema": SCHEMA,
        "id": plan.id or None,
        "text": plan.guard and plan.guard.rule,
        "shared": plan.guard and _is_shared(plan.guard),
        "action": "install" if plan.installs else "remove",
        "changed": changed,
        "agents": [host.agent for host in plan.hosts],
        "changes": [{"file": str(real_path(change.path)), "diff": _diff(change)} for change in plan.changes],
        "notes": _notes(plan),
    }


def _list(workspace: Workspace, as_json: bool) -> None:
    rules, hosts = read_rules(workspace.environment, workspace.project), status.standing(workspace)
    items: list[Document] = []
    for guard in status.project_guards(workspace.project):
        id, problems = status.guard_id(guard, rules), status.host_problems(workspace, [guard])
        if guard.draft:
            problems.append(f"it is a draft; `sayonce guard {id}` replays it and turns it on")
        if not any(status.enforces(guard, rule.text) for rule in rules):
            problems.append("its rule is no longer in a memory file, so agents learn it only when refused")
        agents = list(guard.agents or hosts)
        items.append(
            {"id": id, "text": guard.rule, "agents": agents, "shared": _is_shared(guard), "problems": problems}
        )
    faults = [one_line(problem, 600) for problem in status.file_problems(workspace.project)]
    if as_json:
        print_json({"schema": SCHEMA, "guards": items, "problems": faults})
        return
    of_hosts = status.host_problems(workspace, status.project_guards(workspace.project))
    for item in items:
        where = ", ".join(["shared" if item["shared"] else "personal", *item["agents"]])
        click.echo(paragraph(f"{item['text']} ({where})", f"{item['id']}  "))
        for problem in (problem for problem in item["problems"] if problem not in of_hosts):
            click.secho(paragraph(f"Warning: {problem}.", " " * 10), fg="yellow")
    for problem in of_hosts:
        click.secho(paragraph(f"Warning: {problem}."), fg="yellow")
    for fault in faults:
        warn(fault)
    if not items and not faults:
        click.echo(paragraph(f"No guards in {workspace.project}. `sayonce rules` shows the rules that could have one."))
