"""Preview, install, list and remove the guards of a project."""

import os
import shlex
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sayonce.checks.check import Check, Uncheckable
from sayonce.checks.compile.compiler import compile_rule
from sayonce.checks.guard import settings
from sayonce.checks.guard.changes import Change, hook_change, locked, make_all
from sayonce.checks.guard.progress import progress_folder
from sayonce.checks.guard.records import Guard, decode_guards, encode_guards
from sayonce.checks.guard.settings import Host
from sayonce.checks.replay import replay
from sayonce.checks.results import checks_of
from sayonce.history.workspace import Selection, Workspace
from sayonce.memory.loading import agent_homes
from sayonce.memory.rules import read_rules
from sayonce.model.build import digest
from sayonce.model.events import Evidence
from sayonce.model.suggestions import MemoryRule
from sayonce.store import suggestions
from sayonce.store.logs import load_session
from sayonce.system.errors import UserError
from sayonce.system.files import read_for_writing, remove_empty_folders


@dataclass(frozen=True, slots=True)
class Plan:
    guard: Guard
    hosts: tuple[Host, ...]
    record: Change  # to the list of guards
    settings: tuple[Change, ...]

    @property
    def is_empty(self) -> bool:
        return self.record.before == self.record.after and not self.settings


@dataclass(frozen=True, slots=True)
class Preview:
    """What a guard would have refused."""

    sessions: int
    violations: tuple[Evidence, ...]
    excused: tuple[Evidence, ...]  # the person asked for them, or they were harmless


def guardable_rule(workspace: Workspace, id: str) -> tuple[MemoryRule, Check]:
    """The written rule with this id, or the one that the suggestion with this id became."""
    id, rules = id.strip().lower(), read_rules(workspace.environment, workspace.project)
    text = next((rule.text for rule in rules if rule.id == id), None) or _accepted_text(workspace, id)
    rule = max((rule for rule in rules if rule.text == text), key=lambda rule: rule.id == id, default=None)
    if rule is None:
        raise UserError(f"suggestion {id} is not in this project's memory files; `sayonce rules` lists what is")
    check = checks_of(workspace, [rule])[rule.id]
    if isinstance(check, Uncheckable):
        raise UserError(f"rule {rule.id} cannot be guarded: {check.reason}")
    if check.unless_asked:
        raise UserError(f"rule {rule.id} cannot be guarded: it lets you allow the action, which a guard cannot see")
    return rule, check


def _accepted_text(workspace: Workspace, id: str) -> str:
    try:
        record = suggestions.find(workspace.db, id)
    except UserError:
        raise UserError(f"no rule has the id {id!r}; `sayonce rules` lists them") from None
    if record.status == "accepted":
        return record.accepted_text
    if record.suggestion.action == "strengthen" and record.suggestion.existing:
        return record.suggestion.existing.text
    raise UserError(f"suggestion {id} is not written down yet; run `sayonce accept {id}` first")


def preview(workspace: Workspace, check: Check) -> Preview:
    """Headless sessions are replayed too, since a guard acts in them."""
    rows = workspace.selected(Selection())
    replays = [replay(check, load_session(workspace.db, row.id), str(workspace.project)) for row in rows]
    violations = tuple(item for one in replays for item in one.violations)
    return Preview(len(rows), violations, tuple(item for one in replays for item in one.excused))


def installed_guards(workspace: Workspace) -> list[Guard]:
    return _read_record(workspace)[1]


def enforces(guard: Guard, text: str) -> bool:
    """Whether the guard is for this rule, however the rule has been reworded since."""
    check = compile_rule(text)
    return guard.rule == text or (isinstance(check, Check) and check == compile_rule(guard.rule))


def guarded_agents(workspace: Workspace, rules: Sequence[MemoryRule]) -> dict[str, tuple[str, ...]]:
    """By the id of each guarded rule, the agents that it is guarded for. A damaged record is only warned of."""
    try:
        guards = installed_guards(workspace)
    except UserError as error:
        workspace.warn(str(error))
        return {}
    return {rule.id: guard.agents for guard in guards for rule in rules if enforces(guard, rule.text)}


