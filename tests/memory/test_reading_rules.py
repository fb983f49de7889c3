import shutil
import subprocess
import sys

import pytest

from memory_desk import block, commit, git, put
from sayonce.memory.history import written_at
from sayonce.memory.limits import size_warnings
from sayonce.memory.rules import read_rules
from sayonce.system.environment import Environment
from sayonce.system.git import is_tracked

MARCH, APRIL, MAY = 1772442000, 1775120400, 1777712400


def rules(project):
    return read_rules(Environment.current(), project)


def texts(project):
    return [rule.text for rule in rules(project)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("- Use tabs\n* Tests live in spec/\n1. Lint first\n", ["Use tabs", "Tests live in spec/", "Lint first"]),
        ("- Keep functions\n  short and pure\n", ["Keep functions short and pure"]),
        ("- Testing:\n  - Mock the clock\n", ["Mock the clock"]),
        ("- [ ] Update the changelog\n", ["Update the changelog"]),
        ("This is a shop. Never log cards. It has\na cart.\n", ["Never log cards."]),
        ("Use a formatter, e.g. black. Nothing else is set up.\n", ["Use a formatter, e.g. black."]),
        ("Never push to main\nAlways sign commits\n", ["Never push to main", "Always sign commits"]),
        ("Before you commit, run the linter.\n", ["Before you commit, run the linter."]),
        ("> **Important:** ask before deleting.\n", ["**Important:** ask before deleting."]),
        ("<rules>\n- Use tabs\n</rules>\n", ["Use tabs"]),
        ("- 不要提交生成的文件\n", ["不要提交生成的文件"]),
        ("## Never\n- Push to main\n- Do not rebase\n", ["Never push to main", "Do not rebase"]),
        ("Things to avoid:\n\n- Global state\n\n## Style\n- Use tabs\n", ["Avoid global state", "Use tabs"]),
        ("## Prohibited actions\n- Use npm\n", ["Never use npm"]),
        ("## Anti-patterns\n- Using `eval`\n- Always ask\n", ["Avoid using `eval`", "Always ask"]),
        ("Do not edit these files:\n- `gen/`\n", ["Do not edit these files:", "Never edit `gen/`"]),
        ("- Don't:\n  - edit dist/\n- Use tabs\n", ["Never edit dist/", "Use tabs"]),
        ("\ufeff- Use tabs\r\n- Never use var\r\n", ["Use tabs", "Never use var"]),
        ("\t•\tUse tabs\n\t•\tBe brief\n", ["Use tabs", "Be brief"]),
        ("# Always read this\n\nShould we use tabs?\n", []),
        ("- `src/` - the code\n- [Guide](docs/guide.md)\n- React\n- **Style**: @docs/style.md\n", []),
        ("```\n- Never use var\n```\n\n    - Always indent\n\n~~~sh\nnever\n~~~\n", []),
        ("---\ndescription: Always apply\npaths:\n  - use these\n---\n", []),
        ("<!--\n- Never use var\n-->\n", []),
        ("| Command | Job |\n|---|---|\n| make | always builds |\n", []),
    ],
)
def test_rules_are_told_from_the_rest(project, content, expected):
    put(project, "CLAUDE.md", content)
    assert texts(project) == expected


def test_every_hosts_files_are_read_with_their_scope(project, home):
    own = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/a/b.md", "AGENTS.md", "GEMINI.md"]
    own += ["AGENTS.override.md", ".cursor/rules/a.mdc", ".cursorrules", ".github/copilot-instructions.md"]
    own += [".github/instructions/a.instructions.md"]
    users = [".claude/CLAUDE.md", ".claude/rules/a.md", ".codex/AGENTS.md", ".gemini/GEMINI.md"]
    expected = {(put(project, name, "- Use tabs\n"), "project") for name in own}
    expected |= {(put(home.resolve(), name, "- Use tabs\n"), "user") for name in users}
    put(project, "README.md", "- Use spaces\n")
    found = rules(project)
    assert {(rule.file, rule.scope) for rule in found} == expected
    assert len({rule.id for rule in found}) == len(expected)


def test_imports_are_followed_and_links_count_once(project, home):
    put(project, "AGENTS.md", "See @docs/style.md, @~/mine.md, @package.json, `@docs/no.md` and @someone.\n")
    put(project, "docs/style.md", "- Use tabs\n\n@../AGENTS.md\n")
    put(project, "docs/no.md", "- Use spaces\n")
    put(project, "package.json", "- Use npm\n")
    put(home, "mine.md", "- Be brief\n")
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    (project / "GEMINI.md").symlink_to("GEMINI.md")
    assert texts(project) == ["Use tabs", "Be brief"]


