"""Which clause of a turn holds its choice."""

import re

from sayonce.reading.offline.choices.commits import Clause
from sayonce.reading.offline.choices.phrasing import takes_a_side
from sayonce.reading.offline.choices.picks import reference_in, worded_labels
from sayonce.text.options import option_terms, specific_terms

_STRENGTH = {"commit": 3.5, "bare": 0.0}
_OTHER_STRENGTH = 2.0
_BRIEF_CONCLUSION = 3  # words
ADDITION = re.compile(r", (?:with|without|plus) ")


def stated_clause(clauses: list[Clause], agent_said: str = "") -> Clause | None:
    """The clause likeliest to hold the choice; none where that is a pointer to options that are out of sight."""
    if any(reference_in(clause.wanted, anywhere=True) for clause in clauses[:2]):
        return None
    if any(worded_labels(clause.words) and clause.words.find("commit") for clause in clauses):
        return None
    in_play = option_terms(agent_said)
    weighed = [
        (_strength(clause, in_play) - 0.5 * clause.number - 0.2 * place, clause)
        for place, clause in enumerate(clauses)
        if not (clause.asks and clause.force == "bare")
        and (
            specific_terms(clause.wanted.without("assent").text)
            or (not clause.number and clause.wanted.opens_with("stance"))
        )
    ]
    return max(weighed, key=lambda pair: pair[0])[1] if weighed else None


def _strength(clause: Clause, in_play: frozenset[str]) -> float:
    words, own = clause.words, specific_terms(clause.wanted.text)
    firm = takes_a_side(clause) or (clause.force == "bare" and concludes(clause) and own <= in_play)
    force = _OTHER_STRENGTH if firm else _STRENGTH.get(clause.force, _OTHER_STRENGTH)
    errand = bool(clause.wanted.opens_with("errand") or ADDITION.match(f", {words.shape}"))
    substance = 0.3 * min(len(own), 3) + 0.3 * min(len(own & in_play), 3)
    return force + substance + 0.5 * bool(words.find("stance")) - 1.5 * errand - 1.5 * clause.asks


def concludes(clause: Clause) -> bool:
    """The "cookies" of "revocation doesn't matter, so cookies"."""
    brief = not clause.number and clause.words.shape.count(" ") < _BRIEF_CONCLUSION
    return brief and clause.sentence.cut().shape.endswith(f" so {clause.words.shape}")
