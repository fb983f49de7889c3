"""Stretches of text, and the terms by which an option is recognised."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from sayonce.reading.offline.choices.lexicon import (
    Role,
    abbreviations,
    fold,
    languages,
    phrase,
    technologies,
    word_list,
)
from sayonce.text.terms import stem

_EDGES = " \t\n,;:.!?¿¡…*—–，、。：；！？"
_CLAUSE_END = re.compile(r"[.,;:!?](?: |$)|[\n—–，。(]| - ")
_CODE = re.compile(r"`[^`\n]{1,200}`")
_CODE_TOKEN = re.compile(r"[a-z]+|[?|&=!<>*%^~]+")
_TERM = re.compile(r"(?:snake_|kebab-)case|v?\d+\.\d+\.\d+|[a-z0-9]+(?:'[a-z]+|\.js\b|\+\+|#)?|[^\W\x00-\u024f]+")
_AFTER_NAME = ("or", "vs", "versus", "for", "is", "it")
_BEFORE_NAME = ("in ", "with ", "use ", "using ", "`")
_MARKUP = re.compile(
    r"\*\*|(?<!\w)\*(?=\w)|(?<=\w)\*(?!\w)|^#+ |[\u23e9-\u23fa\ufffd\u2600-\u27bf\u2b50\ufe0f\U0001f300-\U0001faff]"
)
_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\([^()\s]{1,400}\)")
_NAME_LIKE = re.compile(r"`|^-|[A-Z]|[a-z][0-9._+#/-][a-z0-9+]")


@dataclass(frozen=True, slots=True)
class Words:
    """Text as it was written, beside the folded copy with code masked in which phrases are looked for."""

    text: str
    shape: str

    @staticmethod
    def of(text: str) -> "Words":
        masked = _CODE.sub(lambda code: f"`{'x' * (len(code[0]) - 2)}`", text) if "`" in text else text
        return Words(text, fold(masked))

    def __bool__(self) -> bool:
        return bool(self.text)

    def cut(self, start: int = 0, end: int | None = None) -> "Words":
        """A part, without the spaces and punctuation at its ends."""
        part = self.shape[start:end]
        kept = part.lstrip(_EDGES)
        start += len(part) - len(kept)
        kept = kept.rstrip(_EDGES)
        return Words(self.text[start : start + len(kept)], kept)

    def find(self, role: Role) -> re.Match[str] | None:
        return phrase(role).search(self.shape)

    def opens_with(self, role: Role) -> re.Match[str] | None:
        return phrase(role).match(self.shape)

    def without(self, role: Role) -> "Words":
        """What follows the phrases of that role at the start."""
        rest = self.cut()
        for _ in range(8):
            if not (opening := rest.opens_with(role)):
                break
            rest = rest.cut(opening.end())
        return rest

    def before(self, role: Role) -> "Words":
        found = self.find(role)
        return self.cut(0, found.start()) if found else self

    def first_clause(self) -> "Words":
        return self.split(_CLAUSE_END)[0]

    def split(self, separator: re.Pattern[str]) -> list["Words"]:
        parts, start = [], 0
        for found in separator.finditer(self.shape):
            parts.append(self.cut(start, found.start()))
            start = found.end()
        return [*parts, self.cut(start)]


@lru_cache(maxsize=4096)
def terms(text: str) -> frozenset[str]:
    """The content words, stemmed, with each technology under one spelling."""
    known, stopwords = technologies(), word_list("stopwords")
    folded = fold(text).replace("pull request", "pr".ljust(12))  # at the same offsets
    words = [word for word in _TERM.finditer(folded) if word[0] not in stopwords]
    # In code every word and operator counts: `for` against `while`, `??` against `||`.
    found = {
        token
        for code in _CODE.findall(folded)
        for token in _CODE_TOKEN.findall(code)
        if token in stopwords or not token.isalpha()
    }
    for word in words:
        if not word[0].isascii():
            found.update(pair for pair in _pairs(word[0]) if pair not in stopwords)
        elif word[0] not in known.spellings:
            found.add(_stem(word[0]))
        elif word[0] not in known.everyday or len(words) == 1 or _used_as_name(text, folded, word.start()):
            found.add(known.spellings[word[0]])
        else:
            found.add(f"{word[0]}~")  # the everyday word, kept apart from the name
    return frozenset(found)


def _pairs(run: str) -> Iterator[str]:
    """Chinese and Japanese have no spaces, so pairs of characters stand in for words."""
    return (run[at : at + 2] for at in range(len(run) - 1)) if run[0] >= "\u3000" else iter([run.lower()])


def _stem(word: str) -> str:
    if "." in word:
        return word.removeprefix("v")  # a version
    return _short_forms().get(stemmed := stem(word), stemmed)


@cache
def _short_forms() -> dict[str, str]:
    return {stem(word): stem(short) for short, words in abbreviations().items() for word in words.split()}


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
    return frozenset(form for word in word_list("vague") for form in (_stem(word), f"{word}~"))


def specific_terms(text: str) -> frozenset[str]:
    """The terms that say what the text is about."""
    return frozenset(term for term in terms(text) - _vague_terms() if not term.isdigit())


def known_names(text: str) -> frozenset[str]:
    return frozenset(terms(text) & technologies().kinds.keys())


def kinds_of(text: str) -> set[str]:
    return {technologies().kinds[name] for name in known_names(text)}


def is_name(text: str) -> bool:
    """Whether the text is a product's name, an identifier or a piece of code, and little else."""
    if _CODE.fullmatch(text):
        return True
    words = text.split()
    if len(words) == 2 and words[0].isupper() and len(words[0]) > 1:  # "CSS modules"
        return True
    return 0 < len(words) <= 3 and all(_NAME_LIKE.search(word) or known_names(word) or word.isdigit() for word in words)


def plain(text: str, limit: int) -> str:
    """One line without Markdown emphasis, cut at a word if it is too long."""
    line = " ".join(_MARKUP.sub("", _LINK.sub(r"\1", text[: 3 * limit])).split())
    if len(line) <= limit:
        return line
    line = line[: limit - 1].rsplit(" ", 1)[0].rstrip(_EDGES)
    return f"{line}{'`' * (line.count('`') % 2)}…"


def is_prose(text: str) -> bool:
    """Whether the text is a sentence, as a pasted command is not."""
    return not text.isascii() or not word_list("stopwords").isdisjoint(text.lower().split())


def is_english(text: str) -> bool:
    words = set(fold(text).split())
    counts = {code: len(words.intersection(language["stopwords"].split())) for code, language in languages().items()}
    return all(letter.isascii() for letter in text if letter.isalpha()) and counts["en"] >= max(counts.values())
