"""Let a later decision on the same question replace the earlier one."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from sayonce.decisions.lasting import is_technology
from sayonce.decisions.words import Words, is_name, known_names, specific_terms, terms
from sayonce.model.decisions import Decision

_LEAST_QUESTION_TERMS = 2
_PROJECT_WIDE = frozenset({"project", "app", "repo", "codebas", "everyth", "new"})


def supersede(decisions: Iterable[Decision]) -> list[Decision]:
    """The project's decisions, oldest first, each with the id of the next one that settled its question."""
    ordered = sorted(decisions, key=lambda decision: decision.time or 0.0)
    standing: dict[Hashable, list[int]] = {}
    for index, decision in enumerate(ordered):
        if decision.superseded_by:
            continue
        held, sought = _keys(decision)
        if decision.chosen and decision.confidence != "low":
            for earlier in (earlier for key in sought for earlier in standing.pop(key, ())):
                if not ordered[earlier].superseded_by:
                    ordered[earlier] = replace(ordered[earlier], superseded_by=decision.id)
        for key in held:
            standing.setdefault(key, []).append(index)
    return ordered


def subject_of(decision: Decision) -> str:
    """What the choice is for, as in "Redis or Memcached for sessions?"; empty if it is for the whole project."""
    said = decision.evidence[-1].quote[:300] if decision.via == "typed" else ""
    at = said.lower().find(decision.chosen.lower()) if decision.chosen else -1
    after_name = Words.of(said[at + len(decision.chosen) :]).cut() if at >= 0 else Words("", "")
    for words in (after_name, Words.of(decision.question)):
        found = words.opens_with("subject") if words is after_name else words.find("subject")
        if found:
            subject = words.cut(found.start()).before("reason").before("contrast").before("either")
            text = subject.first_clause().text
            if specific_terms(Words.of(text).without("subject").text) - _PROJECT_WIDE:
                return text
    return ""


def _keys(decision: Decision) -> tuple[list[Hashable], list[Hashable]]:
    """The keys under which a decision stands, and those of the earlier ones that it would replace."""
    options = (decision.chosen, *decision.alternatives) if decision.chosen else decision.alternatives
    asked = specific_terms(decision.question)
    same: list[Hashable] = []
    if len(asked) >= _LEAST_QUESTION_TERMS or (asked and decision.lasting):
        same = [("question", asked, terms(option)) for option in options]
    elif asked and decision.alternatives:
        same = [("options", asked, frozenset(map(terms, options)))]
    if not (decision.lasting or (options and all(map(is_name, options)) and any(map(is_technology, options)))):
        return same, same
    subject = specific_terms(subject_of(decision)) - _PROJECT_WIDE
    names = list(_named(options, subject))
    if not decision.chosen:
        return same + names, []
    # A choice for today leaves the lasting one standing.
    return same + names[:1] * decision.lasting, same + names * decision.lasting


def _named(options: Iterable[str], subject: frozenset[str]) -> Iterator[Hashable]:
    return (("name", known_names(option) or terms(option), subject) for option in options)
