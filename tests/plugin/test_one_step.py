"""From stating a rule to keeping it, on the real screens of Claude Code and Codex."""

import json
import shlex

import pytest

import reading_model
from conversations import PNPM
from rig import Rig, needs_rig

pytestmark = [needs_rig, pytest.mark.slow]
# Only a model would put the first as the second.
SAID, RULE = "why did you touch the changelog again? we never write it by hand", "Do not hand-edit the changelog."
SCREEN = f"""
export ANTHROPIC_BASE_URL=http://127.0.0.1:8767
sed -i s/8765/8767/ "$CODEX_HOME/config.toml"
python3 {shlex.quote(reading_model.__file__)} '{RULE}' &
t() {{ tmux -S "$S/screen.sock" "$@"; }}
screen() {{ t capture-pane -p -S -200; }}
see() {{ for _ in $(seq 300); do screen | grep -qF -- "$1" && return; sleep 0.2; done; screen; exit 1; }}
say() {{ sleep 1; t send-keys -l "$1"; see "$1"; sleep 0.5; t send-keys Enter; }}
settle() {{ while compgen -G "$HOME/.local/share/sayonce/hooks/*.json" >/dev/null; do sleep 0.2; done; }}
replies() {{ until [ "$(screen | grep -c 'mock reply')" -ge "$1" ]; do sleep 0.2; done; }}
"""
INSTALL = 'sayonce setup --connect claude --connect codex; bash "$RIG/codex_trust.sh"'
START = {
    "claude": "t new-session -d -x 220 -y 60 claude; see 'shift+tab'",
    "codex": "t new-session -d -x 220 -y 60 'codex --no-daemon'; see 'Ask Codex'",
}
# Codex shows a line only through a hook, and the mock's turn is over before any reading is.
UNTIL_SHOWN = {"claude": "", "codex": "settle; say 'go on'; replies 2"}


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path)
    first_run_done = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["dummy-key"], "rejected": []},
        "projects": {str(rig.project): {"hasTrustDialogAccepted": True}},
    }
    (rig.home / ".claude").mkdir()
    (rig.home / ".claude" / ".claude.json").write_text(json.dumps(first_run_done))
    return rig


def state_and_keep(rig, host, said):
    steps = f"""{START[host]}
        say '{said}'; replies 1
        {UNTIL_SHOWN[host]}
        see '"sayonce yes"'
        say 'sayonce yes'; see 'sayonce undo'
        say 'what is next'; replies {3 if UNTIL_SHOWN[host] else 2}; settle; screen"""
    return rig.run(SCREEN + steps)


def side_requests(rig):
    return [request for request in rig.requests() if "<sayonce-turns>" in request]


@pytest.mark.parametrize("host", START)
def test_a_rule_that_a_model_found_is_kept_with_one_reply_and_reaches_both_agents(rig, host):
    rig.run(INSTALL)
    rig.run("sayonce setup --reader agent")

    screen = state_and_keep(rig, host, SAID)
    assert f"keep “{RULE}” for this project?" in screen and f"kept “{RULE}” in " in screen
    assert [request for request in side_requests(rig) if SAID in request]
    own = [request for request in rig.requests() if "what is next" in request and request not in side_requests(rig)]
    assert any(f"Follow it from here on: {RULE}" in request for request in own)
    assert "sayonce yes" not in "".join(side_requests(rig))

    for ask in ("claude -p 'a new day'", "codex exec 'a new day'"):
        earlier = len(rig.requests())
        rig.run(f"{SCREEN}sleep 0.5; {ask}")
        assert RULE in "".join(rig.requests()[earlier:]), ask
    turns = [json.loads(line)["text"] for line in rig.run("sayonce signals --json 2>/dev/null").splitlines()]
    assert set(turns) <= {SAID, "go on", "what is next"}


@pytest.mark.parametrize("host", START)
def test_without_consent_nothing_is_sent_and_a_plain_rule_is_still_offered(rig, host):
    rig.run(INSTALL)
    screen = state_and_keep(rig, host, PNPM)
    assert screen.count('"set up sayonce"') == 1 and "kept “" in screen
    assert "pnpm" in "".join(path.read_text() for path in rig.project.glob("*.md"))
    assert not side_requests(rig)
