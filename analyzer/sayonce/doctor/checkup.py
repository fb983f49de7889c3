"""Check the settings, the store, the logs and the memory files. Each check goes on where an earlier one failed."""

import os
import sqlite3
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from sayonce.agents import all_agents
from sayonce.analysis import store_new
from sayonce.checks.guard.status import guard_problems
from sayonce.doctor.inventory import AgentLogs, Inventory
from sayonce.doctor.reading import ReadingState, reading_state
from sayonce.history.unread import unread_logs
from sayonce.history.workspace import Progress, Selection, Workspace, project_folder
from sayonce.memory.limits import size_warnings
from sayonce.memory.loading import agents_loading
from sayonce.memory.rules import read_rules
from sayonce.memory.sources import memory_files
from sayonce.memory.targets import Placer
from sayonce.reading.agreed import describe_failure
from sayonce.reading.installed import missing_notice
from sayonce.store.database import FILE_NAME
from sayonce.store.recovery import open_store, set_aside_stores
from sayonce.store.sessions import SessionRow
from sayonce.system.config import Config, load_config
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError
from sayonce.system.files import read_for_writing, read_text
from sayonce.system.programs import find_program
from sayonce.text.redact import secrets_in

_OTHERS_MAY_READ = 0o044


@dataclass(frozen=True, slots=True)
class Problem:
    level: Literal["error", "warning"]  # an error stops the other commands
    message: str
    fix: str = ""  # empty where the message says it


@dataclass(frozen=True, slots=True)
class MemoryFile:
    path: Path
    scope: str
    rules: int
    agents: list[str]  # those that load it in every session


@dataclass(slots=True)
class Checkup:
    project: Path
    state_folder: Path
    config_file: Path
    config_status: Literal["absent", "valid", "broken"] = "absent"
    store_bytes: int = 0
    agents: list[AgentLogs] = field(default_factory=list)
    memory_files: list[MemoryFile] = field(default_factory=list)
    target: Path | None = None  # where an accepted rule of the project would go
    reading: ReadingState | None = None
    problems: list[Problem] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not any(problem.level == "error" for problem in self.problems)

    def error(self, message: str, fix: str = "") -> None:
        self.problems.append(Problem("error", message, fix))

    def warn(self, message: str, fix: str = "") -> None:
        self.problems.append(Problem("warning", message, fix))


def examine(environment: Environment, project: Path | None, selection: Selection, progress: Progress) -> Checkup:
    checkup = Checkup(project_folder(project), environment.state_folder, environment.config_file)
    config = _check_config(checkup, environment)
    _check_variables(checkup, environment)
    if notice := missing_notice():
        checkup.warn(notice, "Install sayonce on a Python that has a build of it. Your turns are then read again.")
    sessions = _check_store_and_logs(checkup, environment, config, selection, progress)
    try:
        _check_memory(checkup, environment, config, sessions)
    except UserError as error:
        checkup.error(str(error))
    return checkup


def _check_config(checkup: Checkup, environment: Environment) -> Config:
    try:
        config = load_config(checkup.config_file)
    except UserError as error:
        checkup.config_status = "broken"
        checkup.error(str(error), "Correct the file, or delete it to get the defaults. No log is read until then.")
        return Config()
    checkup.config_status = "valid" if os.path.exists(checkup.config_file) else "absent"
    if config.refine_command and not find_program(config.refine_command[0], environment):
        checkup.warn(
            f"refine_command names {config.refine_command[0]}, which is not on the PATH",
            f"Install it, or change the setting in {checkup.config_file}.",
        )
    return config


def _check_variables(checkup: Checkup, environment: Environment) -> None:
    for name in (name for agent in all_agents() for name in agent.folder_variables):
        if not os.path.isdir(folder := environment.folder(name, environment.home)) and environment.variables.get(name):
            checkup.warn(f"{name} is set to {folder}, which is not a folder", "Correct the variable, or unset it.")


