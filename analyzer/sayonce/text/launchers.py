"""Programs that run another program, and where in their arguments that program stands."""

import re
from collections.abc import Iterator
from itertools import takewhile

Words = tuple[str, ...]

# Each with its options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir",
    "doas": "-u -C",
    "env": "-u -C --unset --chdir",
    "command": "",
    "builtin": "",
    "exec": "-a",
    "nohup": "",
    "setsid": "",
    "caffeinate": "-t -w",
    "time": "-f -o --format --output",
    "nice": "-n --adjustment",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "timeout": "-s -k --signal --kill-after",
    "gtimeout": "-s -k --signal --kill-after",
    "flock": "-w -E --timeout",
    "xargs": "-I -J -n -P -L -d -E -s -a --max-args --max-procs --delimiter --arg-file",
    "watch": "-n --interval",
    "cross-env": "",
    "corepack": "",
    "rtk": "",
}
_OPERAND_FIRST = frozenset({"timeout", "gtimeout", "flock"})
_LOOKUP_FLAGS = {"command": {"-v", "-V"}, "sudo": {"-l", "--list", "-e"}}
# These choose the environment that a tool runs in, so a rule can ask for them: "uv run pytest, not bare pytest".
_RUNNERS = {
    "npx": ((),),
    "bunx": ((),),
    "uvx": ((),),
    "uv": (("run",), ("tool", "run")),
    "poetry": (("run",),),
    "pipenv": (("run",),),
    "pdm": (("run",),),
    "pipx": (("run",),),
    "conda": (("run",),),
    "bundle": (("exec",),),
    "npm": (("exec",),),
    "pnpm": (("exec",), ("dlx",)),
    "yarn": (("exec",), ("dlx",)),
    "bun": (("x",),),
}
_RUNNER_VALUES = "-p -n -w --package --python --with --from --extra --group --project --directory --env-file --name"
_SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh"})
_PYTHON = re.compile(r"python[\d.]*|py")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


def is_runner(program: str) -> bool:
    return program in _RUNNERS or program == "mise" or bool(_PYTHON.fullmatch(program))


def script_of(program: str, arguments: Words, stdin: str) -> str:
    """The shell code that `bash -c`, `bash <<EOF` or `eval` is given, if any."""
    if program == "eval":
        return " ".join(arguments)
    if program not in _SHELLS:
        return ""
    operands = _after_options(arguments, "-o -O -eo -euo -euxo --rcfile")
    options = arguments[: len(arguments) - len(operands)]
    letters = "".join(option for option in options if option.startswith("-") and not option.startswith("--"))
    if "n" in letters:  # only checks the syntax
        return ""
    if "c" in letters:
        return operands[0] if operands else ""
    return "" if operands else stdin


def launched(program: str, arguments: Words) -> Iterator[tuple[Words, Words]]:
    """The variable assignments and the words of each command that the program starts."""
    for words in _tails(program, arguments):
        assignments = tuple(takewhile(_ASSIGNMENT.match, words))
        if len(words) > len(assignments):
            yield assignments, words[len(assignments) :]


def _tails(program: str, arguments: Words) -> Iterator[Words]:
    if program in _WRAPPERS:
        rest = _after_options(arguments, _WRAPPERS[program])
        if _LOOKUP_FLAGS.get(program, set()).isdisjoint(arguments[: len(arguments) - len(rest)]):
            yield rest[1:] if program in _OPERAND_FIRST else rest
    elif program in _RUNNERS:
        rest = _after_options(arguments, _RUNNER_VALUES)
        for prefix in _RUNNERS[program]:
            if rest[: len(prefix)] == prefix:
                yield _after_options(rest[len(prefix) :], _RUNNER_VALUES)
    elif program == "mise" and arguments[:1] in (("exec",), ("x",)) and "--" in arguments:
        yield arguments[arguments.index("--") + 1 :]
    elif program in _SHELLS and arguments and not arguments[0].startswith("-"):
        yield arguments
    elif program == "find":
        yield from _find_actions(arguments)
    elif _PYTHON.fullmatch(program):
        options = tuple(takewhile(lambda word: word.startswith("-"), arguments))
        if options[-1:] == ("-m",):
            yield arguments[len(options) :]


def _find_actions(arguments: Words) -> Iterator[Words]:
    words = iter(arguments)
    for word in words:
        if word in ("-exec", "-execdir"):
            yield tuple(takewhile(lambda part: part not in (";", "+"), words))


def _after_options(arguments: Words, with_value: str) -> Words:
    valued, index = with_value.split(), 0
    while index < len(arguments) and arguments[index].startswith("-"):
        if arguments[index] == "--":
            return arguments[index + 1 :]
        index += 2 if arguments[index] in valued else 1
    return arguments[index:]
