import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from sayonce.cli.main import COMMANDS, cli

SKILLS = sorted((Path(__file__).resolve().parents[2] / "skills").iterdir())
PAGES = [page for skill in SKILLS for page in sorted(skill.rglob("*.md"))]


@pytest.mark.parametrize("skill", SKILLS, ids=lambda path: path.name)
def test_a_skill_is_valid_and_finds_the_launcher(skill):
    done = subprocess.run([Path(sys.executable).with_name("agentskills"), "validate", skill], capture_output=True)
    assert done.returncode == 0, done.stderr
    [launcher] = re.findall(r"<this skill's folder>/(\S+\.py)", (skill / "SKILL.md").read_text(encoding="utf-8"))
    assert (skill / launcher).is_file()


@pytest.mark.parametrize("page", PAGES, ids=lambda path: "/".join(path.parts[-2:]))
def test_every_link_command_and_flag_exists(page):
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r"\]\((\S+?)\)", text):
        assert (page.parent / link).is_file()
    for line in re.findall(r"`sayonce ([^`]+)`", text):
        name, *words = shlex.split(line)
        assert name in COMMANDS
        flags = {flag for parameter in cli.get_command(None, name).params for flag in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= flags
