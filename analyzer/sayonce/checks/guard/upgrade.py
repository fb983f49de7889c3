"""Turn the guards of release 0.1.0 into personal ones, and replace their hooks."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sayonce.checks.guard import PERSONAL_FILE
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError

if TYPE_CHECKING:
    from sayonce.checks.guard.changes import Change

# Gemini CLI's was in the user's settings. Each hook's command names its project's record.
_HOOKS_IN_PROJECT = {"claude": ".claude/settings.local.json", "codex": ".codex/hooks.json"}


def upgrade_guards(environment: Environment, warn: Callable[[str], None]) -> None:
    """For every project. It costs next to nothing for a person whose hosts need no hook."""
    if (environment.guards_folder / "hook").exists():
        from sayonce.checks.guard.hosts import refresh

        refresh(environment)
    for record in sorted(environment.guards_folder.glob("*.json")):
        try:
            _migrate(environment, record, warn)
        except (UserError, OSError) as error:
            warn(f"cannot move the guards in {record}: {error}")
        except (ValueError, LookupError, TypeError):
            warn(f"cannot read the guards in {record}; delete it, then install them again")


def script_for_old_hook(environment: Environment, record: Path) -> Path:
    """Today's script, with the guards put where it looks. The hook stays, as Codex would skip a new one unnoticed."""
    script = environment.guards_folder / "hook" / "scripts" / "guard.py"
    with suppress(UserError, OSError):  # a command or another call was faster
        document = json.loads(record.read_bytes())
        project = _project_of(record, Path(document["project"]))
        if project and not (project / PERSONAL_FILE).exists():
            from sayonce.checks.guard.changes import locked, make_all

            with locked(environment):
                make_all(_as_personal(project, document, lambda warning: None))
    if not script.exists():
        from sayonce.checks.guard.hosts import lay_out

        lay_out(environment)
    return script


def _as_personal(project: Path, document: Any, warn: Callable[[str], None]) -> "list[Change]":
    from sayonce.checks.check import Check
    from sayonce.checks.compile.compiler import compile_rule
    from sayonce.checks.guard import install, status
    from sayonce.checks.guard.editing import GuardsFile
    from sayonce.checks.guard.file import Guard

    file, present = GuardsFile(project / PERSONAL_FILE), status.project_guards(project)
    for old in document["guards"]:
        if not isinstance(check := compile_rule(old["rule"]), Check):
            warn(f"this rule of {project} needs a new guard, from `sayonce guard`: {old['rule']}")
        elif not any(guard.rule == old["rule"] for guard in present):
            file.add(Guard(old["rule"], check, tuple(old["agents"])))
    return install.changes_to(project, file)


def _migrate(environment: Environment, record: Path, warn: Callable[[str], None]) -> None:
    document = json.loads(record.read_bytes())
    if not (project := _project_of(record, Path(document["project"]))):
        return
    from dataclasses import replace

    from sayonce.checks.guard import hosts, install
    from sayonce.checks.guard.changes import Change

    agents = {agent for old in document["guards"] for agent in old["agents"]}
    used = tuple(host for host in hosts.guard_hosts(environment).values() if host.agent in agents)
    changes = _as_personal(project, document, warn)
    for host in used:
        earlier = replace(host, file=project / _HOOKS_IN_PROJECT.get(host.agent, host.file))
        changes += hosts.unhooking(earlier, record.name)
        changes += hosts.hooking(environment, [host], changes)
    changes.append(Change(record, record.read_bytes(), None))
    install.carry_out(environment, project, install.Plan("", None, used, tuple(changes)))
    notes = " ".join(dict.fromkeys(host.hook.note for host in used))
    warn(f"moved the guards of {project} to {PERSONAL_FILE}, which stays out of git, and replaced their hooks. {notes}")


def _project_of(record: Path, recorded: Path) -> Path | None:
    """A project that has moved is known by its hook. One that is away may be on a disk that is not mounted now."""
    if recorded.is_dir():
        return recorded
    from sayonce.system.files import read_text
    from sayonce.system.git import project_root

    here = project_root(Path())
    return here if any(str(record) in read_text(here / name) for name in _HOOKS_IN_PROJECT.values()) else None
