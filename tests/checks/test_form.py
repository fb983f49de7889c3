"""Checks as a person writes them."""

import subprocess
import sys
import tomllib

import pytest

from conversations import edit, shell
from sayonce.checks.form import FormError, from_data, to_data
from sayonce.checks.outcome import Breach
from sayonce.checks.place import Place

ON_MAIN = Place("/p", "/p", "main")


def written(toml):
    return from_data(tomllib.loads("[[ban]]\n" + toml.replace("; ", "\n")))


def breaks(check, *calls, place=ON_MAIN):
    steps = []
    for call in calls:
        outcome, steps = check.judge(shell(call) if isinstance(call, str) else call, place, steps)
    return isinstance(outcome, Breach)


@pytest.mark.parametrize(
    ("toml", "breaking", "harmless"),
    [
        (
            "run = 'git push'; branch = 'main'",
            ["git push", "git push -u origin HEAD", "cd web && git push origin", "git switch x && git push o x:main"],
            ["git push origin x", "git push --tags", "git checkout -b x && git push", "git -C ../other push"],
        ),
        (
            "run = 'git commit'; branch = ['main', 'release/*']",
            ["git checkout -- a && git commit", "git switch release/1 && git commit"],
            ["git checkout - && git commit", "gh pr checkout 1; git commit", "cd .worktrees/x && git commit"],
        ),
        ("run = 'cargo test'; folder = '.'", ["cargo test", "cd a/.. && cargo test"], ["cd a && cargo test"]),
        ("run = 'npm'; folder = '!web'", ["npm ci", "cd api; npm ci"], ["cd web/a && npm ci", "cd /x && npm ci"]),
        ("run = 'pnpm install'; without = '--frozen-lockfile'", ["pnpm i"], ["pnpm i --frozen-lockfile"]),
        ("run = 'rm'; having = '*.db'", ["rm -f a/b.db"], ["rm b.dbx"]),
        ("run = 'pytest'; allow = 'uv run'", ["pytest"], ["uv run pytest"]),
        ("path = ['gen/', '!*.{md,txt}']", [edit("gen/a.go"), "rm -r gen"], [edit("gen/a.md"), "cat gen/a.go"]),
        ("path = '!src/'; acts = 'edit'", [edit("a.go")], [edit("src/a.go"), edit("/tmp/a.go")]),
        (
            r"text = 're:^export default\b'; files = ['*.ts', '!<tests>']",
            [edit("a.ts", "é\nexport default 1")],
            [edit("a.test.ts", "export default 1"), edit("a.ts", "/*\nexport default */")],
        ),
        (
            r"message_without = 're:\A(feat|fix): '",
            ["git commit -am 'x'", "git commit -m \"$(cat <<'E'\nx\n\nfix: y\nE\n)\""],
            ["git commit -m \"$(cat <<'E'\nfix: y\nE\n)\"", "git commit --amend --no-edit", 'git commit -m "$M"'],
        ),
    ],
)
def test_a_written_check_catches_what_it_says(toml, breaking, harmless):
    check = written(toml)
    assert [call for call in breaking if not breaks(check, call)] == []
    assert [call for call in harmless if breaks(check, call)] == []
    assert from_data(to_data(check)) == check


def test_an_unknown_branch_is_no_violation():
    assert not breaks(written("run = 'git push'; branch = '!topic/*'"), "git push", place=Place("/p", "/p"))


def test_a_step_is_due_only_after_a_change_to_its_files():
    check = written("run = 'git commit'; first = ['make gen', '<build>']; changed = '*.proto'")
    assert breaks(check, edit("a.proto"), "git commit")
    assert not breaks(check, edit("a.go"), "git commit")
    assert not breaks(check, edit("a.proto"), "go build", "git commit")


@pytest.mark.parametrize(
    ("toml", "error"),
    [
        ("branch = 'main'", "must be a table with `run`"),
        ("run = 'a'; brnach = 'main'", "'brnach' is no key here"),
        ("run = 'a | b'", "is not one simple command"),
        ("run = []", "`run` must be a text"),
        ("first = 'a'", "`run` is missing"),
        ("run = 'a'; bare = 'yes'", "true or false"),
        ("path = 'a'; acts = 'chmod'", "is none of edit"),
        ("text = 're:(?<=a)b'", "is no RE2 pattern"),
        ("text = 're:.{999}.{999}'", "too large"),
        ('text = "\\u001b[2J"', "printable"),
    ],
)
def test_a_mistake_is_named(toml, error):
    with pytest.raises(FormError, match=f"ban 1: .*{error}"):
        written(toml)


def test_patterns_that_make_other_engines_backtrack_for_ever_come_to_an_end():
    assert not breaks(written("text = 're:(a+)+b'"), edit("a.py", "a" * 50_000))
    assert not breaks(written(f"path = '{'*a' * 40}b'"), edit("ab" + "a" * 200))


def test_a_check_is_loaded_without_the_compiler():
    code = "import sys, sayonce.checks.form; sys.exit(any('checks.compile' in name for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
