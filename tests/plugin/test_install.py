"""The steps of docs/install.md, in an empty home."""

import json
import os
import subprocess
import sys

import pytest

from rig import Rig, needs_rig
from unattended import PNPM, export

needs_index = pytest.mark.skipif(
    not os.environ.get("SAYONCE_TEST_INDEX"), reason="set SAYONCE_TEST_INDEX=1 to download libraries"
)
INSTALLERS = {"uv": ["uv", "tool", "install", "--python", sys.executable], "pipx": ["pipx", "install"]}


def wheel(source):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=source, check=True)
    return next(source.glob("dist/*.whl"))


def git_url(source):
    for step in ("init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm all"):
        subprocess.run(["git", *step.split()], cwd=source, check=True)
    return f"git+{source.as_uri()}"


@needs_rig
@needs_index
@pytest.mark.slow
@pytest.mark.parametrize("packed", [wheel, git_url])
@pytest.mark.parametrize("installer", INSTALLERS)
def test_installing_leads_to_an_accepted_rule_that_the_real_client_sends(tmp_path, installer, packed):
    rig, commands = Rig(tmp_path), tmp_path / "bin"
    (commands / "sayonce").unlink()
    places = {"UV_TOOL_DIR": rig.home / "tools", "PIPX_HOME": rig.home / "tools", "HOME": rig.home}
    places |= {"UV_TOOL_BIN_DIR": commands, "PIPX_BIN_DIR": commands}
    install = [sys.executable, "-m", *INSTALLERS[installer], packed(export(tmp_path / "source"))]
    subprocess.run(install, env=os.environ | places, cwd=rig.home, check=True)
    (tmp_path / "source").rename(tmp_path / "moved")

    (rig.home / ".config" / "sayonce").mkdir(parents=True)
    (rig.home / ".config" / "sayonce" / "config.toml").write_text("include_headless = true")  # `claude -p` counts
    assert "Claude Code: connected" in rig.run("sayonce setup --reader offline --connect claude")
    rig.run(f"claude -p '{PNPM}'; sleep 2; flock ~/.local/share/sayonce/hooks/worker.lock true")
    [suggestion] = json.loads(rig.run("sayonce analyze --json 2>/dev/null"))["suggestions"]
    rig.run(f"sayonce accept {suggestion['id']}")

    earlier = len(rig.requests())
    rig.run("claude -p 'a new day'")
    sent = "".join(json.dumps(json.loads(request), ensure_ascii=False) for request in rig.requests()[earlier:])
    assert "pnpm" in suggestion["text"] and suggestion["text"] in sent and PNPM not in sent
