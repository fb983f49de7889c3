"""Tell what an analysis holds that the watcher has not printed yet."""

from collections.abc import Callable
from dataclasses import dataclass

from sayonce.analysis import Analysis
from sayonce.history.workspace import Workspace
from sayonce.model.build import digest
from sayonce.model.suggestions import Suggestion
from sayonce.model.topics import Pattern, PatternKind
from sayonce.review.plan import Plan
from sayonce.store.unattended import save_announced, was_announced

_URGENT = (PatternKind.ESCALATION, PatternKind.PERSISTENT_VIOLATION, PatternKind.CYCLICAL)


@dataclass(frozen=True, slots=True)
class News:
    id: str  # the same for each later report on the same thing
    project: str
    item: Suggestion | Pattern | Plan  # a plan is a write that `auto_accept` made


def announce(workspace: Workspace, analysis: Analysis, tell: Callable[[News], None]) -> None:
    """Tell the urgent patterns and the suggestions that are new or changed."""
    project = str(workspace.project)
    described = [_describe_pattern(project, item) for item in analysis.patterns if item.kind in _URGENT]
    described += [_describe_suggestion(project, item) for item in analysis.suggestions]
    # Two patterns can begin at one turn, and would otherwise take turns at being news.
    for news, content in {news.id: (news, content) for news, content in described}.values():
        if not was_announced(workspace.db, news.id, content):
            tell(news)
            save_announced(workspace.db, news.id, content)


def _describe_suggestion(project: str, item: Suggestion) -> tuple[News, str]:
    content = digest(item.action, item.text, item.priority, item.scope, len(item.evidence))
    return News(item.id, project, item), content


def _describe_pattern(project: str, item: Pattern) -> tuple[News, str]:
    first = item.evidence[0]
    id = digest(project, item.kind, first.session, first.quote, size=6)
    return News(id, project, item), digest(*(evidence.quote for evidence in item.evidence))
