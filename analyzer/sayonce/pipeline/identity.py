"""Match freshly computed suggestions with those of earlier runs, so that ids stay and rejections last."""

from collections.abc import Sequence
from dataclasses import replace

from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.pipeline.workspace import Workspace
from sayonce.recommend.known import same_rule
from sayonce.store import suggestions as stored
from sayonce.store.database import transaction
from sayonce.store.suggestions import Record


def still_pending(workspace: Workspace, fresh: Sequence[Suggestion], written: Sequence[MemoryRule]) -> list[Suggestion]:
    """The suggestions that the person has not settled, with their lasting ids, and those that a model proposed."""
    db, project = workspace.db, str(workspace.project)
    with transaction(db):
        records = stored.of_project(db, project)
        by_key: dict[str, list[Record]] = {}
        for record in records:
            for key in record.suggestion.keys:
                by_key.setdefault(key, []).append(record)
        refused = _refused_rules(records, stored.rejected_elsewhere(db, project))
        texts = {rule.text for rule in written}
        pending = {
            record.suggestion.id: record.suggestion
            for record in records
            if record.status == "pending"
            and record.suggestion.origin == "proposed"
            and record.suggestion.text not in texts
        }
        for suggestion in fresh:
            earlier = [record for key in suggestion.keys for record in by_key.get(key, ())]
            if any(_settles(record, suggestion, texts) for record in earlier) or _is_refused(suggestion, refused):
                continue
            waiting = [record.suggestion for record in earlier if record.status == "pending"]
            if reworded := next((old for old in waiting if old.origin == "proposed" and old.id in pending), None):
                pending[reworded.id] = _with_new_evidence(pending[reworded.id], suggestion)
                continue
            id = next((old.id for old in waiting if old.id not in pending), "") or stored.new_id(db, suggestion.keys[0])
            pending[id] = replace(suggestion, id=id, project=project)
            stored.save(db, [pending[id]])
    return list(pending.values())


def _settles(record: Record, suggestion: Suggestion, written_texts: set[str]) -> bool:
    if record.status != "accepted":
        return record.status != "pending"
    # An accepted entry that has gone from the file is offered again only once the person says it again.
    return record.accepted_text in written_texts or set(suggestion.keys) <= set(record.suggestion.keys)


def _refused_rules(own: Sequence[Record], rejected_elsewhere: Sequence[Record]) -> list[str]:
    rejected = [record.suggestion for record in own if record.status == "rejected"]
    rejected += [record.suggestion for record in rejected_elsewhere if record.suggestion.scope == "user"]
    return [suggestion.text for suggestion in rejected if suggestion.action != "strengthen"]


def _is_refused(suggestion: Suggestion, refused: Sequence[str]) -> bool:
    return suggestion.action != "strengthen" and any(same_rule(text, suggestion.text) for text in refused)


def _with_new_evidence(proposed: Suggestion, fresh: Suggestion) -> Suggestion:
    cited = {(item.source, item.line) for item in proposed.evidence}
    added = tuple(item for item in fresh.evidence if (item.source, item.line) not in cited)
    keys = tuple(dict.fromkeys(proposed.keys + fresh.keys))
    return replace(proposed, evidence=proposed.evidence + added, keys=keys, priority=fresh.priority)
