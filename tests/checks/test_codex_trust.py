"""The hashes are those that Codex 0.177.3 wrote on approving these very files."""

import json

from memory_desk import put

OURS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "sh /é/guards/hook/scripts/guard.py"}]}
OTHER = {"hooks": [{"type": "command", "command": "true", "timeout": 5}]}
PLUGIN = {
    "scripts/guard.py": "pass",
    "scripts/__pycache__/guard.pyc": "",
    ".claude-plugin/plugin.json": '{"name": "sayonce", "hooks": "./hooks/codex.json"}',
    "hooks/codex.json": '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}}',
}
OF_SETTINGS = """
[hooks.state."{0}:pre_tool_use:0:0"]
trusted_hash = "sha256:379627cf161591ebb436925fc4f049a7aa1f7b0532268656c427f2f7152d5259"
[hooks.state."{0}:pre_tool_use:1:0"]
trusted_hash = "sha256:41b888dc05e8d3fc2ff8a387afe11d1f3dcb58f6937fdd52654e912a10e34d07"
"""
OF_PLUGIN = """
[plugins."sayonce@sayonce"]
[hooks.state."sayonce@sayonce:hooks/codex.json:pre_tool_use:0:0"]
trusted_hash = "sha256:a7de97b60e1412f8e936f33ad7e97c04dfe69190d43e61d14c46265643383835"
trusted_content_hash = "sha256:2e970a2e97efb5eb4169d5118838b9f68e2f9c3ae9e86bf44d366e03eb2f70d7"
"""


def acts(guarded):
    return guarded.json("rules")["rules"][0]["guarded"] == ["codex"]


def test_an_update_of_the_plugin_ends_its_approval(guarded, home):
    folder = home / ".codex/plugins/cache/sayonce/sayonce/1"
    for name, text in PLUGIN.items():
        put(folder, name, text)
    put(home, ".codex/config.toml", OF_PLUGIN)
    guarded.guard(0, "--yes", "--agent", "codex")
    assert acts(guarded)
    put(folder, "scripts/guard.py", "pass  # newer")
    assert not acts(guarded)
    assert all("anew after each update" in guarded.run(command) for command in ("rules", "doctor"))
    guarded.guard(1, "--yes", "--agent", "codex")
    assert "anew after each update" in guarded.warnings


def test_the_approval_of_another_hook_does_not_count(guarded, home):
    guarded.guard(0, "--yes", "--agent", "codex")
    file = guarded.settings["codex"]
    put(home, ".codex/config.toml", OF_SETTINGS.format(file))
    for groups, is_approved in (([OTHER, OURS], True), ([OURS], False), ([OTHER, OTHER, OURS], False)):
        file.write_text(json.dumps({"hooks": {"PreToolUse": groups}}))
        assert acts(guarded) == is_approved
