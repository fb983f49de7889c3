"""Build a made-up home folder with projects and agents' logs: `python bench/history.py FOLDER --megabytes 50`."""

import argparse
import os
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from random import Random

import orjson
from sessions import BriefSession, ClaudeSession, CodexSession, Record
from wording import Wording

MEGABYTE = 10**6
_START = 1_704_100_000  # January 2024
_SECONDS_APART = 6 * 3600
_CODEX_SHARE = 0.1
_NEW_SESSION_TURNS = 8
_BRIEF_SESSION_TURNS = 10
_MEMORY = """# Rules

- Use pnpm, never npm.
- Never run `git push --force`.
- Do not edit files under `vendor/`.
- Run `pnpm test` before committing.
- Never use `console.log`.
- Keep functions short, and name them for what they do.
"""


def project_folder(home: Path, number: int) -> Path:
    return home / "code" / f"project{number}"


def build_history(home: Path, megabytes: float, projects: int, seed: int) -> str:
    """Deal sessions out to the projects in turn until the logs reach the size, and describe what was written."""
    for number in range(projects):
        _make_project(home, number)
    random = Random(seed)
    wording = Wording(random)
    lengths: Counter[int] = Counter()
    size = sessions = turns = 0
    while size < megabytes * MEGABYTE:
        kind = CodexSession if random.random() < _CODEX_SHARE else ClaudeSession
        session = kind(random, wording, project_folder(home, sessions % projects), _START + sessions * _SECONDS_APART)
        typed = min(wording.size(4, 1), 80)
        written = _write(session.path(home), session.records(typed))
        lengths.update(written)
        size, sessions, turns = size + sum(written), sessions + 1, turns + typed
    return (
        f"{size / MEGABYTE:.0f} MB, {projects} projects, {sessions} sessions, {turns} typed turns; "
        f"lines: median {_percentile(lengths, 50)} B, 99th percentile {_percentile(lengths, 99)} B, "
        f"{sum(count for length, count in lengths.items() if length > MEGABYTE)} over 1 MB"
    )


def add_session(home: Path, number: int) -> None:
    """Add a session to the first project. One number gives the same conversation in every history."""
    random = Random(f"new session {number}")
    start = _START + (3000 + number) * _SECONDS_APART
    session = ClaudeSession(random, Wording(random), project_folder(home, 0), start)
    _write(session.path(home), session.records(_NEW_SESSION_TURNS))


def build_long_history(home: Path, turns: int) -> str:
    """One project of many typed turns with few tool calls, which takes little room."""
    _make_project(home, 0)
    random = Random("brief sessions")
    wording = Wording(random)
    for number in range(turns // _BRIEF_SESSION_TURNS):
        session = BriefSession(random, wording, project_folder(home, 0), _START + number * _SECONDS_APART // 10)
        _write(session.path(home), session.records(_BRIEF_SESSION_TURNS))
    return f"{turns} typed turns in one project"


def write_rules(home: Path, count: int) -> None:
    """Replace the first project's rules. A tenth of them can be checked against tool calls."""
    wording = Wording(Random(count))
    templates = (*["In `{file}`, keep {name} apart from the {part}."] * 9, "Never edit `{file}`.")
    rules = (templates[number % len(templates)].format_map(wording) for number in range(count))
    (project_folder(home, 0) / "CLAUDE.md").write_text("".join(f"- {rule}\n" for rule in rules))


def _make_project(home: Path, number: int) -> None:
    (project_folder(home, number) / ".git").mkdir(parents=True)
    memory = project_folder(home, number) / "CLAUDE.md"
    memory.write_text(_MEMORY)
    os.utime(memory, (_START, _START))


def _write(path: Path, records: Iterable[Record]) -> list[int]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        return [file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)) for record in records]


def _percentile(counts: Counter[int], percent: int) -> int:
    values, wanted = sorted(counts), counts.total() * percent / 100
    reached = accumulate(counts[value] for value in values)
    return next(value for value, count in zip(values, reached, strict=True) if count >= wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--megabytes", type=float, default=250)
    parser.add_argument("--projects", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--add-session", type=int, metavar="NUMBER", help="only add one session to a built history")
    parser.add_argument("--write-rules", type=int, metavar="COUNT", help="only write rules in a built history")
    parser.add_argument("--brief-turns", type=int, help="make one project of this many turns, with few tool calls")
    options = parser.parse_args()
    if options.add_session is not None:
        add_session(options.folder.resolve(), options.add_session)
    elif options.write_rules:
        write_rules(options.folder.resolve(), options.write_rules)
    elif options.folder.exists() and any(options.folder.iterdir()):
        parser.error(f"{options.folder} is not empty")
    elif options.brief_turns:
        print(build_long_history(options.folder.resolve(), options.brief_turns))
    else:
        print(build_history(options.folder.resolve(), options.megabytes, options.projects, options.seed))


if __name__ == "__main__":
    main()
