"""`sayonce reply`, which the plugin's prompt hook runs. It is not listed in the help."""

import sys
from pathlib import Path

import click
import msgspec

from sayonce.history.workspace import open_workspace
from sayonce.logs.own_output import REPLY
from sayonce.system.errors import UserError
from sayonce.system.git import project_root
from sayonce.text.terminal import one_line
from sayonce.watch.offers import take_reply


class _Event(msgspec.Struct):
    cwd: str
    session_id: str
    prompt: str


@click.command("reply", hidden=True)
def command() -> None:
    """Act on the answer to an offer. Standard input is a JSON object with `cwd`, `session_id` and `prompt`."""
    try:
        event = msgspec.json.decode(sys.stdin.buffer.read(), type=_Event)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UserError(f"`reply` is for the plugin's hook, and takes its event on standard input: {error}") from error
    if not (reply := REPLY.fullmatch(event.prompt)):
        raise UserError('reply "sayonce yes" or "sayonce no"')
    with open_workspace(project_root(Path(event.cwd))) as workspace:
        done = take_reply(workspace, event.session_id, reply[1].lower() == "yes", int(reply[2]) if reply[2] else None)
    click.echo(f"sayonce: {one_line(done, 2000)}".encode())
