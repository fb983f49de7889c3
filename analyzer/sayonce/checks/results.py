"""The checks of the written rules, and what they find in the stored sessions.

The checks take longer to load than to look up, so they are imported only once a rule or a session is new.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from sayonce import __version__
from sayonce.checks.guard import PERSONAL_FILE, SHARED_FILE
from sayonce.history.workspace import Workspace
from sayonce.model.build import digest
from sayonce.model.checks import CHECKS_VERSION, Answer, Form, Replay
from sayonce.model.events import Session
from sayonce.model.suggestions import MemoryRule
from sayonce.store import checks as stored
from sayonce.store import codec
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
    from sayonce.checks.check import Uncheckable
    from sayonce.checks.form import from_data

    forms = forms_of(workspace, rules)
    return {id: Uncheckable(form) if isinstance(form, str) else from_data(form) for id, form in forms.items()}


def forms_of(workspace: Workspace, rules: Sequence[MemoryRule]) -> dict[str, Form | str]:
    """By a rule's id, its check as data, or the reason why it has none."""
    asked = {rule.id: codec.encode((rule.text, rule.paths, rule.occasion)).decode() for rule in rules}
    compiled = cached(workspace.db, _VERSION, asked.values(), Answer, _compile)
    return {id: compiled[rule].form or compiled[rule].reason for id, rule in asked.items()} | _guards(workspace, rules)


def has_guards(workspace: Workspace) -> bool:
    return any((workspace.project / name).exists() for name in (SHARED_FILE, PERSONAL_FILE))


def _guards(workspace: Workspace, rules: Sequence[MemoryRule]) -> dict[str, Form]:
    """A guard's check comes first, since the person may have written or edited it."""
    if not has_guards(workspace):
        return {}
    from sayonce.checks.form import to_data
    from sayonce.checks.guard.status import project_guards

    checks = {guard.rule: guard.check for guard in project_guards(workspace.project)}
    return {rule.id: to_data(checks[rule.text]) for rule in rules if rule.text in checks}


def _compile(rule: str) -> Answer:
    from sayonce.checks.check import Check
    from sayonce.checks.compile.compiler import compile_rule
    from sayonce.checks.form import to_data

    check = compile_rule(*codec.decode(rule, tuple[str, tuple[str, ...], str]))
    return Answer(to_data(check)) if isinstance(check, Check) else Answer({}, check.reason)


def replay_rules(
    workspace: Workspace, sessions: Sequence[SessionRow], rules: Sequence[MemoryRule], *, with_occasions: bool
) -> dict[str, dict[int, Replay]]:
    """For each checkable rule's id, what was found in each session where anything was, in the sessions' order."""
    db, forms = workspace.db, {id: form for id, form in forms_of(workspace, rules).items() if not isinstance(form, str)}
    keys = {id: digest(_VERSION, form) for id, form in forms.items()}  # rules with the same check share one
    if not (by_key := {keys[id]: form for id, form in forms.items()}):
        return {}
    checks = digest(workspace.project, *sorted(by_key))
    analyses = stored.analysis_ids(db, (row.id for row in sessions))
    known = stored.load_results(db, analyses.values(), checks, with_occasions=with_occasions)
    results = {id: known[analysis] for id, analysis in analyses.items() if analysis in known}

    unchecked = largest_first((row for row in sessions if row.id not in results), lambda row: row.turns)
    work = ((load_session(db, row.id), by_key, str(workspace.project)) for row in unchecked)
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


def _replay(work: tuple[Session, Mapping[str, Form], str]) -> dict[str, Replay]:
    from sayonce.checks.form import from_data
    from sayonce.checks.replay import replay_each

    session, forms, root = work
    return dict(zip(forms, replay_each(map(from_data, forms.values()), session, root), strict=True))
