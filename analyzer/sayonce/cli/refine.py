"""The `--refine` step of `sayonce analyze`."""

import click

from sayonce.analysis import totals
from sayonce.cli.keyboard import discard_typed_ahead, is_interactive
from sayonce.cli.output import describe_refusal, paragraph, warn
from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.llm.answer import SCHEMA
from sayonce.reading.llm.clients import find_client
from sayonce.reading.llm.reader import ModelReader, pages_of, request_for
from sayonce.reading.run import read_changed
from sayonce.reading.unread import known_rules, read_with, unread_turns
from sayonce.system.errors import UserError
from sayonce.text.redact import redact
from sayonce.text.terminal import counted


def run_refine(workspace: Workspace, selection: Selection, wanted: str | None) -> None:
    """Say what will be sent, send it, and report on stderr. If the model fails, the offline reader stands in."""
    workspace.require_lasting_store()
    turns = size = requests = 0
    for project in workspace.projects(selection):
        known = known_rules(project)
        for page in pages_of(unread_turns(project, selection)):
            turns, requests = turns + len(page), requests + 1
            size += len(request_for(page, known).encode(errors="replace"))
    if not turns:
        warn("nothing is left to refine, so nothing was sent")
        return
    client = find_client(workspace.environment, workspace.config, wanted, list(totals(workspace, selection).agents))
    notice = (
        f"This will send to `{redact(client.label)}`, and so to its model: {counted(turns, 'turn')} that you typed, "
        f"what the agent had just said or done, and the rules in your memory files, with secrets redacted "
        f"({-(-size // 1000):,} KB in {counted(requests, 'request')}). `sayonce brief` shows the text."
    )
    click.echo(paragraph(notice), err=True)
    if is_interactive():
        discard_typed_ahead()
        if not click.confirm("Send it?", err=True):
            warn("nothing was sent")
            return
    reader = ModelReader(lambda prompt: client.ask(prompt, SCHEMA).text)
    try:
        for done, batch in enumerate(read_with(workspace, selection, reader), 1):
            for refusal in batch.refused:
                warn(f"refused {describe_refusal(refusal.subject, refusal.reason)}")
            workspace.progress("Reading turns", done, requests)
    except UserError as error:
        warn(f"no usable answer from `{redact(client.label)}`, so the offline reader stands in: {error}")
    for project in workspace.projects(selection):
        read_changed(project)
