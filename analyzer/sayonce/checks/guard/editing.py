"""Change one entry of a file of guards, and leave the rest as the person wrote it."""

import re
from pathlib import Path
from typing import Any

import tomlkit

from sayonce.checks.form import to_data
from sayonce.checks.guard.changes import Change
from sayonce.checks.guard.file import MAX_GUARDS, Guard, parse
from sayonce.system.errors import UserError
from sayonce.system.files import read_for_writing

_HEADING = "# Rules that sayonce enforces on coding agents. Edit freely; `sayonce guard --list` checks this file.\n"
_ENTRY_START = re.compile(r"^(?=[ \t]*\[\[ *(?:guard|rejected) *\]\])", re.MULTILINE)
_GUARD_START = re.compile(r"[ \t]*\[\[ *guard")


class GuardsFile:
    def __init__(self, path: Path) -> None:
        if path.is_symlink() or path.parent.is_symlink():
            raise UserError(f"{path} is a link, or lies behind one; nothing was changed")
        self.path, self._before = path, read_for_writing(path)
        self._document = self._parsed(self._before or b"")
        self._text = _HEADING if self._before is None else self._before.decode()

    def add(self, guard: Guard) -> None:
        if len(self._document.get("guard", ())) >= MAX_GUARDS:
            raise UserError(f"{self.path} holds {MAX_GUARDS} guards, the most that act; nothing was changed")
        self._append("guard", {"rule": guard.rule, **_switches(guard), **to_data(guard.check)})

    def add_rejected(self, rule: str) -> None:
        if {"rule": rule} not in self._document.get("rejected", ()):
            self._append("rejected", {"rule": rule})

    def update(self, guard: Guard) -> None:
        """Write `agents` and `draft`. The check stays as it is."""
        blocks, index = self._find(guard)
        block = tomlkit.parse(blocks[index])
        for entry in (block["guard"][0], self._document["guard"][guard.number]):
            entry.update(_switches(guard))
            for key in {"agents", "draft"} - set(_switches(guard)):
                entry.pop(key, None)
        blocks[index] = block.as_string()
        self._text = "".join(blocks)

    def remove(self, guard: Guard) -> None:
        blocks, index = self._find(guard)
        lines = blocks[index].splitlines(keepends=True)
        last = max(number for number, line in enumerate(lines) if line.strip()[:1] not in ("", "#"))
        blocks[index] = "".join(lines[last + 1 :]).lstrip("\r\n")  # those comments are about what follows
        self._text = re.sub(r"(?<=\n)\s+\Z", "", "".join(blocks))
        del self._document["guard"][guard.number]

    def change(self) -> Change:
        content = self._text.encode()
        if _entries(self._parsed(content)) != _entries(self._document):
            raise self._too_unusual()
        is_blank = self._text.strip() in ("", _HEADING.strip())
        return Change(self.path, self._before, None if is_blank else content)

    def _append(self, kind: str, entry: dict[str, Any]) -> None:
        if not isinstance(entries := self._document.setdefault(kind, []), list):
            raise self._too_unusual()
        entries.append(entry)
        added = "\n" * (1 if self._text.endswith("\n") else 2) + tomlkit.dumps({kind: [entry]})
        self._text += added.replace("\n", "\r\n") if "\r\n" in self._text else added

    def _find(self, guard: Guard) -> tuple[list[str], int]:
        mark = "\ufeff" * self._text.startswith("\ufeff")
        blocks = [mark, *_ENTRY_START.split(self._text.removeprefix(mark))]
        indexes = [index for index, block in enumerate(blocks) if _GUARD_START.match(block)]
        if len(indexes) != len(self._document["guard"]):
            raise self._too_unusual()
        return blocks, indexes[guard.number]

    def _parsed(self, content: bytes) -> dict[str, Any]:
        try:
            return parse(content)
        except ValueError as error:
            raise UserError(f"cannot change {self.path}: {error}; nothing was changed") from None

    def _too_unusual(self) -> UserError:
        return UserError(f"{self.path} is not a plain series of [[guard]] tables; change it by hand")


def _switches(guard: Guard) -> dict[str, Any]:
    return {key: value for key, value in (("agents", list(guard.agents)), ("draft", guard.draft)) if value}


def _entries(document: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in document.items() if value != []}
