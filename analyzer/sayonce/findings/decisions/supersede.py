"""Let a later decision on the same question replace the earlier one."""

from collections.abc import Iterable, Set
from dataclasses import replace

from sayonce.findings.decisions.lasting import is_technology, subject_of, subject_terms
from sayonce.model.build import digest
from sayonce.model.decisions import Decision
from sayonce.text.options import is_name, known_names, option_terms, specific_terms

_LEAST_QUESTION_TERMS = 2


def supersede(decisions: Iterable[Decision]) -> list[Decision]:
    """The project's decisions, oldest first, each with the id of the next one that settled its question."""
    ordered = sorted(decisions, key=lambda decision: decision.time or 0.0)
    standing: dict[str, list[int]] = {}
    for index, decision in enumerate(ordered):
        if decision.superseded_by:
            continue
        if decision.chosen and decision.confidence != "low":
            for earlier in (earlier for key in decision.settles for earlier in standing.pop(key, ())):
                if not ordered[earlier].superseded_by:
                    ordered[earlier] = replace(ordered[earlier], superseded_by=decision.id)
        for key in decision.stands_under:
            standing.setdefault(key, []).append(index)
    return ordered


def with_keys(decision: Decision) -> Decision:
    """With what `supersede` compares, which takes too long to work out in every run."""
    options = (decision.chosen, *decision.alternatives) if decision.chosen else decision.alternatives
    asked = specific_terms(decision.question)
    same: tuple[str, ...] = ()
    if len(asked) >= _LEAST_QUESTION_TERMS or (asked and decision.lasting):
        same = tuple(_key("question", asked, option_terms(option)) for option in options)
    elif asked and decision.alternatives:
        same = (_key("options", asked, {_key("option", option_terms(option)) for option in options}),)
    # A choice for today leaves the lasting one standing.
    is_open = not decision.chosen and all(map(is_name, options)) and any(map(is_technology, options))
    if not (decision.lasting or is_open):
        return replace(decision, stands_under=same, settles=same)
    subject = subject_terms(subject_of(decision))
    names = tuple(_key("name", known_names(option) or option_terms(option), subject) for option in options)
    return replace(decision, stands_under=same + (names if is_open else names[:1]), settles=same + names)


def _key(kind: str, *parts: Set[str]) -> str:
    return digest(kind, *map(sorted, parts), size=6)
