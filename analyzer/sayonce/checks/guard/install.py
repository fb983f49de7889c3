"""Preview, install and remove the guards of a project, and share its rejections."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sayonce.checks.check import Check, Uncheckable
from sayonce.checks.form import to_data
from sayonce.checks.guard import hosts as hooks
from sayonce.checks.guard.changes import Change, locked, make_all
from sayonce.checks.guard.editing import GuardsFile
from sayonce.checks.guard.file import MAX_RULE_LENGTH, Guard
from sayonce.checks.guard.settings import Host
from sayonce.checks.guard.status import enforces, guard_files, guard_id, hosts_in_use, project_guards, standing
from sayonce.checks.patterns import HOME
from sayonce.checks.replay import replay
from sayonce.history.workspace import Selection, Workspace
from sayonce.memory.rules import read_rules
from sayonce.model.events import Evidence
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.store import suggestions
from sayonce.store.logs import load_session
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError
from sayonce.system.files import read_text, remove_empty_folders
from sayonce.system.git import run_git
from sayonce.text.redact import holds_secret

_IGNORE_ALL = b"*\n"


@dataclass(frozen=True, slots=True)
class Plan:
    id: str
    guard: Guard | None  # None where only the hosts' hook is installed
    hosts: tuple[Host, ...]
    changes: tuple[Change, ...]
    installs: bool = True


@dataclass(frozen=True, slots=True)
class Preview:
    """What a guard would have refused."""

    sessions: int
    violations: tuple[Evidence, ...]
    excused: tuple[Evidence, ...]  # the person asked for them, or they were harmless


def find(workspace: Workspace, id: str) -> tuple[Guard | None, MemoryRule | None]:
    """The guard and the written rule that a guard's, a rule's or a suggestion's id stands for. Never neither."""
    id, rules = id.strip().lower(), read_rules(workspace.environment, workspace.project)
    guards = project_guards(workspace.project)
    if guard := next((guard for guard in guards if guard_id(guard, rules) == id), None):
        return guard, next((rule for rule in rules if rule.id == id), None)
    text = next((rule.text for rule in rules if rule.id == id), None) or _accepted_text(workspace, id)
    rule = max((rule for rule in rules if rule.text == text), key=lambda rule: rule.id == id, default=None)
    if rule is None:
        raise UserError(f"suggestion {id} is not in this project's memory files; `sayonce rules` lists what is")
    return next((guard for guard in guards if enforces(guard, text)), None), rule


def _accepted_text(workspace: Workspace, id: str) -> str:
    try:
        record = suggestions.find(workspace.db, id)
    except UserError:
        raise UserError(f"no rule has the id {id!r}; `sayonce rules` and `sayonce guard --list` list them") from None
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


def plan_hooks(workspace: Workspace, agents: Sequence[str]) -> Plan:
    every = hooks.guard_hosts(workspace.environment).values()
    hosts = tuple([host for host in every if host.agent in agents] or hosts_in_use(workspace))
    return Plan("", None, hosts, tuple(hooks.hooking(workspace.environment, hosts)))


def plan_install(
    workspace: Workspace,
    id: str,
    agents: Sequence[str],
    shared: bool | None,
    check_of: Callable[[MemoryRule], Check | Uncheckable],
) -> Plan:
    """A guard that is there keeps its check, which the person may have edited, and by default its file."""
    old, rule = find(workspace, id)
    if old:
        widened = sorted({*old.agents, *agents}) if agents and (old.agents or old.draft) else ()
        guard = old._replace(agents=tuple(widened), draft=False)
    else:
        assert rule
        guard = Guard(rule.text, _guardable(rule, check_of(rule)), tuple(sorted(set(agents))))
    if shared is not None or not old:
        guard = guard._replace(file=str(guard_files(workspace.project)[not _is_shared(workspace, guard, rule, shared)]))
    file, changes = GuardsFile(Path(guard.file)), []
    if old and old.file == guard.file:
        file.update(guard)
    else:
        file.add(guard)
        changes = [_without(old)] if old else []
    plan = plan_hooks(workspace, agents)
    changes = [*plan.changes, *changes_to(workspace.project, file), *changes]
    return replace(plan, id=rule.id if rule else guard_id(guard, ()), guard=guard, changes=tuple(changes))


def _guardable(rule: MemoryRule, check: Check | Uncheckable) -> Check:
    if isinstance(check, Uncheckable):
        raise UserError(f"rule {rule.id} cannot be guarded: {check.reason}")
    if check.unless_asked:
        raise UserError(f"rule {rule.id} cannot be guarded: it lets you allow the action, which a guard cannot see")
    if len(rule.text) > MAX_RULE_LENGTH:
        raise UserError(f"rule {rule.id} cannot be guarded: it is longer than {MAX_RULE_LENGTH:,} characters")
    return check


