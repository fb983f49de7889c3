"""`sayonce decisions`."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import click

from sayonce.analysis import decision_log
from sayonce.cli.documents import SCHEMA, decision_document
from sayonce.cli.options import json_option, parse_moment, selection_options, synced
from sayonce.cli.output import day, paragraph, print_json, short_path, warn
from sayonce.cli.summary import say_where_it_looked
from sayonce.findings.decisions.export import export_records
from sayonce.findings.decisions.tags import BUCKETS
from sayonce.history.workspace import Selection, Workspace
from sayonce.model.decisions import Decision
from sayonce.text.terminal import counted


def _parse_end(context: click.Context, parameter: click.Parameter, value: str | None) -> float | None:
    """A date stands for the end of that day."""
    moment = parse_moment(context, parameter, value)
    if moment is None or value is None or len(value) != len("2026-03-02"):
        return moment
    return (datetime.fromtimestamp(moment) + timedelta(hours=23, minutes=59, seconds=59.999)).timestamp()


@click.command("decisions")
@selection_options
@click.option("--until", callback=_parse_end, metavar="WHEN", help="Only up to and including this date or age.")
@click.option(
    "--tag",
    "tags",
    multiple=True,
    type=click.Choice(list(BUCKETS), case_sensitive=False),
    help="Only decisions with this tag; repeat it for any of several.",
)
@click.option("--search", "--text", "search", default="", metavar="WORDS", help="Only those that hold all these words.")
@click.option("--current", is_flag=True, help="Leave out the superseded ones.")
@click.option(
    "--export",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write each as a Markdown record (MADR) into DIR.",
)
@json_option
def command(
    until: float | None,
    tags: tuple[str, ...],
    search: str,
    current: bool,
    folder: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """List what was chosen, over what, and why."""
    with synced(**options) as (workspace, selection):
        logged = decision_log(workspace, selection)
        shown = [
            decision
            for decision in logged
            if (not tags or set(tags).intersection(decision.tags))
            and (until is None or (decision.time is not None and decision.time <= until))
            and not (current and decision.superseded_by)
            and _holds(decision, search)
        ]
        if folder and shown:
            _export(shown, folder, workspace.project, to_stderr=as_json)
        if as_json:
            print_json({"schema": SCHEMA, "decisions": [decision_document(decision) for decision in shown]})
        elif not folder:
            _print_log(shown, workspace.project)
        if not shown:
            _say_why_none(len(logged), workspace, selection, to_stderr=as_json)


def _holds(decision: Decision, search: str) -> bool:
    quotes = (evidence.quote for evidence in decision.evidence)
    parts = (decision.id, decision.question, decision.chosen, *decision.alternatives, decision.rationale, *quotes)
    text = " ".join((decision.context, *parts)).casefold()
    return all(word in text for word in search.casefold().split())


def _print_log(decisions: Sequence[Decision], project: Path) -> None:
    for number, decision in enumerate(decisions):
        notes = [f"{decision.confidence} confidence", *decision.tags]
        notes += ["picked in a dialog"] if decision.via == "dialog" else []
        notes += [f"superseded by {decision.superseded_by}"] if decision.superseded_by else []
        click.echo(
            "\n" * bool(number) + click.style(decision.id, fg="cyan") + f"  {day(decision.time)}  {', '.join(notes)}"
        )
        if decision.context:
            click.echo(paragraph(decision.context, "  Context   "))
        click.echo(paragraph(decision.question, "  Question  "))
        click.secho(paragraph(decision.chosen or "(still open)", "  Chosen    "), bold=not decision.superseded_by)
        if decision.alternatives:
            click.echo(
                paragraph("; ".join(decision.alternatives), "  Over      " if decision.chosen else "  Options   ")
            )
        if decision.rationale:
            click.echo(paragraph(decision.rationale, "  Why       "))
        settled = decision.evidence[-1]
        click.secho(f"  Source    {short_path(settled.source, project)}:{settled.line}", dim=True)


def _export(decisions: Sequence[Decision], folder: Path, project: Path, to_stderr: bool) -> None:
    export = export_records(decisions, folder)
    for path in export.edited:
        warn(f"{short_path(path.absolute(), project)} was edited, so it is left as it is")
    summary = f"Wrote {counted(len(export.written), 'record')} to {short_path(folder.absolute(), project)}"
    click.echo(summary + (f"; {len(export.unchanged)} up to date." if export.unchanged else "."), err=to_stderr)


def _say_why_none(logged: int, workspace: Workspace, selection: Selection, to_stderr: bool) -> None:
    if logged:
        click.echo(f"No match among {counted(logged, 'decision')}.", err=to_stderr)
    elif not workspace.selected(selection):
        say_where_it_looked(workspace, selection, to_stderr=to_stderr)
    else:
        read = counted(len(workspace.selected(selection)), "session")
        widest = (selection.sensitivity or workspace.config.sensitivity) == "high"
        hint = "" if widest else " `--sensitivity high` also shows doubtful ones and open questions."
        click.echo(f"No decisions found in {read}.{hint}", err=to_stderr)
