"""The `auto_accept` setting: write the few suggestions that leave no doubt, and leave the rest to the person."""

from collections.abc import Iterator, Sequence

from sayonce.history.workspace import Workspace
from sayonce.model.signals import HIGH
from sayonce.model.suggestions import Suggestion
from sayonce.review.actions import accept_as_shown, preview
from sayonce.review.plan import Plan
from sayonce.store.suggestions import of_project
from sayonce.store.unattended import undone_ids
from sayonce.system.errors import UserError


def accept_the_certain(workspace: Workspace, suggestions: Sequence[Suggestion]) -> Iterator[Plan]:
    """Make one journalled write for each, as `sayonce accept` would."""
    certain = [suggestion for suggestion in suggestions if is_certain(suggestion)]
    decided = _keys_decided(workspace) if certain else set()
    for suggestion in certain:
        if not decided.isdisjoint(suggestion.keys):
            continue
        try:
            [plan] = preview(workspace, [suggestion.id])
            if plan.splice is None or plan.scope != "project":
                continue
            if plan.warnings:
                raise UserError(plan.warnings[0])
            accept_as_shown(workspace, plan)
        except UserError as error:
            workspace.warn(f"auto_accept left {suggestion.id} pending: {error}")
        else:
            yield plan


def is_certain(suggestion: Suggestion) -> bool:
    return (
        (suggestion.priority == "critical" or (suggestion.kind, suggestion.worded_by) == ("stated", "llm"))
        and suggestion.confidence >= HIGH  # which no repetition gives a rule that a model doubted
        and suggestion.scope == "project"
        and not (suggestion.needs_wording or suggestion.guardable)
        and not suggestion.is_upkeep
        and (suggestion.existing is None or suggestion.existing.managed)  # the person's own lines need approval
    )


def _keys_decided(workspace: Workspace) -> set[str]:
    """A rule that was undone or deleted comes back when it is said again, perhaps under a new id.

    And the person may have rejected one while it was being analysed.
    """
    undone = undone_ids(workspace.db)
    return {
        key
        for record in of_project(workspace.db, str(workspace.project))
        if record.status in ("accepted", "rejected") or record.suggestion.id in undone
        for key in record.suggestion.keys
    }
