"""When git first had a memory file's words. `git blame` is not used: it runs the clean filter, whatever the flags."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from sayonce.model.suggestions import MemoryRule
from sayonce.system.git import git_log

MAX_COMMITS = 300


class _Commit(NamedTuple):
    id: str
    time: float
    is_grafted: bool


def written_at(rules: Iterable[MemoryRule]) -> dict[str, float]:
    """When each rule was committed, by its id. A rule that git has no date for is left out."""
    by_file: defaultdict[Path, list[MemoryRule]] = defaultdict(list)
    for rule in rules:
        by_file[rule.file].append(rule)
    times: dict[str, float] = {}
    for file, its_rules in by_file.items():
        undated = {rule.id: _essence(rule.text) for rule in its_rules}
        # The oldest commit of a shallow clone seems to add everything.
        times |= {id: commit.time for id, commit in _origins(file, undated).items() if not commit.is_grafted}
    return times


def commits_at_writing(file: Path, texts: Iterable[str]) -> dict[str, str]:
    """For each text in the file, the commit that wrote it or else the last before the file was saved, if any."""
    words = {text: _words(text) for text in texts}
    commits = {text: commit.id for text, commit in _origins(file, words).items()}
    if len(commits) < len(words):
        saved = git_log(file.parent, "-1", "--format=%H", f"--before={int(file.stat().st_mtime)} +0000").strip()
        return dict.fromkeys(words if saved else (), saved) | commits
    return commits


def _origins(file: Path, sought: Mapping[str, str]) -> dict[str, _Commit]:
    """The last commit that brought each of the words into the file."""
    found: dict[str, _Commit] = {}
    for commit, before, after in _changes(file) if sought else ():
        found |= {
            id: commit for id, words in sought.items() if id not in found and words in after and words not in before
        }
        if len(found) == len(sought):
            break
    return found


def _changes(file: Path) -> Iterator[tuple[_Commit, str, str]]:
    """Each commit, with the file's words before and after it, newest first."""
    whole_file = ("--patch", "--unified=1000000", "--follow", f"--max-count={MAX_COMMITS}")
    log = git_log(file.parent, *whole_file, "--format=%x00%H %at %D", "--", file.name)
    for commit in ("\n" + log).split("\n\0")[1:]:
        header, _, patch = commit.partition("\n")
        if found := re.fullmatch(r"(\w+) (\d+) (.*)", header):
            lines = patch.partition("\n@@")[2].split("\n")[1:]
            before, after = (" ".join(line for line in lines if line[:1] in (" ", sign)) for sign in "-+")
            yield _Commit(found[1], float(found[2]), "grafted" in found[3].split(", ")), _words(before), _words(after)


def _essence(text: str) -> str:
    """The rule without a negation that may have come from the heading above it."""
    return _words(re.sub(r"^(?:Never|Avoid) (?=\S+ )", "", text))


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", text.casefold())) + " "
