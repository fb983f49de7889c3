"""The real clients, against a mock model that runs whatever `RUN[...]` holds."""

import json

import pytest

from rig import Rig, needs_rig

RULE = "Never run `touch`."
ASK = {
    "claude": "claude -p {} --allowedTools Bash",
    "codex": "codex exec --sandbox danger-full-access {}",
    "gemini": "gemini --yolo -p {}",
}
APPROVE = {"codex": 'bash "$RIG/codex_trust.sh"'}


@needs_rig
@pytest.mark.parametrize("agent", ASK)
def test_the_client_is_refused_the_command_and_allowed_its_look_alike(tmp_path, agent):
    rig = Rig(tmp_path.resolve())
    (rig.project / "web").mkdir()
    (rig.project / "AGENTS.md").write_text(f"- {RULE}\n")
    (rig.home / "state").mkdir()
    (rig.home / "state" / "config.toml").write_text("include_headless = true\n")
    state = 'export SAYONCE_HOME="$HOME/state"'
    (rule,) = json.loads(rig.run(f"{state}; sayonce rules --json 2>/dev/null"))["rules"]

    def ask(command):
        return ASK[agent].format(f"'RUN[{command}]'")

    rig.run(f"""
        ({state}; sayonce guard {rule["id"]} --agent {agent} --yes)
        {APPROVE.get(agent, "")}
        {ask("env touch refused")}
        cd web
        {ask("env touch refused")}
        {ask("echo touch > allowed")}
    """)
    assert not list(rig.project.rglob("refused"))
    assert (rig.project / "web" / "allowed").read_text() == "touch\n"
    assert sum(f"enforces this rule of the user's: {RULE.rstrip('.')}" in request for request in rig.requests()) >= 2

    preview = json.loads(rig.run(f"{state}; sayonce guard {rule['id']} --json 2>/dev/null"))
    assert preview["sessions"] == 3
    assert preview["would_refuse"] == []  # the logs show that the refused calls never ran

    rig.run(f"({state}; sayonce guard {rule['id']} --remove --yes); {ask('touch free')}")
    assert (rig.project / "free").exists()
