"""Reduce words to terms, so that "committed" and "commits" are one."""

import re
from functools import cache, lru_cache

from sayonce.text.lexicon import groups, heads, words

IDEOGRAPHS = "\u3400-\u9fff"
KATAKANA = "\u30a1-\u30fa\u30fc"
HIRAGANA = "\u3041-\u3096"
_LETTER = rf"[^\W{IDEOGRAPHS}{KATAKANA}{HIRAGANA}]"
_TOKEN = re.compile(
    rf"`[^`\n]{{1,120}}`|[{IDEOGRAPHS}]+|[{KATAKANA}]+|(?:--?|\.)?{_LETTER}+(?:[-./'+]{_LETTER}+)*[+#]*|[,;:.!?()—–]|-"
)
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
_ACCENTS = str.maketrans("áàâãäéèêëíìîïóòôõöúùûüçñ", "aaaaaeeeeiiiiooooouuuucn")


@cache
def _phrases() -> re.Pattern[str]:
    phrases = sorted((word for word in heads("synonyms") if " " in word), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b")


def tokens(text: str) -> list[str]:
    """Lower-case words, code spans and clause marks."""
    plain = text.lower().replace("’", "'")
    return _TOKEN.findall(_phrases().sub(lambda match: heads("synonyms")[match[0]], plain))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    word = heads("irregular").get(word, word).removesuffix("'s")
    if not word.isalpha() or len(word) < 4:
        return word
    word = word.translate(_ACCENTS)
    for ending, kept in (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("s", "")):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith(("ss", "us", "eed")):
            word = word.removesuffix(ending) + kept
            break
    if len(word) > 3 and (word[-1] == "e" or word[-1] == word[-2]):
        word = word[:-1]
    return word


@lru_cache(maxsize=8192)
def token_terms(token: str) -> tuple[str, ...]:
    if token.startswith("`"):
        # Inside backticks even "any" and "make" are names.
        inner = [part for part in tokens(token.strip("`")) if part[-1].isalnum()]
        return tuple(term for part in inner for term in token_terms(part) or (part,))
    if _IDEOGRAPH.match(token):
        return tuple(token[i : i + 2] for i in range(max(1, len(token) - 1)))
    if token in words("stop") or (len(token) == 1 and not token.isalpha()):
        return ()
    parts = token.split("/")
    if len(parts) == 2 and all(part in heads("synonyms") for part in parts):
        return tuple(term for part in parts for term in token_terms(part))
    return (stem(heads("synonyms").get(token, token)),)


def terms(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(term for token in tokens(text) for term in token_terms(token)))


def term_set(text: str) -> frozenset[str]:
    return frozenset(terms(text))


@cache
def common_terms() -> frozenset[str]:
    return frozenset(term for word in words("common") for term in token_terms(word))


@cache
def rival_groups() -> dict[str, int]:
    """For each term that excludes others, a number that it shares with them."""
    rows = enumerate(groups("rivals"))
    return {term: number for number, row in rows for word in row for term in token_terms(word.replace(" ", "_"))}


def comparable(rule: str) -> str:
    """The rule without the differences that never matter: case, spacing, backticks and a full stop."""
    return " ".join(rule.casefold().replace("`", "").split()).rstrip(".")
