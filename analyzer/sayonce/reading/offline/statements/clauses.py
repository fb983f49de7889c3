"""Cut an English sentence into orders, each with its condition, and other clauses."""

import re
from dataclasses import dataclass

from sayonce.findings.lasting import lasting_cue
from sayonce.reading.offline.statements.conditions import always_trails, is_binding, opens_condition, split_condition
from sayonce.reading.offline.statements.frames import as_order, plain_form, uncapitalised, without_filler
from sayonce.reading.offline.statements.statements import is_statement
from sayonce.reading.offline.statements.verbs import is_verb

_JOINT = re.compile(
    r"""(,?\ (?:and\ then|and|but|nor|(?<!only\ )then|so\ that|so|because|since(?!\ \d|\ the\ last)|otherwise
              | which\ means|or\ else|or(?=\ (?:I|it|they|you|we'll)\b))[ ]
      | [,;:][ ] | [ ]-{1,2}[ ] | --[ ] | [ ]?[—–][ ]? | [ ]?\.{2,}[ ]? | [ ][-=]>[ ])(?![^(]*\))""",
    re.IGNORECASE | re.VERBOSE,
)
# Where a new sentence begins though no mark shows it.
_RUN_ON = re.compile(
    r"""(?<=[a-z]{2})[.?!](?=(?:I|We|You|The|It|Please|Also|Can|Do|Don't|Use|Make|Never|Always)\ )
      | (?<![,;:-])(?<!\band)(?<!\bbut)(?<!\bso)(?<!\bthat)(?<!\bif)(?<!\bwhen)(?<!\bunless)(?<!\bbecause)(?<!\bsince)
        (?<!\bwhat)(?<!\bhow)(?<!\bthink)(?<!\bmind)(?<!\bremember)(?<!\bwhere)(?<!\bwhich)(?<!\bthen)
        \ (?=[Cc]an\ (?:you|we)\ |also\ I\ |I\ prefer[ ]
        |I(?:'d|\ would)\ (?:like|prefer|rather)\ |(?:I|we)\ don't\ want\ \w)""",
    re.VERBOSE,
)
_REASONS = frozenset(("so that", "so", "because", "since", "otherwise", "or", "or else", "which means"))
_BREAKS = frozenset((";", "...", "..", "->", "=>"))
_NEW_SUBJECT = re.compile(
    r"(?:i|we|you|it|that|this|they|there|these|those|what|why|how|is|are|does|did|do (?:we|you)|can|could|which"
    r"|should|would|not sure|right|no|its|goes for|nobody|everyone|tired|as (?:I|we))\b(?!-)"
    r"|(?:\S+ ){1,4}(?:is|are|was|were|isn't|will|won't|doesn't)\b",
    re.IGNORECASE,
)
_PURPOSE = re.compile(r"(?:I|we|you|it|they) (?:can|could|don't|won't|doesn't)\b", re.IGNORECASE)
_FEELING = re.compile(r"(?:I|we) (?:don't |do not )?(?:want|like|need|hate)(?! (?:you|us)\b)|you keep ", re.IGNORECASE)
_DUTY_OF_A_THING = re.compile(r"(?:(?!(?:i|we|you) )\S+ ){1,4}(?:should|must|can)(?:n't)? ", re.IGNORECASE)
_SECOND_DUTY = re.compile(r"(?:should|must|be)(?:n't)? ", re.IGNORECASE)
_SUBJECT_SO_FAR = re.compile(r"(?:the|all|every|any) [\w ,]{1,60}", re.IGNORECASE)
_ASIDE = re.compile(r"(?:^| )\(([^()]*)\)?")
_SPLICED_CONTRAST = re.compile(
    r"\b((?:don't|do not|never) use \S+(?: \S+)?)"
    r"(?:(?<![,;])(?<! and)(?<! to)(?<! always)(?<! only)(?<! never) use |,? but (?=the |an? ))",
    re.IGNORECASE,
)
LONGEST_ASIDE = 50


@dataclass(slots=True, eq=False)
class Clause:
    joint: str  # what joined it to the clause before, without commas and spaces
    typed: str
    is_condition: bool = False
    is_reason: bool = False
    is_fact: bool = False  # a statement that is to be worded as "remember that …"
    condition: str = ""  # the condition that leads up to an order

    @property
    def order(self) -> str:
        if self.is_fact:
            return f"remember that {uncapitalised(plain_form(self.typed))}"
        return "" if self.is_condition or self.is_reason else as_order(self.typed)


