"""Make an English line stand alone: no "it" without its noun, and no "me" that an agent could take for itself."""

import re

from sayonce.directives.lexicon import words
from sayonce.directives.literals import LITERAL
from sayonce.directives.verbs import is_verb, third_person

_PERSONAL = re.compile(r"\b(?:it|its|it's|them|they|their|both)\b", re.IGNORECASE)
_IDIOM = re.compile(
    r"\b(?:(?:keep|make) it (?:simple|short|brief|concise|clear)|leave it to|as it is|(?:if|when|where|unless|whenever)"
    r" it(?:'s| is)? (?:makes sense|possible|necessary|feasible|needed|easier|applicable)|help it|both \w+)\b",
    re.IGNORECASE,
)
_LASTING_THINGS = "repo|repository|project|codebase|code base|machine|workspace|team|computer|environment|app|monorepo"
_POINTING = re.compile(
    rf"\b(?:this|these|those)\b(?! (?:{_LASTING_THINGS})\b)|\bthe (?:above|following|latter|former|same(?: one|$))|\b(?:above|below)$"
    r"|\b(?:like|with|for|of|in|on|to|about|from|do|into|at|as|than) that\b|\bthat(?:'s| one| way|$|[,;])"
    r"|\b(?:over|in|from|\w+ed) there\b|\bthe (?:(?:first|second|other|last) )?(?:ones?|two)\b|\boption \w\b|\bdo so\b"
    r"|(?<!e\.g )(?<!e\.g\. )(?<!like )#\d|\b(?:above|below) (?:to|and)\b|\bthe (?:last|previous) (?:change|step|message)\b",
    re.IGNORECASE,
)
_TAKES_A_CLAUSE = frozenset(
    "ensure note assume remember verify check confirm say mention state assert claim test validate expect".split()
)
_SUBJECT = re.compile(
    rf"(?:^|, )((?:the|my|our) (?:[\w-]+ ){{0,2}}[\w-]+|[{LITERAL}]) (?:is|are|was|were|gets?)\b(?![^.]*\b(?:the|an?) )",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(
    r"\b(?:I(?:'m|'ve|'ll|'d)?(?: (?:\w+ly|ever|also|first|just))?(?: [a-z']+)?|[Mm][ey]|mine|myself)\b(?![./-]\w)"
)
_WE = {"we": "you", "we're": "you're", "we've": "you've", "we'll": "you'll", "ourselves": "yourself"}


def dangles(line: str) -> bool:
    """Whether the line points at something that it does not name."""
    plain = _IDIOM.sub("", line)
    if _POINTING.search(plain) or _verb_takes_that(plain):
        return True
    pronoun = _PERSONAL.search(plain)
    return pronoun is not None and not _names_something(plain[: pronoun.start()])


def resolve(line: str, before: str) -> str:
    """Name the object of "don't edit it" where the words before it are about one thing only."""
    subjects = _SUBJECT.findall(before)
    if len(subjects) != 1 or len(re.findall(f"[{LITERAL}]", before.replace(subjects[0], "", 1))) > 0:
        return line
    subject = subjects[0][0].lower() + subjects[0][1:]
    return re.sub(
        r"^((?:do not|never|always) (?:\w+ly )?(?!do )\w+) (?:it|them)\b",
        lambda m: f"{m[1]} {subject}",
        line,
        flags=re.IGNORECASE,
    )


def for_an_agent(line: str) -> str:
    """Say "the user" for the person, and "you" for whoever does the work."""
    line = re.sub(
        r"\b(?:we(?:'re|'ve|'ll)?|ourselves)\b", lambda match: _WE[match[0].lower()], line, flags=re.IGNORECASE
    )
    return _FIRST_PERSON.sub(_third_person, line.replace("me, the user,", "me"))


def _third_person(match: re.Match[str]) -> str:
    pronoun, *rest = match[0].split()
    fixed = {
        "me": "",
        "my": "'s",
        "mine": "'s",
        "myself": "",
        "i'm": " is",
        "i've": " has",
        "i'll": " will",
        "i'd": " would",
    }
    if pronoun.lower() in fixed:
        return " ".join([f"the user{fixed[pronoun.lower()]}", *rest])
    return " ".join(["the user", *rest[:-1], *map(third_person, rest[-1:])])


def _verb_takes_that(line: str) -> bool:
    verb = re.search(r"(?:^|[,;] |\b(?:and|not|never|always|then) )(\w+) that\b", line, re.IGNORECASE)
    return verb is not None and is_verb(verb[1]) and verb[1].lower() not in _TAKES_A_CLAUSE


def _names_something(opening: str) -> bool:
    said = re.findall(r"[\w'-]+", opening.lower())
    for before, word in zip(["", *said], said, strict=False):
        is_object = before in ("the", "a", "an", "any", "each", "every", "your", "our", "my")
        if word not in words("stop") and not word.endswith(("ly", "ing")) and (is_object or not is_verb(word)):
            return True
    return False
