"""Suggest a guard, or else a firmer wording, for a written rule that is not being kept."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sayonce.checks.dates import with_dates
from sayonce.checks.results import forms_of, has_guards, replay_rules
from sayonce.checks.tally import is_since
from sayonce.history.workspace import Workspace
from sayonce.memory.document import Document
from sayonce.model.events import Evidence
from sayonce.model.readings import Statement
from sayonce.model.signals import Kind
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.suggest.base import Project
from sayonce.suggest.labels import how_often
from sayonce.system.errors import UserError
from sayonce.system.files import read_for_writing
from sayonce.text.terms import comparable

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
    """The evidence must be firm: a call that broke the rule, or a remark that a language model took for it."""
    if not project.sessions:
        return
    workspace, written = project.workspace, project.written
    replays = replay_rules(workspace, project.sessions, written, with_occasions=False)
    calls = {id: [item for one in found.values() for item in one.violations] for id, found in replays.items()}
    read = {id: [item for item in said if item.worded_by == "llm"] for id, said in project.restated.items()}
    doubted = {rule.id for rule in written if calls.get(rule.id) or read.get(rule.id)}
    if not doubted:
        return
    files = {rule.file for rule in written if rule.id in doubted}
    rules = [rule for rule in with_dates(workspace, [r for r in written if r.file in files]) if rule.id in doubted]
    forms, guarded = forms_of(workspace, rules), _guarded(workspace, rules)
    writable, texts = set(filter(_can_be_reworded, rules)), {rule.text for rule in written}

    def claim(rule: MemoryRule) -> tuple[bool, int, bool, bool]:
        is_named = any(comparable(item.wording) == comparable(rule.text) for item in read.get(rule.id, ()))
        return rule.id in guarded, len(calls.get(rule.id, ())), is_named, rule in writable

    signs = {rule: [*calls.get(rule.id, ()), *(item.evidence for item in read.get(rule.id, ()))] for rule in rules}
    for rule, own in _shared_out(sorted(rules, key=claim, reverse=True), signs).items():
        if rule.id in guarded or rule not in writable:
            continue
        said = [item for item in project.restated.get(rule.id, ()) if is_since(item.evidence.time, rule.written)]
        suggestion, form = _strengthening(rule, [item for item in own if not item.turn], said), forms[rule.id]
        if suggestion and not isinstance(form, str) and not form.get("unless_asked"):
            yield replace(suggestion, guardable=True)
        elif suggestion and suggestion.text not in texts:
            yield suggestion


def _guarded(workspace: Workspace, rules: Sequence[MemoryRule]) -> set[str]:
    if not has_guards(workspace):
        return set()
    from sayonce.checks.guard.status import guarded_agents  # which loads the checks

    return set(guarded_agents(workspace, rules))


def _shared_out(
    rules: Sequence[MemoryRule], signs: Mapping[MemoryRule, Sequence[Evidence]]
) -> dict[MemoryRule, list[Evidence]]:
    """Each call or remark counts for the first rule that it fits, and for none once any of them was written anew."""
    fitting: defaultdict[Evidence, list[MemoryRule]] = defaultdict(list)
    for rule in rules:
        for sign in signs[rule]:
            fitting[sign].append(rule)
    shares: defaultdict[MemoryRule, list[Evidence]] = defaultdict(list)
    for sign, fitted in fitting.items():
        if all(is_since(sign.time, rule.written) for rule in fitted):
            shares[fitted[0]].append(sign)
    return shares


def _can_be_reworded(rule: MemoryRule) -> bool:
    """Whether the firmer wording can take the rule's own place."""
    if rule.read_only:
        return False
    try:
        document = Document.editable(rule.file, read_for_writing(rule.file))
    except UserError:
        return False
    standing = document.find_rule(rule.text, rule.line)
    return standing is not None and document.rewrite(standing, firmer_wording(rule.text)) is not None


def firmer_wording(text: str) -> str:
    """The same rule with more weight; unchanged if it has all that wording can give it."""
    label = _LABEL.match(text)
    if label and label[1].upper() == "CRITICAL":
        return text
    body = text[label.end() :] if label else text
    if body.count("**") % 2:  # the label opened bold text that runs on
        body = body.replace("**", "", 1)
    for soft, firm in _FIRMER:
        body = re.sub(soft, firm, body, count=1, flags=re.I)
    return f"{'CRITICAL' if label else 'IMPORTANT'}: {body}"


def _strengthening(
    rule: MemoryRule, violations: Sequence[Evidence], restated: Sequence[Statement]
) -> Suggestion | None:
    """`violations` and `restated` are those since the rule was written."""
    cited = [*(statement.evidence for statement in restated[-MAX_EVIDENCE:]), *violations[-MAX_EVIDENCE:]]
    sessions = len({(item.source, item.session) for item in cited})
    complained = any(kind in _SAID_BEFORE for statement in restated for kind in statement.kinds)
    # With no date, a first correction may be the very one that the rule was written from.
    if rule.written is None and len(cited) == 1 and not (violations or complained):
        return None
    doubt = 0.4 if rule.written is not None or complained else 0.48 if violations else 0.6
    doubt *= 0.7 ** min(sessions - 1, 4) * 0.9 ** min(len(cited) - sessions, 4)
    when = "since it was written, " if rule.written is not None else ""
    counts = (("the agent broke it", violations), ("you said it again", restated))
    return Suggestion(
        "",
        firmer_wording(rule.text),
        1 - doubt,
        tuple(sorted(cited, key=lambda item: (item.time or 0, item.source, item.line))),
        (rule.id,),
        action="strengthen",
        priority="critical" if restated and (violations or sessions > 1) else "high",
        scope=rule.scope,
        worded_by="sayonce",
        existing=rule,
        replaces=rule.text,
        reasons=(when + ", and ".join(f"{what} {how_often(len(items))}" for what, items in counts if items),),
    )
