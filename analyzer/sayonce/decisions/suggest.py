"""Offer the lasting decisions as lines for a memory file."""

import re
from collections.abc import Sequence

from sayonce.decisions.lasting import are_rivals, is_technology
from sayonce.decisions.lexicon import fold, languages
from sayonce.decisions.supersede import subject_of
from sayonce.decisions.words import is_name, plain, terms
from sayonce.model.decisions import Decision
from sayonce.model.suggestions import MAX_ENTRY_LENGTH, Suggestion

_SURE, _LIKELY, _DOUBTFUL = 0.8, 0.65, 0.35
_MOST_ALTERNATIVES = 3
_ABOUT_THE_CHOICE = re.compile(r"(?:it|its|it's|they|their|they're|that|that's|this|of)\b", re.IGNORECASE)
_LEADING_VERB = re.compile(r"^(?:use|using|keep|switch to|stay (?:on|with)|stick with|migrate to) ", re.IGNORECASE)


def decision_suggestions(decisions: Sequence[Decision]) -> list[Suggestion]:
    """One suggestion for each lasting choice that still stands."""
    earlier: dict[str, list[Decision]] = {}
    for decision in decisions:
        earlier.setdefault(decision.superseded_by, []).append(decision)
    return [
        _suggestion(decision, earlier)
        for decision in earlier.get("", ())
        if decision.lasting and decision.confidence != "low"
    ]


def _suggestion(decision: Decision, earlier: dict[str, list[Decision]]) -> Suggestion:
    confidence, why = _confidence(decision)
    # Choosing the same again keeps the suggestion's identity, so that a rejection still holds.
    same = [decision]
    for later in same:
        same += [old for old in earlier.get(later.id, ()) if terms(old.chosen) == terms(decision.chosen)]
    replaced = [old for later in same for old in earlier.get(later.id, ()) if old.lasting and old not in same]
    return Suggestion(
        id="",
        text=_wording(decision),
        confidence=confidence,
        evidence=decision.evidence[-1:],
        keys=tuple(each.id for each in reversed(same)),
        origin="decision",
        replaces=_wording(replaced[-1]) if replaced else "",
        reasons=(f"settles “{decision.question}”", why),
    )


def _confidence(decision: Decision) -> tuple[float, str]:
    chosen, others = decision.chosen, decision.alternatives
    asked = len(decision.evidence) > 1
    if are_rivals(chosen, others) and is_name(_name(chosen)):
        return _SURE if decision.confidence == "high" else _LIKELY, "a choice between technologies of one kind"
    if asked and is_name(chosen) and (is_technology(chosen) or others):
        return _LIKELY, "answers your own question about what to use"
    return _DOUBTFUL, "names a technology, but may be about one task only"


def _name(option: str) -> str:
    return _LEADING_VERB.sub("", option)


def _wording(decision: Decision) -> str:
    subject = subject_of(decision)
    chosen = _name(decision.chosen)
    use = f"Use {chosen} {subject}" if subject and _is_english(subject) and subject not in chosen else f"Use {chosen}"
    others = [name for name in map(_name, decision.alternatives) if is_name(name)][:_MOST_ALTERNATIVES]
    listed = " and ".join(filter(None, [", ".join(others[:-1]), *others[-1:]]))
    rejected = f"; {listed} {'were' if len(others) > 1 else 'was'} rejected" if others else ""
    reason = _own_reason(decision)
    if not reason:
        text = f"{use}{rejected}."
    elif not _is_english(reason):
        text = f"{use} ({reason}){rejected}."
    elif _ABOUT_THE_CHOICE.match(reason):  # after the rejected option, "it" would point at the wrong one
        text = f"{use} because {reason}{rejected}."
    else:
        text = f"{use}{rejected} because {reason}."
    return next((line for line in (text, f"{use}{rejected}.") if len(line) <= MAX_ENTRY_LENGTH), f"{use}.")


def _own_reason(decision: Decision) -> str:
    """The rationale if the person gave it: the agent's words do not go into a memory file."""
    reason = decision.rationale
    typed = fold(plain(decision.evidence[-1].quote, 1000))
    if not reason or reason.endswith("…") or fold(reason) not in typed:
        return ""
    first = reason.split()[0]
    return (
        reason[0].lower() + reason[1:]
        if first.lower().split("'")[0] in ("it", "its", "we", "they", "that", "there")
        else reason
    )


def _is_english(text: str) -> bool:
    words = set(text.lower().split())
    counts = {code: len(words.intersection(language["stopwords"].split())) for code, language in languages().items()}
    return text.replace("’", "'").isascii() and counts["en"] >= max(counts.values())
