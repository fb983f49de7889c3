"""Make an English line stand alone: no "it" without its noun, and no "me" that an agent could take for itself."""

import re
from itertools import pairwise

from sayonce.reading.offline.statements.literals import LITERAL
from sayonce.reading.offline.statements.verbs import is_verb, third_person
from sayonce.text.lexicon import word_class, words

_NEEDS_A_NOUN = re.compile(r"(?i)\b(?:it|its|it's|them|they|their|both|(?:the|a) \w+ ones?)\b|\bfor one$")
_IDIOM = re.compile(
    r"""\b(?:(?:keep|make)\ it\ (?:simple|short|brief|concise|clear) | leave\ it\ to | as\ it\ is | help\ it | both\ \w+
      | for\ the\ sake\ of\ it
      | (?:if|when|where|unless|whenever)\ it(?:'s|\ is)?\ (?:makes\ sense|possible|necessary|feasible|needed|easier)
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_POINTING = re.compile(
    r"""\b(?:this|these|those)\b(?!\ (?:repo|repository|project|code\ ?base|machine|workspace|team|computer|app)\b)
      | \b(?:like|with|for|of|in|on|to|about|from|do|into|at|as|than)\ that\b | \bthat(?:'s|\ one|\ way|$|[,;])
      | \bthe\ (?:above|following|latter|former|same(?:\ one|$)|(?:last|previous)\ (?:change|step|message)\b)
      | \bthe\ (?:(?:first|second|other|last)\ )?(?:ones?|two)\b | \b(?:above|below)(?:$|\ to\b|\ and\b)
      | \bdo\ both\b | \b(?:not|never|always)\ (?:include|disable|enable|add|put|remove|use)\ (?:in|if|to|from)\b
      | \b(?:over|in|from|\w+ed)\ there\b | \boption\ \w\b | \bdo\ so\b | (?<!e\.g\ )(?<!e\.g\.\ )(?<!like\ )\#\d""",
    re.IGNORECASE | re.VERBOSE,
)
_VERB_AND_THAT = re.compile(r"(?i)(?:^|[,;] |\b(?:and|not|never|always|then) )(\w+) that\b")
_ONLY_SUBJECT = re.compile(
    rf"(?i)(?:^|, )((?:the|my|our) (?:[\w-]+ ){{0,2}}[\w-]+|[{LITERAL}]) "
    r"(?:is|are|was|were|gets?)\b(?!.*\b(?:the|an?) )"
)
_PRONOUN_AS_OBJECT = re.compile(r"(?i)^((?:do not|never|always) (?:\w+ly )?(?!do )\w+) (?:it|them)\b")
_FIRST_PERSON = re.compile(
    r"\b(?:I(?:'m|'ve|'ll|'d)?(?: (?:\w+ly|ever|also|first|just))?(?: [a-z']+)?|[Mm][ey]|mine|myself)\b(?![./-]\w)"
)
_WE = re.compile(r"(?i)\b(?:we(?:'re|'ve|'ll)?|ourselves)\b")
_AS_YOU = {"we": "you", "we're": "you're", "we've": "you've", "we'll": "you'll", "ourselves": "yourself"}
_AS_USER = {
    "me": "the user",
    "my": "the user's",
    "mine": "the user's",
    "myself": "themselves",
    "i'm": "the user is",
    "i've": "the user has",
    "i'll": "the user will",
    "i'd": "the user would",
}


def dangles(line: str) -> bool:
    """Whether the line points at something that it does not name."""
    plain = _IDIOM.sub("", line)
    verb = _VERB_AND_THAT.search(plain)
    if _POINTING.search(plain) or (verb and is_verb(verb[1]) and verb[1].lower() not in word_class("take-a-clause")):
        return True
    pronoun = _NEEDS_A_NOUN.search(plain)
    return pronoun is not None and not _names_something(plain[: pronoun.start()])


def resolve(line: str, before: str) -> str:
    """Name the object of "do not edit it" where the words before it are about one thing only."""
    subjects: list[str] = _ONLY_SUBJECT.findall(before)
    if len(subjects) != 1 or re.search(f"[{LITERAL}]", before.replace(subjects[0], "", 1)):
        return line
    subject = subjects[0][0].lower() + subjects[0][1:]
    return _PRONOUN_AS_OBJECT.sub(lambda match: f"{match[1]} {subject}", line)


def for_an_agent(line: str) -> str:
    """Say "the user" for the person, and "you" for whoever does the work."""
    line = _WE.sub(lambda match: _AS_YOU.get(match[0].lower(), match[0]), line)
    return _FIRST_PERSON.sub(_as_user, line.replace("me, the user,", "me"))


def _as_user(match: re.Match[str]) -> str:
    pronoun, *rest = match[0].split()
    if pronoun.lower() in _AS_USER:
        return " ".join([_AS_USER[pronoun.lower()], *rest])
    return " ".join(["the user", *rest[:-1], *map(third_person, rest[-1:])])


def _names_something(opening: str) -> bool:
    return any(_is_noun(word, before) for before, word in pairwise(["", *re.findall(r"[\w'-]+", opening.lower())]))


def _is_noun(word: str, before: str) -> bool:
    if word in ("something", "anything", "everything", "whatever"):
        return True
    if word in words("stop") or word in ("start", "end") or word.endswith(("ly", "ing")):
        return False
    return before in word_class("determiners") or not is_verb(word)
