"""Match fresh suggestions with those of earlier runs, so that ids stay and verdicts last."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sayonce.checks.guard import SHARED_FILE
from sayonce.findings.directives import rule_parts
from sayonce.findings.known import KnownRules, known_lines
from sayonce.memory.targets import Placer
from sayonce.model.suggestions import Suggestion
from sayonce.store import suggestions as stored
from sayonce.store.database import transaction
from sayonce.store.suggestions import Record
from sayonce.suggest import SUGGESTERS
from sayonce.suggest.base import Project
from sayonce.text.redact import holds_secret


def pending_suggestions(project: Project) -> list[Suggestion]:
    """What the suggesters offer and the person has not settled, each with its lasting id and its file."""
    fresh = _with_targets(project, _offered(project))
    db, name = project.workspace.db, str(project.workspace.project)
    texts = {rule.text for rule in project.written} if fresh else set()
    pending: dict[str, Suggestion] = {}
    with transaction(db):
        records = stored.of_project(db, name)
        by_key: defaultdict[str, list[Record]] = defaultdict(list)
        for record in records:
            for key in record.suggestion.keys:
                by_key[key].append(record)
        rejected = rejected_rules(project, records)
        for suggestion in fresh:
            earlier = list({old.suggestion.id: old for key in suggestion.keys for old in by_key.get(key, ())}.values())
            if _is_settled(suggestion, earlier, texts) or (suggestion.adds_a_rule and rejected.same(suggestion.text)):
                continue
            waiting = (record.suggestion for record in earlier if record.status == "pending")
            old = next((item for item in waiting if item.id not in pending), None)
            id = old.id if old else stored.new_id(db, suggestion.keys[0])
            pending[id] = replace(suggestion, id=id, project=name)
            if pending[id] != old:
                stored.save(db, [pending[id]])
    return list(pending.values())


def rejected_rules(project: Project, records: Sequence[Record]) -> KnownRules[str]:
    """What the person rejected in this project, whose `records` these are, or for all their projects, and what
    the team did. Each rule stands for its suggestion's id, or for the file that shares it.
    """
    elsewhere = stored.rejected_elsewhere(project.workspace.db, str(project.workspace.project))
    rejected = [record.suggestion for record in records if record.status == "rejected"]
    rejected += [record.suggestion for record in elsewhere if record.suggestion.scope == "user"]
    own = [(item.text, item.id) for item in rejected if item.adds_a_rule]
    return known_lines([*own, *((text, f"a shared rule in {SHARED_FILE}") for text in _shared(project))])


def _shared(project: Project) -> list[str]:
    if not os.path.lexists(file := project.workspace.project / SHARED_FILE):
        return []
    from sayonce.checks.guard.file import read_file  # which loads the checks

    return read_file(str(file)).rejected


def _offered(project: Project) -> list[Suggestion]:
    offered: list[Suggestion] = []
    for kind, suggest in SUGGESTERS.items():
        own = [replace(item, kind=kind) for item in suggest(project) if not holds_secret(item.text)]
        own = [item for item in own if not any(_covers(earlier, item) for earlier in offered)]
        if offered and any(item.action == "add" for item in own):
            earlier = known_lines((part, item) for item in offered for part in rule_parts(item.text))
            own = [
                item for item in own if item.action != "add" or not any(map(earlier.same, rule_parts(item.text)[:2]))
            ]
        offered += own
    return offered


def _covers(earlier: Suggestion, later: Suggestion) -> bool:
    """A stale line gets one suggestion, and mending the command that it gives needs no lesson beside it."""
    if not (earlier.is_upkeep or later.is_upkeep) or not earlier.existing:
        return False
    if later.existing:
        return (earlier.existing.file, earlier.existing.line) == (later.existing.file, later.existing.line)
    return not earlier.needs_wording and set(later.evidence) <= set(earlier.evidence)


def _with_targets(project: Project, suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    workspace = project.workspace
    placer = Placer(workspace.environment, workspace.project, project.sessions, workspace.config.target)
    own = (replace(item, project=str(workspace.project)) for item in suggestions)
    return [replace(item, target=str(placer.place(item).targets[0].path)) for item in own]


def _is_settled(suggestion: Suggestion, earlier: Sequence[Record], written_texts: set[str]) -> bool:
    dismissed = [record.suggestion for record in earlier if record.status == "dismissed"]
    # A model's verdict covers only what it was shown: said again, the rule is offered again.
    judged = {"", *(item.turn for old in dismissed for item in old.evidence)}
    if dismissed and all(item.turn in judged for item in suggestion.evidence):
        return True
    return any(_settles(record, suggestion, written_texts) for record in earlier)


def _settles(record: Record, suggestion: Suggestion, written_texts: set[str]) -> bool:
    if record.status != "accepted":
        return record.status == "rejected"
    # An accepted entry that has gone from the file is offered again only once the person says it again.
    return record.accepted_text in written_texts or set(suggestion.keys) <= set(record.suggestion.keys)
