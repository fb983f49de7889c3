"""A project's guards, the rules that they are for, and whether they act."""

from collections.abc import Sequence
from pathlib import Path

from sayonce.checks.check import Check
from sayonce.checks.compile.compiler import compile_rule
from sayonce.checks.guard import PERSONAL_FILE, SHARED_FILE
from sayonce.checks.guard.file import Guard, read_file
from sayonce.checks.guard.hosts import guard_hosts, is_hooked, obstacle
from sayonce.checks.guard.settings import Host
from sayonce.history.workspace import Selection, Workspace
from sayonce.model.build import digest
from sayonce.model.suggestions import MemoryRule
from sayonce.system.git import worktrees


def guard_files(project: Path) -> tuple[Path, Path]:
    return project / SHARED_FILE, project / PERSONAL_FILE


def project_guards(project: Path) -> list[Guard]:
    return [guard for file in guard_files(project) for guard in read_file(str(file)).guards]


def worktrees_holding(project: Path, guard: Guard) -> list[Path]:
    return [tree for tree in worktrees(project) if any(own.rule == guard.rule for own in project_guards(tree))]


def enforces(guard: Guard, text: str) -> bool:
    """Whether the guard is for this rule, however the rule has been reworded since."""
    return guard.rule == text or (isinstance(check := compile_rule(text), Check) and check == compile_rule(guard.rule))


def guard_id(guard: Guard, rules: Sequence[MemoryRule]) -> str:
    """That of its rule, or the one that the rule would have in the project's memory file."""
    return next((rule.id for rule in rules if rule.text == guard.rule), digest("project", guard.rule, 1, size=4))


def hosts_in_use(workspace: Workspace) -> list[Host]:
    """Those that have worked in the project; with none yet, those that are set up on this machine."""
    hosts = guard_hosts(workspace.environment).values()
    seen = {row.agent for row in workspace.selected(Selection())}
    return [host for host in hosts if host.agent in seen] or [host for host in hosts if host.file.parent.is_dir()]


def standing(workspace: Workspace) -> dict[str, str]:
    """For each host that is in use or has the hook, why no guard acts there; empty where they do."""
    environment, used = workspace.environment, hosts_in_use(workspace)
    return {
        host.agent: obstacle(environment, workspace.project, host)
        for host in guard_hosts(environment).values()
        if host in used or host.hook.has_plugin(environment) or is_hooked(host)
    }


def guarded_agents(workspace: Workspace, rules: Sequence[MemoryRule]) -> dict[str, tuple[str, ...]]:
    """By the id of each rule with a guard, the agents in which that really acts."""
    guards = [guard for guard in project_guards(workspace.project) if not guard.draft]
    live = [agent for agent, reason in standing(workspace).items() if not reason] if guards else []
    return {
        rule.id: tuple(filter(guard.acts_in, live)) for guard in guards for rule in rules if enforces(guard, rule.text)
    }


def file_problems(project: Path) -> list[str]:
    return [problem for file in guard_files(project) for problem in read_file(str(file)).problems]


def host_problems(workspace: Workspace, guards: Sequence[Guard]) -> list[str]:
    guards = [guard for guard in guards if not guard.draft]
    if not guards:
        return []
    known, hosts = guard_hosts(workspace.environment), standing(workspace)
    problems = [reason for agent, reason in hosts.items() if reason and any(guard.acts_in(agent) for guard in guards)]
    if unknown := sorted({agent for guard in guards for agent in guard.agents} - set(known)):
        problems.append(f"`agents` names {', '.join(map(repr, unknown))}; guards act in {', '.join(known)} only")
    if not hosts:
        problems.append("no agent runs the guards' hook. Run `sayonce guard --install --agent NAME`")
    return problems


def guard_problems(workspace: Workspace) -> list[str]:
    """Whatever keeps one of the project's guards from acting."""
    return file_problems(workspace.project) + host_problems(workspace, project_guards(workspace.project))
