"""The `--refine` step of `sayonce analyze`."""

from collections.abc import Sequence

import click

from sayonce.cli.keyboard import discard_typed_ahead, is_interactive
from sayonce.cli.output import paragraph, warn
from sayonce.cli.propose import describe
from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.llm.brief import make_brief
from sayonce.reading.llm.candidates import Page
from sayonce.reading.llm.clients import Client, find_client
from sayonce.reading.llm.propose import require_lasting_store
from sayonce.reading.llm.refine import prompt_for, refine
from sayonce.system.errors import UserError
from sayonce.text.redact import redact
from sayonce.text.terminal import counted


def run_refine(workspace: Workspace, selection: Selection, wanted: str | None) -> None:
    """Say what will be sent, send it, and report on stderr. If the model fails, the local suggestions still stand."""
    require_lasting_store(workspace)
    brief = make_brief(workspace, selection)
    if not brief.pages:
        warn("nothing is left to refine, so nothing was sent")
        return
    client = find_client(workspace.environment, workspace.config, wanted, list(brief.read.agents))
    click.echo(paragraph(_announcement(brief.pages, client)), err=True)
    if is_interactive():
        discard_typed_ahead()
        if not click.confirm("Send it?", err=True):
            warn("nothing was sent")
            return
    done = 0
    try:
        for done, outcome in enumerate(refine(workspace, brief.pages, client), 1):
            for refusal in outcome.refused:
                warn(f"refused {describe(refusal)}")
            result = f"{counted(len(outcome.proposed), 'rule')} proposed, {len(outcome.dismissed):,} dismissed"
            click.echo(f"Request {done} of {len(brief.pages)}: {result}.", err=True)
    except UserError as error:
        left = "the rest of the suggestions" if done else "the suggestions"
        warn(f"no usable answer from `{redact(client.label)}`, so {left} are as they were: {error}")


def _announcement(pages: Sequence[Page], client: Client) -> str:
    turns = len({quote.turn.key for page in pages for candidate in page.candidates for quote in candidate.quotes})
    kilobytes = -(-sum(len(prompt_for(page).encode(errors="replace")) for page in pages) // 1000)
    return (
        f"This will send to `{redact(client.label)}`, and so to its model: {counted(turns, 'turn')} that you typed, "
        f"what the agent had just said or done, and the rules in your memory files, with secrets redacted "
        f"({kilobytes:,} KB in {counted(len(pages), 'request')}). `sayonce brief` shows the text."
    )
