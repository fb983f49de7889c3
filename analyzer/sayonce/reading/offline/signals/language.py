"""Guess the language of a turn from its script and its commonest words."""

import re
import unicodedata
from collections import Counter
from functools import cache, lru_cache

from sayonce.reading.offline.cues.loader import LANGUAGES
from sayonce.text.prose import mask

_SAMPLE = 600
_LATIN = ("en", "es", "pt", "fr", "de")
_LATIN_WORD = re.compile(r"(?<![\w./\\-])[a-zà-ɏḀ-ỿ]+(?![\w/\\]|\.\w)")
_OTHER_LETTER = re.compile(r"[^\W\d_a-zà-ɏḀ-ỿªºµ]")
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
_MARKERS = {
    "en": "the and is are to of it that this you we with for not can should please what don have be "
    "when if but do in on",
    "es": "el los las que por para una con del es está pero cuando esto eso muy sin hay también ahora siempre nunca "
    "usa uses haz qué cómo quiero puedes archivo la en de lo y ya",
    "pt": "não nao que por para uma com você voce está mas quando isso também agora sempre nunca faça são dos das ao é "
    "pode arquivo de em um já foi",
    "fr": "le les des est pas que pour une avec dans ce ça je tu il ne sur mais toujours jamais fais utilise du au et "
    "qui peux fichier la en de",
    "de": "der die das und ist nicht ich du ein eine mit für auf den dem bitte immer wenn dass zu von aber kein keine "
    "auch noch wir nein verwende",
    "it": "il che non per una con sono della questo anche gli è più sempre mai usare fai perché di nel puoi la",
    "nl": "het een niet ik je van dat voor met zijn maar ook altijd nooit gebruik deze geen moet wat naar de en",
    "pl": "nie się jest że na czy jak ale zawsze nigdy używaj proszę dla tego tylko jeśli żeby",
    "tr": "bir ve bu için değil ile ama lütfen asla zaman kullan kullanma olarak daha gibi yap şu",
    "id": "yang dan tidak ini itu untuk dengan saya jangan selalu gunakan tolong bisa dari ada sudah",
    "vi": "không của và là tôi được này cho hãy luôn đừng dùng với các một bạn trong",
    "sv": "och att inte är det som för jag ska alltid aldrig använd på till också",
    "cs": "není jsem pro ale vždy nikdy prosím že když jako jsou tento používej nepoužívej",
}


def language_of(text: str) -> str:
    """An ISO 639-1 code, or "und" for an unlisted script. Text that gives no hint counts as English."""
    return _candidates(text)[0]


def is_covered(text: str) -> bool:
    """Whether there are cues for the language of the text."""
    return language_of(text) in LANGUAGES


def cue_languages(text: str) -> tuple[str, ...]:
    """The languages whose cues are worth trying on the text."""
    covered = tuple(language for language in _candidates(text) if language in LANGUAGES)
    # People who type in another script mix in English phrases, which cannot be mistaken for their own.
    return covered if set(covered) & set(_LATIN) else (*covered, "en")


@lru_cache(maxsize=512)
def _candidates(text: str) -> tuple[str, ...]:
    """The languages that the text may be in, likeliest first."""
    sample = mask(text).lstrip()[:_SAMPLE].lower()
    words = _LATIN_WORD.findall(sample)
    if not sample.isascii() and (script := _other_script(sample, len(words))):
        return (script,)
    markers = _languages_by_marker()
    votes = Counter(language for word in set(words) for language in markers.get(word, ()))
    most = max(votes.values(), default=0)
    leaders = tuple(language for language in _MARKERS if votes[language] == most)
    if most >= 2 or leaders == ("en",):
        return leaders
    # One small word, or none, settles nothing.
    return _LATIN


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
def _languages_by_marker() -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for language, words in _MARKERS.items():
        for word in words.split():
            languages.setdefault(word, []).append(language)
    return languages
