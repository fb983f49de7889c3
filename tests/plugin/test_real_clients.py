"""From installing the plugin to the rule reaching the model, in each real client."""

import json
import subprocess
from dataclasses import dataclass, replace

import pytest

from rig import Rig, needs_rig
from unattended import export, listing

pytestmark = needs_rig
SKILL = "sayonce-review-suggestions"
# Plain HTTP on the rig's own loopback, since the clients do not all take a file: URL.
SERVE = """python3 "$S/serve.py" "$S" & until (: </dev/tcp/127.0.0.1/8766) 2>/dev/null; do sleep 0.1; done\n"""
GIT_SERVER = """
import os, subprocess, sys
from http.server import BaseHTTPRequestHandler, HTTPServer

class Git(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        request = dict(PATH_INFO=path, QUERY_STRING=query, REQUEST_METHOD=self.command)
        request |= dict(CONTENT_TYPE=self.headers.get("Content-Type", ""))
        variables = os.environ | request | dict(GIT_PROJECT_ROOT=sys.argv[1], GIT_HTTP_EXPORT_ALL="1")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = subprocess.run(["git", "http-backend"], env=variables, input=body, capture_output=True).stdout
        self.wfile.write(b"HTTP/1.0 200 OK\\r\\n" + answer)

    do_POST = do_GET

HTTPServer(("127.0.0.1", 8766), Git).serve_forever()
"""
# The rig ends every process with its script, so the script waits for the hooks' worker.
SETTLE = '\nwhile compgen -G "$HOME/.local/share/sayonce/hooks/*.json" >/dev/null; do sleep 0.2; done\n'
CODEX_SCREEN = """
t() { tmux -S "$S/screen.sock" "$@"; }
see() { for _ in $(seq 300); do t capture-pane -p | grep -q "$1" && return; sleep 0.2; done; exit 1; }
t new-session -d -x 150 -y 40 'codex --no-daemon'
see 'Ask Codex'; sleep 1; t send-keys hello; see hello; sleep 1; t send-keys Enter
see 'mock reply'; t capture-pane -p
"""


@dataclass
class Client:
    install: str
    ask: str
    load_skill: str
    memory: str
    show_start: str = ""  # where a headless run does not print what a hook shows


CLIENTS = {
    "claude": Client(
        'claude plugin marketplace add "$SOURCE"; claude plugin install sayonce@sayonce',
        "claude --allowedTools Bash Skill --output-format stream-json --verbose -p",
        f"SKILL[sayonce:{SKILL}]",
        "CLAUDE.md",
    ),
    "codex": Client(
        # Without the upgrade, Codex's first start fetches a git source again and that voids the approval of the hooks.
        'codex plugin marketplace add "$SOURCE"; codex plugin marketplace upgrade; codex plugin add sayonce@sayonce; '
        'bash "$RIG/codex_trust.sh"',
        "codex exec --sandbox danger-full-access",
        f"$sayonce:{SKILL}",
        "AGENTS.md",
        CODEX_SCREEN,
    ),
    "gemini": Client(
        'yes | gemini extensions install "$SOURCE" --consent', "gemini --yolo -p", f"SKILL[{SKILL}]", "GEMINI.md"
    ),
}


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path)
    plugin = export(tmp_path / "sayonce.git")
    git = ["git", "-C", plugin, "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Release"]):
        subprocess.run([*git, *command], check=True)
    (tmp_path / "serve.py").write_text(GIT_SERVER)
    (rig.home / ".config" / "sayonce").mkdir(parents=True)
    (rig.home / ".config" / "sayonce" / "config.toml").write_text("include_headless = true")
    return rig


def converse(rig, client, prompt):
    """What the client printed, and what it sent to the model."""
    earlier = len(rig.requests())
    output = rig.run(f"{SERVE}{client.ask} '{prompt}' {SETTLE}")
    return output, "".join(rig.requests()[earlier:])


@pytest.mark.slow
def test_the_manifests_are_valid(rig):
    rig.run(
        """cd "$S/sayonce.git"
        claude plugin validate --strict .
        claude plugin validate --strict .claude-plugin/plugin.json
        gemini extensions validate ."""
    )


@pytest.mark.parametrize("source", ["$S/sayonce.git", "http://127.0.0.1:8766/sayonce.git"], ids=["path", "git"])
@pytest.mark.parametrize("name", CLIENTS)
@pytest.mark.slow
def test_a_rule_that_is_said_once_reaches_the_model_in_later_sessions(rig, name, source):
    client = CLIENTS[name]
    rig.run(f'{SERVE}SOURCE="{source}"; {client.install}')
    launchers = [path for path in rig.home.rglob("launch.py") if ".tmp" not in path.parts]
    copies = [path.parents[1] for path in launchers] + [rig.scratch / "sayonce.git"]
    before = [listing(copy / "scripts") for copy in copies]

    converse(rig, client, "From now on always use pnpm, never npm.")
    # No command has been run, so only the hooks can have found the rule.
    output, sent = converse(rig, client, client.load_skill)
    assert "1 suggested rule is waiting" in (rig.run(client.show_start) if client.show_start else output)
    assert "suggested rule is waiting" not in "".join(rig.requests())
    skill = (rig.scratch / "sayonce.git" / "skills" / SKILL / "SKILL.md").read_text()
    heading = next(line for line in skill.splitlines() if line.startswith("# "))
    assert heading in sent

    [suggestion] = json.loads(rig.run("sayonce analyze --json 2>/dev/null"))["suggestions"]
    rule = json.dumps(suggestion["text"])[1:-1]
    assert "pnpm" in rule and rule not in sent
    # Codex runs commands in a login shell, which resets the PATH.
    converse(
        rig, client, f"RUN[PATH={rig.scratch}/bin python3 {copies[0]}/scripts/launch.py accept {suggestion['id']}]"
    )
    assert suggestion["text"] in (rig.project / client.memory).read_text()

    output, sent = converse(rig, client, "What is next?")
    assert rule in sent and "suggested rule is waiting" not in output
    assert [listing(copy / "scripts") for copy in copies] == before
    # The logs now hold the hooks' line, the skill and the memory file as well, and none of it was typed.
    turns = [json.loads(line)["text"] for line in rig.run("sayonce signals --json 2>/dev/null").splitlines()]
    assert [text for text in turns if not text.startswith(("RUN[", "SKILL[", "$sayonce:", "hello"))] == [
        "From now on always use pnpm, never npm.",
        "What is next?",
    ]


@pytest.mark.slow
def test_in_the_sandbox_of_codex_reports_work_and_accept_says_what_to_do(rig):
    codex = replace(
        CLIENTS["codex"], ask="codex exec --sandbox workspace-write -c sandbox_workspace_write.exclude_slash_tmp=true"
    )
    rig.run(f"{codex.ask} 'From now on always use pnpm, never npm.'")
    [suggestion] = json.loads(rig.run("sayonce analyze --json 2>/dev/null"))["suggestions"]
    output = rig.run(f"{codex.ask} 'RUN[$S/bin/sayonce; $S/bin/sayonce accept {suggestion['id']}]'")
    assert "working on a temporary copy" in output and suggestion["text"] in output
    assert "run the same command outside the sandbox" in output
    assert not (rig.project / "AGENTS.md").exists()
