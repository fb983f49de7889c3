"""Whether a sentence can stand in a memory file as it is: an order, complete, and free of slips."""

import re
from functools import cache
from string import ascii_lowercase

import orjson

from sayonce.reading.offline.encoder.network import WEIGHTS
from sayonce.text.lexicon import is_verb, word_class, words
from sayonce.text.options import known_names
from sayonce.text.terms import terms

_EVERYDAY_WORDS = 6500  # the encoder's vocabulary is sorted by frequency
_CLAUSE_START = re.compile(r"[,:;.] | - | (?=always |never |do not |don't |make sure )")
_BEFORE_VERB = re.compile(r"(?:(?:always|never|ever|only|first|just|do not|don't|let's(?: not)?|\w{4,}ly) )*")
_ERRAND = re.compile(r"(?:fix|implement|continue|proceed|investigate|finish|revert|undo|look|see|go ahead) ")
_CUSTOM = re.compile(
    r"""(?:i(?:'d|\ would)?\ (?:\w+\ )?(?:prefer|rather|want|like|expect)
      | we(?:'re|\ are)?\ (?:\w+\ )?(?:us(?:e|ing)|prefer)
      | we\ (?:always|never|only|don't|do\ not)|no(?=(?:\ \S+){1,6}$)(?!.*\b(?:is|are|was|were|i|we|you)\b)
      | (?:(?!(?:i|is|are|was|were)\ )[^\s,]+\ ){1,8}?(?:should(?:n't)?|must(?:n't)?|(?:needs?|has|have)\ to
          |(?:go|goes|lives?|belongs?)(?=\ (?:in|into|under)\ ))
    )\ \S""",
    re.VERBOSE,
)
_POINTING = re.compile(
    r"""\b(?:this|these|those)\b(?!\ (?:repo|repository|project|code\ ?base|machine|workspace|team|app)\b)
      | \b(?:like|with|for|of|in|on|to|about|from|do|doing|into|at|as|than)\ that\b | \bthat(?:'s|\ one|\ way|$|[,;.])
      | ^that\b | \bthe\ (?:following|latter|former|(?:(?:first|second|other|last|same)\ )?ones?)\b
      | \bdo\ (?:so|both)\b | \bthe\ same(?:$|[,.])
      | \b(?:above|below)(?:$|[,.]) | \b(?:over|in|from)\ there\b | \boption\ \w\b | \bthe\ \w+\ rule\b
      | ^(?:otherwise|or|then|instead,|else)\b
      | \b(?:eso|esto|isso|isto|ça|cela|ceci|dies|hazlo)\b | ^(?:no|nunca|ne)\ l[oae]s?[ ]
      | ^\w+\ (?:es|das)\ (?:nicht|nie)
      | 它|[这這那](?:[样樣么麼]|[个個](?!项目|專案|仓库)) | [そあこ]れ[をはがも]|そう[しす]|そこ""",
    re.VERBOSE,
)
_PRONOUN = re.compile(r"\b(?:it|its|them|they|their)\b(?! (?:simple|short|brief|concise)\b)")
_UNFINISHED = re.compile(r"\b(?:the|an?|and|or|of|like|your|my|our|until|if|in|to|i)$|[:：,]$|[?？]")
_CRUDE = re.compile(r"\b(?:\w*(?:shit|fuck)\w*|crap\w*|bitch\w*|asshole|retard\w*|sucks?|hell|stupid|idiot\w*|dumb)\b")


def stands_alone(prose: str, language: str) -> bool:
    """`prose` is trimmed, and has no literals."""
    said = prose.lower().rstrip(" .!。")
    if _POINTING.search(said) or _UNFINISHED.search(said) or not terms(said):
        return False
    if language != "en":
        return True
    pronoun = _PRONOUN.search(said)
    if pronoun and all(word in words("stop") or is_verb(word) for word in said[: pronoun.start()].split()):
        return False
    return _gives_an_order(said) and not _CRUDE.search(said) and not any(map(_is_slip, re.findall(r"\b\w+", prose)))


def _gives_an_order(said: str) -> bool:
    """Only a condition or a label may come before the order."""
    first = said.partition(" ")[0]
    if first in word_class("asking") or _ERRAND.match(said):
        return False
    may_lead = first in word_class("conditions") or first in ("for", "in", "on", "every", "each", "any", "anytime")
    starts = [0, *(gap.end() for gap in _CLAUSE_START.finditer(said) if may_lead or gap[0] == ": ")]
    return any(_is_order(said[start:]) for start in starts)


def _is_order(clause: str) -> bool:
    verb, _, rest = _BEFORE_VERB.sub("", clause, count=1).partition(" ")
    is_noun = rest.startswith(("is ", "are ", "was ", "has ", "of ", "you ", "we "))
    # After "always" or "don't" any word can be a verb, unless it is plainly something else.
    may_be_verb = verb not in words("stop") and not verb.endswith(("ed", "s", "ing"))
    is_verb_here = is_verb(verb.rstrip(",")) or (may_be_verb and clause.startswith(("always ", "never ", "do not ")))
    return bool(rest and is_verb_here and not is_noun) or _CUSTOM.match(clause) is not None


def _is_slip(word: str) -> bool:
    """Whether it is no word or name, but an everyday word with a letter missing, wrong or out of place."""
    ranks = _vocabulary()
    if not re.fullmatch("[a-z]{3,15}", word) or {word, word.removesuffix("s"), word.replace("ies", "y")} & ranks.keys():
        return False
    if is_verb(word) or word in words("stop") or word in word_class("jargon") or known_names(word):
        return False
    meant = {word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1)}
    if len(word) > 3:
        meant.update(word[:i] + letter + word[i:] for i in range(1, len(word) + 1) for letter in ascii_lowercase)
        meant.update(word[:i] + letter + word[i + 1 :] for i in range(1, len(word) - 1) for letter in ascii_lowercase)
    return any(ranks.get(each, _EVERYDAY_WORDS) < _EVERYDAY_WORDS or is_verb(each) for each in meant)


@cache
def _vocabulary() -> dict[str, int]:
    ranks: dict[str, int] = orjson.loads((WEIGHTS / "tokenizer.json").read_bytes())["model"]["vocab"]
    return ranks
