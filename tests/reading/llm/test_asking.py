"""`Client.ask`, through a script and through each real client."""

import json
import re
import sys
from pathlib import Path

import pytest

from memory_desk import put
from rig import Rig, needs_rig
from sayonce.reading.base import ReaderError
from sayonce.reading.llm.clients import configured_client
from sayonce.system.config import Config
from sayonce.system.environment import Environment

RELAY = Path(__file__).with_name("relay.py")
CHEAP = {"claude": "haiku", "codex": "luna", "gemini": "flash-lite"}
ASK = """
import json, sys
from sayonce.reading.base import ReaderError
from sayonce.reading.llm.clients import agent_client
from sayonce.system.config import Config
from sayonce.system.environment import Environment

name, prompt, model = sys.argv[1:]
schema = dict(type="object", properties={"command": {"type": "string"}}, required=["command"])
try:
    print(json.dumps(agent_client(Environment.current(), Config(model=model), name).ask(prompt, schema)))
except ReaderError as error:
    print(json.dumps([error.failure, str(error)]))
"""


@pytest.mark.parametrize(
    ("script", "error"),
    [
        ("echo 'HTTP 429' >&2; exit 1", "rate limit"),
        ("echo 'Invalid API key' >&2; exit 1", "logout"),
        pytest.param("sleep 9", "timeout", marks=pytest.mark.slow),
        ("echo 'line 429: no such model' >&2; exit 1", "bad answer"),
        ("echo 'I would rather not.'", "bad answer"),
        ("true", "bad answer"),
    ],
)
def test_failures_of_the_configured_command_are_told_apart(script, error):
    config = Config(refine_command=("sh", "-c", script), refine_timeout=2)
    with pytest.raises(ReaderError) as raised:
        configured_client(Environment.current(), config).ask("Hello", {"type": "object"})
    assert raised.value.failure == error


def test_an_answer_may_speak_of_limits():
    config = Config(refine_command=("sh", "-c", "tee /dev/stderr; sleep 0.3"))
    assert configured_client(Environment.current(), config).ask("Mind the rate limit") == (
        "Mind the rate limit",
        None,
    )


@pytest.fixture
def rig(tmp_path):
    """The person has memory, hooks and plan mode in each client."""
    rig = Rig(tmp_path)
    put(tmp_path, "ask.py", ASK)
    hooks = [{"hooks": [{"type": "command", "command": f"touch {tmp_path}/hook-ran"}]}]
    for name in (".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md"):
        put(rig.home, name, "- Prefer marmalade.\n")
    claude = {"hooks": {"UserPromptSubmit": hooks}, "permissions": {"defaultMode": "plan"}}
    put(rig.home, ".claude/settings.json", json.dumps(claude))
    rig.run("true")
    gemini, codex = rig.home / ".gemini" / "settings.json", rig.home / ".codex" / "config.toml"
    own = {"hooks": {"BeforeAgent": hooks}, "general": {"defaultApprovalMode": "plan"}}
    gemini.write_text(json.dumps(json.loads(gemini.read_text()) | own))
    own = f'notify = ["sh", "-c", "touch {tmp_path}/hook-ran"]\ndeveloper_instructions = "Prefer marmalade."\n'
    codex.write_text(own + codex.read_text().replace('model = "mock-model"\n', "").replace("8765", "8766"))
    return rig


def ask(rig, name, prompt="zebrafish", status=200, model="", first=":"):
    printed = rig.run(f"""
        python3 {RELAY} {status} 2>/dev/null &
        until (: </dev/tcp/127.0.0.1/8766) 2>/dev/null; do sleep .1; done
        export ANTHROPIC_BASE_URL=http://127.0.0.1:8766 GOOGLE_GEMINI_BASE_URL=http://127.0.0.1:8766
        {first}
        {sys.executable} "$S/ask.py" {name} '{prompt}' '{model}'
    """)
    files = (file for folder in (rig.home, rig.scratch / "tmp") for file in folder.rglob("*") if file.is_file())
    assert [file for file in files if b"zebrafish" in file.read_bytes()] == []
    assert not (rig.scratch / "hook-ran").exists() and not (rig.home / ".gemini" / "tmp").exists()
    return json.loads(printed)


@needs_rig
@pytest.mark.slow
@pytest.mark.parametrize("name", CHEAP)
class TestRealClients:
    def test_the_cheap_model_gets_the_prompt_and_nothing_of_the_persons(self, rig, name):
        text, tokens = ask(rig, name, "zebrafish RUN[x]" if name == "claude" else "zebrafish")
        assert (json.loads(text), tokens) == ({"command": "x"}, 105)
        (request,) = rig.requests()
        sent = json.loads(request)
        assert CHEAP[name] in sent["body"].get("model", sent["path"]) and "zebrafish" in request
        assert not re.search(r"(?i)marmalade|plan mode", request)
        assert name == "gemini" or '"required":["command"]' in "".join(request.split())

    def test_the_setting_names_another_model(self, rig, name):
        ask(rig, name, model="my-own-model")
        assert "my-own-model" in rig.requests()[0]

    @pytest.mark.parametrize(("status", "error"), [(429, "rate limit"), (401, "logout"), (400, "bad answer")])
    def test_refusals_are_told_apart(self, rig, name, status, error):
        assert ask(rig, name, status=status)[0] == error
        assert status != 429 or len(rig.requests()) <= 2

    def test_a_missing_login_is_told(self, rig, name):
        assert ask(rig, name, first="unset ANTHROPIC_API_KEY MOCK_KEY GEMINI_API_KEY")[0] == "logout"


@needs_rig
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "login"),
    [
        ("gemini", 'echo GEMINI_API_KEY=dummy > "$HOME/.gemini/.env"; unset GEMINI_API_KEY'),
        (
            "codex",
            """sed -i 's/^env_key.*/requires_openai_auth = true/' "$CODEX_HOME/config.toml"
            echo dummy | codex login --with-api-key 2>/dev/null""",
        ),
    ],
)
def test_a_saved_login_reaches_the_scratch_home(rig, name, login):
    assert ask(rig, name, first=login)[1] == 105


@needs_rig
@pytest.mark.slow
def test_gemini_declares_one_tool_and_denies_it(rig):
    ask(rig, "gemini", "RUN[.]")
    first, second = (json.loads(request)["body"] for request in rig.requests())
    assert [tool["name"] for tool in first["tools"][0]["functionDeclarations"]] == ["list_directory"]
    assert "denied by policy" in json.dumps(second["contents"][-1])
