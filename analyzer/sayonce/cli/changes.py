"""Show a change to a memory file."""

import shutil
import sys
import textwrap
from collections.abc import Iterable

import click

from sayonce.cli.output import paragraph
from sayonce.text.terminal import one_line, printable

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def print_diff(diff: str, *, with_header: bool = True) -> None:
    """On a terminal, changed lines are wrapped and the lines around them are cut short."""
    width = max(shutil.get_terminal_size().columns - 1, 20)
    lines = printable(diff).removesuffix("\n").split("\n") if diff else []
    for line in lines[:2] if with_header else ():
        click.secho(line, bold=True)
    for line in lines[2 if with_header else 3 :]:
        shown = _fitted(line, width) if sys.stdout.isatty() else line
        click.secho(shown, fg=_COLOURS.get(line[0]), dim=line[0] not in _COLOURS)


def print_notes(notes: Iterable[str], colour: str | None = None) -> None:
    for note in notes:
        click.secho(paragraph(note), fg=colour)


def _fitted(line: str, width: int) -> str:
    if len(line) <= width:
        return line
    if line[0] == " ":
        return " " + one_line(line, width - 1)
    return textwrap.fill(line, width, subsequent_indent="   ", break_on_hyphens=False)
