"""The checks of the written rules, and what they find in the stored sessions.

The checks take longer to load than to look up, so they are imported only once a rule or a session is new.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from sayonce import __version__
from sayonce.history.workspace import Workspace
from sayonce.model.build import digest
from sayonce.model.checks import CHECKS_VERSION, Replay
from sayonce.model.events import Session
from sayonce.model.suggestions import MemoryRule
from sayonce.store import checks as stored
from sayonce.store.cache import cached
from sayonce.store.logs import load_session
from sayonce.store.sessions import SessionRow
from sayonce.system.workers import largest_first, spread, workers_for

if TYPE_CHECKING:
    from sayonce.checks.check import Check, Uncheckable

TURNS_WORTH_A_PROCESS = 2_000
_VERSION = f"checks {__version__}/{CHECKS_VERSION}"


def checks_of(workspace: Workspace, rules: Sequence[MemoryRule]) -> "dict[str, Check | Uncheckable]":
    """Each rule's check, by the rule's id."""
    from sayonce.checks.check import Check, Uncheckable
    from sayonce.checks.compile.compiler import compile_rule

    checks = {rule.id: compile_rule(rule.text) for rule in rules}
    checkable = [rule for rule in rules if isinstance(checks[rule.id], Check)]
    limited = Uncheckable("it applies only while the agent works on certain paths")
    return checks | {rule.id: limited for rule in checkable if rule.paths}


def check_keys(workspace: Workspace, rules: Sequence[MemoryRule]) -> dict[str, str]:
    """By the id of each checkable rule, a key that it shares with the rules that have the same check."""
    keys = cached(workspace.db, _VERSION, (rule.text for rule in rules), str, _check_key)
    return {rule.id: keys[rule.text] for rule in rules if keys[rule.text] and not rule.paths}


def _check_key(rule: str) -> str:
    from sayonce.checks.check import Check
    from sayonce.checks.compile.compiler import compile_rule

    check = compile_rule(rule)
    return digest(_VERSION, check) if isinstance(check, Check) else ""


def replay_rules(
    workspace: Workspace, sessions: Sequence[SessionRow], rules: Sequence[MemoryRule], *, with_occasions: bool
) -> dict[str, dict[int, Replay]]:
    """For each checkable rule's id, what was found in each session where anything was, in the sessions' order."""
    db, keys = workspace.db, check_keys(workspace, rules)
    texts = {keys[rule.id]: rule.text for rule in rules if rule.id in keys}
    if not texts:
        return {}
    checks, analyses = digest(workspace.project, *sorted(texts)), stored.analysis_ids(db, (row.id for row in sessions))
    known = stored.load_results(db, analyses.values(), checks, with_occasions=with_occasions)
    results = {id: known[analysis] for id, analysis in analyses.items() if analysis in known}

    unchecked = largest_first((row for row in sessions if row.id not in results), lambda row: row.turns)
    work = ((load_session(db, row.id), texts, str(workspace.project)) for row in unchecked)
    replays = spread(_replay, work, workers_for(sum(row.turns for row in unchecked), TURNS_WORTH_A_PROCESS))
    for done, (row, fresh) in enumerate(zip(unchecked, replays, strict=True), 1):
        stored.save_results(db, analyses.get(row.id, 0), checks, fresh)
        results[row.id] = fresh
        workspace.progress("Checking rules", done, len(unchecked))

    by_check: defaultdict[str, dict[int, Replay]] = defaultdict(dict)
    for row in sessions:
        for key, replay in results[row.id].items():
            by_check[key][row.id] = replay
    return {id: by_check[key] for id, key in keys.items()}


def _replay(work: tuple[Session, Mapping[str, str], str]) -> dict[str, Replay]:
    from sayonce.checks.check import Check
    from sayonce.checks.compile.compiler import compile_rule
    from sayonce.checks.replay import replay_each

    session, texts, root = work
    checks = {key: check for key, text in texts.items() if isinstance(check := compile_rule(text), Check)}
    return dict(zip(checks, replay_each(checks.values(), session, root), strict=True))
