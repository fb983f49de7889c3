"""Which languages' cues apply to a turn."""

from sayonce.reading.offline.cues.loader import LANGUAGES
from sayonce.text.language import LATIN, language_of, likely_languages


def is_covered(text: str) -> bool:
    """Whether there are cues for the language of the text."""
    return language_of(text) in LANGUAGES


def cue_languages(text: str) -> tuple[str, ...]:
    """The languages whose cues are worth trying on the text."""
    covered = tuple(language for language in LANGUAGES if language in likely_languages(text))
    # People who type in another script mix in English phrases, which cannot be mistaken for their own.
    return covered if set(covered) & set(LATIN) else (*covered, "en")