def test_a_rule_knows_its_line_and_owner_and_keeps_its_id(project):
    put(project, "AGENTS.md", "- Use tabs\n\n" + block("Be brief."))
    before = rules(project)
    assert [(rule.line, rule.managed) for rule in before] == [(1, False), (6, True)]
    put(project, "AGENTS.md", "# Notes\n- Be kind\n" + (project / "AGENTS.md").read_text())
    assert [rule.id for rule in rules(project)[1:]] == [rule.id for rule in before]


@pytest.mark.parametrize("content", ["- Use tabs\n".encode("utf-16"), b"caf\xe9\n\n- Use tabs\n"])
def test_other_encodings_are_read_as_far_as_they_go(project, content):
    put(project, "AGENTS.md", content)
    assert texts(project) == ["Use tabs"]


def test_a_secret_in_a_rule_is_redacted(project):
    put(project, "AGENTS.md", "- Use the key ghp_" + "a1B2" * 9 + " for releases\n")
    assert texts(project) == ["Use the key [redacted] for releases"]


def test_with_no_file_the_markdown_parser_is_not_loaded(project):
    script = (
        "import pathlib, sys; from sayonce.system.environment import Environment;"
        "from sayonce.memory.rules import read_rules;"
        "assert read_rules(Environment.current(), pathlib.Path.cwd()) == [] and 'markdown_it' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_sizes_near_a_limit_are_flagged(project, home):
    put(project, "AGENTS.md", "word " * 3200)
    put(project, "CLAUDE.md", "line\n" * 100)
    put(home, ".codex/AGENTS.md", "word " * 8000)
    assert size_warnings(Environment.current(), project) == []
    put(project, "AGENTS.md", "word " * 6400)
    put(project, "CLAUDE.md", "line\n" * 201)
    claude, codex = size_warnings(Environment.current(), project)
    assert "32,000 bytes, near the 32 KiB" in codex
    assert "201 lines, past" in claude
    put(home, ".codex/config.toml", "project_doc_max_bytes = 65_536\n")
    assert size_warnings(Environment.current(), project) == [claude]


def dates(project):
    found = rules(project)
    times = written_at(found)
    return {rule.text: times.get(rule.id) for rule in found}


def test_git_dates_a_rule_through_moves_rewrapping_and_renames(project):
    filler = "This shop sells tea.\n" * 10 + "\n"
    put(project, "CLAUDE.md", filler + "- Keep functions short and pure\n- Use tabs\n")
    commit(project, MARCH)
    put(project, "CLAUDE.md", filler + "- Be brief\n- Keep functions\n  short and pure\n")
    commit(project, APRIL)
    git(project, "mv", "CLAUDE.md", "AGENTS.md")
    commit(project, APRIL + 1)
    put(project, "AGENTS.md", filler + "- Keep functions short and pure\n- Be brief\n- Use tabs\n")
    commit(project, MAY)
    put(project, "AGENTS.md", (project / "AGENTS.md").read_text() + "- Ask first\n")
    expected = {"Keep functions short and pure": MARCH, "Be brief": APRIL, "Use tabs": MAY, "Ask first": None}
    assert dates(project) == expected


def test_a_shallow_clone_gives_no_false_date(project, tmp_path):
    put(project, "AGENTS.md", "- Use tabs\n")
    commit(project, MARCH)
    put(project, "other.txt", "x")
    commit(project, MAY)
    git(tmp_path, "clone", "--depth=1", project.as_uri(), "clone")
    assert dates(tmp_path / "clone") == {"Use tabs": None}


def test_without_git_or_a_repository_there_are_no_dates(project, monkeypatch, capfd):
    put(project, "AGENTS.md", "- Use tabs\n")
    commit(project, MARCH)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert dates(project) == {"Use tabs": None}
    shutil.rmtree(project / ".git")
    assert dates(project) == {"Use tabs": None}
    assert capfd.readouterr() == ("", "")


def test_a_repositorys_config_runs_no_program(project, tmp_path):
    file = put(project, "AGENTS.md", "- Use tabs\n")
    put(project, ".gitattributes", "*.md diff=custom filter=custom\n")
    commit(project, MARCH)
    program = put(tmp_path, "program", f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    settings = "core.fsmonitor core.pager diff.external diff.custom.textconv diff.custom.command filter.custom.clean"
    for setting in settings.split():
        git(project, "config", setting, str(program))
    put(project, "AGENTS.md", "- Use tabs\n\n")
    assert dates(project) == {"Use tabs": MARCH}
    assert is_tracked(file)
    assert not (tmp_path / "ran").exists()
