"""Whether each written rule is being kept."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sayonce.checks.check import Check
from sayonce.checks.dates import with_dates
from sayonce.checks.results import checks_of, replay_rules
from sayonce.checks.tally import Observed, periods, verdict_of
from sayonce.findings.compare import Relation
from sayonce.findings.known import known_lines
from sayonce.history.workspace import Selection, Workspace
from sayonce.memory.limits import size_warnings
from sayonce.model.checks import Replay, RuleReport
from sayonce.model.readings import Statement
from sayonce.model.suggestions import MemoryRule
from sayonce.store.sessions import SessionRow

_MOST_RELATED = 20


def rule_reports(
    workspace: Workspace, selection: Selection, written: Sequence[MemoryRule], restated: Mapping[str, list[Statement]]
) -> list[RuleReport]:
    """A report on each rule, in file order, over the selected sessions. `restated` goes by a rule's id."""
    rules = with_dates(workspace, written, refresh=True)
    if not rules:
        return []
    sessions = [session for session in workspace.sessions() if selection.has_session(session)]
    checks, found = checks_of(workspace, rules), replay_rules(workspace, sessions, rules, with_occasions=True)
    related, warnings = _related(rules), size_warnings(workspace.environment, workspace.project)
    reports = []
    for rule in rules:
        check, replays = checks[rule.id], found.get(rule.id, {})
        observed = [_observed(session, replays.get(session.id), selection) for session in sessions]
        said = filter(selection.has_evidence, (item.evidence for item in restated.get(rule.id, ())))
        before, since = periods(observed, said, rule.written)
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
                duplicates=related[rule.id, "same"],
                contradictions=related[rule.id, "opposite"],
                warnings=tuple(warning for warning in warnings if str(rule.file) in warning),
            )
        )
    return reports


def _observed(session: SessionRow, replay: Replay | None, selection: Selection) -> Observed:
    replay = replay or Replay()
    if selection.since is not None:
        violations = tuple(item for item in replay.violations if selection.has_time(item.time))
        refused = tuple(item for item in replay.refused if selection.has_time(item.time))
        replay = Replay(violations, (), tuple(filter(selection.has_time, replay.occasions)), refused)
    return Observed(session.name, session.agent, session.source, session.started, session.ended, replay)


def _related(rules: Sequence[MemoryRule]) -> defaultdict[tuple[str, Relation], tuple[MemoryRule, ...]]:
    """By a rule's id and a relation, the other rules that it has that relation to, in file order."""
    known = known_lines((rule.text, number) for number, rule in enumerate(rules))
    numbers: defaultdict[tuple[str, Relation], set[int]] = defaultdict(set)
    for number, rule in enumerate(rules):
        for (relation, other), _ in zip(known.related(rule.text), range(_MOST_RELATED), strict=False):
            if other != number:
                numbers[rule.id, relation].add(other)
                numbers[rules[other].id, relation].add(number)
    return defaultdict(tuple, {key: tuple(rules[n] for n in sorted(found)) for key, found in numbers.items()})
