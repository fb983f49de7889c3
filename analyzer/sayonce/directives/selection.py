"""Choose the clauses of a sentence that state the rule, leaving out the task at hand."""

import re

from sayonce.directives.clauses import Clause
from sayonce.directives.lasting import asks_to_remember, is_one_off, lasting_cue
from sayonce.directives.literals import MEMORY_FILE

_RULE_WORDING = re.compile(
    r"\b(?:not|don't|avoid|instead|rather|only|without|prefer|should|must|make sure|ensure|remember|before|after|each"
    r"|every|first|per|separate|possible|necessary)\b|^(?:use|keep|stick|follow|match|ask|assume|leave|note)\b",
    re.IGNORECASE,
)
_ERRAND = re.compile(
    r"""(?:fix|implement|start|continue|proceed|resume|investigate|debug|finish|address|retry|revert|undo|redo|look
      | (?:take|have)\ a\ look|see|figure|find\ out|help\ me|try\ (?:again|adding)|keep\ (?:going|iterating)
      | go(?:\ on|\ ahead|\ back|\ through|$)|do\ (?:it|that|this|so)|think|(?:stop|wait|discuss|go)$)\b""",
    re.IGNORECASE | re.VERBOSE,
)


def rule_clauses(clauses: list[Clause]) -> list[Clause]:
    orders = [clause for clause in clauses if clause.order and not _asks_for_an_entry(clause)]
    orders = [clause for clause in orders if not is_one_off(clause.typed)] or orders
    for marks_rule in (_is_lasting, _has_rule_wording):
        first = next((number for number, clause in enumerate(orders) if marks_rule(clause)), None)
        if first is not None:
            lead_in = [clause for clause in orders[:first][-1:] if _has_rule_wording(clause)]
            return [*lead_in, orders[first], *(clause for clause in orders[first + 1 :] if not _is_errand(clause))]
    return [clause for clause in orders if not _is_errand(clause)] or orders


def _asks_for_an_entry(clause: Clause) -> bool:
    """ "Add that to AGENTS.md" is no rule, though "always update AGENTS.md" is."""
    named = re.sub(f"[{MEMORY_FILE}]", "AGENTS.md", clause.order)
    is_standing = clause.condition or clause.order.lower().startswith(("always", "never", "do not", "remember"))
    return not is_standing and asks_to_remember(named)


def _is_lasting(clause: Clause) -> bool:
    return clause.order.lower().startswith("do not ") or bool(lasting_cue(f"{clause.condition} {clause.typed}"))


def _has_rule_wording(clause: Clause) -> bool:
    worded = clause.condition or _RULE_WORDING.search(clause.order) or _RULE_WORDING.search(clause.typed)
    return bool(worded) and not _is_errand(clause)


def _is_errand(clause: Clause) -> bool:
    return bool(_ERRAND.match(clause.order)) and not clause.condition and not lasting_cue(clause.typed)
