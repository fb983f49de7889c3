import re
from dataclasses import fields
from pathlib import Path

import click
import pytest

from sayonce import __version__
from sayonce.cli.main import COMMANDS, cli
from sayonce.system.config import Config

ROOT = Path(__file__).resolve().parents[1]
MANUAL = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
PAGES = [*ROOT.glob("*.md"), ROOT / "training" / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("references/*.md")]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_documented(name):
    command = cli.get_command(click.Context(cli), name)
    row = next(line for line in MANUAL.splitlines() if re.match(rf"\| `{name}\b", line))
    shared = MANUAL.partition("## Shared options")[2].partition("\n## ")[0]
    options = [parameter for parameter in command.params if isinstance(parameter, click.Option)]
    assert command.help and all(option.help for option in options)
    assert not [option.opts for option in options if not any(f"`{flag}" in row + shared for flag in option.opts)]


def test_the_settings_are_the_documented_ones():
    table = MANUAL.partition("## Settings")[2]
    assert re.findall(r"^\| `(\w+)`", table, re.MULTILINE) == [field.name for field in fields(Config)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert not [target for target in targets if not (page.parent / target).exists()]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert not [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme]


def test_the_changelog_opens_with_this_version():
    assert re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"), re.MULTILINE)[0] == __version__
