"""Point the hooks that an earlier release installed at this one."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sayonce.checks.guard.records import decode_guards, encode_guards, is_current
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError


def upgrade_guards(environment: Environment, warn: Callable[[str], None]) -> None:
    """For every project. Once that is done, it costs one small read for each that has guards."""
    for record in sorted(environment.guards_folder.glob("*.json")):
        with suppress(OSError, ValueError):  # `guard` tells of a damaged record
            if not is_current(content := record.read_bytes()):
                _upgrade_project(environment, record, content, warn)


def _upgrade_project(environment: Environment, record: Path, content: bytes, warn: Callable[[str], None]) -> None:
    from sayonce.checks.guard import changes, settings

    project, guards = decode_guards(content)
    guarded = {agent for guard in guards for agent in guard.agents}
    done = True
    for host in settings.guard_hosts(environment, Path(project)).values():
        if host.agent not in guarded:
            continue
        try:
            commands = settings.installed_commands(host, record)
            if any(map(settings.is_outdated, commands)):
                with changes.locked(environment):
                    changes.make_all([changes.hook_change(host, record)])
                warn(f"updated the guards' hook in {host.file}. {host.hook.note}")
            done = done and bool(commands)  # the project may be on a disk that is not mounted now
        except UserError as error:
            warn(f"the guards of {project} do not act in {host.title} until their hook is updated: {error}")
            done = False
    if done:
        with suppress(UserError), changes.locked(environment):
            changes.make_all([changes.Change(record, content, encode_guards(project, guards))])
