import pytest

from conversations import claude_log

PADDING = "x" * 99 + "\n"


@pytest.mark.parametrize("name", ["AGENTS.md", ".claude/rules/style.md", "imported.md"])
@pytest.mark.parametrize("command", ["analyze", "rules", "doctor"])
def test_a_file_over_the_limit_is_refused_by_name(desk, home, name, command):
    claude_log(home, desk.project, "From now on always use pnpm, never npm.")
    desk.put("@imported.md\n", "CLAUDE.md")
    desk.put(PADDING * 20_000 + "\n- Use tabs\n", name)
    result = desk(command)
    assert result.status == 1 and f"{name} is too large" in result.words


def test_a_write_that_would_pass_the_limit_is_refused(desk):
    file = desk.put(f"<!--\n{PADDING * 19_999}{PADDING[20:]}-->\n")
    before = file.read_bytes()
    result = desk("accept", desk.suggest())
    assert result.status == 1 and "AGENTS.md would grow past 2 MB" in result.words and file.read_bytes() == before
