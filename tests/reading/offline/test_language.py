import pytest

from sayonce.reading.offline.signals.language import is_covered
from sayonce.text.language import language_of


@pytest.mark.parametrize(
    ("text", "language", "covered"),
    [
        ("Please use pnpm and not npm", "en", True),
        ("LGTM", "en", True),
        ("", "en", True),
        ("rename the key to `привет мир как дела`", "en", True),
        ("why does the page show the name Дмитрий twice in the header of this table?", "en", True),
        ("Por favor usa pnpm para todo el proyecto", "es", True),
        ("Você não pode usar o npm, isso quebra tudo", "pt", True),
        ("Il ne faut pas utiliser npm dans ce projet", "fr", True),
        ("Bitte verwende immer pnpm und nicht npm", "de", True),
        ("不要用 npm，请用 pnpm", "zh", True),
        ("npm は使わないでください", "ja", True),
        ("Никогда не используй npm", "ru", False),
        ("npm 대신 pnpm을 사용하세요", "ko", False),
        ("Non usare mai npm per questo progetto", "it", False),
        ("Gebruik nooit npm voor dit project", "nl", False),
        ("Jangan gunakan npm untuk proyek ini", "id", False),
        ("არასდროს გამოიყენო npm", "und", False),
    ],
)
def test_language(text, language, covered):
    assert (language_of(text), is_covered(text)) == (language, covered)
