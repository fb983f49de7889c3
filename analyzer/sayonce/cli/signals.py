"""`sayonce signals`."""

from dataclasses import replace
from typing import Any

import click

from sayonce.cli.documents import turn_document
from sayonce.cli.options import json_option, selection_options, synced
from sayonce.cli.output import day, paragraph, print_json, short_path
from sayonce.cli.summary import say_where_it_looked
from sayonce.reading.turns import scored_turns


@click.command("signals")
@selection_options
@json_option
def command(as_json: bool, **options: Any) -> None:
    """List every typed turn with its signals; with --json, one turn a line."""
    with synced(**options) as (workspace, selection):
        previous = None
        # All is loaded before any is printed, since damage to the store starts the command again.
        turns = [(replace(turn, before=()), signals) for turn, signals in scored_turns(workspace, selection)]
        for turn, signals in turns:
            if as_json:
                print_json(turn_document(turn, signals))
            else:
                if turn.session != previous:
                    heading = f"{short_path(turn.source, workspace.project)} ({turn.agent}, {day(turn.time)})"
                    click.secho(heading if previous is None else f"\n{heading}", bold=True)
                click.echo(paragraph(turn.text, f"{turn.line:>6}  ", limit=300))
                if signals:
                    found = ", ".join(f"{signal.kind} {signal.confidence:.2f} ({signal.level})" for signal in signals)
                    click.secho(paragraph(found, "        → "), fg="cyan")
            previous = turn.session
        if previous is None:
            say_where_it_looked(workspace, selection, to_stderr=as_json)
