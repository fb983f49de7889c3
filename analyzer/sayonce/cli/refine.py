"""The step of `analyze` and `review` in which a model reads: by the `reader` setting, or for `--refine`."""

import math
from functools import partial

import click

from sayonce.cli.keyboard import discard_typed_ahead, is_interactive
from sayonce.cli.output import describe_refusal, paragraph, show_status, warn
from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.agreed import agreed_sender, read_all
from sayonce.reading.backlog import Share, backlog, left_out, turns_left
from sayonce.reading.base import Readers
from sayonce.reading.consent import agreed_reader
from sayonce.reading.llm.reader import named_model
from sayonce.reading.readers import readers_named
from sayonce.reading.sending import Sender
from sayonce.store.requests import mark_told
from sayonce.system.errors import UserError
from sayonce.text.terminal import counted

WHAT_IS_SENT = (
    "what you typed, a little of what the agent had just said or done, the rules in your memory files, and "
    "commands that keep failing with the three that ran next (never their output), with secrets redacted."
)
_PATIENCE_SECONDS = 30


def read_as_agreed(workspace: Workspace, selection: Selection) -> None:
    """Read the newest of a long backlog, and leave the rest to later runs."""
    if sender := agreed_sender(workspace, selection, attended=True):
        _read(sender, _PATIENCE_SECONDS)


def run_refine(workspace: Workspace, selection: Selection, wanted: str | None) -> None:
    """Say whose turns will go to whom, send them, and report on stderr."""
    workspace.require_lasting_store()
    readers = _readers(workspace, wanted)
    shares, without = backlog(workspace, selection, readers), left_out(workspace, selection, readers)
    if without:
        no_reader = (
            f"no model of their own to read the turns from {', '.join(without)}; name one that is installed with "
            f"--refine-with, or set refine_command in {workspace.environment.config_file}"
        )
        if not shares:
            raise UserError(no_reader)
        warn(no_reader)
    if not shares:
        warn("nothing is left to refine, so nothing was sent")
        return
    click.echo(paragraph(f"This will send {WHAT_IS_SENT} `sayonce brief` shows the turns."), err=True)
    for share in shares:
        click.echo(paragraph(describe_share(share), "  "), err=True)
    if is_interactive():
        discard_typed_ahead()
        if not click.confirm("Send it?", err=True):
            warn("nothing was sent")
            return
    _read(Sender(workspace, selection, readers, attended=True), math.inf)


def describe_share(share: Share) -> str:
    return (
        f"{counted(share.turns, 'turn')} that you typed in {' and '.join(share.agents)}: to {share.destination}, "
        f"about {round(share.tokens, -2):,} tokens in {counted(share.requests, 'request')}"
    )


def _readers(workspace: Workspace, wanted: str | None) -> Readers:
    if wanted:
        reader = named_model(workspace, wanted)
        return lambda agent: reader
    name = agreed_reader(workspace) or ("command" if workspace.config.refine_command else "agent")
    return readers_named(name, workspace, attended=True)


def _read(sender: Sender, seconds: float) -> None:
    workspace = sender.workspace
    left = partial(turns_left, workspace, sender.selection, sender.readers)
    try:
        outcome = read_all(sender, seconds, lambda name: show_status(f"{counted(left(), 'turn')} to read, by `{name}`"))
    finally:
        show_status("")
    for refusal in outcome.refused:
        warn(f"refused {describe_refusal(refusal.subject, refusal.reason)}")
    for reader, error in outcome.failures.items():
        warn(f"no usable answer from `{reader}`, so the offline reader stands in: {error}")
        mark_told(workspace.db, reader)
    if outcome.stopped:
        warn(f"the offline reader stands in: {outcome.stopped}")
    if outcome.out_of_time and not outcome.failures and (turns := left()):
        warn(f"{counted(turns, 'older turn')} left for the next run; `sayonce --refine` reads on to the end")
