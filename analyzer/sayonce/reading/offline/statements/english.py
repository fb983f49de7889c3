"""Word an English sentence, its literals hidden, as one line."""

import re
from dataclasses import replace

from sayonce.model.suggestions import MAX_ENTRY_LENGTH
from sayonce.reading.offline.statements.clauses import Clause, split_clauses
from sayonce.reading.offline.statements.frames import uncapitalised
from sayonce.reading.offline.statements.literals import Literals
from sayonce.reading.offline.statements.pronouns import dangles, for_an_agent, resolve
from sayonce.reading.offline.statements.selection import first_fact, rule_clauses
from sayonce.reading.offline.statements.spelling import mend_spelling
from sayonce.reading.offline.statements.tone import calm, is_crude
from sayonce.text.lexicon import words

SELF_SUFFICIENT_LENGTH = 6  # in words
_TRAILING_FILLER = re.compile(
    r"""(?:,?\ (?:again|instead|too|as\ well|also|anymore|any\ more|though
      | (?:around\ )?here|now|(?<!is\ )(?<!'s\ )(?<!are\ )(?<!be\ )(?:ok|okay)|yeah|already|at\ all|ever
      | I\ said | (?<=,\ )especially\ (?:\S+\ ){1,5}(?:this|these|that|here)(?:\ one)?
      | from\ (?:now|here)\ on|(?<=,\ )(?:every\ time|always|everywhere)|(?:like|as)\ (?:always|usual)
      | going\ forward|moving\ forward|in\ (?:the\ )?future|next\ time|(?:and\ )?ect|and\ etc
      | (?:to\ do|to\ work\ on|for)\ (?:this|that)(?:\ one|\ case|\ task)?|in\ this\ (?:repo|project|codebase)
      | (?:in|for|across)\ (?:all|every|any)(?:\ of)?(?:\ my|\ our)?\ (?:projects?|repos?)))$""",
    re.IGNORECASE | re.VERBOSE,
)
_UNFINISHED = re.compile(r"(?i:\b(?:the|an?|and|or|of|that|like|your|my|our|until|if|in))$|\bI$|\?")
# What a rule is about, as in "unit tests: never touch the network".
_HEADING = re.compile(r"(?i)(?:[\w-]+ ){0,2}(?:tests|commits|messages|comments|docs|migrations|names|files|prs|logs)")
_OPEN_ENDED = re.compile(r"\b(?:remember that|do not|never|avoid|should(?: not|n't)|must not)\b[^;]*$", re.IGNORECASE)


def word_in_english(sentence: str, before: str, literals: Literals) -> str:
    """`before` is the sentence before, in which a pronoun may find its noun."""
    clauses = split_clauses(calm(mend_spelling(calm(sentence))).rstrip(" .!?…:"))
    if any(_is_taken_back(last, clauses) for last in rule_clauses(clauses)[-1:]):
        return ""
    line = _word_orders(clauses, before, literals) or _word_fact(clauses, sentence, literals)
    return f"{for_an_agent(line)}." if _says_something(line) else ""


def _word_orders(clauses: list[Clause], before: str, literals: Literals) -> str:
    chosen = rule_clauses(clauses)
    if not chosen:
        return ""
    earlier = clauses[: clauses.index(chosen[0])]
    line = _compose(chosen, ", ".join(clause.typed for clause in earlier) or before, literals)
    if line and len(earlier) == 1 and chosen[0].joint == ":" and _HEADING.fullmatch(earlier[0].typed):
        return f"{earlier[0].typed}: {uncapitalised(line)}"
    # In "fix warnings and don't hide them" and "tables wrap badly, use lists", the opening holds the subject.
    if not earlier or len(line.split()) > SELF_SUFFICIENT_LENGTH or (line and earlier[-1].order):
        return line
    opening = earlier[-1] if earlier[-1].order else first_fact(earlier[-1:])
    return (_compose([opening, *chosen], "", literals, whole=True) if opening else "") or line


def _is_taken_back(last: Clause, clauses: list[Clause]) -> bool:
    """Whether it is the "you can plan" of "you can plan, but I decide"."""
    following = clauses[clauses.index(last) + 1 :]
    return last.order.startswith("feel free") and bool(following) and following[0].joint == "but"


def _word_fact(clauses: list[Clause], sentence: str, literals: Literals) -> str:
    fact = None if sentence.rstrip("!").endswith("?") else first_fact(clauses)
    return _compose([fact], "", literals) if fact else ""


def _compose(clauses: list[Clause], before: str, literals: Literals, whole: bool = False) -> str:
    """Join the clauses that can stand in a memory file; with `whole`, all of them or none."""
    line = stranded = ""
    for clause in clauses:
        if stranded and not line and not clause.condition:
            clause = replace(clause, condition=stranded)
        stranded = clause.condition
        order = _without_trailing_filler(clause.order)
        longer = _join(line, clause, order if line else resolve(order, before))
        fits = len(literals.restore(for_an_agent(longer))) < MAX_ENTRY_LENGTH
        if fits and not (dangles(longer) or is_crude(longer) or _UNFINISHED.search(longer)):
            line = longer
        elif whole or (line and clause.joint == "but"):
            return ""  # without its "but", the line would say more than the person did
    return line


def _without_trailing_filler(order: str) -> str:
    order = order.rstrip(" .!?,")
    if not order.lower().startswith(("do not", "never")):
        order = order.removesuffix(" for me")
    while match := _TRAILING_FILLER.search(order):
        order = order[: match.start()]
    return order


def _join(line: str, clause: Clause, order: str) -> str:
    if clause.condition:
        order = f"{clause.condition}, {uncapitalised(order)}"
    if not line:
        return order
    joints = {"and": " and ", "but": ", but ", "then": ", then ", "and then": ", then "}
    # After "do not …" or "remember that …", an "and" would draw a reworded order into it.
    is_reworded = not clause.typed.lower().startswith(order.lower().partition(" ")[0])
    is_reworded |= clause.typed.endswith(" instead")
    is_ambiguous = clause.condition or (is_reworded and clause.joint != "but" and _OPEN_ENDED.search(line))
    return line + ("; " if is_ambiguous else joints.get(clause.joint, "; ")) + uncapitalised(order)


def _says_something(line: str) -> bool:
    said = re.findall(r"[\w'-]+", line.lower())
    if len(said) == line.count(";") + 1:
        return False
    return len(said) > 4 or (len(said) > 1 and any(word not in words("stop") for word in said))
