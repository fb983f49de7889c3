"""Keep what the person says about suggestions from becoming evidence for more of them."""

from collections.abc import Sequence
from dataclasses import replace

from sayonce.model.suggestions import Suggestion
from sayonce.pipeline.workspace import Workspace
from sayonce.refine.dialogue import review_answers
from sayonce.store.briefs import sessions_naming_sayonce
from sayonce.store.logs import load_session


def without_review_answers(workspace: Workspace, suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    """The suggestions without such evidence, and without those that have no other."""
    cited = {item.session for suggestion in suggestions for item in suggestion.evidence}
    ids = sessions_naming_sayonce(workspace.db, (row.id for row in workspace.sessions() if row.name in cited))
    answers = {key for id in ids for key in review_answers(load_session(workspace.db, id))}
    if not answers:
        return list(suggestions)
    return [
        replace(suggestion, evidence=evidence)
        for suggestion in suggestions
        if (evidence := tuple(item for item in suggestion.evidence if item.turn not in answers))
    ]
