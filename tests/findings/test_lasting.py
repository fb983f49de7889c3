import pytest

from sayonce.findings.lasting import asks_to_remember, holds_everywhere, is_one_off, lasting_cue, points_back


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Don't commit yet", True),
        ("skip the linter for now", True),
        ("just this once, push to main", True),
        ("por ahora no hagas commit", True),
        ("暂时不要提交", True),
        ("Never commit notes.txt", False),
        ("don't add yet another flag", False),
        ("if a test doesn't exist yet, write one", False),
        ("this time and from now on, use uv", False),
    ],
)
def test_one_off(sentence, expected):
    assert is_one_off(sentence) is expected


@pytest.mark.parametrize(
    ("sentence", "cue"),
    [
        ("Always run the tests", "always"),
        ("don't ever force push", "never"),
        ("going forward, write tests first", "from now on"),
        ("We use Bun here", "we use"),
        ("in this repo tests sit beside the code", "in this repo"),
        ("lint before every commit", "every time"),
        ("verwende immer pnpm", "always"),
        ("今後は日本語で答えて", "from now on"),
        ("never mind", ""),
        ("I don't remember the port", ""),
        ("fix the login bug", ""),
    ],
)
def test_lasting_cue(sentence, cue):
    assert lasting_cue(sentence) == cue


@pytest.mark.parametrize(
    ("sentence", "asks", "back"),
    [
        ("add that to AGENTS.md", True, True),
        ("please remember this", True, True),
        ("save it in your memory", True, True),
        ("add to CLAUDE.md that tags have no prefix", True, False),
        ("remember that tags have no prefix", True, False),
        ("add that to the README", False, False),
        ("do you remember that bug?", False, False),
        ("make a note of it in the backlog", False, False),
        ("store the rows in memory", False, False),
        ("what does CLAUDE.md say?", False, False),
    ],
)
def test_requests_to_remember(sentence, asks, back):
    assert (asks_to_remember(sentence), points_back(sentence)) == (asks, back)


def test_holding_everywhere():
    assert holds_everywhere("in all my projects, use British spelling")
    assert not holds_everywhere("use British spelling in all project docs")
