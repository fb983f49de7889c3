"""Suggest a firmer wording for a written rule that was broken, or had to be said again."""

import re
from collections.abc import Iterator, Sequence

from sayonce.checks.dates import with_dates
from sayonce.checks.results import check_keys, replay_rules
from sayonce.checks.tally import is_since
from sayonce.findings.known import known_lines
from sayonce.model.events import Evidence
from sayonce.model.readings import Statement
from sayonce.model.signals import Kind
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.suggest.base import Project
from sayonce.text.terminal import counted

MAX_EVIDENCE = 20
_SAID_BEFORE = (Kind.REPETITION, Kind.EXPLICIT_FRUSTRATION)
_LABEL = re.compile(r"[*_]*(IMPORTANT|CRITICAL)[*_]*[:!][*_]* *", re.I)
_FIRMER = (
    (r"^(?:please|try to|ideally,?) ", ""),
    (r"^(?:don['’]?t|do not|try not to) (?!forget|ever)", "Never "),
    (r"^avoid using ", "Never use "),
    (r"^prefer (\S+) (?:over|to) (?=\S+$)", r"Always use \1, not "),
    (r"^use ", "Always use "),
    (r"^run (?=.* before )", "Always run "),
    (r"^(you|we) should\b(?!n)", r"\1 must"),
)


def suggest(project: Project) -> Iterator[Suggestion]:
    workspace, written = project.workspace, project.written
    replays = replay_rules(workspace, project.sessions, written, with_occasions=False)
    violations = {id: [item for one in found.values() for item in one.violations] for id, found in replays.items()}
    doubted = {rule.id for rule in written if violations.get(rule.id) or rule.id in project.restated}
    files = {rule.file for rule in written if rule.id in doubted}
    rules = [rule for rule in with_dates(workspace, [r for r in written if r.file in files]) if rule.id in doubted]
    keys, texts = check_keys(workspace, rules), {rule.text for rule in written}
    known = known_lines((rule.text, number) for number, rule in enumerate(rules))
    for number, rule in enumerate(rules):
        # Of several copies of a rule, the newest speaks for all, so strengthening one settles the others.
        alike = {other for relation, other in known.related(rule.text) if relation == "same"}
        copies = [other for other in sorted(alike) if keys.get(rules[other].id) == keys.get(rule.id)]
        if max(copies, key=lambda other: rules[other].written or 0) != number:
            continue
        broken = [item for item in violations.get(rule.id, ()) if is_since(item.time, rule.written)]
        said = [item for item in project.restated.get(rule.id, ()) if is_since(item.evidence.time, rule.written)]
        if (suggestion := strengthening(rule, broken, said)) and suggestion.text not in texts:
            yield suggestion


def firmer_wording(text: str) -> str:
    """The same rule with more weight; empty if it has all that wording can give it."""
    label = _LABEL.match(text)
    if label and label[1].upper() == "CRITICAL":
        return ""
    body = text[label.end() :] if label else text
    if body.count("**") % 2:  # the label opened bold text that runs on
        body = body.replace("**", "", 1)
    for soft, firm in _FIRMER:
        body = re.sub(soft, firm, body, count=1, flags=re.I)
    return f"{'CRITICAL' if label else 'IMPORTANT'}: {body}"


def strengthening(rule: MemoryRule, violations: Sequence[Evidence], restated: Sequence[Statement]) -> Suggestion | None:
    """`violations` and `restated` are those since the rule was written."""
    text = firmer_wording(rule.text)
    if not text or not (violations or restated):
        return None
    cited = [*(statement.evidence for statement in restated[-MAX_EVIDENCE:]), *violations[-MAX_EVIDENCE:]]
    sessions = len({(item.source, item.session) for item in cited})
    complained = any(kind in _SAID_BEFORE for statement in restated for kind in statement.kinds)
    # With no date, a first correction may be the very one that the rule was written from.
    if rule.written is None and len(cited) == 1 and not (violations or complained):
        return None
    doubt = 0.4 if rule.written is not None or complained else 0.48 if violations else 0.6
    doubt *= 0.7 ** min(sessions - 1, 4) * 0.9 ** min(len(cited) - sessions, 4)
    when = "since it was written" if rule.written is not None else "(when it was written is unknown)"
    counts = (("the agent broke it", violations), ("you said it again", restated))
    return Suggestion(
        "",
        text,
        1 - doubt,
        tuple(sorted(cited, key=lambda item: (item.time or 0, item.source, item.line))),
        (rule.id,),
        action="strengthen",
        priority="critical" if restated and (violations or sessions > 1) else "high",
        scope=rule.scope,
        worded_by="sayonce",
        existing=rule,
        replaces=rule.text,
        reasons=tuple(f"{what} {counted(len(items), 'time')} {when}" for what, items in counts if items),
    )
