import json

import pytest

from sayonce import __version__
from sayonce.agents import agent_named
from unattended import ROOT


def manifest(name):
    return json.loads((ROOT / name).read_text())


@pytest.mark.parametrize("name", ["plugin.json", ".claude-plugin/plugin.json", "gemini-extension.json"])
def test_each_manifest_has_the_package_version(name):
    assert (manifest(name)["name"], manifest(name)["version"]) == ("sayonce", __version__)


def test_the_file_that_gemini_and_claude_both_load_has_only_what_they_share():
    shared = manifest("hooks/hooks.json")
    assert list(shared) == ["hooks"] and list(shared["hooks"]) == ["SessionStart", "SessionEnd"]
    # Gemini CLI counts a timeout in milliseconds, and the others in seconds.
    assert "timeout" not in json.dumps(shared)


def test_claude_and_codex_get_each_hook_once():
    [codex] = manifest("plugin.json")["extensions"]["com.openai"]["hooks"]
    claude = [
        *manifest("hooks/hooks.json")["hooks"],
        *manifest(manifest(".claude-plugin/plugin.json")["hooks"])["hooks"],
    ]
    events = ["PreToolUse", "SessionEnd", "SessionStart", "Stop", "UserPromptSubmit"]
    assert sorted(claude) == sorted(manifest(codex)["hooks"]) == events


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_the_guards_hook_gets_every_tool_that_it_can_judge(agent):
    (group,) = manifest(f"hooks/{agent}.json")["hooks"]["PreToolUse"]
    assert group["matcher"].split("|") == list(agent_named(agent).guard.tools)
