"""The files beside the store that can quote a turn: reports, and the plugin's errors and mail."""

from contextlib import suppress
from pathlib import Path

from sayonce.system.environment import Environment
from sayonce.system.files import TEMPORARY_ENDING

SIGNATURE = "<!doctype html>\n<!-- sayonce report -->"


def delete_quoting_files(environment: Environment) -> None:
    hooks = environment.state_folder / "hooks"
    plugins = (
        hooks / "worker.log",
        hooks / "problem.txt",
        *hooks.glob("mail/*/*.line"),
        *hooks.glob("mail/*/*.context"),
    )
    for file in (*filter(_is_report, environment.report_folder.glob("*")), *plugins):
        if not file.is_dir():
            file.unlink(missing_ok=True)


def _is_report(path: Path) -> bool:
    """A page, or what was left of one when saving by any release was cut short. Any other file is the person's own."""
    if path.match(f".*{TEMPORARY_ENDING}") or path.match(".sayonce-*.tmp"):
        return True
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            return file.read(len(SIGNATURE)) == SIGNATURE.encode()
    return False
