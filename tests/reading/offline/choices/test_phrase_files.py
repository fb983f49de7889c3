from typing import get_args

import pytest

from sayonce.reading.offline.choices.phrases import Role, languages, phrase
from sayonce.text.options import fold

TABLES = [
    pytest.param(role, table, id=f"{code}-{role}")
    for code, language in languages().items()
    for role, table in language.items()
    if isinstance(table, dict)
]
OPENS_A_CLAUSE = {"filler", "commit", "order", "tentative", "start", "polite", "verb", "weak_question", "assent"}


def matches(role, text):
    folded = fold(text).lstrip("¿")
    return (phrase(role).match if role in OPENS_A_CLAUSE else phrase(role).search)(folded)


@pytest.mark.parametrize(("role", "table"), TABLES)
def test_examples_match_and_counterexamples_do_not(role, table):
    assert role in get_args(Role)
    assert table.keys() <= {"patterns", "examples", "counterexamples"}
    assert table["examples"]
    assert [text for text in table["examples"] if not matches(role, text)] == []
    assert [text for text in table.get("counterexamples", ()) if matches(role, text)] == []


def test_every_language_can_ask_commit_and_reverse():
    assert set(languages()) == {"en", "es", "pt", "fr", "de", "zh", "ja"}
    for language in languages().values():
        assert {"question", "either", "reversal", "tradeoff"} <= language.keys()
        assert language.keys() & {"commit", "commit_after"}


def test_folding_keeps_offsets():
    assert fold("İstanbul ÉTÉ ２ ǅ") == "istanbul ete 2 ǆ"
