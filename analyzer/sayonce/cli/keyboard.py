"""Take single keys and edited lines from a terminal, or the same answers one a line from a pipe."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import click

from sayonce.system.errors import UserError
from sayonce.text.terminal import one_line

_END_OF_INPUT = ("", "\x04")


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def discard_typed_ahead() -> None:
    """Keys pressed during a long scan must not answer questions that have not been seen."""
    if is_interactive() and sys.platform != "win32":
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


def ask(prompt: str, answers: Mapping[str, str]) -> str | None:
    """The answer whose key is pressed; None once the input has ended."""
    if not is_interactive():
        return _piped_answer(answers)
    with _single_keys():
        click.echo(prompt, nl=False)
        try:
            # An arrow key or a paste arrives as several characters at once, and matches nothing.
            while (key := _next_key()) not in _END_OF_INPUT:
                if answer := answers.get(key.strip().lower()):
                    return answer
            return None
        finally:
            click.echo("\r\x1b[K", nl=False)


def edit_line(prompt: str, text: str) -> str:
    """Let the person change `text`. An empty answer, or Ctrl-C, gives an empty string."""
    if not is_interactive():
        return _piped_line().strip()
    with suppress(ImportError):  # without readline, the line starts empty
        import readline

        readline.set_startup_hook(lambda: readline.insert_text(text))
    try:
        return input(prompt).strip()
    except (EOFError, KeyboardInterrupt):
        click.echo()
        return ""


def _piped_line() -> str:
    return sys.stdin.readline() if sys.stdin else ""


def _piped_answer(answers: Mapping[str, str]) -> str | None:
    while line := _piped_line():
        word = line.strip().lower()
        if word in answers or word in answers.values():
            return answers.get(word, word)
        if word:
            raise UserError(f"{one_line(word, 40)!r} is no answer here; give one of {', '.join(answers)} on each line")
    return None


def _next_key() -> str:
    if sys.platform == "win32":
        return click.getchar()
    return os.read(sys.stdin.fileno(), 4096).decode(errors="replace")


@contextmanager
def _single_keys() -> Iterator[None]:
    # click.getchar switches modes only after the prompt is out, and drops a key pressed in between.
    if sys.platform == "win32":
        yield
        return
    import termios
    import tty

    settings = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin, termios.TCSANOW)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, settings)
