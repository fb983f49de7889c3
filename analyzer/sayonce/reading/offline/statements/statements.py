"""Recognise a statement of how things are: "PRs target develop", "the API runs on port 8081"."""

import re
from itertools import pairwise

from sayonce.reading.offline.statements.verbs import base_form, is_verb
from sayonce.text.lexicon import word_class, words

LONGEST_SUBJECT = 8
# Words that make a statement a report on the work at hand.
_PASSING = re.compile(
    r"""\b(?:was|were|did|didn't|had|will|won't|would|now|still|currently|just|already|again|yet|today|seems?|looks?
      | feels?|wrong|broken|missing|fail\w*|crash\w*|bugs?|fine|good|great|perfect|bad|better|correct(?:ly)?|done|ready
      | too|you|your|weird|(?:is|are|isn't|aren't)\ (?:not\ )?\w+ing
      | (?:doesn't|don't|not)\ (?:work|show|load|appear|match|exist)\w*$)\b""",
    re.IGNORECASE | re.VERBOSE,
)


def is_statement(clause: str) -> bool:
    """Whether a subject that is no pronoun is followed by a verb in the present tense, and by more."""
    said = clause.lower().split()
    if len(said) < 3 or said[0] in word_class("no-subjects"):
        return False
    return any(_is_finite(word, before) for before, word in pairwise(said[:-1][: LONGEST_SUBJECT + 1]))


def is_lasting_fact(clause: str) -> bool:
    return is_statement(clause) and not _PASSING.search(clause)


def _is_finite(word: str, before: str) -> bool:
    if before in word_class("determiners") or before in word_class("before-nouns") or before.endswith(","):
        return False
    if word in word_class("auxiliaries"):
        return True
    if before.endswith("s") and before not in words("stop"):
        return is_verb(word) or word in word_class("state-verbs")
    return word.endswith("s") and (
        word[:-1] in word_class("state-verbs") or base_form(word) in word_class("stating-verbs")
    )
