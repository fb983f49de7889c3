"""`sayonce watch`."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from sayonce.cli.documents import Document, pattern_document, suggestion_document
from sayonce.cli.options import json_option, opened, select, selection_options
from sayonce.cli.output import paragraph, print_json, quote, short_path, warn
from sayonce.cli.summary import print_suggestion
from sayonce.history.workspace import Selection, Workspace
from sayonce.model.suggestions import Suggestion
from sayonce.model.topics import Pattern
from sayonce.review.plan import Plan
from sayonce.system.files import real_path
from sayonce.text.terminal import counted
from sayonce.watch.loop import watch
from sayonce.watch.news import News


@click.command("watch")
@selection_options
@click.option("--poll", is_flag=True, help="Look for changes by polling, for file systems that send no events.")
@json_option
def command(paths: tuple[Path, ...], poll: bool, as_json: bool, **options: Any) -> None:
    """Tail the logs, and print suggestions and escalations as they arise; with --json, one a line.

    Each is printed once, and again only if it changes. A PATH need not exist yet. Ctrl-C or SIGTERM stops it.
    """
    absolute = tuple(map(real_path, paths))
    selection = replace(select(**options), paths=absolute, pin=bool(paths and options["project"]))
    with opened(options["project"]) as workspace:
        for path in absolute:
            if not os.path.exists(path):
                warn(f"{path} does not exist yet; waiting for it")
        tell = _print_document if as_json else partial(_print_news, workspace)
        watch(workspace, selection, poll=poll, tell=tell, ready=partial(_say_ready, workspace, selection))


def _say_ready(workspace: Workspace, selection: Selection, pending: int) -> None:
    whose = "every project" if selection.all_projects else short_path(workspace.project, workspace.project)
    what = ", ".join(short_path(path, workspace.project) for path in selection.paths) or f"the logs of {whose}"
    waiting = f" {counted(pending, 'suggestion')} pending: `sayonce review`." if pending else ""
    writing = " auto_accept is on." if workspace.config.auto_accept else ""
    click.echo(f"Watching {what}.{writing}{waiting}", err=True)


def _print_document(news: News) -> None:
    print_json(_document(news) | {"id": news.id, "project": news.project})


def _document(news: News) -> Document:
    match news.item:
        case Suggestion() as suggestion:
            return {"event": "suggestion", **suggestion_document(suggestion)}
        case Pattern() as pattern:
            return {"event": "pattern", "text": pattern.summary, **pattern_document(pattern)}
        case Plan() as plan:
            written = {"text": plan.entry, "target": str(plan.path), "diff": plan.diff}
            return {"event": "accepted", **suggestion_document(plan.suggestion), **written}


def _print_news(workspace: Workspace, news: News) -> None:
    match news.item:
        case Suggestion() as suggestion:
            print_suggestion(suggestion, workspace)
        case Pattern() as pattern:
            heading = f"{pattern.kind.replace('_', ' ').capitalize()}: {pattern.summary}"
            click.secho(paragraph(heading), fg="red", bold=True)
            click.secho(quote(pattern.evidence[-1], "  "), dim=True)
            click.echo(paragraph(pattern.recommendation, "  → "))
        case Plan() as plan:
            where = short_path(plan.path, workspace.project)
            click.secho(paragraph(f"Accepted {news.id} into {where}: {plan.entry}"), fg="green", bold=True)
            click.echo("  `sayonce undo`, in that project, takes it back.")
    click.echo()
