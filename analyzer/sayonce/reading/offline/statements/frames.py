"""Rewrite an English clause as a plain order, by the frames in `words/frames.txt`."""

import re
from functools import lru_cache

from sayonce.findings.rewrites import rewrites
from sayonce.reading.offline.statements.spelling import is_plain_word
from sayonce.reading.offline.statements.verbs import base_form, is_verb
from sayonce.text.lexicon import words

MOST_REWRITES = 8

_OPENING_ADVERBS = re.compile(r"(?:(?:always|never|only|first|also|just|then|hard|\w{4,}ly) (?=\w+ ))*", re.IGNORECASE)
_VERB_AS_NOUN = re.compile(
    r"""\S+\ (?:(?!(?:the|an?|that|sure|what\w*|which|if|when|how|it|all|your
              |you|we|i|me|to|in|as|and|there|this|their|any|every|my|our)\b)
        \S+\ ){0,2}
        (?:is|are|was|were|has|have|should|must|needs?|can|will
          |does|doesn't|didn't|isn't|looks|seems|fails|works|go|goes)\b
      | do\ (?:we|you|i|they)\b | have\ (?:you|we)\b | \S+\ of\b
      | be\ it\b | let\ me\ (?:explain|check|see|try|think|clarify)\b | feel\ (?!free)""",
    re.IGNORECASE | re.VERBOSE,
)
_PLURAL_SUBJECT = re.compile(r"\S+ \w+s (?:start|come|stay|live|sit|get|run|use|follow) (?!and\b|or\b)", re.IGNORECASE)
_UNLISTED_VERB = re.compile(
    r"(?!across|inside|outside|behind|beyond|against|except|given)"
    r"[A-Za-z][a-z]{2,}(?<![^s]s)(?<![^e]ed)(?<!ing)(?<!ly) (?:the|your) \w+ (?:in|on|for|with|before|after|to)\b"
)
_DUTY = re.compile(
    r"""(?:(?!(?:it|this|there|i|you|we|what|why|how|if|is|are|was|so|not|should)\b)\S+\ ){1,12}?
        (?:should(?:n't)?|must(?:n't)?|(?:needs?|has|have)\ to|requires?|(?:is|are)\ not\ allowed)
        \ (?!we\b|you\b|i\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_RECALL = re.compile(r"(?:remember|(?:keep|bear) in mind|note|do not forget)(?: that)?[,:]? ", re.IGNORECASE)
_PROHIBITION = re.compile(r"(?:do not|never) (?:\w+ly )?(\S+)", re.IGNORECASE)


def plain_form(clause: str) -> str:
    """The clause after every frame that fits it."""
    for _ in range(MOST_REWRITES):
        bare = without_filler(clause)
        clause = _rewrite(bare, "any")
        if clause == bare and not is_imperative(clause):
            clause = _rewrite(clause, "statement")
        if clause == bare:
            break
    return clause


@lru_cache(maxsize=256)
def as_order(clause: str) -> str:
    """The clause as an order or a duty ("logs must be JSON"), or "" where it is neither."""
    clause = plain_form(clause)
    if recall := _RECALL.match(clause):
        fact = clause[recall.end() :]
        is_plain_fact = fact.startswith(("I ", "this project is")) or _RECALL.match(fact)
        return clause if is_plain_fact else as_order(fact) or clause
    return clause if is_imperative(clause) or _DUTY.match(clause) else ""


@lru_cache(maxsize=256)
def without_filler(clause: str) -> str:
    while (shorter := _rewrite(clause, "filler")) != clause:
        clause = shorter
    return clause


def is_imperative(clause: str) -> bool:
    if prohibition := _PROHIBITION.match(clause):
        # Any word can be a verb here ("don't yolo"), unless it is plainly something else.
        word = prohibition[1].lower()
        return word != "think" and (is_verb(word) or not (word in words("stop") or word.endswith(("ed", "s", "stand"))))
    opening = _OPENING_ADVERBS.match(clause)
    rest = clause[opening.end() if opening else 0 :]
    verb = rest.partition(" ")[0]
    opens_with_verb = is_verb(verb) or (verb.lower() not in words("stop") and bool(_UNLISTED_VERB.match(rest)))
    return opens_with_verb and not _VERB_AS_NOUN.match(rest) and not _PLURAL_SUBJECT.match(rest)


def _rewrite(clause: str, section: str) -> str:
    for pattern, plain in rewrites("frames", section):
        if match := pattern.match(clause):
            verb = base_form(match["verb"]) if "verb" in pattern.groupindex else None
            if verb != "":
                return _fill(plain.replace("<verb>", verb or ""), match) + clause[match.end() :]
    return clause


def _fill(plain: str, match: re.Match[str]) -> str:
    """A subject that moves behind the verb loses its capital."""
    return re.sub(r"\\g<(\w+)>", lambda group: uncapitalised(match[group[1]]), plain)


def uncapitalised(phrase: str) -> str:
    """The phrase as it is written inside a sentence: names keep their capital."""
    word = phrase.partition(" ")[0]
    lower = word.lower()
    is_plain = is_plain_word(lower)
    return lower + phrase[len(word) :] if is_plain and word[1:] == lower[1:] and word != "I" else phrase
