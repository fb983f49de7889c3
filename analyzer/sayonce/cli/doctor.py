"""`sayonce doctor`."""

import platform
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from sayonce import __version__
from sayonce.cli.documents import SCHEMA, time_document
from sayonce.cli.options import all_option, json_option, paths_argument, project_option, select
from sayonce.cli.output import ProgressLine, day, paragraph, print_json, short_path
from sayonce.doctor.checkup import Checkup, examine
from sayonce.doctor.inventory import AgentLogs
from sayonce.doctor.reading import ReadingState
from sayonce.history.placement import storable
from sayonce.system.environment import Environment
from sayonce.text.terminal import counted, one_line

_FILES_SHOWN = 3
_CONFIG_NOTES = {"absent": "not there; the defaults apply", "valid": "valid", "broken": "broken; see below"}


@click.command("doctor")
@paths_argument
@project_option
@all_option
@json_option
def command(paths: tuple[Path, ...], project: Path | None, all_projects: bool, as_json: bool) -> int:
    """Show where logs were looked for, what was found or skipped, and what is wrong.

    Exits 1 if something stops the other commands, such as a broken config file.
    """
    with ProgressLine() as progress:
        checkup = examine(Environment.current(), project, select(paths, project, all_projects), progress)
    if as_json:
        print_json(_document(checkup))
    else:
        _print_setup(checkup)
        if checkup.reading:
            _print_reading(checkup.reading)
        _print_logs(checkup)
        _print_memory(checkup)
        _print_problems(checkup)
    return 0 if checkup.ok else 1


def _document(checkup: Checkup) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "ok": checkup.ok,
        "version": __version__,
        "project": storable(checkup.project),
        "state": {"folder": storable(checkup.state_folder), "store_bytes": checkup.store_bytes},
        "config": {"path": storable(checkup.config_file), "status": checkup.config_status},
        "reading": checkup.reading and asdict(checkup.reading),
        "agents": [
            asdict(logs) | {"last_active": time_document(logs.last_active), "skipped_lines": sum(logs.damaged.values())}
            for logs in checkup.agents
        ],
        "memory": {
            "target": checkup.target and storable(checkup.target),
            "files": [asdict(file) | {"path": storable(file.path)} for file in checkup.memory_files],
        },
        "problems": [asdict(problem) | {"message": one_line(problem.message, 2000)} for problem in checkup.problems],
    }


def _print_setup(checkup: Checkup) -> None:
    click.secho(f"sayonce {__version__}, Python {platform.python_version()}, {platform.system()}", bold=True)
    click.echo(f"  Project  {short_path(checkup.project, checkup.project)}")
    click.echo(f"  State    {short_path(checkup.state_folder, checkup.project)} ({checkup.store_bytes / 1e6:.1f} MB)")
    click.echo(
        f"  Config   {short_path(checkup.config_file, checkup.project)} ({_CONFIG_NOTES[checkup.config_status]})"
    )


def _print_reading(state: ReadingState) -> None:
    click.secho("\nReading", bold=True)
    click.echo(f"  Reader   {state.reader}{'' if state.chosen else ', until you choose with `sayonce setup`'}")
    click.echo(f"  Spent    {state.tokens_today:,} of {state.daily_tokens:,} tokens today")
    click.echo(f"  Left     {counted(state.turns_left, 'turn')} that no model has read")
    if state.unsent:
        click.echo(f"  Unsent   the turns from {', '.join(state.unsent)} (setting: read_by)")


def _print_logs(checkup: Checkup) -> None:
    click.secho("\nLogs", bold=True)
    by_path = [
        logs.agent for logs in checkup.agents if not (logs.places or logs.files or logs.sessions or logs.unreadable)
    ]
    for logs in checkup.agents:
        if logs.agent not in by_path:
            click.echo(f"  {logs.agent:<10} {_found(logs)}")
            for line in _details(logs, checkup.project):
                click.secho(f"{'':<13}{line}", dim=True)
    if by_path:
        click.echo(f"  Read only when given by path: {', '.join(by_path)}")
    elif not checkup.agents:
        click.echo("  None found.")


def _found(logs: AgentLogs) -> str:
    if not logs.sessions:
        return f"{counted(logs.files, 'file')}, no sessions read" if logs.files else "nothing found"
    found = f"{counted(logs.turns, 'typed turn')} in {counted(logs.sessions, 'session')}"
    return f"{found}, {counted(logs.files, 'file')}" + (
        f", last on {day(logs.last_active)}" if logs.last_active else ""
    )


def _details(logs: AgentLogs, project: Path) -> Iterator[str]:
    present = [place for place in logs.places if place.exists]
    # An agent may have a folder for each build of an editor, and most of those are never there.
    shown = present or logs.places[:2]
    for place in shown:
        yield f"looked in {short_path(place.path, project)}{'' if place.exists else ' (no such folder)'}"
    if len(logs.places) > len(shown):
        yield f"and in {counted(len(logs.places) - len(shown), 'missing folder')}; --json lists them"
    if logs.files_elsewhere:
        yield f"left out {counted(logs.files_elsewhere, 'file')} of other or excluded projects"
    if logs.headless_sessions:
        yield f"left out {counted(logs.headless_sessions, 'headless session')} (setting: include_headless)"
    if logs.sessions_without_new_turns:
        yield f"left out {counted(logs.sessions_without_new_turns, 'session')} with only copied turns, or none"
    yield from _some(
        [f"skipped {counted(n, 'damaged line')} in {short_path(file, project)}" for file, n in logs.damaged.items()]
    )
    unknown = logs.not_understood.items()
    yield from _some([f"{counted(n, 'user record')} not understood in {short_path(f, project)}" for f, n in unknown])
    yield from _some([f"could not read {short_path(file, project)}" for file in logs.unreadable])
    yield from _some([f"no known format in {short_path(file, project)}" for file in logs.unrecognised])


def _some(lines: list[str]) -> Iterator[str]:
    yield from lines[:_FILES_SHOWN]
    if len(lines) > _FILES_SHOWN:
        yield f"and likewise in {counted(len(lines) - _FILES_SHOWN, 'more file')}; --json lists them"


def _print_memory(checkup: Checkup) -> None:
    click.secho("\nMemory files", bold=True)
    for file in checkup.memory_files:
        loaded = f", loaded by {', '.join(file.agents)}" if file.agents else ""
        click.echo(f"  {short_path(file.path, checkup.project)} ({file.scope}): {counted(file.rules, 'rule')}{loaded}")
    if checkup.target:
        none = "" if checkup.memory_files else "None yet. "
        click.echo(f"  {none}An accepted rule for this project goes to {short_path(checkup.target, checkup.project)}.")


def _print_problems(checkup: Checkup) -> None:
    click.secho(f"\n{counted(len(checkup.problems), 'problem') if checkup.problems else 'No problems.'}", bold=True)
    for problem in checkup.problems:
        colour = "red" if problem.level == "error" else "yellow"
        click.secho(paragraph(f"{problem.level}: {problem.message}", "  ", "    "), fg=colour)
        if problem.fix:
            click.echo(paragraph(problem.fix, "    → "))