def _check_store_and_logs(
    checkup: Checkup, environment: Environment, config: Config, selection: Selection, progress: Progress
) -> list[SessionRow]:
    store = checkup.state_folder / FILE_NAME
    try:
        with open_store(checkup.state_folder, checkup.warn, thorough=True) as db:
            workspace = Workspace(environment, config, db, checkup.project, checkup.warn, progress)
            sessions = _check_logs(checkup, workspace, selection)
            _check_reading(checkup, workspace, selection)
            for problem in guard_problems(workspace):
                checkup.warn(problem)
        _check_store_file(checkup, store)
        return sessions
    except UserError as error:
        checkup.error(str(error))
    except sqlite3.OperationalError as error:
        checkup.error(f"cannot use {store}: {error}", "Check the folder's permissions and free space.")
    checkup.agents = _list_logs(Inventory(None), environment, checkup.project, selection).agents
    return []


def _check_store_file(checkup: Checkup, store: Path) -> None:
    status = store.stat()
    checkup.store_bytes = status.st_size
    if os.name == "posix" and status.st_mode & _OTHERS_MAY_READ and store.parent.stat().st_mode & 0o011:
        checkup.warn(f"other users can read {store}, which holds what you typed", f"Run: chmod 700 {store.parent}")
    for folder in set_aside_stores(store.parent):
        checkup.warn(f"{folder} holds a damaged store, with what you typed", "Delete it once you have no use for it.")


def _check_logs(checkup: Checkup, workspace: Workspace, selection: Selection) -> list[SessionRow]:
    warnings: list[str] = []
    if checkup.config_status != "broken":  # the defaults would read what `exclude` keeps out
        try:
            store_new(workspace, selection, warnings.append)
        except UserError as error:
            checkup.error(str(error))
    inventory = _list_logs(Inventory(workspace.db), workspace.environment, workspace.project, selection)
    sessions = workspace.selected(selection)
    inventory.add_sessions(sessions, workspace.config.include_headless)
    for warning in warnings:
        inventory.note_unreadable(warning)
        checkup.warn(warning, "Check its permissions, or name it in the `exclude` setting.")
    for unread in unread_logs(workspace, selection):
        checkup.warn(unread.message, "If such a file is no log, name it in the `exclude` setting.")
    checkup.agents = inventory.agents
    return workspace.counting(sessions)


def _check_reading(checkup: Checkup, workspace: Workspace, selection: Selection) -> None:
    try:
        checkup.reading = state = reading_state(workspace, selection)
    except UserError as error:
        checkup.error(str(error))
        return
    for reader, failure in state.failures.items():
        checkup.warn(describe_failure(reader, failure), "Run `sayonce` to try again now, and to see what it says.")
    if state.reader == "command" and not workspace.config.refine_command:
        checkup.warn('reader = "command", but refine_command is not set', "Run `sayonce setup --command TEXT`.")


def _list_logs(inventory: Inventory, environment: Environment, project: Path, selection: Selection) -> Inventory:
    if selection.paths:
        inventory.add_paths(selection.paths)
    else:
        inventory.add_default_places(environment, None if selection.all_projects else project)
    return inventory


def _check_memory(checkup: Checkup, environment: Environment, config: Config, sessions: list[SessionRow]) -> None:
    project = checkup.project
    rules = Counter(rule.file for rule in read_rules(environment, project))
    for path, source in memory_files(environment, project).items():
        _check_for_secrets(checkup, path)
        checkup.memory_files.append(
            MemoryFile(path, source.scope, rules[path], sorted(agents_loading(environment, project, path)))
        )
    destination = Placer(environment, project, sessions, config.target).for_the_project()
    checkup.target = destination.targets[0].path
    if destination.refusal:
        checkup.warn(destination.refusal, "Until that changes, accept with `--to FILE` or set `target`.")
    try:
        read_for_writing(checkup.target)
    except UserError as error:
        checkup.warn(str(error), "Until then, accept with `--to FILE` or set `target`.")
    for warning in size_warnings(environment, project):
        checkup.warn(warning, "Shorten the file; `sayonce rules` lists its rules.")


def _check_for_secrets(checkup: Checkup, file: Path) -> None:
    for number, line in enumerate(read_text(file).split("\n"), 1):
        if secrets_in(line):
            checkup.warn(
                f"{file}:{number} seems to hold a secret, which your agents send to their models",
                "Take it out of the file, and change it if the file was ever shared.",
            )
