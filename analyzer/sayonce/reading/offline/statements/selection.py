"""Choose the clauses of a sentence that state the rule, leaving out the task at hand."""

import re
from dataclasses import replace

from sayonce.findings.lasting import asks_to_remember, is_one_off, lasting_cue, points_back
from sayonce.reading.offline.statements.clauses import Clause
from sayonce.reading.offline.statements.frames import plain_form, without_filler
from sayonce.reading.offline.statements.literals import MEMORY_FILE
from sayonce.reading.offline.statements.statements import is_lasting_fact

_RULE_WORDING = re.compile(
    r"\b(?:not|don't|avoid|instead|rather|only|without|prefer|should|must|have to|make sure|ensure|remember"
    r"|before|after|each|every|first|per|separate|possible|necessary)\b"
    r"|^(?:use|keep|stick|follow|match|ask|assume|leave|note)\b",
    re.IGNORECASE,
)
_ERRAND = re.compile(
    r"""(?:(?:fix|implement|start|continue|proceed|resume|investigate|debug|finish|address|retry|revert|undo|redo|look
        |see)(?!\ \w+s\b(?<!this))
      | (?:take|have)\ a\ look|figure|find\ out|help\ me|try\ (?:again|adding)|keep\ (?:going|iterating)
      | go(?:\ on|\ ahead|\ back|\ through\ (?:the|each|all)|$)
      | do\ (?:it|that|this|so)|think|(?:stop|wait|discuss)$)\b""",
    re.IGNORECASE | re.VERBOSE,
)
# An order about how to talk, or about things in general ("push fixes to …"), is seldom the task at hand.
_GENERAL = re.compile(r"(?:show|tell|ask|explain|give|answer|reply)\b|\w+ \w+s\b(?<!this)", re.IGNORECASE)


def rule_clauses(clauses: list[Clause]) -> list[Clause]:
    orders = [clause for clause in clauses if clause.order and not _asks_for_an_entry(clause)]
    orders = [clause for clause in orders if not is_one_off(clause.typed)] or orders
    for marks_rule in (_is_lasting, _has_rule_wording):
        first = next((number for number, clause in enumerate(orders) if marks_rule(clause)), None)
        if first is not None:
            lead_in = [clause for clause in orders[:first][-1:] if _leads_in(clause)]
            return [*lead_in, orders[first], *(clause for clause in orders[first + 1 :] if not _is_errand(clause))]
    return [clause for clause in orders if not _is_errand(clause)] or orders


def first_fact(clauses: list[Clause]) -> Clause | None:
    """The opening clause, if it says how things are, made into an order to remember it."""
    for clause in clauses:
        if not (clause.order or clause.is_reason) and is_lasting_fact(plain_form(clause.typed)):
            return replace(clause, is_fact=True)
        if clause.typed.count(" ") >= 4 and not _asks_for_an_entry(clause):
            break  # what follows is a remark on this clause
    return None


def _leads_in(clause: Clause) -> bool:
    is_custom = without_filler(clause.typed).lower().startswith("we ")
    return not _is_errand(clause) and (is_custom or _has_rule_wording(clause) or bool(_GENERAL.match(clause.order)))


def _asks_for_an_entry(clause: Clause) -> bool:
    """Whether it is like "add that to AGENTS.md", which is no rule, though "always update AGENTS.md" is."""
    named = re.sub(f"[{MEMORY_FILE}]", "AGENTS.md", clause.order)
    is_standing = clause.condition or clause.order.lower().startswith(("always", "never", "do not", "remember"))
    return points_back(named) or (not is_standing and asks_to_remember(named))


def _is_lasting(clause: Clause) -> bool:
    return clause.order.lower().startswith("do not ") or bool(lasting_cue(f"{clause.condition} {clause.typed}"))


def _has_rule_wording(clause: Clause) -> bool:
    worded = clause.condition or _RULE_WORDING.search(clause.order) or _RULE_WORDING.search(clause.typed)
    return bool(worded) and not _is_errand(clause)


def _is_errand(clause: Clause) -> bool:
    is_conditional = clause.condition or re.search(r" (?:if|when|whenever|before|after) ", clause.order)
    return bool(_ERRAND.match(clause.order)) and not is_conditional and not lasting_cue(clause.typed)
