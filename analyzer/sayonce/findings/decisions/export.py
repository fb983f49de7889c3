"""Export decisions as Markdown files into a folder that may hold other records too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sayonce.findings.decisions.madr import file_name, read_stamp, render
from sayonce.model.decisions import Decision
from sayonce.system.errors import UserError
from sayonce.system.files import replace_file

_NUMBERED = re.compile(r"(\d{3,4})-(?!\d\d-\d\d)")  # a record's number, which a date is not
_LARGEST_RECORD = 1_000_000


@dataclass(slots=True)
class Export:
    written: list[Path] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)
    edited: list[Path] = field(default_factory=list)  # by hand, and so left alone


def export_records(decisions: Sequence[Decision], folder: Path) -> Export:
    """Write one file for each decision. Only a file that an earlier export wrote, and nobody edited, is replaced."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return _export(decisions, folder)
    except FileExistsError as error:
        raise UserError(f"cannot export to {folder}: {error.filename} is a file that already exists") from error
    except OSError as error:
        raise UserError(f"cannot export to {folder}: {error.strerror}") from error


def _export(decisions: Sequence[Decision], folder: Path) -> Export:
    entries = sorted(folder.iterdir())
    ours = _earlier_records(entries)
    names = {id: path.name for id, (path, _, _) in ours.items()}
    number = max((int(found[1]) for path in entries if (found := _NUMBERED.match(path.name))), default=0)
    for decision in decisions:
        if decision.id not in names:
            number += 1
            names[decision.id] = file_name(decision, number)
    export = Export()
    for decision in {decision.id: decision for decision in decisions}.values():
        path, content = folder / names[decision.id], render(decision, names).encode(errors="replace")
        _, old, intact = ours.get(decision.id, (path, None, True))
        if not intact:
            export.edited.append(path)
        elif old and old.replace(b"\r\n", b"\n") == content:
            export.unchanged.append(path)
        else:
            replace_file(path, content, expected=old)
            export.written.append(path)
    return export


def _earlier_records(entries: list[Path]) -> dict[str, tuple[Path, bytes, bool]]:
    """By decision id: the file, its content, and whether it is as it was written."""
    found = {}
    for path in entries:
        if path.suffix == ".md" and path.is_file() and path.stat().st_size < _LARGEST_RECORD:
            content = path.read_bytes()
            if stamp := read_stamp(content.decode(errors="replace")):
                found[stamp[0]] = path, content, stamp[1] and not path.is_symlink()
    return found
