"""`sayonce analyze`, which is also plain `sayonce`."""

import sys
from dataclasses import asdict
from typing import Any

import click

from sayonce.agents import all_agents
from sayonce.analysis import analyse
from sayonce.cli.documents import analysis_document
from sayonce.cli.keyboard import is_interactive
from sayonce.cli.options import demo_option, demo_options, json_option, selection_options, synced
from sayonce.cli.output import print_json
from sayonce.cli.summary import print_analysis, read_summary, say_where_it_looked
from sayonce.history.unread import unread_logs
from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.installed import missing_notice


@click.command("analyze")
@selection_options
@json_option
@demo_option
@click.option("--patterns", is_flag=True, help="List the patterns too, such as escalations and tool chains.")
@click.option("--refine", is_flag=True, help="First have your own language model read all unread turns.")
@click.option(
    "--refine-with",
    type=click.Choice([agent.name for agent in all_agents() if agent.model]),
    help="Send them all to this client.",
)
def command(as_json: bool, demo: bool, patterns: bool, refine: bool, refine_with: str | None, **options: Any) -> None:
    """Read what is new, then show pending suggestions and a summary.

    With no PATH, the logs are those of the current project, from every supported agent. A PATH is a log, a folder
    of logs or an export archive.
    """
    if demo:
        options |= demo_options(options)
    with synced(**options) as (workspace, selection):
        if refine := refine or bool(refine_with):
            from sayonce.cli.refine import run_refine

            run_refine(workspace, selection, refine_with)
        elif not demo:
            workspace = _with_reader(workspace, selection, may_ask=not as_json)
        analysis = analyse(workspace, selection)
        unread = unread_logs(workspace, selection)
        if not (analysis.read.turns or analysis.suggestions):
            say_where_it_looked(workspace, selection, to_stderr=as_json)
        if as_json:
            print_json(analysis_document(analysis) | {"warnings": list(map(asdict, unread))})
        elif analysis.read.turns or analysis.suggestions:
            print_analysis(analysis, workspace, with_patterns=patterns)
        elif analysis.read.skipped_lines or analysis.read.headless_sessions:
            click.echo(read_summary(analysis.read))
        if analysis.read.turns and workspace.config.reader is None and not (as_json or refine):
            click.echo("`sayonce setup` lets your agent's own model read your turns, which finds far more.")
        if notice := missing_notice():
            workspace.warn(notice)
        for logs in unread:
            workspace.warn(logs.message)
        if demo:
            note = f"This history is made up. To try the other commands on it, run them in {workspace.project}"
            click.echo(note, err=as_json)


def _with_reader(workspace: Workspace, selection: Selection, *, may_ask: bool) -> Workspace:
    """Offer a model on the first run in a terminal, and have the chosen one read."""
    if workspace.config.reader is None and may_ask and is_interactive() and sys.stdout.isatty():
        from sayonce.cli.setup import offer_reader

        workspace = offer_reader(workspace, selection)
    if workspace.config.sends_turns:
        from sayonce.cli.refine import read_as_agreed

        read_as_agreed(workspace, selection)
    return workspace
