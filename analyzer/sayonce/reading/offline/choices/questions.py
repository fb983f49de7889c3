"""Questions that put a choice in play, and the ones that the person asks."""

import re
from dataclasses import dataclass

from sayonce.reading.offline.choices.phrases import Role, Words, phrase
from sayonce.text.lexicon import word_class
from sayonce.text.options import is_name, kinds_of, known_names, option_terms, plain

LONGEST_QUESTION = 200
LONGEST_NAME = 140
LONGEST_DETAIL = 200
_CLAUSE_BREAK = re.compile(r"[,;:，、：—–]| - |\.\.\.")
_TOKEN = re.compile(r"`[^`]*`|[-.@]{0,2}[a-z0-9$](?:[a-z0-9+#$_/@'-]|\.(?=[a-z0-9]))*(?:\(\))?|\S")
_LIST_COMMA = re.compile(r"[,、，]")
_LONGEST_OPTION = 4
_QUESTION_ROLES: tuple[Role, ...] = ("question", "weak_question", "either_question")
_ARTICLES = ("a", "an", "the", "just", "use", "using", "with", "to", "maybe", "in", "on", "keep", "o", "el", "le", "la")


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    label: str = ""  # its number or lower-case letter in a list
    detail: str = ""
    question: str = ""  # where the item asks something, and so is to be answered rather than picked


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    options: tuple[Option, ...] = ()
    invites: bool = True  # plainly a choice, as a numbered list of findings is not
    listed: bool = False
    intro: str = ""  # the sentence that leads into a list


def read_question(sentence: Words) -> Question | None:
    """The choice that one of the person's sentences asks about, if it does."""
    marked = sentence.shape.rstrip("!\"') 。").endswith(("?", "か"))
    role, rest = _opening(sentence)
    if not (marked or role or " vs" in sentence.shape or " versus " in sentence.shape):
        return None
    names = named_options(sentence)
    if len(names) == 1 or sentence.find("comparison"):  # the same thing on both sides
        return None
    text, options = plain(sentence.text, LONGEST_QUESTION), tuple(map(Option, names))
    if names and (role or _plainly_a_choice(sentence, names, marked)):
        return Question(text, options)
    if names:
        return None
    if role == "question" or (role == "weak_question" and marked):
        name = name_in(rest)
        return Question(text, (Option(name),) if name else ())
    return None


def _opening(sentence: Words) -> tuple[Role | None, Words]:
    """The firmest question phrase that starts a clause, and the words that it asks about."""
    clauses = [clause.without("filler") for clause in sentence.split(_CLAUSE_BREAK)[:6]]
    for role in _QUESTION_ROLES:
        for clause in clauses:
            found = clause.opens_with(role) or (None if clause.shape.isascii() else _unspaced_question(clause))
            if found:
                return role, clause.cut(found.end()) or clause.without("auxiliary")  # "is Docker worth it"
    return None, sentence


def _unspaced_question(clause: Words) -> re.Match[str] | None:
    found = clause.find("question")
    return found if found and not found[0].isascii() else None


def _plainly_a_choice(sentence: Words, names: list[str], marked: bool) -> bool:
    """With no question phrase, the options must be rivals by kind or make up nearly all of the sentence."""
    core = sentence.without("filler")
    opens = core.text.startswith(names[0]) or core.text.partition(":")[2].strip().startswith(names[0])
    rivals = bool(kinds_of(names[0]) & kinds_of(names[1]))
    others = core.before("subject").text
    for name in names:
        others = others.replace(name, " ", 1)
    bare, named = not option_terms(others), all(map(is_name, names))
    if marked:
        return (rivals and not core.opens_with("condition") and not core.opens_with("auxiliary")) or (
            opens and (bare or named)
        )
    return opens and named and (rivals or bare)


def named_options(sentence: Words) -> list[str]:
    """The distinct options on either side of "or", "vs" and the "and" of "between"."""
    parts = sentence.split(phrase("either"))
    if len(parts) < 2 and (sentence.find("between") or sentence.find("question")):
        parts = sentence.split(phrase("also"))[-2:]
        if not sentence.find("between") and not all(known_names(part.text) for part in parts):
            return []
    if len(parts) < 2:
        return []
    names = [*_names_at_end(parts[0]), *map(_name_at_start, parts[1:6])]
    if not all(names[:2]) or len(names) < 2:
        return []
    return list({option_terms(name): name for name in names if option_terms(name)}.values())


def _names_at_end(words: Words) -> list[str]:
    """The last option before the separator, and the names listed ahead of it with commas."""
    *earlier, last = words.split(_LIST_COMMA)
    names = [_name_at_end(last)]
    whole = names[0] == last.text
    for part in reversed(earlier[-4:]):
        name = _name_at_end(part)
        if not (whole and is_name(name) and part.without("filler") and _alike(name, names[0])):
            break
        names.insert(0, name)
        whole = name == part.text
    return names


def _alike(one: str, other: str) -> bool:
    return kinds_of(one) == kinds_of(other) or not (kinds_of(one) and kinds_of(other))


def _name_at_end(words: Words) -> str:
    words = words.without("filler") or words
    lead = words.opens_with("question") or words.opens_with("weak_question") or words.opens_with("commit")
    words = words.cut(lead.end()) if lead else words
    run = _run(words, list(_TOKEN.finditer(words.shape))[::-1])
    return words.text[run[-1].start() : run[0].end()] if run else ""


def _name_at_start(words: Words) -> str:
    lead = words.opens_with("question") or words.opens_with("commit") or words.opens_with("order")
    words = words.cut(lead.end()) if lead else words
    tokens = list(_TOKEN.finditer(words.shape, 0, 300))
    while tokens and (tokens[0][0] in _ARTICLES or tokens[0][0] in "用选選"):
        tokens.pop(0)
    run = _run(words, tokens)
    return words.text[run[0].start() : run[-1].end()] if run else ""


def name_in(words: Words) -> str:
    """The name that the words begin with, or nothing."""
    name = _name_at_start(words)
    return name if is_name(name) else ""


def _run(words: Words, tokens: list[re.Match[str]]) -> list[re.Match[str]]:
    """The tokens up to the first that cannot be part of the same option."""
    run: list[re.Match[str]] = []
    for token in tokens[:_LONGEST_OPTION]:
        if token[0][0] in "`$":
            return run or [token]
        if token[0] in word_class("glue", "options") or not (token[0].isascii() and any(map(str.isalnum, token[0]))):
            break
        written = words.text[token.start() : token.end()]
        if run and words.text[run[0].start()].isupper() and written.islower() and written.isalpha():
            # "CSS modules" at the end is one name, but "Postgres today" is not.
            last = token.start() > run[0].start() and token.end() == len(words.shape)
            if not last or not words.text[slice(*run[0].span())].isupper() or known_names(run[0][0]):
                break
        run.append(token)
    return run