def plan_install(workspace: Workspace, rule: MemoryRule, check: Check, agents: Sequence[str]) -> Plan:
    content, guards = _read_record(workspace)
    file, hosts = _record_file(workspace), _chosen_hosts(workspace, agents)
    earlier = [guard for guard in guards if enforces(guard, rule.text)]
    covered = {host.agent for host in hosts}.union(*(guard.agents for guard in earlier))
    guard = Guard(rule.id, rule.text, tuple(sorted(covered)), check.needles())
    changes = [change for host in hosts if (change := hook_change(host, file)).after != change.before]
    listed = guards if guard in guards else [*(other for other in guards if other not in earlier), guard]
    return Plan(guard, hosts, Change(file, content, encode_guards(str(workspace.project), listed)), tuple(changes))


def plan_removal(workspace: Workspace, id: str, agents: Sequence[str]) -> Plan:
    content, guards = _read_record(workspace)
    file, guard = _record_file(workspace), _find_guard(workspace, guards, id)
    every = settings.guard_hosts(workspace.environment, workspace.project)
    hosts = tuple(host for agent, host in every.items() if agent in guard.agents and agent in (agents or every))
    rest = guard._replace(agents=tuple(agent for agent in guard.agents if every.get(agent) not in hosts))
    left = [one for one in (rest if other == guard else other for other in guards) if one.agents]
    changes = []
    for host in hosts:
        if not any(host.agent in other.agents for other in left):
            before = read_for_writing(host.file)
            after = settings.without_hook(before, host, file)
            if after is None and host.file.is_symlink():
                after = b"{}\n"  # the person made the file behind a link, however empty it was
            changes += [Change(host.file, before, after)] * (after != before)
    record = Change(file, content, encode_guards(str(workspace.project), left) if left else None)
    return Plan(guard, hosts, record, tuple(changes))


def carry_out(workspace: Workspace, plan: Plan) -> None:
    with locked(workspace.environment):
        make_all((*plan.settings, plan.record))
    for change in plan.settings:
        if change.after is None:
            remove_empty_folders(change.path, 1)
    if plan.record.after is None:
        shutil.rmtree(progress_folder(str(plan.record.path)), ignore_errors=True)


def guard_problems(workspace: Workspace, guard: Guard) -> list[str]:
    """Why the guard may not act as the person expects."""
    problems = []
    if not any(enforces(guard, rule.text) for rule in read_rules(workspace.environment, workspace.project)):
        problems.append("its rule is no longer in a memory file")
    for host in settings.guard_hosts(workspace.environment, workspace.project).values():
        if host.agent not in guard.agents:
            continue
        try:
            commands = settings.installed_commands(host, _record_file(workspace))
            if not commands:
                problems.append(f"its hook is missing from {host.file}")
            elif any(map(settings.is_outdated, commands)):
                problems.append(f"its hook in {host.file} is an earlier release's")
            elif not os.path.exists(python := shlex.split(commands[0])[0]):
                problems.append(f"its hook for {host.title} starts {python}, which is gone")
        except (UserError, OSError, ValueError):
            problems.append(f"{host.file} cannot be read")
    return problems


def _record_file(workspace: Workspace) -> Path:
    return workspace.environment.guards_folder / f"{digest(workspace.project)}.json"


def _read_record(workspace: Workspace) -> tuple[bytes | None, list[Guard]]:
    file = _record_file(workspace)
    if not file.exists():
        return None, []
    content = file.read_bytes()
    try:
        return content, decode_guards(content)[1]
    except ValueError as error:
        raise UserError(f"cannot read the guards in {file} ({error}); delete it, then install them again") from None


def _find_guard(workspace: Workspace, guards: Sequence[Guard], id: str) -> Guard:
    guard = next((guard for guard in guards if guard.id == id.strip().lower()), None)
    if guard is None:
        with suppress(UserError):
            text = guardable_rule(workspace, id)[0].text
            guard = next((guard for guard in guards if enforces(guard, text)), None)
    if guard is None:
        raise UserError(f"no guard has the id {id!r}; `sayonce guard --list` lists them")
    return guard


def _chosen_hosts(workspace: Workspace, agents: Sequence[str]) -> tuple[Host, ...]:
    """Those named; else those that have worked in the project or are set up on this machine; else all."""
    environment = workspace.environment
    hosts = settings.guard_hosts(environment, workspace.project)
    homes = agent_homes(environment)
    seen = {row.agent for row in workspace.sessions()} | {agent for agent, home in homes.items() if home.is_dir()}
    wanted = set(agents) or seen & set(hosts) or set(hosts)
    return tuple(host for agent, host in hosts.items() if agent in wanted)
