"""Offer the lasting decisions as lines for a memory file."""

import re
from collections.abc import Sequence

from sayonce.findings.decisions.lasting import are_rivals, is_technology, product_in, subject_of
from sayonce.findings.directives import rule_parts
from sayonce.model.decisions import Decision
from sayonce.model.suggestions import MAX_ENTRY_LENGTH, Suggestion
from sayonce.suggest.base import Project
from sayonce.text.language import language_of
from sayonce.text.lexicon import word_class
from sayonce.text.options import fold, is_name, option_terms, plain

_SURE, _LIKELY, _DOUBTFUL = 0.6, 0.45, 0.35
_MOST_ALTERNATIVES = 3
_ABOUT_THE_CHOICE = re.compile(r"\b(?:it|its|they|their|them)\b|^(?:that|this)\b", re.IGNORECASE)
_SENTENCE_OPENER = re.compile(r"(?:It|Its|We|They|That|There)\b")
_LONGEST_QUOTE = 1000


def suggest(project: Project) -> list[Suggestion]:
    if project.sensitivity != "high":
        return []  # most choices are about one task, and a lasting one is usually stated as a rule too
    offered = decision_suggestions(project.decisions)
    return [item for item in offered if not any(map(project.in_files.same, rule_parts(item.text)[:2]))]


def decision_suggestions(decisions: Sequence[Decision]) -> list[Suggestion]:
    """One suggestion for each lasting choice that still stands."""
    earlier: dict[str, list[Decision]] = {}
    for decision in decisions:
        earlier.setdefault(decision.superseded_by, []).append(decision)
    standing = [decision for decision in earlier.get("", ()) if decision.lasting and decision.confidence != "low"]
    return [
        _suggestion(decision, earlier, confidence, why)
        for decision, (confidence, why) in zip(standing, map(_confidence, standing), strict=True)
    ]


def _suggestion(decision: Decision, earlier: dict[str, list[Decision]], confidence: float, why: str) -> Suggestion:
    # Choosing the same again keeps the suggestion's identity, so that a rejection still holds.
    same = [decision]
    for later in same:
        same += [old for old in earlier.get(later.id, ()) if option_terms(old.chosen) == option_terms(decision.chosen)]
    replaced = [old for later in same for old in earlier.get(later.id, ()) if old.lasting and old not in same]
    return Suggestion(
        id="",
        text=_wording(decision),
        confidence=confidence,
        evidence=decision.evidence[-1:],
        keys=tuple(each.id for each in reversed(same)),
        worded_by="sayonce",
        replaces=_wording(replaced[-1]) if replaced else "",
        reasons=(f"settles “{decision.question}”", why),
    )


def _confidence(decision: Decision) -> tuple[float, str]:
    chosen, others = decision.chosen, decision.alternatives
    asked = len(decision.evidence) > 1
    if are_rivals(chosen, others) and is_name(product_in(chosen)):
        return _SURE if decision.confidence == "high" else _LIKELY, "a choice between technologies of one kind"
    if asked and is_name(chosen) and (is_technology(chosen) or others):
        return _LIKELY, "answers your own question about what to use"
    return _DOUBTFUL, "names a technology, but may be about one task only"


def _wording(decision: Decision) -> str:
    english = language_of(" ".join(evidence.quote for evidence in decision.evidence)) == "en"
    chosen, subject = product_in(decision.chosen), subject_of(decision)
    use = f"Use {chosen} {subject}" if subject and english and subject not in chosen else f"Use {chosen}"
    rejected = _rejection(
        [name for name in map(product_in, decision.alternatives) if is_name(name)][:_MOST_ALTERNATIVES]
    )
    reason, is_clause = _own_reason(decision)
    if not reason:
        text = f"{use}{rejected}."
    elif not english:
        text = f"{use} ({reason}){rejected}."
    elif not is_clause:
        text = f"{use} because of {reason}{rejected}."
    elif _ABOUT_THE_CHOICE.search(reason):  # after the rejected option, "it" would point at the wrong one
        text = f"{use} because {reason}{rejected}."
    else:
        text = f"{use}{rejected} because {reason}."
    return next((line for line in (text, f"{use}{rejected}.") if len(line) <= MAX_ENTRY_LENGTH), f"{use}.")


def _rejection(names: list[str]) -> str:
    if not names:
        return ""
    listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
    several = len(names) > 1 or names[0].lower() in word_class("plural", "options")
    return f"; {listed} {'were' if several else 'was'} rejected"


def _own_reason(decision: Decision) -> tuple[str, bool]:
    """The rationale if the person gave it, since the agent's words stay out of memory, and whether it is a clause."""
    reason = decision.rationale
    before, found, _ = fold(plain(decision.evidence[-1].quote, _LONGEST_QUOTE)).partition(fold(reason) or "\n")
    if not found or reason.endswith("…"):
        return "", False
    if _SENTENCE_OPENER.match(reason):
        reason = reason[0].lower() + reason[1:]
    return reason, not before.endswith((" for ", " of ", " due to "))
