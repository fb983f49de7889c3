"""Gather the candidates that no language model has judged yet, in pages."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from sayonce.analysis import Totals, analyse
from sayonce.findings.compare import weight
from sayonce.history.workspace import Selection, Workspace
from sayonce.memory.rules import read_rules
from sayonce.model.build import digest
from sayonce.model.events import Session, Turn
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.reading.dialogue import review_answers
from sayonce.reading.llm.candidates import Candidate, Page, quote_turn, turn_id
from sayonce.reading.llm.pages import lay_out
from sayonce.store import briefs
from sayonce.store import suggestions as stored
from sayonce.store.derived import SessionRow, count_uncovered
from sayonce.store.logs import load_session
from sayonce.text.terms import terms

_QUOTES_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Brief:
    read: Totals
    pages: list[Page]  # those with anything left to judge
    last_page: int


def latest_session(workspace: Workspace, selection: Selection) -> Selection:
    """The selection, narrowed to the session that was active last."""
    rows = _spoken(workspace, selection)
    last = max(reversed(rows), key=lambda row: row.ended or 0, default=None)
    return replace(selection, session=last.name, agent=last.agent) if last else selection


def make_brief(workspace: Workspace, selection: Selection, *, keep_pages: bool = False) -> Brief:
    """With `keep_pages`, a candidate stays on the page that the last brief of this selection put it on."""
    selection = replace(selection, sensitivity=selection.sensitivity or "high")
    analysis, rows = analyse(workspace, selection), _spoken(workspace, selection)
    projects = {
        str(project.project): _candidates(project, selection, rows, analysis.suggestions)
        for project in workspace.projects(selection)
    }
    # An age such as "7d" gives another moment on each run.
    name = digest(workspace.project, replace(selection, since=selection.since and 1))
    places = lay_out(list(projects.values()), briefs.load_pages(workspace.db, name) if keep_pages else {})
    briefs.save_pages(workspace.db, name, places)
    pages = []
    for project, candidates in projects.items():
        by_page = defaultdict(list)
        for candidate in candidates:
            by_page[places[candidate.id]].append(candidate)
        memory = read_rules(workspace.environment, workspace.at(project).project) if candidates else []
        pages += [
            Page(project, number, tuple(items), _nearest_first(memory, items), whole_session=len(rows) == 1)
            for number, items in by_page.items()
        ]
    return Brief(analysis.read, sorted(pages, key=lambda page: page.number), max(places.values(), default=0))


def _spoken(workspace: Workspace, selection: Selection) -> list[SessionRow]:
    return [row for row in workspace.counting(workspace.selected(selection)) if row.turns]


def _candidates(
    workspace: Workspace, selection: Selection, selected: Sequence[SessionRow], pending: Sequence[Suggestion]
) -> list[Candidate]:
    """The project's suggestions, best first, then the turns that could not be scored. One session is given whole."""
    db, project = workspace.db, str(workspace.project)
    own = {row.id for row in workspace.sessions()}
    rows = [row for row in selected if row.id in own]
    load = cache(lambda id: load_session(db, id))
    ids = {(row.source, row.name): row.id for row in rows}
    turns_in = cache(lambda id: {turn.key: turn for turn in load(id).turns})

    def cited(suggestion: Suggestion) -> list[tuple[Turn, str]]:
        found = ((ids.get((item.source, item.session)), item) for item in suggestion.evidence)
        turns = ((turns_in(id).get(item.turn), item.quote) for id, item in found if id is not None)
        return list(
            {turn.key: (turn, quote) for turn, quote in turns if turn and selection.has_time(turn.time)}.values()
        )

    whole = len(selected) == 1
    # A failing rule is in the memory already, and a proposed one has been judged.
    open_ones = [s for s in pending if s.project == project and s.origin != "proposed" and s.action != "strengthen"]
    candidates = [_of_suggestion(item, turns, whole) for item in open_ones if (turns := cited(item))]
    shown = {quote.turn.key for candidate in candidates for quote in candidate.quotes}
    is_judged = _judged(workspace)
    for row in rows:
        if whole or count_uncovered(db, [row]):
            candidates += _of_turns(
                load(row.id),
                whole,
                lambda turn: turn.key in shown or is_judged(turn) or not selection.has_time(turn.time),
            )
    return sorted(candidates, key=lambda item: item.quotes[0].turn.position) if whole else candidates


def _of_suggestion(suggestion: Suggestion, cited: Sequence[tuple[Turn, str]], whole: bool) -> Candidate:
    shown = cited if whole or len(cited) <= _QUOTES_SHOWN else [cited[0], *cited[1 - _QUOTES_SHOWN :]]
    quotes = tuple(quote_turn(turn, focus) for turn, focus in shown)
    return Candidate(
        suggestion.id, quotes, "" if suggestion.needs_wording else suggestion.text, len(cited) - len(shown)
    )


def _of_turns(session: Session, whole: bool, leave_out: Callable[[Turn], bool]) -> Iterator[Candidate]:
    from sayonce.reading.offline.signals.language import is_covered

    answers = review_answers(session)
    for turn in session.turns:
        if not leave_out(turn) and (whole or not (turn.key in answers or is_covered(turn.text))):
            yield Candidate(turn_id(turn.key), (quote_turn(turn, answers_review=turn.key in answers),))


def _judged(workspace: Workspace) -> Callable[[Turn], bool]:
    ids = briefs.dismissed_turns(workspace.db)
    for record in stored.of_project(workspace.db, str(workspace.project)):
        if record.status != "pending" or record.suggestion.origin == "proposed":
            ids.update(turn_id(item.turn) for item in record.suggestion.evidence)
    return lambda turn: turn_id(turn.key) in ids


def _nearest_first(memory: Sequence[MemoryRule], candidates: Sequence[Candidate]) -> tuple[MemoryRule, ...]:
    """A long memory is cut short in the brief, so the rules that share words with the page go first."""
    if not memory:
        return ()
    words = {term for candidate in candidates for quote in candidate.quotes for term in terms(quote.typed)}

    def shared(rule: MemoryRule) -> float:
        own = set(terms(rule.text))
        return weight(own & words) / (weight(own) + 1)

    return tuple(sorted(memory, key=shared, reverse=True))