def split_clauses(sentence: str) -> list[Clause]:
    marked = _SPLICED_CONTRAST.sub(r"\1; use ", _RUN_ON.sub("; ", _ASIDE.sub(_settle_aside, sentence)))
    pieces = _JOINT.split(marked.strip(" ,;:-"))
    clauses: list[Clause] = []
    for typed_joint, typed in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        joint, piece = typed_joint.strip(" ,").lower(), typed.strip(" ,")
        if not without_filler(piece):
            continue
        if clauses and _continues(clauses[-1], joint, without_filler(piece)):
            clauses[-1].typed += typed_joint + piece
        else:
            clauses += _read(joint, piece, clauses[-1] if clauses else None)
    return _attach_conditions(clauses)


def _settle_aside(aside: re.Match[str]) -> str:
    """Brackets that give an order become a clause; short ones stay; chat goes."""
    inner = aside[1].strip()
    if len(aside[0]) >= len(aside.string) - 1 or re.match(r"(?i)(?:don't|do not|never|always) ", inner):
        return f"; {inner}; "
    is_chat = re.search(r"(?i)\b(?:i|we|you|it|this|that|see|here|again|remember|after)\b|[?!]", inner)
    return f" ({inner})" if inner and not is_chat and len(inner) <= LONGEST_ASIDE and ")" in aside[0] else ""


def _continues(last: Clause, joint: str, piece: str) -> bool:
    """Whether the piece is more of the last clause, such as the next item of a list."""
    if joint in ("and", "or") and _extends_condition(last.typed, piece):
        return True
    if joint in _REASONS or joint in _BREAKS:
        return False
    if joint in ("", "and", "but") and _SECOND_DUTY.match(piece) and _DUTY_OF_A_THING.match(without_filler(last.typed)):
        return True
    opens_with_verb = is_verb(piece.partition(" ")[0]) and not piece.lower().startswith("do not")
    if not joint and opens_with_verb and re.fullmatch(r"(?i)(?:never|do not) \w+", last.order):
        # "Never read, print or copy the key" is one ban; "don't guess, read the code" is two orders.
        return not (last.order.endswith(("guess", "assume", "ask", "worry")) or "instead" in piece)
    if last.order and opens_with_verb and " " not in piece:
        return joint in ("", "and")
    if joint == "and" and opens_with_verb and (not last.order or " " not in last.order):
        return True
    if joint in ("", "and") and not (last.order or last.is_condition) and _is_subject_so_far(last.typed):
        return True
    if not joint and piece.startswith("not ") and not piece.startswith("not sure"):
        return True
    if as_order(piece) or _NEW_SUBJECT.match(piece) or (not joint and is_statement(piece)):
        return False
    if opens_condition(piece):
        return joint in ("and", "but") and not is_binding(piece) and not split_condition(piece)[1]
    return joint in ("", "and") or piece.startswith(("not ", "only ")) or (joint == ":" and bool(last.order))


def _extends_condition(typed: str, piece: str) -> bool:
    """Whether the piece is the second half of "… if it is small and we own it"."""
    has_subject = re.match(r"(?i)(?:I|we|you|it|they|there)\b", piece)
    return bool(has_subject and re.search(r"(?i)\b(?:if|unless|when|until) [^,]*$", typed))


def _is_subject_so_far(typed: str) -> bool:
    return bool(_SUBJECT_SO_FAR.fullmatch(typed)) and not _NEW_SUBJECT.match(typed) and not is_statement(typed)


def _read(joint: str, piece: str, last: Clause | None) -> list[Clause]:
    # After a statement, "so" draws a conclusion; after an order, it gives a reason.
    if joint in _REASONS and (joint != "so" or (last and last.order) or _PURPOSE.match(piece)):
        return [Clause(joint, piece, is_reason=True)]
    bare = without_filler(piece)
    if last and last.order and not joint and _FEELING.match(bare) and not lasting_cue(bare):
        return [Clause(joint, piece, is_reason=True)]
    if not opens_condition(bare):
        follows_condition = last and last.is_condition and not as_order(piece)
        return [Clause(joint, bare.removeprefix("you ") if follows_condition else piece)]
    condition, order = split_condition(bare)
    if not condition:
        return [Clause(joint, order)]
    return [Clause(joint, condition, is_condition=True), *([Clause("", order)] if order else [])]


def _attach_conditions(clauses: list[Clause]) -> list[Clause]:
    attached: list[Clause] = []
    is_stranded = False
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        if not clause.is_condition:
            # An order must not outlive the condition that it hangs on.
            is_stranded = is_stranded and clause.joint in ("", "and", "then")
            clause.is_reason |= is_stranded
            attached.append(clause)
            continue
        can_trail = bool(attached and attached[-1].order and not clause.joint)
        can_lead = following is not None and following.joint in ("", "then", ":", "-") and bool(following.order)
        if following and can_lead and not (can_trail and always_trails(clause.typed)):
            following.joint, following.condition = clause.joint, clause.typed
        elif can_trail:
            attached[-1].typed += f", {clause.typed}"
        else:
            is_stranded = is_binding(clause.typed)
    return attached
