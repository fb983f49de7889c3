"""Match a command as a rule names it against the commands that an agent ran."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sayonce.text.shell import Command, join_path

_PROGRAM_ALIASES = {"python3": "python", "pip3": "pip", "egrep": "grep", "fgrep": "grep", "gsed": "sed"}
_VERSIONED = re.compile(r"(python|pip)3\.\d+")
# Options that take a value, by program or by program and subcommand.
_WITH_VALUE = {
    "git": "-C -c --git-dir --work-tree",
    "git commit": "-m -F -C -c -t --message --file --author --date --trailer",
    "git merge": "-m -F -s -X",
    "git switch": "--conflict",
    "git tag": "-m -F",
    "git stash": "-m --message",
    "git log": "-S -G -n --grep --author",
    "git push": "-o --push-option",
    "gh": "-R -b -t -q -f -F --repo --body --title --jq",
    "npm": "-w -C --prefix --workspace --registry",
    "pnpm": "-C -F --dir --filter",
    "yarn": "--cwd",
    "bun": "--cwd --filter",
    "uv": "--directory --project",
    "go": "-C",
    "make": "-C -f",
    "docker": "-H --context",
    "docker compose": "-f -p --file --project-name --profile --env-file",
    "docker-compose": "-f -p --file --project-name --profile --env-file",
    "kubectl": "-n --namespace --context --kubeconfig",
    "sed": "-e -f",
    "perl": "-e",
}
# Spellings that mean the same, by program or by program and subcommand.
_SAME = {
    "git push": {"-f": "--force", "-n": "--dry-run", "-d": "--delete"},
    "git commit": {"-n": "--no-verify", "-a": "--all", "-m": "--message", "-s": "--signoff"},
    "git add": {"-A": "--all", "-f": "--force", "-n": "--dry-run", "-u": "--update"},
    "git clean": {"-f": "--force", "-n": "--dry-run"},
    "git checkout": {"-f": "--force", "-B": "-b"},
    "git switch": {"--create": "-c", "-C": "-c"},
    "git rebase": {"-i": "--interactive"},
    "rm": {"-R": "-r", "--recursive": "-r", "-f": "--force"},
    "sed": {"--in-place": "-i"},
    "npm": {"i": "install", "t": "test", "-g": "--global", "-f": "--force"},
    "pnpm": {"i": "install", "-g": "--global"},
    "bun": {"i": "install", "-g": "--global"},
}
_FOLDER_OPTIONS = {
    **dict.fromkeys(("git", "go", "make", "pnpm", "npm"), ("-C", "--dir", "--directory", "--prefix")),
    **dict.fromkeys(("yarn", "bun", "uv"), ("--cwd", "--directory")),
}
_SINGLE_DASH_WORDS = frozenset({"find", "go", "java", "terraform", "xcodebuild", "ffmpeg", "gcc", "clang"})
# A flag among their arguments is text to print or to look for.
_TAKE_TEXT = frozenset({"echo", "printf", "grep", "rg", "ag", "ack", "sed", "awk", "man"})
_ONLY_ASKING = frozenset({"--help", "--version", "--dry-run", "--abort"})
_ONLY_LOOKING = {"git stash": ("list", "show"), "git worktree": ("list",)}
_CLUSTER = re.compile(r"-[A-Za-z]{2,4}")
_PLACEHOLDER = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|\.\.\.|…|(?<= )\*$")


class Invocation(NamedTuple):
    """A command's arguments sorted into words and flags, each in one spelling."""

    program: str
    words: tuple[str, ...]
    flags: frozenset[str]

    @property
    def only_asks(self) -> bool:
        """Whether it shows help, a version, a list or a trial run in place of doing its work."""
        looking = _ONLY_LOOKING.get(" ".join((self.program, *self.words[:1])), ())
        asks = bool(self.flags & _ONLY_ASKING) or (not self.words and self.flags in ({"-v"}, {"-V"}, {"-h"}))
        return asks or any(word in looking for word in self.words[1:2])


@lru_cache(maxsize=1024)
def canonical_program(program: str) -> str:
    return match[1] if (match := _VERSIONED.fullmatch(program)) else _PROGRAM_ALIASES.get(program, program)


def invocation_of(command: Command) -> Invocation:
    return _invocation(canonical_program(command.program), command.arguments)


@lru_cache(maxsize=1024)
def _invocation(program: str, given: tuple[str, ...]) -> Invocation:
    words: list[str] = []
    flags: set[str] = set()
    arguments = iter(given)
    for argument in arguments:
        context = " ".join((program, *words[:1]))
        same = _SAME.get(context) or _SAME.get(program, {})
        if argument == "--":
            words += arguments
        elif argument.startswith("-") and len(argument) > 1:
            valued = (_WITH_VALUE.get(context) or _WITH_VALUE.get(program, "")).split()
            parts = list(_split_flag(argument, program, valued))
            flags.update(same.get(part, part) for part in parts)
            if parts[-1] in valued and argument.endswith(parts[-1][1:]) and (value := next(arguments, "")):
                flags.add(f"{same.get(parts[-1], parts[-1])}={value}")
        else:
            words.append(argument if words else same.get(argument, argument))
    if program == "git" and words[:1] == ["push"] and any(word.startswith("+") for word in words):
        flags.add("--force")
    if words[:1] == ["run"] and (program in ("pnpm", "yarn") or (program == "npm" and words[1:2] == ["test"])):
        words = words[1:] or words
    return Invocation(program, tuple(words), frozenset(flags))


