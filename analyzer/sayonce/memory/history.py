"""What git knows about a memory file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from sayonce.model.suggestions import MemoryRule
from sayonce.system.git import run_git

MAX_COMMITS = 300

# `git blame` is not used because it runs the clean filter, which no flag turns off.
_LOG = ("log", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-notes", "--no-color", "--text")


def written_at(rules: Iterable[MemoryRule]) -> dict[str, float]:
    """When each rule was committed, by its id. A rule that git has no date for is left out."""
    by_file: defaultdict[Path, list[MemoryRule]] = defaultdict(list)
    for rule in rules:
        by_file[rule.file].append(rule)
    times = {}
    for file, its_rules in by_file.items():
        undated = {rule.id: _essence(rule.text) for rule in its_rules}
        for time, before, after in _changes(file):
            for id, words in list(undated.items()):
                if words in after and words not in before:
                    times[id] = time
                    del undated[id]
    return times


def is_tracked(file: Path) -> bool:
    return bool(run_git(file.parent, "ls-files", "--", file.name))


def _changes(file: Path) -> Iterator[tuple[float, str, str]]:
    """Each commit's time, with the file's words before and after it, newest first."""
    whole_file = ("--patch", "--unified=1000000", "--follow", f"--max-count={MAX_COMMITS}")
    log = run_git(file.parent, *_LOG, *whole_file, "--format=%x00%at %D", "--", file.name)
    for commit in ("\n" + log).split("\n\0")[1:]:
        header, _, patch = commit.partition("\n")
        time, _, labels = header.partition(" ")
        # The oldest commit of a shallow clone seems to add everything.
        if time.isdigit() and "grafted" not in labels.split(", "):
            lines = patch.partition("\n@@")[2].split("\n")[1:]
            before, after = (" ".join(line for line in lines if line[:1] in (" ", sign)) for sign in "-+")
            yield float(time), _words(before), _words(after)


def _essence(text: str) -> str:
    """The rule without a negation that may have come from the heading above it."""
    return _words(re.sub(r"^(?:Never|Avoid) (?=\S+ )", "", text))


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", text.casefold())) + " "
