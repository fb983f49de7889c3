"""When each rule was written."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from sayonce.history.workspace import Workspace
from sayonce.model.build import digest
from sayonce.model.suggestions import MemoryRule
from sayonce.store.cache import cached
from sayonce.store.edits import written_times


def with_dates(workspace: Workspace, rules: Sequence[MemoryRule], *, refresh: bool = False) -> list[MemoryRule]:
    """The rules with `written` set from the journal, or else from git. Pass all the rules of a file together."""
    journal = written_times(workspace.db)
    dates: dict[str, float] = {}
    for file, of_file in groupby(sorted(rules, key=lambda rule: rule.file), lambda rule: rule.file):
        its_rules = list(of_file)
        dates |= _from_git(its_rules) if refresh else _from_git_once(workspace, file, its_rules)
    return [replace(rule, written=journal.get((rule.file, rule.text), dates.get(rule.id))) for rule in rules]


def _from_git_once(workspace: Workspace, file: Path, rules: list[MemoryRule]) -> dict[str, float]:
    reflogs = (folder / ".git" / "logs" / "HEAD" for folder in file.parents)
    stamp = digest(file, *(rule.id for rule in rules), *map(changed_at, (file, *reflogs)))
    return cached(workspace.db, "dates", [stamp], dict[str, float], lambda _: _from_git(rules))[stamp]


def _from_git(rules: list[MemoryRule]) -> dict[str, float]:
    from sayonce.memory.history import written_at

    return written_at(rules)


def changed_at(path: Path) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0
