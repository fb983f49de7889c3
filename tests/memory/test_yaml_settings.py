import pytest

from memory_desk import put
from sayonce.memory.loading import agents_loading
from sayonce.system.environment import Environment


@pytest.mark.parametrize(
    ("name", "front_matter", "agents"),
    [
        (".cursor/rules/a.mdc", "alwaysApply: true # for now", {"cursor"}),
        (".cursor/rules/a.mdc", "description: Style: all of it\nglobs: *.ts\nalwaysApply: true", {"cursor"}),
        (".cursor/rules/a.mdc", "globs: **/*.ts\nalwaysApply: false", set()),
        (".github/instructions/a.instructions.md", "applyTo: '**' # everywhere", {"copilot"}),
        (".github/instructions/a.instructions.md", "applyTo: **", {"copilot"}),
        (".github/instructions/a.instructions.md", 'applyTo: "**/*.py"', set()),
        (".claude/rules/a.md", 'name: a\n"paths":\n  - src/**', set()),
        (".claude/rules/a.md", "paths: **/*.ts", set()),
        (".claude/rules/a.md", "date: 2026-99-99", {"claude"}),
    ],
)
def test_front_matter_says_whether_a_rule_file_always_applies(project, name, front_matter, agents):
    file = put(project, name, f"---\n{front_matter}\n---\n- Use tabs\n")
    assert agents_loading(Environment.current(), project, file) == agents


@pytest.mark.parametrize("setting", ["My Rules.md", '["My Rules.md", run.sh] # both', "\n  # ours\n  - 'My Rules.md'"])
def test_aider_loads_what_its_settings_name(project, setting):
    put(project, ".aider.conf.yml", f"read: {setting}\n")
    assert agents_loading(Environment.current(), project, project / "My Rules.md") == {"aider"}
