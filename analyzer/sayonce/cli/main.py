"""Find the command, load only that one, and turn errors into exit statuses."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module

import click

from sayonce import __version__
from sayonce.cli.start import COMMANDS, help_text
from sayonce.system.errors import StoreReplaced, UserError
from sayonce.system.runtime import tune_process

_HIDDEN = ("catch-up", "reply", "relay")  # run by the plugin's hooks
# Not run again by themselves after damage to the store: they use up their input, or would take a second step.
_UNREPEATABLE = ("review", "propose", "undo", *_HIDDEN)
_INTERRUPTED = 130


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS and cmd_name not in _HIDDEN:
            return None
        command: click.Command = import_module(f"sayonce.cli.{cmd_name.replace('-', '_')}").command
        return command

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(help_text())

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = args[0] if args else "-"
        own = first in COMMANDS or first in (*_HIDDEN, "-h", "--help", "--version")
        if not own and (first.startswith("-") or os.path.exists(first) or os.sep in first or "." in first):
            args = ["analyze", *args]
        return super().parse_args(ctx, args)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="sayonce")
def cli() -> None:
    """The commands, each loaded when it is run."""
    from sayonce.checks.guard.upgrade import upgrade_guards
    from sayonce.cli.output import warn
    from sayonce.doctor.plugin_folder import keep_current
    from sayonce.system.environment import Environment

    upgrade_guards(Environment.current(), warn)
    keep_current(Environment.current())


def main() -> None:
    tune_process()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # On Windows a pipe would get the code page, though agents and JSON expect UTF-8.
            stream.reconfigure(encoding="utf-8" if os.name == "nt" else None, errors="replace")
    status = run(sys.argv[1:])
    gc.freeze()  # or the interpreter searches all that is left for cycles as it ends
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        status = _invoke(arguments)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return _INTERRUPTED
    except Exception as error:
        message = _explain(error)
        if message is None:
            raise
        from sayonce.cli.output import warn

        warn(message)
        return 1
    return status if isinstance(status, int) else 0


def _invoke(arguments: list[str]) -> object:
    """Where the store is replaced under a command, the command starts again on the new one."""
    attempts = 1 if arguments and arguments[0] in _UNREPEATABLE else 3
    for _ in range(attempts):
        with suppress(StoreReplaced):
            return cli.main(arguments, "sayonce", standalone_mode=False)
    raise UserError("the store was replaced while this command ran; `sayonce doctor` tells why, and you can go on")


def _explain(error: Exception) -> str | None:
    """The line to show for an error that the user can mend; None for a bug."""
    import sqlite3

    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error)
    if isinstance(error, sqlite3.OperationalError):
        return f"cannot use the store: {error}"
    # Python hands over the bytes of such a name or argument as surrogates, which neither SQLite nor JSON takes.
    if isinstance(error, UnicodeEncodeError) and error.encoding == "utf-8":
        return f"{_with_escapes(error.object)} is not valid UTF-8, so sayonce cannot use it"
    if isinstance(error, UnicodeEncodeError):
        return f"{error.object!a} cannot be written in this locale's encoding, {error.encoding}; use a UTF-8 locale"
    if isinstance(error, TypeError) and "not valid UTF-8" in str(error):  # orjson's, which does not tell the text
        return "the name of a memory file or of its folder is not valid UTF-8; rename it"
    return None


def _with_escapes(text: str) -> str:
    try:
        return text.encode(errors="surrogateescape").decode(errors="backslashreplace")
    except UnicodeEncodeError:  # half of a character, as Windows allows
        return text.encode(errors="backslashreplace").decode()
