"""Match freshly computed suggestions with those of earlier runs, so that ids stay and rejections last."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from sayonce.findings.lookup import RuleLookup, written_lookup
from sayonce.history.workspace import Workspace
from sayonce.memory.targets import choose_target
from sayonce.model.suggestions import MemoryRule, Scope, Suggestion
from sayonce.store import suggestions as stored
from sayonce.store.database import transaction
from sayonce.store.derived import SessionRow
from sayonce.store.suggestions import Record
from sayonce.suggest.proposals import last_said, with_evidence_of


def still_pending(workspace: Workspace, fresh: Sequence[Suggestion], written: Sequence[MemoryRule]) -> list[Suggestion]:
    """The suggestions that the person has not settled, with their lasting ids, and those that a model proposed."""
    db, project = workspace.db, str(workspace.project)
    with transaction(db):
        records = stored.of_project(db, project)
        by_key: defaultdict[str, list[Record]] = defaultdict(list)
        for record in records:
            for key in record.suggestion.keys:
                by_key[key].append(record)
        rejected = rejected_rules(workspace, records)
        texts = {rule.text for rule in written}
        proposed = _Proposed(records, rejected, written)
        pending: dict[str, Suggestion] = {}
        for suggestion in fresh:
            earlier = list({old.suggestion.id: old for key in suggestion.keys for old in by_key.get(key, ())}.values())
            if _is_settled(suggestion, earlier, texts) or _is_rejected(suggestion, rejected):
                continue
            waiting = [record.suggestion for record in earlier if record.status == "pending"]
            if proposed.take_in(suggestion, waiting):
                continue
            old = next((item for item in waiting if item.id not in pending), None)
            id = old.id if old else stored.new_id(db, suggestion.keys[0])
            pending[id] = replace(suggestion, id=id, project=project)
            if pending[id] != old:
                stored.save(db, [pending[id]])
    return [*pending.values(), *with_targets(workspace, list(proposed.pending.values()))]


def rejected_rules(workspace: Workspace, records: Sequence[Record]) -> RuleLookup[Suggestion]:
    """What the person rejected in this project, whose `records` these are, or for all their projects."""
    elsewhere = stored.rejected_elsewhere(workspace.db, str(workspace.project))
    rejected = [record.suggestion for record in records if record.status == "rejected"]
    rejected += [record.suggestion for record in elsewhere if record.suggestion.scope == "user"]
    return RuleLookup((item.text, item) for item in rejected if item.action != "strengthen")


def with_targets(
    workspace: Workspace, suggestions: Sequence[Suggestion], sessions: Sequence[SessionRow] | None = None
) -> list[Suggestion]:
    """The suggestions, each with the file that it would go to today. `sessions` spares listing the project's."""

    @cache
    def target(scope: Scope) -> str:
        agents = Counter(session.agent for session in (workspace.sessions() if sessions is None else sessions))
        return str(choose_target(workspace.environment, workspace.project, scope, agents, workspace.config.target))

    return [
        replace(item, target=str(item.existing.file) if item.existing else target(item.scope)) for item in suggestions
    ]


class _Proposed:
    """A model's pending rules. They are not computed again, so they are kept up with what is said and written."""

    def __init__(
        self, records: Sequence[Record], rejected: RuleLookup[Suggestion], written: Sequence[MemoryRule]
    ) -> None:
        own = [item.suggestion for item in records if item.status == "pending" and item.suggestion.origin == "proposed"]
        in_files = written_lookup(written if own else ())
        live = [item for item in own if not in_files.same(item.text) and not rejected.same(item.text)]
        self._ids = {item.id for item in own}
        self._by_rule = RuleLookup((item.text, item.id) for item in live)
        self.pending = {item.id: item for item in live}

    def take_in(self, fresh: Suggestion, waiting: Sequence[Suggestion]) -> bool:
        """Whether a model has worded this suggestion already. If so, its rule gains the new evidence."""
        if fresh.action == "strengthen":
            return False
        opposed = self.pending.get(self._by_rule.opposite(fresh.text) or "")
        if opposed and last_said(opposed) < last_said(fresh):
            del self.pending[opposed.id]  # the person has changed their mind since
        ids = [old.id for old in waiting if old.id in self._ids] or [self._by_rule.same(fresh.text) or ""]
        if id := next((id for id in ids if id in self.pending), ""):
            self.pending[id] = with_evidence_of(self.pending[id], fresh)
        return ids[0] in self._ids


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


def _is_rejected(suggestion: Suggestion, rejected: RuleLookup[Suggestion]) -> bool:
    return suggestion.action != "strengthen" and rejected.same(suggestion.text) is not None