def _is_shared(workspace: Workspace, guard: Guard, rule: MemoryRule | None, wanted: bool | None) -> bool:
    """By default, a guard is as public as its rule."""
    reason = _why_private(workspace, f"{guard.rule} {to_data(guard.check)}")
    if wanted and reason:
        raise UserError(f"this guard cannot be shared, since {reason}")
    if wanted is not None:
        return wanted
    if reason or not rule or rule.scope != "project" or not rule.file.is_relative_to(workspace.project):
        return False
    is_ignored = run_git(workspace.project, "ls-files", "--others", "--ignored", "--exclude-standard", str(rule.file))
    return not (is_ignored or ".local." in rule.file.name)


def _why_private(workspace: Workspace, text: str) -> str:
    folders = (re.escape(str(folder)) for folder in (workspace.project, workspace.environment.home) if folder.name)
    if re.search(rf"(?<![\w.*-])(?:{'|'.join((HOME, *folders))})(?![\w-])", re.sub(r"\\+", "/", text)):
        return "it names a folder on this machine"
    return "it holds a secret" if holds_secret(text) else ""


def plan_removal(workspace: Workspace, id: str, agents: Sequence[str]) -> Plan:
    guard, rule = find(workspace, id)
    if guard is None:
        raise UserError(f"no guard has the id {id!r}; `sayonce guard --list` lists them")
    every = hooks.guard_hosts(workspace.environment)
    left = guard._replace(agents=tuple(agent for agent in guard.agents or every if agents and agent not in agents))
    if left.agents:
        file = GuardsFile(Path(guard.file))
        file.update(left)
        changes = changes_to(workspace.project, file)
    else:
        changes = [_without(guard)]
    hosts = tuple(every[agent] for agent in standing(workspace) if guard.acts_in(agent) and agent not in left.agents)
    others = [other for other in project_guards(workspace.project) if other != guard]
    changes = [*_needless_hooks(workspace, hosts, others), *changes]
    return Plan(rule.id if rule else guard_id(guard, ()), guard, hosts, tuple(changes), installs=False)


def drop_guard_of(workspace: Workspace, entry: str) -> bool:
    """Remove the guard of a rule that was taken back, unless another wording of it is still written."""
    rules = read_rules(workspace.environment, workspace.project)
    for guard in project_guards(workspace.project):
        if enforces(guard, entry) and not any(enforces(guard, rule.text) for rule in rules):
            carry_out(workspace.environment, workspace.project, plan_removal(workspace, guard_id(guard, rules), ()))
            return True
    return False


def _needless_hooks(workspace: Workspace, hosts: Sequence[Host], guards: Sequence[Guard]) -> list[Change]:
    if hooks.is_needed_beyond(workspace.environment, guard_files(workspace.project)):
        return []
    idle = [host for host in hosts if hooks.is_hooked(host) and not any(guard.acts_in(host.agent) for guard in guards)]
    return [change for host in idle for change in hooks.unhooking(host)]


def _without(guard: Guard) -> Change:
    file = GuardsFile(Path(guard.file))
    file.remove(guard)
    return file.change()


def changes_to(project: Path, file: GuardsFile) -> list[Change]:
    """The folder of the personal guards keeps itself out of git."""
    changes = [file.change()]
    if file.path.parent != project and not os.path.lexists(ignore := file.path.with_name(".gitignore")):
        changes.insert(0, Change(ignore, None, _IGNORE_ALL))
    return [change for change in changes if change.after != change.before]


def carry_out(environment: Environment, project: Path, plan: Plan) -> None:
    with locked(environment):
        if plan.installs and not all(host.hook.has_plugin(environment) for host in plan.hosts):
            hooks.lay_out(environment)
            hooks.note_guarded(environment, project, guard_files(project))
        make_all(plan.changes)
    ignore = guard_files(project)[1].with_name(".gitignore")
    is_alone = list(ignore.parent.glob("*")) == [ignore] and not ignore.parent.is_symlink()
    if is_alone and read_text(ignore) == _IGNORE_ALL.decode():
        ignore.unlink()
        remove_empty_folders(ignore, 1)


def share_rejections(workspace: Workspace, rejected: Sequence[Suggestion]) -> None:
    """Add their wording, and nothing else of them, to the committed file."""
    file = GuardsFile(guard_files(workspace.project)[0])
    for suggestion in rejected:
        reason = _why_private(workspace, suggestion.text)
        if suggestion.project != str(workspace.project) or not suggestion.adds_a_rule:
            reason = "it is no new rule for this project"
        if reason:
            raise UserError(f"{suggestion.id} cannot be shared, since {reason}; nothing was rejected")
        file.add_rejected(suggestion.text)
    with locked(workspace.environment):
        make_all(changes_to(workspace.project, file))
