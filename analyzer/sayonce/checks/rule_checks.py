"""The checks and dates of the written rules, and what the checks find in the stored sessions.

The checks take longer to load than to look up, so they are imported only once a rule or a session is new.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from sayonce import __version__
from sayonce.history.workspace import Workspace
from sayonce.memory.targets import conditional_files
from sayonce.model.adherence import CHECKS_VERSION, Replay
from sayonce.model.build import digest
from sayonce.model.events import Session
from sayonce.model.suggestions import MemoryRule
from sayonce.store import adherence as stored
from sayonce.store import codec
from sayonce.store.derived import SessionRow
from sayonce.store.edits import written_times
from sayonce.store.logs import load_session
from sayonce.store.violations import Violations, checked_sessions, load_violations
from sayonce.system.workers import largest_first, spread, workers_for

if TYPE_CHECKING:
    from sayonce.checks.check import Check, Uncheckable

TURNS_WORTH_A_PROCESS = 2_000


def checks_of(workspace: Workspace, rules: Sequence[MemoryRule]) -> "dict[str, Check | Uncheckable]":
    """Each rule's check, by the rule's id."""
    from sayonce.checks.check import Check, Uncheckable
    from sayonce.checks.compile.compiler import compile_rule

    checks = {rule.id: compile_rule(rule.text) for rule in rules}
    checkable = [rule for rule in rules if isinstance(checks[rule.id], Check)]
    conditional = conditional_files(workspace.environment, workspace.project) if checkable else set()
    limited = Uncheckable("its file applies only while the agent works on certain paths")
    return checks | {rule.id: limited for rule in checkable if rule.file in conditional}


def check_keys(workspace: Workspace, rules: Sequence[MemoryRule]) -> dict[str, str]:
    """By the id of each checkable rule, a key that it shares with the rules that have the same check."""
    names = {rule.text: digest(__version__, CHECKS_VERSION, rule.text) for rule in rules}
    keys = stored.load_check_keys(workspace.db, names.values())
    if missing := [text for text, name in names.items() if name not in keys]:
        from sayonce.checks.check import Check
        from sayonce.checks.compile.compiler import compile_rule

        checks = {names[text]: compile_rule(text) for text in missing}
        new = {
            name: digest(__version__, CHECKS_VERSION, check) if isinstance(check, Check) else ""
            for name, check in checks.items()
        }
        stored.save_check_keys(workspace.db, new)
        keys |= new
    checkable = [rule for rule in rules if keys[names[rule.text]]]
    conditional = conditional_files(workspace.environment, workspace.project) if checkable else set()
    return {
        rule.id: digest(workspace.project, keys[names[rule.text]]) for rule in checkable if rule.file not in conditional
    }


def find_violations(
    workspace: Workspace,
    sessions: Sequence[SessionRow],
    rules: Sequence[MemoryRule],
    keys: Mapping[str, str],
    *,
    with_occasions: bool,
) -> dict[str, dict[int, Replay]]:
    """For each checkable rule's id, what was found in each session. Only what is not stored yet is worked out."""
    texts = {keys[rule.id]: rule.text for rule in rules if rule.id in keys}
    if not texts:
        return {}
    analyses = stored.analysis_ids(workspace.db, [session.id for session in sessions])
    known = stored.load_results(workspace.db, analyses.values(), with_occasions=with_occasions)
    found: dict[str, dict[int, Replay]] = {key: {} for key in texts}
    unchecked = []
    for row in sessions:
        missing = {}
        for key, text in texts.items():
            if (result := known.get((analyses.get(row.id, 0), key))) is None:
                missing[key] = text
            found[key][row.id] = result or Replay()
        if missing:
            unchecked.append((row, missing))
    for done, (row, fresh) in enumerate(_replay_all(workspace, unchecked), 1):
        stored.save_results(workspace.db, analyses.get(row.id, 0), fresh, texts)
        for key, result in fresh.items():
            found[key][row.id] = result
        workspace.progress("Checking rules", done, len(unchecked))
    return {id: found[key] for id, key in keys.items()}


def violations_of(
    workspace: Workspace, sessions: Sequence[SessionRow], rules: Sequence[MemoryRule], keys: Mapping[str, str]
) -> dict[str, Violations]:
    """For every rule's id, the violations that `find_violations` finds, in the order of the sessions."""
    checked = checked_sessions(workspace.db, [row.id for row in sessions], set(keys.values()))
    found = load_violations(workspace.db, checked)
    unchecked = [row for row in sessions if row.id not in checked]
    for id, replays in find_violations(workspace, unchecked, rules, keys, with_occasions=False).items():
        fresh = {session: codec.encode(replay.violations) for session, replay in replays.items() if replay.violations}
        found.setdefault(keys[id], {}).update(fresh)
    in_order = {
        key: Violations.in_results(by_session[row.id] for row in sessions if row.id in by_session)
        for key, by_session in found.items()
    }
    return {rule.id: in_order.get(keys.get(rule.id, ""), Violations()) for rule in rules}


def _replay_all(
    workspace: Workspace, work: Sequence[tuple[SessionRow, Mapping[str, str]]]
) -> Iterator[tuple[SessionRow, dict[str, Replay]]]:
    """`work` holds sessions, each with the rules to check it against, by their keys."""
    workers = workers_for(sum(row.turns for row, _ in work), TURNS_WORTH_A_PROCESS)
    work = largest_first(work, lambda item: item[0].turns)
    loaded = ((load_session(workspace.db, row.id), texts, str(workspace.project)) for row, texts in work)
    return zip((row for row, _ in work), spread(_replay, loaded, workers), strict=True)


def _replay(work: tuple[Session, Mapping[str, str], str]) -> dict[str, Replay]:
    from sayonce.checks.check import Check
    from sayonce.checks.compile.compiler import compile_rule
    from sayonce.checks.replay import replay_each

    session, texts, root = work
    checks = {key: check for key, text in texts.items() if isinstance(check := compile_rule(text), Check)}
    return dict.fromkeys(texts, Replay()) | dict(zip(checks, replay_each(checks.values(), session, root), strict=True))


def with_dates(workspace: Workspace, rules: Sequence[MemoryRule], *, refresh: bool = False) -> list[MemoryRule]:
    """The rules with `written` set from the journal, or else from git. Pass all the rules of a file together."""
    journal = written_times(workspace.db)
    dates: dict[str, float] = {}
    for file, its_rules in groupby(sorted(rules, key=lambda rule: rule.file), lambda rule: rule.file):
        dates |= _git_dates(workspace, file, list(its_rules), refresh)
    return [replace(rule, written=journal.get((rule.file, rule.text), dates.get(rule.id))) for rule in rules]


def _git_dates(workspace: Workspace, file: Path, rules: list[MemoryRule], refresh: bool) -> dict[str, float]:
    reflogs = (folder / ".git" / "logs" / "HEAD" for folder in file.parents)
    stamp = digest(*(rule.id for rule in rules), *map(_changed_at, (file, *reflogs)))
    dates = None if refresh else stored.load_dates(workspace.db, str(file), stamp)
    if dates is None:
        from sayonce.memory.history import written_at

        dates = written_at(rules)
        stored.save_dates(workspace.db, str(file), stamp, dates)
    return dates


def _changed_at(path: Path) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0
