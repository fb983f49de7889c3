"""`sayonce setup`, and the question that the first run asks."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from sayonce.agents import all_agents, title_of
from sayonce.agents.base import Agent
from sayonce.analysis import sync
from sayonce.cli.keyboard import discard_typed_ahead, is_interactive
from sayonce.cli.options import json_option, opened, project_option
from sayonce.cli.output import paragraph, print_json, short_path, warn
from sayonce.cli.refine import WHAT_IS_SENT, describe_share
from sayonce.doctor.connect import connect, installed_hosts
from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.backlog import backlog, left_out
from sayonce.reading.base import Readers
from sayonce.reading.readers import READERS, readers_named
from sayonce.system.config import save_settings
from sayonce.system.errors import UserError
from sayonce.system.programs import find_program

_AGENTS = {agent.name: agent for agent in all_agents()}


def _parse_routes(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    routes = dict(route.partition("=")[::2] for route in given)
    hosts = [name for name, agent in _AGENTS.items() if agent.model]
    if not set(routes) <= set(_AGENTS) or not set(routes.values()) <= set(hosts):
        raise click.BadParameter(f"give an agent and one of {', '.join(hosts)}, such as cursor=codex")
    return routes


def _parse_command(context: click.Context, parameter: click.Parameter, given: str | None) -> list[str] | None:
    if given and os.name == "nt":
        given = given.replace("\\", "\\\\")  # there it separates folders
    try:
        return None if given is None else shlex.split(given)
    except ValueError as error:
        raise click.BadParameter(str(error).lower()) from error


@click.command("setup")
@click.option("--reader", type=click.Choice(["offline", *READERS]), help="Who reads your turns.")
@click.option(
    "--read-by",
    multiple=True,
    callback=_parse_routes,
    metavar="AGENT=HOST",
    help="Let HOST's model read AGENT's turns.",
)
@click.option(
    "--command", "refine_command", callback=_parse_command, metavar="TEXT", help="Have this command read them all."
)
@click.option("--daily-tokens", type=click.IntRange(0), metavar="N", help="The most that reading may take in a day.")
@click.option(
    "--connect",
    "named",
    multiple=True,
    type=click.Choice(["all", *(name for name, agent in _AGENTS.items() if agent.plugin)]),
    is_flag=False,
    flag_value="all",
    help="Install the plugin in this agent, or in all that are installed.",
)
@project_option
@json_option
def command(named: tuple[str, ...], project: Path | None, as_json: bool, **flags: Any) -> int:
    """Choose who reads your turns, and connect the agents that are installed.

    With no options it asks or, without a terminal, only says how things stand. It sends nothing itself.
    """
    settings = {name: value for name, value in flags.items() if value not in (None, {})}
    asks = is_interactive() and not (settings or named or as_json)
    with opened(project) as workspace:
        workspace.require_lasting_store()
        if "refine_command" in settings:
            settings.setdefault("reader", "command")
        workspace = _with_settings(workspace, settings)
        sync(workspace, Selection())
        if asks:
            workspace = _ask_for_reader(workspace, Selection())
        elif not as_json:
            _describe(workspace, Selection())
            click.echo(_standing(workspace))
        hosts = [*installed_hosts(workspace.environment), *(_AGENTS[name] for name in named if name != "all")]
        agents = [_connect(workspace, host, named, asks, as_json) for host in {h.name: h for h in hosts}.values()]
        if as_json:
            print_json(_document(workspace) | {"agents": agents})
    return int(any(agent["status"] == "failed" for agent in agents))


def offer_reader(workspace: Workspace, selection: Selection) -> Workspace:
    """Ask, provided that there are turns here that a model could read. Returns the workspace with the answer."""
    is_possible = backlog(workspace, selection, _proposed(workspace))
    return _ask_for_reader(workspace, selection) if is_possible else workspace


def _on_offer(workspace: Workspace) -> str:
    """The reader that was chosen, unless its command has gone, or else the one to propose."""
    config = workspace.config
    if config.reader and config.reader in READERS and config.reader != "command":
        return config.reader
    return "command" if _can_run(workspace, config.refine_command) else "agent"


def _proposed(workspace: Workspace) -> Readers:
    return readers_named(_on_offer(workspace), workspace, attended=True)


def _can_run(workspace: Workspace, words: Sequence[str]) -> bool:
    return bool(words and find_program(words[0], workspace.environment))


def _describe(workspace: Workspace, selection: Selection) -> None:
    click.echo(paragraph(f"A language model finds far more rules than the offline reader. It gets {WHAT_IS_SENT}"))
    readers, whose = _proposed(workspace), dict[str, list[str]]()
    for agent in _AGENTS:
        if reader := readers(agent):
            whose.setdefault(reader.destination, []).append(title_of(agent))
    go = "go" if workspace.config.reader == _on_offer(workspace) else "would go"
    for destination, agents in whose.items():
        names = "every agent" if len(agents) == len(_AGENTS) else " and ".join(agents)
        click.echo(paragraph(f"Turns from {names} {go} to {destination}.", "  "))
    if not whose:
        click.echo(paragraph("No agent's model is installed. `sayonce setup --command TEXT` names one of yours.", "  "))
    shares = backlog(workspace, selection, readers)
    click.echo("Unread in this project:" if shares else "Nothing is unread here. A turn takes about 100 tokens.")
    for share in shares:
        click.echo(paragraph(f"{describe_share(share)}. A usual day: up to {share.tokens_a_day:,} tokens.", "  "))
    if unsent := left_out(workspace, selection, readers):
        click.echo(paragraph(f"Turns from {', '.join(map(title_of, unsent))} stay here (setting: read_by).", "  "))
    budget = f"{workspace.config.daily_tokens:,} tokens a day"
    click.echo(paragraph(f"The choice holds for every project, within {budget} in all (setting: daily_tokens)."))


def _ask_for_reader(workspace: Workspace, selection: Selection) -> Workspace:
    offered = _on_offer(workspace)
    _describe(workspace, selection)
    discard_typed_ahead()
    agrees = click.confirm("Have a model read your turns?", default=workspace.config.reader == offered)
    workspace = _with_settings(workspace, {"reader": offered if agrees else "offline"})
    if agrees and offered == "agent":
        workspace = _with_settings(workspace, {"read_by": _ask_for_routes(workspace, selection)})
    click.echo(f"{_standing(workspace)}\n")
    return workspace


def _ask_for_routes(workspace: Workspace, selection: Selection) -> dict[str, str]:
    readers, routes = _proposed(workspace), {}
    hosts = {name: agent.model for name, agent in _AGENTS.items() if agent.model}
    for agent in left_out(workspace, selection, readers):
        for name, model in hosts.items():
            question = f"Send your turns from {title_of(agent)} to {model.vendor} too, through `{model.label}`?"
            if find_program(name, workspace.environment) and click.confirm(question):
                routes[agent] = name
                break
    return routes


def _with_settings(workspace: Workspace, settings: dict[str, Any]) -> Workspace:
    needs_command = settings.get("reader") == "command" or "refine_command" in settings
    if needs_command and not _can_run(workspace, settings.get("refine_command", workspace.config.refine_command)):
        raise UserError("the command that is to read was not found; name one with --command TEXT")
    if not (settings := {name: value for name, value in settings.items() if value != {}}):
        return workspace
    return replace(workspace, config=save_settings(workspace.environment.config_file, settings))


def _standing(workspace: Workspace) -> str:
    reader, file = workspace.config.reader, short_path(workspace.environment.config_file, workspace.project)
    if reader is None:
        return "Nothing is sent until you choose: `sayonce setup --reader agent`, or `--reader offline`."
    return f'{"Nothing is sent: " * (reader == "offline")}reader = "{reader}" in {file}. `sayonce setup` changes it.'


def _connect(workspace: Workspace, host: Agent, named: tuple[str, ...], asks: bool, quiet: bool) -> dict[str, str]:
    question = f"Install the plugin in {host.title}, so that rules are offered as you state them?"
    status, note = "found", f"`sayonce setup --connect {host.name}` installs the plugin."
    if {"all", host.name} & set(named) or (asks and click.confirm(question, default=True)):
        try:
            status, note = "connected", connect(workspace.environment, host)
        except UserError as error:
            status, note = "failed", str(error)
    if status == "failed":
        warn(f"could not connect {host.title}: {note}")
    elif not quiet:
        click.echo(paragraph(f"{host.title}: {status}. {note}", hanging="  "))
    return {"name": host.name, "status": status, "note": note}


def _document(workspace: Workspace) -> dict[str, Any]:
    config, readers = workspace.config, _proposed(workspace)
    return {
        "reader": config.reader,
        "read_by": config.read_by,
        "daily_tokens": config.daily_tokens,
        "backlog": list(map(asdict, backlog(workspace, Selection(), readers))),
        "unsent": left_out(workspace, Selection(), readers),
    }
