"""Let a later decision on the same question replace the earlier one."""

from collections.abc import Iterable, Set
from dataclasses import replace

from sayonce.model.build import digest
from sayonce.model.decisions import Decision, DecisionKeys
from sayonce.reading.offline.choices.lasting import is_technology
from sayonce.reading.offline.choices.words import Words, is_name, known_names, specific_terms, terms

_LEAST_QUESTION_TERMS = 2
_PROJECT_WIDE = frozenset({"project", "app", "repo", "codebas", "everyth", "new"})


def supersede(decisions: Iterable[Decision], keys: Iterable[DecisionKeys] | None = None) -> list[Decision]:
    """The project's decisions, oldest first, each with the id of the next one that settled its question.

    `keys` spares working out the `keys_of` each.
    """
    listed = list(decisions)
    keyed = sorted(
        zip(listed, map(keys_of, listed) if keys is None else keys, strict=True), key=lambda pair: pair[0].time or 0.0
    )
    ordered = [decision for decision, _ in keyed]
    standing: dict[str, list[int]] = {}
    for index, (decision, (held, sought)) in enumerate(keyed):
        if decision.superseded_by:
            continue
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


def keys_of(decision: Decision) -> DecisionKeys:
    options = (decision.chosen, *decision.alternatives) if decision.chosen else decision.alternatives
    asked = specific_terms(decision.question)
    same = []
    if len(asked) >= _LEAST_QUESTION_TERMS or (asked and decision.lasting):
        same = [_key("question", asked, terms(option)) for option in options]
    elif asked and decision.alternatives:
        same = [_key("options", asked, {_key("option", terms(option)) for option in options})]
    if not (decision.lasting or (options and all(map(is_name, options)) and any(map(is_technology, options)))):
        return same, same
    subject = specific_terms(subject_of(decision)) - _PROJECT_WIDE
    names = [_key("name", known_names(option) or terms(option), subject) for option in options]
    if not decision.chosen:
        return same + names, []
    # A choice for today leaves the lasting one standing.
    return same + names[:1] * decision.lasting, same + names * decision.lasting


def _key(kind: str, *parts: Set[str]) -> str:
    return digest(kind, *map(sorted, parts))
