"""Print data to stdout, and warnings and progress to stderr."""

import shutil
import sys
import textwrap
import time
from datetime import datetime
from pathlib import Path

import click
import orjson

from sayonce.model.events import Evidence
from sayonce.suggest.labels import voice_of
from sayonce.text.terminal import one_line

_QUIET_SECONDS = 1.0


def print_json(document: object) -> None:
    """One line of UTF-8, whatever the locale."""
    click.echo(orjson.dumps(document))


def warn(message: str) -> None:
    click.echo(f"sayonce: {one_line(message, 2000)}", err=True)


def paragraph(text: str, indent: str = "", hanging: str | None = None, limit: int = 2000) -> str:
    """Text from a log or a file, made printable and wrapped to the terminal."""
    width = min(shutil.get_terminal_size((100, 24)).columns, 110) - 1
    following = " " * len(indent) if hanging is None else hanging
    return textwrap.fill(
        one_line(text, limit),
        width,
        initial_indent=indent,
        subsequent_indent=following,
        break_long_words=False,
        break_on_hyphens=False,
    )


def safe_line(text: str, limit: int) -> str:
    """Text that has not been through the store, such as a model's."""
    from sayonce.text.redact import redact

    return one_line(redact(text[:5000]), limit)


def describe_refusal(subject: str, reason: str) -> str:
    return f"“{safe_line(subject, 80)}”: {safe_line(reason, 500)}"


def full_path(path: Path | str) -> str:
    return one_line(str(path), 1000)


def short_path(path: Path | str, project: Path) -> str:
    """A path as its owner would name it: within the project, or from the home folder."""
    full = Path(path)
    for folder, prefix in ((project, ""), (Path.home(), "~/")):
        if full.is_relative_to(folder) and full != folder:
            return full_path(prefix + full.relative_to(folder).as_posix())
    return full_path(full)


def day(moment: float | None) -> str:
    return "undated" if moment is None else datetime.fromtimestamp(moment).strftime("%Y-%m-%d")


def quote(evidence: Evidence, indent: str, limit: int = 200, kind: str = "") -> str:
    """Only what the person typed has quotation marks. `kind` is that of the suggestion that cites it."""
    voice, words = voice_of(evidence, kind), one_line(evidence.quote, limit)
    if voice == "file":
        return paragraph(f"{Path(evidence.source).name}:{evidence.line}: {words}", indent)
    shown = {"you": f"“{words}”", "picked": f"you picked: {words}", "agent": f"agent: {words}"}[voice]
    return paragraph(f"{shown} ({evidence.agent}, {day(evidence.time)})", indent)


def show_status(line: str) -> None:
    """Draw a line in place of the last, on a terminal and nowhere else. An empty one clears it."""
    if sys.stderr.isatty():
        click.echo(f"\r{line and one_line(line, shutil.get_terminal_size().columns - 1)}\x1b[K", err=True, nl=False)


class ProgressLine:
    """Says how far a long step is."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS
        self._drawn = False

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *error: object) -> None:
        self._clear()

    def __call__(self, step: str, done: int, total: int) -> None:
        if done >= total:
            self._clear()
        elif time.monotonic() >= self._due:
            show_status(f"{step}: {100 * done // total}%")
            self._drawn, self._due = True, time.monotonic() + 0.1

    def _clear(self) -> None:
        if self._drawn:
            show_status("")
            self._drawn = False
