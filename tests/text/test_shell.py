import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayonce.text.shell import parse_commands


def programs(script):
    return [command.program for command in parse_commands(script)]


@pytest.mark.parametrize(
    "script",
    [
        "npm i",
        "CI=1 npm i",
        "sudo -u web -E npm i",
        "env -u X A=1 B=2 npm i",
        "/usr/local/bin/npm i",
        "\\npm i",
        "'npm' i",
        'n"p"m i',
        "bash -c 'npm i'",
        'bash -lc "cd web && npm i"',
        "bash -euo pipefail -c 'npm i'",
        "sudo sh -c \"bash -c 'npm i'\"",
        "bash <<'END'\nnpm i\nEND",
        "eval 'npm i'",
        "ls | xargs -I {} -P 4 npm i {}",
        "find . -name package.json -execdir npm i \\;",
        "timeout -s KILL 30 npm i",
        "time nice -n 5 nohup npm i &",
        "yes | npm i 2>&1 | tail -5",
        "(cd web; npm i)",
        "{ true; npm i; } > log",
        'echo "got $(npm view x)"',
        "v=`npm view x`",
        "export V=$(npm view x)",
        "diff <(npm ls) old",
        "if [ -f a ]; then npm i; fi",
        "for d in a b; do npm --prefix $d i; done",
        "setup() { npm i; }; setup",
        "cat > a <<END && npm i\ntext\nEND",
        "cat <<END\n$(npm ls)\nEND",
        "true \\\n  && npm i",
        "npm i && echo 'cut off here",
        "mise exec node@22 -- npm i",
    ],
)
def test_a_command_is_found_however_it_is_started(script):
    assert "npm" in programs(script)


@pytest.mark.parametrize(
    "script",
    [
        "grep npm README.md",
        "echo npm install",
        "echo 'a; npm i'",
        "echo '$(npm i)'",
        "# npm i\nls",
        "which npm",
        "command -v npm",
        "pnpm i",
        "cat npm-debug.log",
        "git commit -m 'stop && npm i'",
        "git commit -m \"$(cat <<'END'\nnpm i is gone\n\nit's `npm ci` now\nEND\n)\"",
        "cat > notes <<'END'\nnpm i\n$(npm i)\nEND",
        "cat > notes <<'END'\nnpm i\ncut off here",
        "python3 - <<END\nnpm = 1\nEND",
        "echo 'cut off\nnpm i",
        "bash setup.sh npm",
        "bash -n -c 'npm i'",
        "unused() { npm i; }",
        "alias n='npm i'",
        "docker run node npm i",
    ],
)
def test_a_statement_is_no_command(script):
    assert "npm" not in programs(script)


def test_cd_moves_the_commands_after_it_but_not_out_of_a_subshell():
    folders = {command.program: command.folder for command in parse_commands("cd a && (cd b; one) && two")}
    assert (folders["one"], folders["two"]) == ("a/b", "a")


def test_a_redirect_belongs_to_the_last_command():
    first, second = parse_commands("one && two a > out b 2>&1 < in")
    assert first.writes == ()
    assert (second.arguments, second.writes, second.reads) == (("a", "b"), ("out",), ("in",))


def test_a_long_chain_does_not_exhaust_the_stack():
    assert programs("true && " * 3000 + "npm i")[-1] == "npm"


@given(st.text(alphabet="npm i'\"`$(){}<>|&;\\\n#=-", max_size=40))
def test_quoted_text_is_one_argument_and_any_text_can_be_read(text):
    parse_commands(text)
    assert [(c.program, c.arguments) for c in parse_commands(f"echo {shlex.quote(text)}")] == [("echo", (text,))]
