"""The terms by which the options of a choice are told apart. Unlike a rule's terms, they keep names such as Go."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from sayonce.text.lexicon import heads, lines, word_class
from sayonce.text.terms import stem

CODE = re.compile(r"`[^`\n]{1,200}`")
EDGES = " \t\n,;:.!?¿¡…*—–，、。：；！？"
_CODE_TOKEN = re.compile(r"[a-z]+|[?|&=!<>*%^~]+")
_TERM = re.compile(r"(?:snake_|kebab-)case|v?\d+\.\d+\.\d+|[a-z0-9]+(?:'[a-z]+|\.js\b|\+\+|#)?|[^\W\x00-\u024f]+")
_AFTER_NAME = ("or", "vs", "versus", "for", "is", "it")
_BEFORE_NAME = ("in ", "with ", "use ", "using ", "`")
_NAME_LIKE = re.compile(r"`|^-|[A-Z]|[a-z][0-9._+#/-][a-z0-9+]")
_MARKUP = re.compile(
    r"\*\*|(?<!\w)\*(?=\w)|(?<=\w)\*(?!\w)|^#+ |[\u23e9-\u23fa\ufffd\u2600-\u27bf\u2b50\ufe0f\U0001f300-\U0001faff]"
)
_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\([^()\s]{1,400}\)")


def fold(text: str) -> str:
    """Lower case without accents, at the same offsets."""
    return text.lower() if text.isascii() else text.translate(_folding())


def plain(text: str, limit: int) -> str:
    """One line without Markdown emphasis, cut at a word if it is too long."""
    line = " ".join(_MARKUP.sub("", _LINK.sub(r"\1", text[: 3 * limit])).split())
    if len(line) <= limit:
        return line
    line = line[: limit - 1].rsplit(" ", 1)[0].rstrip(EDGES)
    return f"{line}{'`' * (line.count('`') % 2)}…"


@lru_cache(maxsize=4096)
def option_terms(text: str) -> frozenset[str]:
    """The content words, stemmed, with each technology under one spelling."""
    glue, everyday = word_class("glue", "options"), word_class("everyday", "options")
    folded = fold(text).replace("pull request", "pr".ljust(12))  # at the same offsets
    words = [word for word in _TERM.finditer(folded) if word[0] not in glue]
    # In code every word and operator counts: `for` against `while`, `??` against `||`.
    tokens = (token for code in CODE.findall(folded) for token in _CODE_TOKEN.findall(code))
    found = {token for token in tokens if token in glue or not token.isalpha()}
    for word in words:
        if not word[0].isascii():
            found.update(pair for pair in _pairs(word[0]) if pair not in glue)
        elif word[0] not in _technologies():
            found.add(word[0].removeprefix("v") if "." in word[0] else _short_stem(word[0]))
        elif word[0] not in everyday or len(words) == 1 or _used_as_name(text, folded, word.start()):
            found.add(_technologies()[word[0]][0])
        else:
            found.add(f"{word[0]}~")  # the everyday word, kept apart from the name
    return frozenset(found)


def specific_terms(text: str) -> frozenset[str]:
    """The terms that say what the text is about."""
    return frozenset(term for term in option_terms(text) - _vague_terms() if not term.isdigit())


def known_names(text: str) -> frozenset[str]:
    """The technologies and conventions that the text names."""
    return frozenset(term for term in option_terms(text) if term in _technologies())


def kinds_of(text: str) -> set[str]:
    return {_technologies()[name][1] for name in known_names(text)}


def is_name(text: str) -> bool:
    """Whether the text is a product's name, an identifier or a piece of code, and little else."""
    if CODE.fullmatch(text):
        return True
    words = text.split()
    if len(words) == 2 and words[0].isupper() and len(words[0]) > 1:  # "CSS modules"
        return True
    return 0 < len(words) <= 3 and all(_NAME_LIKE.search(word) or known_names(word) or word.isdigit() for word in words)


@cache
def _folding() -> dict[int, str]:
    latin = map(chr, [*range(0x41, 0x5B), *range(0xC0, 0x250)])
    table = {ord(letter): unicodedata.normalize("NFD", letter)[0].lower()[0] for letter in latin}
    ornate = zip("０１２３４５６７８９①②③④⑤⑥⑦⑧⑨？！’", "0123456789123456789?!'", strict=True)
    return table | {ord(sign): simple for sign, simple in ornate}


@cache
def _technologies() -> dict[str, tuple[str, str]]:
    """For each spelling, the first one and the kind."""
    return {
        spelling: (name.partition("|")[0], kind)
        for kind, *names in map(str.split, lines("technologies"))
        for name in names
        for spelling in name.split("|")
    }


def _pairs(run: str) -> Iterator[str]:
    """Chinese and Japanese have no spaces, so pairs of characters stand in for words."""
    return (run[at : at + 2] for at in range(len(run) - 1)) if run[0] >= "\u3000" else iter([run.lower()])


def _short_stem(word: str) -> str:
    return _short_forms().get(stemmed := stem(word), stemmed)


@cache
def _short_forms() -> dict[str, str]:
    return {stem(word): stem(short) for word, short in heads("abbreviations").items()}


def _used_as_name(text: str, folded: str, start: int) -> bool:
    if folded.endswith(_BEFORE_NAME, 0, start) or text[start : start + 2].isupper():
        return True
    opens_sentence = text[max(0, start - 3) : start].strip()[-1:] in ("", ".", "!", "?")
    following = text[start : start + 20].split()[1:2]
    return text[start].isupper() and not (
        opens_sentence and following and following[0].isalpha() and following[0] not in _AFTER_NAME
    )


@cache
def _vague_terms() -> frozenset[str]:
    return frozenset(form for word in word_class("vague", "options") for form in (_short_stem(word), f"{word}~"))
