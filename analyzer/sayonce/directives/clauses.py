"""Cut an English sentence into clauses, and keep those that state the rule."""

import re
from dataclasses import dataclass
from typing import Literal

from sayonce.directives.frames import as_order, without_filler
from sayonce.directives.lasting import asks_to_remember, is_one_off, lasting_cue
from sayonce.directives.verbs import is_verb

_JOINT = re.compile(
    r"(,? (?:and then|and|but|so that|so|then|because|since|otherwise|which means|nor) |[,;:] | -{1,2} | ?[—–] ?| ?\.{2,} ?| [-=]> )"
    r"(?![^(]*\))",
    re.IGNORECASE,
)
_REASONS = ("so that", "so", "because", "since", "otherwise", "which means")
_CONDITION = re.compile(
    r"(?:if|when|whenever|unless|before|after|once|while|until|every time|each time|any ?time|next time|in case"
    r"|for|in|on|during|at the (?:start|end)|instead of|rather than)\b",
    re.IGNORECASE,
)
_ORDER_AFTER_CONDITION = re.compile(
    r"(?<!\bto)(?<!\byou)(?<!\bwe)(?<!\bI)(?<!\bthe)(?<!\ba)(?<!\bor)(?<!n't)(?<!\bnot)(?<!\bcan) (?=(?:(?:we|you) (?:should|must|need to|have to)|always|never"
    r"|don't|do not|make sure|use|ask|refer|run|tell|let me know|just|add|update|check|stop|write|put|keep|alert)\b)",
    re.IGNORECASE,
)
_NEW_SUBJECT = re.compile(
    r"(?:i|we|you|it|that|this|they|there|these|those|what|why|how|which|who|is|are|does|did|do (?:we|you)|can|could"
    r"|should|would|not sure|right|yeah|ok|okay|no)\b(?!-)|(?:\S+ ){1,4}(?:is|are|was|were|isn't|will|won't|doesn't)\b",
    re.IGNORECASE,
)
_RULE_WORDING = re.compile(
    r"\b(?:not|don't|avoid|instead|rather|only|without|prefer|should|must|make sure|ensure|remember|before|after|each"
    r"|every|first|per|separate|possible|necessary)\b|^(?:use|keep|stick|follow|match|ask|assume|leave|note)\b",
    re.IGNORECASE,
)
_ERRAND = re.compile(
    r"(?:fix|implement|start|continue|proceed|resume|investigate|debug|finish|address|retry|revert|undo|redo|look"
    r"|take a look|have a look|see|figure|find out|help me|try again|go(?: on| ahead| back| with| through|$)|keep going"
    r"|do (?:it|that|this|so)\b|think\b|stop$|wait$|tell me (?:what|if) you)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(r" ?\(([^()]*)\)?")
LONGEST_ASIDE = 50


@dataclass(slots=True)
class Clause:
    joint: str  # what joined it to the clause before
    typed: str
    kind: Literal["order", "condition", "other"]
    condition: str = ""  # a leading condition, with its comma

    @property
    def order(self) -> str:
        return as_order(self.typed)


def split_clauses(sentence: str) -> list[Clause]:
    pieces = _JOINT.split(_ASIDE.sub(_settle_aside, sentence).strip(" ,;:-"))
    clauses: list[Clause] = []
    for joint, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        piece = piece.strip(" ,")
        if not without_filler(piece):
            continue
        if clauses and _continues(clauses[-1], joint, piece):
            clauses[-1].typed += joint + piece
            if clauses[-1].kind == "other" and not _is_reason(clauses[-1].joint) and clauses[-1].order:
                clauses[-1].kind = "order"
        else:
            clauses += _read(joint, piece, clauses[-1] if clauses else None)
    return _attach_conditions(clauses)


def rule_clauses(clauses: list[Clause]) -> list[Clause]:
    """The orders that make up the rule, without the task at hand."""
    orders = [clause for clause in clauses if clause.kind == "order" and not _is_about_memory(clause)]
    orders = [clause for clause in orders if not is_one_off(clause.typed)] or orders
    for marks_rule in (_is_lasting, _has_rule_wording):
        first = next((number for number, clause in enumerate(orders) if marks_rule(clause)), None)
        if first is not None:
            lead_in = [clause for clause in orders[:first][-1:] if _has_rule_wording(clause)]
            return [*lead_in, orders[first], *(clause for clause in orders[first + 1 :] if not _is_errand(clause))]
    return [clause for clause in orders if not _is_errand(clause)] or orders


def _settle_aside(aside: re.Match[str]) -> str:
    """Brackets that forbid something become a clause; short ones stay; chat goes."""
    inner = aside[1].strip()
    if len(aside[0]) >= len(aside.string) - 1 or re.match(r"(?:don't|do not|never|always) ", inner, re.IGNORECASE):
        return f"; {inner}; "
    is_chat = re.search(r"\b(?:i|we|you|it|this|that|see)\b|[?!]", inner, re.IGNORECASE)
    return "" if not inner or is_chat or len(inner) > LONGEST_ASIDE else f" ({inner})"


def _is_reason(joint: str) -> bool:
    return joint.strip(" ,").lower() in _REASONS


def _continues(last: Clause, joint: str, piece: str) -> bool:
    """Whether the piece is more of the last clause, such as the next item of a list."""
    word = joint.strip(" ,").lower()
    if _is_reason(joint) or word in (";", "...", "..", "->", "=>"):
        return False
    bare = without_filler(piece)
    opens_with_verb = is_verb(bare.partition(" ")[0]) and not bare.lower().startswith("do not")
    if last.kind == "order" and opens_with_verb and " " not in bare:
        return True
    if word == "and" and opens_with_verb and (last.kind != "order" or not last.order.lower().startswith(last.typed[:0] or tuple("abcdefghijklmnopqrstuvwxyz"))):
        return last.kind == "condition"
    if _is_list_of_subjects(last, word):
        return True
    if as_order(piece) or _NEW_SUBJECT.match(bare):
        return False
    if _CONDITION.match(bare):
        return last.kind == "order" and (word == "" or not _ORDER_AFTER_CONDITION.search(bare)) and word in ("", "and", "but") and not (word == "and" and re.match(r"if|when", bare))
    return last.kind != "other" or word in ("", "and")


def _is_list_of_subjects(last: Clause, word: str) -> bool:
    return last.kind == "other" and word in ("", "and") and bool(re.fullmatch(r"(?i)(?:the|all|every) [\w ,]{1,40}", last.typed)) and not _NEW_SUBJECT.match(last.typed)


def _read(joint: str, piece: str, last: Clause | None) -> list[Clause]:
    # "…, so use X" draws a conclusion; "… so that we don't X" gives a reason.
    if _is_reason(joint) and (joint.strip(" ,").lower() != "so" or (last and last.kind == "order")):
        return [Clause(joint, piece, "other")]
    bare = without_filler(piece)
    if not _CONDITION.match(bare):
        return [Clause(joint, piece, "order" if as_order(piece) else "other")]
    for gap in _ORDER_AFTER_CONDITION.finditer(bare):
        condition, rest = bare[: gap.start()], bare[gap.end() :]
        if " " in condition and as_order(rest):
            return [Clause(joint, condition, "condition"), Clause(", ", rest, "order")]
    return [Clause(joint, bare, "condition")]


def _attach_conditions(clauses: list[Clause]) -> list[Clause]:
    attached: list[Clause] = []
    for clause in clauses:
        if clause.kind == "order" and attached and attached[-1].kind == "condition":
            condition = attached.pop()
            clause.joint, clause.condition = condition.joint, f"{condition.typed}, "
        attached.append(clause)
    return attached


def _is_about_memory(clause: Clause) -> bool:
    return asks_to_remember(clause.order)


def _is_lasting(clause: Clause) -> bool:
    return bool(lasting_cue(clause.condition + clause.typed)) or clause.order.lower().startswith("do not ")


def _has_rule_wording(clause: Clause) -> bool:
    return not _is_errand(clause) and bool(clause.condition or _RULE_WORDING.search(clause.order) or _RULE_WORDING.search(clause.typed))


def _is_errand(clause: Clause) -> bool:
    return bool(_ERRAND.match(clause.order)) and not clause.condition and not lasting_cue(clause.typed)
