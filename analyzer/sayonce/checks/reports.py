"""Whether the written rules are being kept, and what to suggest for those that are not."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations

from sayonce.checks.rule_checks import check_keys, checks_of, find_violations, violations_of, with_dates
from sayonce.checks.tally import Observed, is_since, periods, verdict_of
from sayonce.findings.compare import relate, sides
from sayonce.findings.known import directive_of, restatements, same_rule
from sayonce.history.workspace import Selection, Workspace
from sayonce.memory.limits import size_warnings
from sayonce.model.adherence import Replay, RuleReport
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.model.topics import Mention
from sayonce.reading.written import written_rules
from sayonce.store.derived import SessionRow, load_mentions
from sayonce.suggest.failing import strengthening


def rule_reports(workspace: Workspace, selection: Selection | None = None) -> list[RuleReport]:
    """A report on each of the project's and the user's rules, in file order, over the selected sessions."""
    from sayonce.checks.check import Check

    selection = selection or Selection()
    rules = with_dates(workspace, written_rules(workspace), refresh=True)
    if not rules:
        return []
    sessions = [session for session in workspace.sessions() if selection.has_session(session)]
    mentions = [item for item in load_mentions(workspace.db, sessions) if selection.has_evidence(item.evidence)]
    checks = checks_of(workspace, rules)
    found = find_violations(workspace, sessions, rules, check_keys(workspace, rules), with_occasions=True)
    duplicates, contradictions = _related(rules)
    warnings = size_warnings(workspace.environment, workspace.project)
    reports = []
    for rule in rules:
        check, replays = checks[rule.id], found.get(rule.id, {})
        observed = [_observed(session, replays.get(session.id), selection) for session in sessions]
        before, since = periods(observed, (item.evidence for item in _restated(rule, mentions)), rule.written)
        checkable = isinstance(check, Check)
        reports.append(
            RuleReport(
                rule,
                checkable,
                check.explain(),
                verdict_of(checkable, since),
                before,
                since,
                guardable=isinstance(check, Check) and not check.unless_asked,
                duplicates=tuple(duplicates[rule.id]),
                contradictions=tuple(contradictions[rule.id]),
                warnings=tuple(warning for warning in warnings if str(rule.file) in warning),
            )
        )
    return reports


def strengthen_suggestions(
    workspace: Workspace, sessions: Sequence[SessionRow], written: Sequence[MemoryRule], mentions: Sequence[Mention]
) -> list[Suggestion]:
    """A firmer wording for each rule that was broken or said again since it was written."""
    keys = check_keys(workspace, written)
    violations = violations_of(workspace, sessions, written, keys)
    restated = {rule.id: _restated(rule, mentions) for rule in written}
    doubted = {rule.id for rule in written if violations[rule.id] or restated[rule.id]}
    files = {rule.file for rule in written if rule.id in doubted}
    rules = [rule for rule in with_dates(workspace, [r for r in written if r.file in files]) if rule.id in doubted]
    suggestions = []
    for rule in rules:
        # Of several copies of a rule, the newest speaks for all, so strengthening one settles the others.
        copies = (
            other for other in rules if keys.get(other.id) == keys.get(rule.id) and same_rule(other.text, rule.text)
        )
        if max(copies, key=lambda other: other.written or 0) is not rule:
            continue
        broken = violations[rule.id].when(partial(is_since, written=rule.written))
        said = [item for item in restated[rule.id] if is_since(item.evidence.time, rule.written)]
        suggestion = strengthening(rule, broken, said)
        if suggestion and all(suggestion.text != other.text for other in written):
            suggestions.append(suggestion)
    return suggestions


def _restated(rule: MemoryRule, mentions: Iterable[Mention]) -> list[Mention]:
    """One mention for each turn that says the rule again."""
    return list({(item.evidence.source, item.evidence.turn): item for item in restatements(rule, mentions)}.values())


def _observed(session: SessionRow, replay: Replay | None, selection: Selection) -> Observed:
    replay = replay or Replay()
    if selection.since is not None:
        violations = tuple(item for item in replay.violations if selection.has_time(item.time))
        replay = Replay(violations, occasions=tuple(filter(selection.has_time, replay.occasions)))
    return Observed(session.name, session.agent, session.source, session.started, session.ended, replay)


def _related(rules: Sequence[MemoryRule]) -> tuple[dict[str, list[MemoryRule]], dict[str, list[MemoryRule]]]:
    """For each rule's id, the rules that say the same, and those that say the opposite."""
    same: dict[str, list[MemoryRule]] = {rule.id: [] for rule in rules}
    opposite: dict[str, list[MemoryRule]] = {rule.id: [] for rule in rules}
    parsed = {rule.id: sides(directive_of(rule.text)) for rule in rules}
    for a, b in combinations(rules, 2):
        relation = "same" if a.text == b.text else relate(parsed[a.id], parsed[b.id])
        if relation in ("same", "opposite"):
            pairs = same if relation == "same" else opposite
            pairs[a.id].append(b)
            pairs[b.id].append(a)
    return same, opposite
