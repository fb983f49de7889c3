"""A check that the person's model writes, with a script in the model's place."""

import json
from pathlib import Path

import pytest

from conversations import claude_log
from sayonce.checks.form import to_data
from sayonce.cli.main import run
from sayonce.history.workspace import open_workspace
from sayonce.model.suggestions import MemoryRule
from sayonce.reading.sending import spent_today
from sayonce.review.model_check import model_check
from sayonce.system.errors import UserError
from scripted_model import Model

CHECK = {"ban": [{"path": "*.sql", "acts": "delete"}]}


@pytest.fixture
def model(project, home, tmp_path):
    claude_log(home, project, "PRIVATE WORDS")
    assert run(["analyze"]) == 0
    return Model(tmp_path / "model")


def ask(model, reply, settings='reader = "command"', paths=(), line=1):
    model.does(f"print({reply if isinstance(reply, str) else json.dumps(reply)!r})", settings=settings)
    with open_workspace() as workspace:
        return model_check(workspace, MemoryRule("a", "Migrations stay.", Path("A.md"), line, "project", paths=paths))


def test_the_model_sees_no_turn_and_is_paid_once(model):
    reply = f'A draft: {{"check": null}}\n```json\n{json.dumps({"check": CHECK})}\n```'
    assert to_data(ask(model, reply)) == CHECK
    assert to_data(ask(model, "unasked", paths=("db/**",))) == {"ban": [CHECK["ban"][0] | {"folder": "./db/**"}]}
    assert len(model.calls) == 1 and "Migrations stay." in model.sent and "PRIVATE" not in model.sent
    with open_workspace() as workspace:
        assert spent_today(workspace) > 0


def test_the_model_sees_the_lines_that_limit_or_complete_the_rule_and_no_others(model, project):
    before, after = "## Style\n\n- Use tabs\n\n", "\nUnrelated prose.\n"
    section = "## Deploys\n\nIn staging:\n\n- Migrations stay.\n  ```sh\n  migrate --password=Zq8wLm42xKp\n  ```\n"
    (project / "A.md").write_text(before + section + after)
    ask(model, {"check": CHECK}, line=9)
    assert all(words in model.sent for words in ("Deploys", "In staging:", "migrate --password"))
    assert not any(words in model.sent for words in ("Use tabs", "Unrelated", "Zq8wLm42xKp", "```"))


def test_the_model_may_find_no_check(model):
    assert "it takes judgement" in ask(model, {"check": None, "reason": "it takes judgement"}).reason


@pytest.mark.parametrize(
    "reply",
    [
        "Sorry.",
        '{"check": {"ban": [',
        {"check": None},
        {"check": CHECK | {"decision": "allow"}},
        {"check": {"ban": [{"run": "ls", "hook": "touch x"}]}},
        {"check": {"ban": [{"text": "re:(a)\\1"}]}},
    ],
)
def test_an_answer_that_is_no_check_is_refused_and_not_kept(model, reply):
    with pytest.raises(UserError, match="wrote no valid check"):
        ask(model, reply)
    assert to_data(ask(model, {"check": CHECK})) == CHECK


@pytest.mark.parametrize(("settings", "error"), [("", "agreed"), ('reader = "command"\ndaily_tokens = 10', "budget")])
def test_nothing_is_sent_without_consent_or_budget(model, settings, error):
    with pytest.raises(UserError, match=error):
        ask(model, {"check": CHECK}, settings)
    assert model.calls == []
