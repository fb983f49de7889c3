"""Word a typed sentence as a line of a memory file."""

import re

from sayonce.directives.clauses import Clause, rule_clauses, split_clauses
from sayonce.directives.languages import language_of, word_in
from sayonce.directives.lexicon import words
from sayonce.directives.literals import LITERAL, Literals
from sayonce.directives.pronouns import dangles, for_an_agent, resolve
from sayonce.directives.spelling import mend_spelling
from sayonce.directives.tone import calm, is_crude, without_symbols
from sayonce.directives.verbs import base_form
from sayonce.model.suggestions import MAX_ENTRY_LENGTH
from sayonce.text.prose import normalise

LONGEST_SENTENCE = 600
LOOK_BACK = 200
_BULLET = re.compile(r"^(?:[-*•+>]|#+|\(?\d{1,2}[.)]) ")
_TRAILING_FILLER = re.compile(
    r"(?:,? (?:again|too|as well|also|anymore|any more|though|here|now|ok|okay|right|yeah|already|at all|ever"
    r"|from now on|going forward|moving forward|in (?:the )?future|next time|I said|for me|for us|and ect|ect"
    r"|(?:to do|to work on|for|on|with) (?:this|that)(?: one| case| task)?|in this (?:repo|project|codebase)"
    r"|(?:in|for|across) (?:all|every|any)(?: of)?(?: my| our)? (?:projects?|repos?)))+$",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(r"\b(?:the|an?|to|and|or|of|with|for|that|like|is|are|be|your|my|our|not|should)$", re.IGNORECASE)


def word_rule(text: str, start: int, end: int) -> str:
    """The sentence at that span of a turn as one imperative line, or "" where none can be made."""
    if not 0 < end - start <= LONGEST_SENTENCE:
        return ""
    literals = Literals()
    sentence = literals.hide(_BULLET.sub("", without_symbols(normalise(text[start:end]))))
    language = language_of(sentence)
    if language == "en":
        before = re.split(r"[.!?]\s|\n", normalise(text[max(0, start - LOOK_BACK) : start]).rstrip(" .!\n"))[-1]
        line = _word_in_english(sentence, literals.hide(without_symbols(before)), literals)
    else:
        line = _capitalised(word_in(language, sentence)) if language else ""
    line = literals.restore(line)
    return line if len(line) <= MAX_ENTRY_LENGTH else ""


def _word_in_english(sentence: str, before: str, literals: Literals) -> str:
    clauses = split_clauses(calm(mend_spelling(calm(sentence))).rstrip(" .!?…:"))
    line = ""
    for clause in rule_clauses(clauses):
        earlier = ", ".join(other.typed for other in clauses[: clauses.index(clause)])
        order = _TRAILING_FILLER.sub("", clause.order.rstrip(" .!?"))
        longer = _join(line, clause, order if line else resolve(order, earlier or before))
        if dangles(longer) or is_crude(longer) or _UNFINISHED.search(longer):
            continue
        if len(literals.restore(for_an_agent(longer))) >= MAX_ENTRY_LENGTH:
            break
        line = longer
    if not _says_something(line):
        return ""
    return f"{_capitalised(for_an_agent(line))}."


def _join(line: str, clause: Clause, order: str) -> str:
    order = clause.condition + _uncapitalised(order) if clause.condition else order
    if not line:
        return order
    joint = clause.joint.strip(" ,").lower()
    after_prohibition = re.search(r"(?i)\b(?:do not|never|avoid)\b[^;]*$", line) is not None
    if joint in ("and", "but", "then", "and then") and not after_prohibition:
        return f"{line}{', then ' if joint == 'then' else clause.joint.lower()}{_uncapitalised(order)}"
    return f"{line}; {_uncapitalised(order)}"


def _says_something(line: str) -> bool:
    said = re.findall(r"[\w'-]+", line.lower())
    return len(said) > 1 and any(word not in words("stop") for word in said)


def _is_name(word: str) -> bool:
    lower = word.lower()
    return not (lower in words("frequent") or lower in words("stop") or base_form(lower)) or word[1:] != lower[1:]


def _capitalised(line: str) -> str:
    first = line.partition(" ")[0]
    return line[:1].upper() + line[1:] if first[1:] == first[1:].lower() and not re.match(f"[{LITERAL}]", first) else line


def _uncapitalised(order: str) -> str:
    return order if _is_name(order.partition(" ")[0]) else order[:1].lower() + order[1:]
