import pytest

from memory_desk import put
from sayonce.memory.sources import memory_files
from sayonce.memory.targets import Placer
from sayonce.model.suggestions import Suggestion
from sayonce.store.sessions import SessionRow
from sayonce.system.environment import Environment

BOTH_NAMES = '{\n// shared with Codex\n"context": {"fileName": ["AGENTS.md", "GEMINI.md"]}}'


def placement(project, agents, scope="project", configured=""):
    row = SessionRow(1, "s", "", "", str(project), False, 1, None, None, 0, 0, 0)
    sessions = [row._replace(agent=agent) for agent, count in agents.items() for _ in range(count)]
    return Placer(Environment.current(), project, sessions, configured).place(
        Suggestion("", "Be brief.", 1, (), ()), scope
    )


def target(*arguments, **options):
    return placement(*arguments, **options).targets[0].path


@pytest.mark.parametrize(
    ("files", "agents", "expected"),
    [
        ({}, {"claude": 1}, "CLAUDE.md"),
        ({}, {"codex": 1}, "AGENTS.md"),
        ({}, {"gemini": 1}, "GEMINI.md"),
        ({}, {"cursor": 1}, "AGENTS.md"),
        ({}, {"copilot": 1}, ".github/copilot-instructions.md"),
        ({}, {"pi": 1, "opencode": 1}, "AGENTS.md"),
        ({}, {"claude": 9, "codex": 1}, "AGENTS.md"),
        ({}, {}, "AGENTS.md"),
        ({"CLAUDE.md": "x"}, {"chatgpt": 3}, "CLAUDE.md"),
        ({"AGENTS.md": "x"}, {"claude": 1}, "AGENTS.md"),
        ({"CLAUDE.md": "x"}, {"codex": 1}, "AGENTS.md"),
        ({"CLAUDE.md": "x"}, {"claude": 2, "codex": 1}, "CLAUDE.md"),
        ({"CLAUDE.md": "x"}, {"opencode": 1, "codex": 5}, "CLAUDE.md"),
        ({"CLAUDE.md": "x", "AGENTS.md": "x"}, {"claude": 1}, "CLAUDE.md"),
        ({"CLAUDE.md": "x", "AGENTS.md": "x"}, {"claude": 1, "codex": 2}, "AGENTS.md"),
        ({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "x"}, {"claude": 1}, "AGENTS.md"),
        ({".claude/CLAUDE.md": "x"}, {"claude": 1}, ".claude/CLAUDE.md"),
        ({"CLAUDE.local.md": "x"}, {"claude": 1}, "CLAUDE.md"),
        ({"CLAUDE.local.md": "x", "AGENTS.md": "x"}, {"claude": 1}, "CLAUDE.local.md"),
        ({"CLAUDE.md": "", "AGENTS.md": "x"}, {"claude": 1}, "AGENTS.md"),
        ({"../AGENTS.md": "x"}, {"claude": 1}, "AGENTS.md"),
        ({"../CLAUDE.md": "x", "AGENTS.md": "x"}, {"claude": 1}, "CLAUDE.md"),
        ({"../CLAUDE.md": "x"}, {"claude": 2, "codex": 1}, "CLAUDE.md"),
        ({"AGENTS.override.md": "x", "AGENTS.md": "x"}, {"codex": 1}, "AGENTS.override.md"),
        ({"AGENTS.md": "x"}, {"gemini": 1}, "GEMINI.md"),
        ({"AGENTS.md": "x", ".gemini/settings.json": BOTH_NAMES}, {"gemini": 1}, "AGENTS.md"),
        ({".gemini/settings.json": '{"context": {"fileName": "NOTES.md"}}'}, {"gemini": 1}, "NOTES.md"),
        ({".gemini/settings.json": '{"context": {"fileName": "../run.sh"}}'}, {"gemini": 1}, "GEMINI.md"),
        ({".gemini/settings.json": "[not json"}, {"gemini": 1}, "GEMINI.md"),
        ({".aider.conf.yml": "read:\n  - CONVENTIONS.md\n"}, {"aider": 1}, "CONVENTIONS.md"),
    ],
)
def test_the_target_is_the_file_that_the_agents_load(project, files, agents, expected):
    for name, content in files.items():
        put(project, name, content)
    assert target(project, agents) == project / expected


def test_the_user_level_file_above_a_project_leaves_agents_md_on(home):
    put(home, ".claude/CLAUDE.md", "x")
    agents_file = put(home.resolve(), "shop/AGENTS.md", "x")
    assert target(agents_file.parent, {"claude": 1}) == agents_file


def test_a_link_is_named_by_its_real_file(project):
    real = put(project, "AGENTS.md", "x")
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    assert target(project, {"claude": 1}) == real
    assert list(memory_files(Environment.current(), project)) == [real]


@pytest.mark.parametrize(
    ("agents", "expected"),
    [
        ({"claude": 2, "codex": 1}, ".claude/CLAUDE.md"),
        ({"claude": 1, "codex": 2}, ".codex/AGENTS.md"),
        ({"gemini": 1}, ".gemini/GEMINI.md"),
        ({"opencode": 1}, ".config/opencode/AGENTS.md"),
        ({"cursor": 1}, ".claude/CLAUDE.md"),
    ],
)
def test_the_user_level_target(project, home, agents, expected):
    assert target(project, agents, "user") == home.resolve() / expected


def test_a_moved_config_folder_is_followed(project, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "elsewhere"))
    assert target(project, {"codex": 1}, "user") == tmp_path.resolve() / "elsewhere" / "AGENTS.md"


def test_the_setting_decides_at_project_scope_only(project, home):
    assert target(project, {"claude": 1}, configured="docs/rules.md") == project / "docs/rules.md"
    assert target(project, {"claude": 1}, "user", "docs/rules.md") == home.resolve() / ".claude/CLAUDE.md"
