"""Tell from a shell command's output whether it failed, and which lines say why."""

import re

from sayonce.logs.limits import MAX_ERROR_CHARS, MAX_ERROR_LINE_CHARS, OUTPUT_END_CHARS
from sayonce.text.redact import redact
from sayonce.text.regex import lazy_regex
from sayonce.text.shell import Command, parse_commands

_MAX_LINES = 4
_FRAME_CHARS = 400  # how near an end of the output a host writes the exit code
_CODE = r"(-?\d{1,10})"
_CODE_IN_HEADER = lazy_regex(
    rf"(?:(?:Chunk ID|Wall time|Command): .*\n)*(?:Process exited with code|Exit code:) {_CODE}\n(?:.*\n){{0,3}}Output:"
)
_CODE_FIRST = lazy_regex(
    rf"(?:Error: |\[)?(?:Exit|(?:The c|C)ommand (?:failed with exit|exited with)) code:? {_CODE}\b"
)
_CODE_OF_SANDBOX = lazy_regex(rf"failed in sandbox .*?exit code: {_CODE}")
_CODE_LAST = lazy_regex(
    rf"^(?:Exit [Cc]ode:|Command exited with code|<(?:exited|shellId: \S+ completed) with exit code) {_CODE}>?"
    r"(?:\s*\n(?:Signal: .*|Background PIDs: .*|Process Group PGID: .*|</\w+>))*\s*\Z",
    re.MULTILINE,
)
_HOST_LINE = lazy_regex(
    r"(?:Chunk ID|Wall time|Original token count|Total output lines|Command|Directory|Signal|Background PIDs"
    r"|Process Group PGID): |(?:Error: )?(?:Exit [Cc]ode:?|(?:Process|Command) exited with code) -?\d+$"
    r"|<(?:exited|shellId:) .*>$|</?\w+>$|\w+: \((?:empty|none)\)$|Output:$|Shell cwd was reset"
    r"|\[?(?:The c|C)ommand (?:failed with exit|exited with) code:? -?\d+[].]?$"
)
_OUTPUT_LABEL = lazy_regex(r"^(?:Output|Stdout|Stderr): ", re.MULTILINE)
_COLOUR = lazy_regex(r"\x1b\[[0-9;?]*[A-Za-z]")

# What is said of a command that could not run as it was written.
_COMPLAINTS = (
    *("not found", "no such file", "no matches found", "permission denied", "no module named", "missing script"),
    *("unknown option", "unknown flag", "unknown command", "unknown argument", "unexpected argument"),
    *("unrecognized", "not recognized", "invalid option", "illegal option", "invalid choice", "no such option"),
    *("no such command", "no rule to make target", "not a git repository", "is not a git command"),
)
_SPEAKER = lazy_regex(r"(?:\S*/)?([\w.()+-]+)(?::\w+)?(?:: ?(?:line )?\d+)? ?: ")  # "bash: line 1: ", "(eval):cd:1: "
_SHELLS = frozenset({"sh", "bash", "zsh", "dash", "fish", "(eval)"})
_USAGE_ERROR = lazy_regex(
    r"(?i)(?:npm )?(?:error|err!|fatal)\W+(?:unknown|unrecognized|unexpected argument|no such (?:option|command)"
    r"|missing script)|unknown (?:flag|option|command)|'\S+' is not recognized"
)
_ERROR = lazy_regex(
    r"(?i)(?:error|exception)\b(?!s)|\b(?:fatal|panic|fail|failed|cannot|can't|could not|unable to|denied|refused"
    r"|timed out|invalid)\b|ERR[!_]|^\S+\.\w+:\d+:\d+: "
)
_WORD = lazy_regex(r"[^\s'\"`‘’:,()]+")
_VIEWERS = (
    *("cat", "bat", "head", "tail", "less", "more", "grep", "egrep", "rg", "ag", "sed", "awk", "jq", "cut", "sort"),
    *("uniq", "nl", "tac", "strings", "diff", "echo", "printf", "printenv"),
)


def stated_exit_code(script: str, output: str, failed: bool) -> int | None:
    """The exit code that the host wrote around the output, unless the script may only have printed such a line."""
    start = output[:_FRAME_CHARS]
    if found := _CODE_IN_HEADER.match(start) or _CODE_OF_SANDBOX.match(start):
        return int(found[1])
    found = _CODE_FIRST.match(start) or _CODE_LAST.search(output[-_FRAME_CHARS:])
    if not found or failed:
        return int(found[1]) if found else None
    only_shows = all(command.program in _VIEWERS or command.program == "cd" for command in parse_commands(script))
    return None if only_shows and not has_complaint(script, output) else int(found[1])


def has_complaint(script: str, output: str) -> bool:
    """Whether the shell or a program says that a part of this very script could not run."""
    text = _ends(output)
    return _complains(text) and any(blames(line, script) for line in _lines(text))


def error_excerpt(script: str, output: str) -> str:
    """The few lines that say most of what went wrong, in their order."""
    # Redacted first, while a secret still stands by what shows it to be one.
    lines = list(dict.fromkeys(_lines(redact(_COLOUR.sub("", _ends(output))))))
    weights = {line: 4 * blames(line, script) + 2 * _complains(line) + bool(_ERROR.search(line)) for line in lines}
    telling = sorted(filter(weights.__getitem__, lines), key=lambda line: -weights[line])
    # Where none tells, the last lines may, unless they are only what a file or the environment holds.
    shows = not telling and any(map(_shows_stored_text, parse_commands(script)))
    chosen = telling[:_MAX_LINES] if telling or shows else lines[-_MAX_LINES:]
    return "\n".join(line for line in lines if line in chosen)[:MAX_ERROR_CHARS]


def _shows_stored_text(command: Command) -> bool:
    if command.program in ("echo", "printf"):
        return any("$" in word or "`" in word for word in command.arguments)
    return command.program in _VIEWERS


def _ends(output: str) -> str:
    if len(output) <= 2 * OUTPUT_END_CHARS:
        return output
    return output[:OUTPUT_END_CHARS] + "\n" + output[-OUTPUT_END_CHARS:].partition("\n")[2]


def _lines(text: str) -> list[str]:
    lines = (line.strip() for line in _OUTPUT_LABEL.sub("", _COLOUR.sub("", text)).splitlines())
    return [line[:MAX_ERROR_LINE_CHARS] for line in lines if line and not _HOST_LINE.match(line)]


def _complains(text: str) -> bool:
    return any(map(text.lower().__contains__, _COMPLAINTS))


def blames(line: str, script: str) -> bool:
    """An error that `cat` or `grep` merely shows is about some other command, so it names no part of this one."""
    if not _complains(line):
        return False
    commands = parse_commands(script)
    speaker = _SPEAKER.match(line)
    if speaker and speaker[1] in _SHELLS:
        said = line[speaker.end() :]
        glob = said.partition("no matches found: ")[2]
        return glob in script if glob else _names_part(said, commands)
    if speaker and any(speaker[1] == command.program for command in commands):
        return True
    return bool(_USAGE_ERROR.match(line)) and _names_part(line, commands)


def _names_part(line: str, commands: tuple[Command, ...]) -> bool:
    words = set(_WORD.findall(line))
    return any(
        command.name in words or (command.program not in _VIEWERS and not words.isdisjoint(command.arguments))
        for command in commands
    )
