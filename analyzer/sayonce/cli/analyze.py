"""`sayonce analyze`, which is also plain `sayonce`."""

from typing import Any

import click

from sayonce.cli.documents import analysis_document
from sayonce.cli.options import json_option, selection_options, synced
from sayonce.cli.output import print_json
from sayonce.cli.summary import print_analysis, read_summary, say_where_it_looked
from sayonce.pipeline.analysis import analyse


@click.command("analyze")
@selection_options
@json_option
def command(as_json: bool, **options: Any) -> None:
    """Read what is new, then show pending suggestions, patterns and a summary.

    With no PATH, the logs are those of the current project, from every supported agent. A PATH is a log, a folder
    of logs or an export archive.
    """
    with synced(**options) as (workspace, selection):
        analysis = analyse(workspace, selection)
        if not analysis.read.turns:
            say_where_it_looked(workspace, selection, to_stderr=as_json)
        if as_json:
            print_json(analysis_document(analysis))
        elif analysis.read.turns:
            print_analysis(analysis, workspace)
        elif analysis.read.skipped_lines or analysis.read.headless_sessions:
            click.echo(read_summary(analysis.read))
