"""Save the page, which quotes the person: whole or not at all, for them alone, and never over another file."""

import stat
from pathlib import Path

from sayonce.history.quoting_files import SIGNATURE
from sayonce.system.errors import UserError
from sayonce.system.files import real_path, write_private

# An agent would load the page as its memory or settings, or sayonce would read it as a log.
_OTHER_ENDINGS = (".md", ".mdc", ".markdown", ".txt", "rules", ".json", ".jsonl", ".toml", ".yaml", ".yml")


def check_destination(path: Path) -> Path:
    """The file that `path` leads to, provided that the page may go there."""
    real = real_path(path)
    try:
        problem = _problem(path, real)
    except OSError as error:
        problem = str(error.strerror)
    if problem:
        raise UserError(f"cannot write the report to {path}: {problem}")
    return real


def save(page: str, path: Path) -> None:
    try:
        write_private(check_destination(path), page.encode())
    except OSError as error:
        raise UserError(f"cannot write the report to {path}: {error.strerror}; choose another --out") from error


def _problem(path: Path, real: Path) -> str:
    if path.is_dir():
        return "it is a folder; name a file, such as report.html"
    if not real.parent.is_dir():
        return f"there is no folder {real.parent}"
    if any(name.lower().endswith(_OTHER_ENDINGS) for name in (path.name, real.name)):
        return "that is the name of a memory file, a log or settings; end it in .html"
    try:
        status = path.stat()
    except FileNotFoundError:
        return "it is a link that leads nowhere" if path.is_symlink() else ""
    if not stat.S_ISREG(status.st_mode):
        return "it is not a regular file; `--out -` prints the page"
    with real.open("rb") as file:
        if file.read(len(SIGNATURE)) not in (b"", SIGNATURE.encode()):
            return "it exists and is no sayonce report; remove it or choose another name"
    return "" if status.st_mode & stat.S_IWUSR else "it is read-only"
