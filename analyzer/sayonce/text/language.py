"""Guess the language of a text from its script and its commonest words."""

import re
import unicodedata
from collections import Counter
from functools import cache, lru_cache

from sayonce.text.lexicon import groups, word_class
from sayonce.text.prose import mask

_SAMPLE = 600
LATIN = ("en", "es", "pt", "fr", "de")
_LATIN_WORD = re.compile(r"(?<![\w./\\-])[a-zà-ɏḀ-ỿ]+(?![\w/\\]|\.\w)")
_OTHER_LETTER = re.compile(r"[^\W\d_a-zà-ɏḀ-ỿªºµ]")
_ACCENT = re.compile("[à-öø-ÿ¿¡]")
_LETTERS_PER_WORD = {"zh": 1, "ja": 1, "ko": 2}
# A script that several languages share is reported as its most widely used one.
_SCRIPTS = {
    "CJK": "zh",
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "HANGUL": "ko",
    "CYRILLIC": "ru",
    "ARABIC": "ar",
    "HEBREW": "he",
    "GREEK": "el",
    "THAI": "th",
    "DEVANAGARI": "hi",
    "BENGALI": "bn",
    "TAMIL": "ta",
}


def language_of(text: str) -> str:
    """An ISO 639-1 code, or "und" for an unlisted script. Text that gives no hint counts as English."""
    return likely_languages(text)[0]


@lru_cache(maxsize=512)
def likely_languages(text: str) -> tuple[str, ...]:
    """The languages that the text may be in, likeliest first."""
    sample = mask(text).lstrip()[:_SAMPLE].lower()
    words = _LATIN_WORD.findall(sample)
    if not sample.isascii() and (script := _other_script(sample, len(words))):
        return (script,)
    said = set(words)
    votes = {language: len(said & markers) for language, markers in _markers().items()}
    most = max(votes.values())
    leaders = [language for language in votes if votes[language] == most]
    # One small word, or none, rules nothing out.
    likely = leaders if most >= 2 or leaders == ["en"] else LATIN
    has_accents = _ACCENT.search(sample) is not None
    return tuple(sorted(likely, key=lambda language: (-votes[language], language == "en" and has_accents)))


def _other_script(sample: str, latin_words: int) -> str:
    """The language of the non-Latin script in which a fair share of the sample is written, if any."""
    names = Counter(re.split("[ -]", unicodedata.name(letter, ""))[0] for letter in _OTHER_LETTER.findall(sample))
    scripts: Counter[str] = Counter()
    for name, count in names.items():
        scripts[_SCRIPTS.get(name, "und")] += count
    if not scripts:
        return ""
    language = "ja" if scripts["ja"] else scripts.most_common(1)[0][0]
    words = scripts.total() / _LETTERS_PER_WORD.get(language, 5)
    return language if words * 2 >= latin_words else ""


@cache
def _markers() -> dict[str, frozenset[str]]:
    return {language: word_class(language, "languages") for language, *_ in groups("languages")}
