"""Have the hosts run the guards' hook where the plugin does not, and tell where nothing does.

The hook goes in the user's settings and names no project, so it is the same for every clone and worktree. It runs a
copy of the plugin's script, which stays where it is when sayonce moves.
"""

import json
import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sayonce.agents import all_agents
from sayonce.checks.guard import settings
from sayonce.checks.guard.changes import Change
from sayonce.checks.guard.session import load, save
from sayonce.checks.guard.settings import Host
from sayonce.model.build import digest
from sayonce.system.bundled import own_command, plugin_source
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError
from sayonce.system.files import read_for_writing, read_text, write_private
from sayonce.system.programs import find_program

_SCRIPTS = ("sayonce_install.py", "sayonce_json.py", "sayonce_places.py", "guard.py")
_MARK = "guards/hook/scripts/guard.py"
_GONE = "sayonce: guards are NOT acting, since their hook cannot start. Run `sayonce guard --install`."


def guard_hosts(environment: Environment) -> dict[str, Host]:
    return {
        agent.name: Host(agent.name, agent.title, agent.guard, agent.guard.settings_file(environment))
        for agent in all_agents()
        if agent.guard
    }


def hooking(environment: Environment, hosts: Sequence[Host], after: Sequence[Change] = ()) -> list[Change]:
    """What to change `after` those changes, for the hosts that lack the plugin."""
    changes, planned = [], {change.path: change.after for change in after}
    for host in (host for host in hosts if not host.hook.has_plugin(environment)):
        if sys.platform == "win32":
            raise UserError("on Windows, guards need the plugin: run `sayonce setup --connect`")
        before = planned.get(host.file, read_for_writing(host.file))
        changes.append(Change(host.file, before, settings.with_hook(before, host, _MARK, _commands(environment, host))))
    return [change for change in changes if change.after != change.before]


def unhooking(host: Host, mark: str = _MARK) -> list[Change]:
    before = read_for_writing(host.file)
    after = settings.without_hook(before, host, mark)
    return [Change(host.file, before, after)] * (after != before)


def _commands(environment: Environment, host: Host) -> dict[str, str]:
    """They end in success whatever is gone, since a failure could block the call."""
    folder = _folder(environment)
    script = f"-I -S {shlex.quote(str(folder / 'scripts' / 'guard.py'))} {host.agent} 2>/dev/null"
    start = f"{shlex.quote(str(folder / 'python'))} {script} || python3 {script}"
    complaint = shlex.quote(json.dumps({"systemMessage": _GONE}))
    return {host.hook.event: f"{start} || true", host.hook.prompt_event: f"{start} || echo {complaint}"}


def is_hooked(host: Host) -> bool:
    try:
        return host.hook.event in settings.hooked_events(read_text(host.file).encode(), host, _MARK)
    except UserError:  # the host could not read it either
        return False


def obstacle(environment: Environment, project: Path, host: Host) -> str:
    """Why no guard acts in the host, and what to do; empty if they do."""
    reason = f"its hook is missing from {host.file}, or broken. Run `sayonce guard --install --agent {host.agent}`"
    if host.hook.has_plugin(environment) or (is_hooked(host) and _is_laid_out(environment)):
        reason = host.hook.obstacle(environment, project)
    return reason and f"guards do not act in {host.title}: {reason}"


def lay_out(environment: Environment) -> None:
    """Put the script in place, and point it at this installation."""
    folder = _folder(environment)
    try:
        for name in _SCRIPTS:
            write_private(folder / "scripts" / name, (plugin_source() / "scripts" / name).read_bytes())
        write_private(folder / "command.txt", own_command(environment))
        (folder / "python").unlink(missing_ok=True)
        (folder / "python").symlink_to(os.path.realpath(sys.executable))
    except OSError as error:
        raise UserError(f"cannot put the guards' hook in {folder}: {error.strerror}") from error


def refresh(environment: Environment) -> None:
    """Follow an upgrade, or a move of sayonce."""
    if _folder(environment).exists() and not _is_laid_out(environment, is_current=True):
        with suppress(UserError):  # a sandbox may leave the folder read-only
            lay_out(environment)


def note_guarded(environment: Environment, project: Path, files: Sequence[Path]) -> None:
    save(str(environment.guards_folder / "memos" / f"{digest(project)}.json"), {"files": list(map(str, files))})


def is_needed_beyond(environment: Environment, files: Sequence[Path]) -> bool:
    """Whether any other file of guards is known. One whose project has gone may only have moved."""
    known = {Path(file) for memo in environment.guards_folder.glob("memos/*.json") for file in _files_in(memo)}
    return any(file.exists() or not _project_of(file).exists() for file in known - set(files))


def _files_in(memo: Path) -> list[str]:
    return list(load(str(memo)).get("files", ()))


def _project_of(file: Path) -> Path:
    return file.parent if file.name.startswith(".") else file.parent.parent


def _is_laid_out(environment: Environment, *, is_current: bool = False) -> bool:
    folder = _folder(environment)
    try:
        scripts = {name: (folder / "scripts" / name).read_bytes() for name in _SCRIPTS}
        named = os.path.exists((folder / "command.txt").read_bytes())
        if not is_current:
            return named or bool(find_program("sayonce", environment))
        same = all(content == (plugin_source() / "scripts" / name).read_bytes() for name, content in scripts.items())
        return named and same and (folder / "python").exists()
    except OSError:
        return False


def _folder(environment: Environment) -> Path:
    return environment.guards_folder / "hook"