def spelling(call: Invocation, flag: str) -> str:
    """As the flag would stand in `call.flags`."""
    return (_SAME.get(" ".join((call.program, *call.words[:1]))) or _SAME.get(call.program, {})).get(flag, flag)


def working_folder(command: Command) -> str:
    """Where it does its work, which an option such as `git -C` may name."""
    options = _FOLDER_OPTIONS.get(command.program, ())
    arguments = command.arguments[:2] if command.program == "git" else command.arguments
    for argument, following in zip(arguments, (*arguments[1:], ""), strict=False) if options else ():
        option, _, attached = argument.partition("=")
        if option in options:
            return join_path(command.folder, attached or following)
    return command.folder


def _split_flag(argument: str, program: str, valued: list[str]) -> Iterator[str]:
    if program in ("sed", "perl") and argument.startswith("-i"):
        yield "-i"  # the rest is the suffix of a backup
    elif _CLUSTER.fullmatch(argument) and program not in _SINGLE_DASH_WORDS:
        for letter in argument[1:]:
            yield f"-{letter}"
            if f"-{letter}" in valued:
                return
    else:
        yield argument.partition("=")[0]
        if "=" in argument:
            yield argument


class CommandPattern(NamedTuple):
    """A program, with the words and flags that must be among its arguments. With no name, any program."""

    text: str  # as the rule has it
    name: str
    words: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    assignments: tuple[str, ...] = ()

    @property
    def program(self) -> str:
        return canonical_program(self.name.rpartition("/")[2])

    @property
    def is_whole_program(self) -> bool:
        return not (self.words or self.flags or self.assignments)

    @property
    def needle(self) -> str:
        """Text without which a script cannot match, so that most scripts need no parsing."""
        if self.name:
            return self.program
        return "git" if self.flags == ("--no-verify",) else (*self.assignments, *self.flags)[0].partition("=")[0]

    def may_be_in(self, script: str) -> bool:
        """A far quicker test than parsing. It never misses a match, wherever quotes stand within the words."""
        bare = _unquoted(script)
        return all(map(bare.__contains__, _fixed_words(self)))

    def matches(self, command: Command) -> bool:
        program = canonical_program(command.program)
        if (program != self.program) if self.name else (program in _TAKE_TEXT):
            return False
        if "/" in self.name.removeprefix("./") and not command.name.endswith(self.name.removeprefix("./")):
            return False
        invocation = _invocation(program, command.arguments)
        return (
            invocation.flags.issuperset(self.flags)
            and set(command.assignments).issuperset(self.assignments)
            and self._has_words(invocation.words)
        )

    def _has_words(self, words: tuple[str, ...]) -> bool:
        """Subcommands must stand in their places; a path may stand anywhere."""
        return all(
            posixpath.normpath(wanted) in map(posixpath.normpath, filter(None, words))
            if "/" in wanted or "." in wanted
            else words[index : index + 1] == (wanted,)
            for index, wanted in enumerate(self.words)
        )


@lru_cache(maxsize=1024)
def _fixed_words(pattern: CommandPattern) -> tuple[str, ...]:
    """The program and those of the words that have no other spelling."""
    words = (word for word in pattern.words if word not in _SAME.get(pattern.program, {}).values())
    return tuple(word for word in (*words, pattern.program) if word.isalnum())


@lru_cache(maxsize=1)
def _unquoted(script: str) -> str:
    return script.replace("\\\n", "").replace("\\", "").replace('"', "").replace("'", "").replace("$", "")


def pushed_branches(command: Command, current: str) -> list[str]:
    """The branches that a `git push` changes. With no name given, that is the one checked out."""
    call = invocation_of(command)
    named = [word.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for word in call.words[2:]]
    if not named and call.flags & {"--tags", "--all", "--mirror", "--delete"}:
        return []
    return [current if name in ("HEAD", "@") else name for name in named or ["HEAD"] if "$" not in name]


@lru_cache(maxsize=1024)
def parse_pattern(text: str) -> CommandPattern | None:
    """Read one simple command, or a lone flag or assignment. Placeholders such as `<name>` are left out."""
    plain = _PLACEHOLDER.sub("", text.removeprefix("$ "))
    try:
        words = shlex.split(plain)
    except ValueError:
        return None
    assignments = []
    while words and re.match(r"[A-Z_][A-Z\d_]*=", words[0]):
        assignments.append(words.pop(0))
    if re.search(r"[|&;<>()$]", plain) or not (words or assignments):
        return None
    name = words.pop(0) if words and not words[0].startswith("-") else ""
    found = invocation_of(Command(name, tuple(filter(None, words))))
    if not (name or assignments or found.flags):
        return None
    return CommandPattern(text, name, found.words, tuple(sorted(found.flags)), tuple(assignments))
