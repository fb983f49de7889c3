"""Tell a model that answered by hand what became of its rules, and take its verdicts on suggestions."""

from collections.abc import Sequence

from sayonce.model.readings import Statement
from sayonce.model.suggestions import Suggestion
from sayonce.store import suggestions as stored
from sayonce.suggest.base import Project
from sayonce.suggest.settle import pending_suggestions, rejected_rules


def outcomes(project: Project, rules: Sequence[Sequence[Statement]]) -> list[Suggestion | str]:
    """For the statements of each rule, their pending suggestion, or why there is none."""
    db = project.workspace.db
    records = stored.of_project(db, str(project.workspace.project))
    by_key = {key: record for record in records for key in record.suggestion.keys}
    for record in (by_key.get(statement.key) for rule in rules for statement in rule):
        if record and record.status == "dismissed":  # a model may take back a model's verdict, but never the person's
            stored.set_status(db, record.suggestion.id, "pending")
    pending = {key: item for item in pending_suggestions(project) for key in item.keys}
    rejected = rejected_rules(project, records)

    def outcome(rule: Sequence[Statement]) -> Suggestion | str:
        text = rule[0].wording
        if offered := next((pending[item.key] for item in rule if item.key in pending), None):
            return offered
        if written := project.in_files.same(text):
            return f"{written.file.name} has it already, on line {written.line}"
        for record in (by_key.get(item.key) for item in rule):
            if record and record.status in ("accepted", "rejected"):
                return f"it was {record.status} before, as {record.suggestion.id}"
        if earlier := rejected.same(text):
            return f"it was rejected before, as {earlier}"
        return "it was taken back or reversed, or it would hold a secret"

    return list(map(outcome, rules))
