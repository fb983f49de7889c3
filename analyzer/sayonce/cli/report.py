"""`sayonce report`."""

import os
from pathlib import Path
from typing import Any

import click

from sayonce.analysis import analyse
from sayonce.cli.documents import Document, analysis_document, time_document
from sayonce.cli.options import demo_option, demo_options, json_option, selection_options, synced
from sayonce.cli.output import print_json, warn
from sayonce.cli.summary import say_where_it_looked
from sayonce.report.contents import Contents
from sayonce.report.gather import default_file, gather
from sayonce.report.page import render
from sayonce.report.saving import check_destination, save
from sayonce.system.errors import UserError
from sayonce.text.terminal import printable


@click.command("report")
@selection_options
@click.option("--out", metavar="FILE", help="Write it here, not into the state folder; - prints it.")
@click.option("--open", "open_it", is_flag=True, help="Then open it in your browser.")
@demo_option
@json_option
def command(out: str | None, open_it: bool, demo: bool, as_json: bool, **options: Any) -> None:
    """Write one self-contained HTML page: suggestions, corrections over time, rules, patterns and decisions.

    The page quotes what you typed, so only you can read the file. No file but an earlier report is overwritten.
    """
    if out == "-" and (as_json or open_it):
        raise click.UsageError("`--out -` prints the page, so it goes with neither --json nor --open")
    file = None if out is None or out == "-" else _named(out)  # checked before the logs are read, which takes a while
    if demo:
        options |= demo_options(options)
    with synced(**options) as (workspace, selection):
        if out is None:
            file = default_file(workspace, selection)
        analysis = analyse(workspace, selection)
        contents = gather(workspace, selection, analysis)
        if not contents.sessions:
            say_where_it_looked(workspace, selection, to_stderr=as_json or file is None)
    page = render(contents)
    if file is None:
        click.echo(page.encode(), nl=False)
        return
    save(page, file)
    if as_json:
        print_json(analysis_document(analysis) | _document(contents, file))
    else:
        click.echo(f"Wrote {printable(str(file))}")
        if contents.sessions and not demo:
            click.echo("It quotes what you typed, so read it before you share it.")
    if open_it:
        _open(file)


def _named(out: str) -> Path:
    if not os.path.basename(out):
        raise UserError(f"--out needs the name of a file, such as {os.path.join(out, 'report.html')}")
    file = Path(os.path.expanduser(out)).absolute()
    check_destination(file)
    return file


def _document(contents: Contents, file: Path) -> Document:
    return {
        "file": printable(str(file)),
        "by_session": [
            {
                "session": count.session,
                "agent": count.agent,
                "started": time_document(count.started),
                "turns": count.turns,
                "corrections": count.corrections,
            }
            for count in contents.sessions
        ],
        "rules": [
            {"id": one.report.rule.id, "text": one.report.rule.text, "verdict": one.report.verdict}
            for one in contents.rules
        ],
    }


def _open(file: Path) -> None:
    import webbrowser

    if not webbrowser.open(file.as_uri()):
        warn("found no browser to open it in")
