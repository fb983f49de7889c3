"""Word an English sentence, its literals hidden, as one line."""

import re

from sayonce.directives.clauses import Clause, split_clauses
from sayonce.directives.frames import uncapitalised
from sayonce.directives.lexicon import words
from sayonce.directives.literals import Literals
from sayonce.directives.pronouns import dangles, for_an_agent, resolve
from sayonce.directives.selection import rule_clauses
from sayonce.directives.spelling import mend_spelling
from sayonce.directives.tone import calm, is_crude
from sayonce.model.suggestions import MAX_ENTRY_LENGTH

_TRAILING_FILLER = re.compile(
    r"""(?:,?\ (?:again|instead|too|as\ well|also|anymore|any\ more|though|here|now|ok|okay|yeah|already|at\ all|ever|I\ said
      | from\ now\ on|going\ forward|moving\ forward|in\ (?:the\ )?future|next\ time|for\ (?:me|us)|(?:and\ )?ect|and\ etc
      | (?:to\ do|to\ work\ on|for)\ (?:this|that)(?:\ one|\ case|\ task)?|in\ this\ (?:repo|project|codebase)
      | (?:in|for|across)\ (?:all|every|any)(?:\ of)?(?:\ my|\ our)?\ (?:projects?|repos?)))$""",
    re.IGNORECASE | re.VERBOSE,
)
_UNFINISHED = re.compile(r"(?i:\b(?:the|an?|and|or|of|that|like|your|my|our|until|if|in))$|\bI$|\?")
_PROHIBITION = re.compile(r"\b(?:do not|never|avoid|should(?: not|n't)|must not)\b[^;]*$", re.IGNORECASE)


def word_in_english(sentence: str, before: str, literals: Literals) -> str:
    """`before` is the sentence before, in which a pronoun may find its noun."""
    clauses = split_clauses(calm(mend_spelling(calm(sentence))).rstrip(" .!?…:"))
    chosen = rule_clauses(clauses)
    if not chosen:
        return ""
    earlier = clauses[: clauses.index(chosen[0])]
    line = _compose(chosen, ", ".join(clause.typed for clause in earlier) or before, literals)
    if not line and earlier and earlier[-1].order:
        # "Fix warnings and don't hide them": the task part holds the noun.
        line = _compose([earlier[-1], *chosen], "", literals, whole=True)
    return f"{for_an_agent(line)}." if _says_something(line) else ""


def _compose(clauses: list[Clause], before: str, literals: Literals, whole: bool = False) -> str:
    """Join the clauses that can stand in a memory file; with `whole`, all of them or none."""
    line = ""
    for clause in clauses:
        order = _without_trailing_filler(clause.order)
        longer = _join(line, clause, order if line else resolve(order, before))
        fits = len(literals.restore(for_an_agent(longer))) < MAX_ENTRY_LENGTH
        if fits and not (dangles(longer) or is_crude(longer) or _UNFINISHED.search(longer)):
            line = longer
        elif whole or (clause.joint == "but" and line and clause.condition):
            return ""
    return line


def _without_trailing_filler(order: str) -> str:
    order = order.rstrip(" .!?,")
    while match := _TRAILING_FILLER.search(order):
        order = order[: match.start()]
    return order


def _join(line: str, clause: Clause, order: str) -> str:
    if clause.condition:
        order = f"{clause.condition}, {uncapitalised(order)}"
    if not line:
        return order
    joints = {"and": " and ", "but": ", but ", "then": ", then ", "and then": ", then "}
    # After a prohibition, "and" would make the next order read as forbidden too.
    is_ambiguous = clause.condition or (clause.joint != "but" and _PROHIBITION.search(line))
    return line + ("; " if is_ambiguous else joints.get(clause.joint, "; ")) + uncapitalised(order)


def _says_something(line: str) -> bool:
    said = re.findall(r"[\w'-]+", line.lower())
    return len(said) > 1 and any(word not in words("stop") for word in said)
