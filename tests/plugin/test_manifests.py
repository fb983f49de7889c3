import json

import pytest

from sayonce import __version__
from unattended import ROOT


def manifest(name):
    return json.loads((ROOT / name).read_text())


@pytest.mark.parametrize("name", ["plugin.json", ".claude-plugin/plugin.json", "gemini-extension.json"])
def test_each_manifest_has_the_package_version(name):
    assert (manifest(name)["name"], manifest(name)["version"]) == ("sayonce", __version__)


def test_the_hooks_are_those_that_all_three_hosts_share():
    [path] = manifest("plugin.json")["extensions"]["com.openai"]["hooks"]
    hooks = manifest(path)["hooks"]
    assert list(hooks) == ["SessionStart", "SessionEnd"]
    # Gemini CLI counts a timeout in milliseconds, and the others in seconds.
    assert "timeout" not in json.dumps(hooks)
