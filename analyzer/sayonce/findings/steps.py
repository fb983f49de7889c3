"""Name each tool call by what it does, whichever agent made it."""

import re
from collections.abc import Iterator

from sayonce.model.events import Event, EventKind, Tool

_COMMAND_SAMPLE = 400
_TOOL_STEPS = {Tool.READ: "read", Tool.SEARCH: "search", Tool.EDIT: "edit", Tool.WRITE: "write", Tool.WEB: "web"}
_QUOTED = r"""'[^']*(?:'|$)|"[^"]*(?:"|$)|<<[\s\S]*"""
_SEPARATOR = r"&&|\|\||[;\n]"
_LAUNCHERS = (
    r"[\s(]*(?:(?:\w+=\S*|sudo|time|env|timeout \d+\w?|npx|bunx|uvx|(?:uv|poetry|pdm|hatch) run|(?:pnpm|bundle) exec"
    r"|python[\d.]* -m) +)*(?:\S*/)?"
)
_RUNNER = (
    r"(?:npm|pnpm|yarn|bun|deno|make|just|task|mise|cargo|go|dotnet|mvn|gradlew?|swift|mix|rake)(?: run)?(?: -\S+)* "
)
# The first that matches names the step. What none matches, such as `ls` or `git status`, is no step.
_SHELL_STEPS = {
    "test": rf"{_RUNNER}(?:test|nextest)|(?:pytest|unittest|jest|vitest|mocha|rspec|phpunit|tox|ctest"
    r"|playwright test)\b",
    "format": rf"{_RUNNER}(?:fmt|format)|(?:prettier|black|gofmt|gofumpt|rustfmt|ruff format|biome format)\b",
    "lint": rf"{_RUNNER}(?:lint|clippy|vet)|(?:eslint|ruff|flake8|pylint|golangci-lint|rubocop|shellcheck|biome|prek"
    r"|pre-commit)\b",
    "type check": rf"{_RUNNER}(?:type-?check|tsc)|(?:tsc|mypy|pyright|cargo check)\b",
    "build": rf"{_RUNNER}(?:build|compile)|(?:cmake|xcodebuild|docker build|vite build|gcc|make\s*$)",
    "validate": rf"(?:{_RUNNER}|(?:python[\d.]*|node|bash|sh) \S*)?(?:validate|verify|check)",
    "commit": r"git(?: -[cC] \S+)* commit\b",
    "push": r"git(?: -[cC] \S+)* push\b",
    "pull request": r"gh pr create\b|glab mr create\b",
    "search": r"(?:rg|grep|find|fd|ag|git grep)\b",
    "read": r"(?:cat(?! *>)|head|tail|nl|sed -n)\b",
    "edit": r"(?:apply_patch|sed -i|perl -pi)\b",
    "run": r"(?:python[\d.]*|node|ruby|bash|sh|tsx|go run|cargo run|bun run) +[\w./]|[\w-]+\.sh\b",
}
_SHELL_STEP_NAMES = tuple(_SHELL_STEPS)
_ANY_SHELL_STEP = "|".join(f"({pattern})" for pattern in _SHELL_STEPS.values())
_SAID_STEPS = {
    "search": r"search|grep",
    "read": r"read",
    "edit": r"edit|change|fix|implement|write|update",
    "test": r"tests?|pytest",
    "format": r"format(?:ter)?",
    "lint": r"lint(?:er)?",
    "type check": r"type.?check|mypy|tsc",
    "build": r"build",
    "validate": r"validate",
    "commit": r"commit",
    "push": r"push",
    "pull request": r"pr|pull request",
}


def steps_of(event: Event) -> Iterator[str]:
    """The steps that one event makes; a shell command can make several."""
    if event.kind is not EventKind.CALL:
        return
    if event.tool in _TOOL_STEPS:
        yield _TOOL_STEPS[event.tool]
    elif event.tool is Tool.SHELL:
        # A full parse of every command would cost more than the rest of a scan.
        script = re.sub(_QUOTED, "", event.text[:_COMMAND_SAMPLE])
        for command in re.split(_SEPARATOR, script):
            if step := _first_step(command):
                yield step


def steps_said(text: str) -> list[str]:
    """The steps that a person's words name, in the order of their first mention."""
    found = {step: re.search(rf"\b(?:{words})\b", text, re.IGNORECASE) for step, words in _SAID_STEPS.items()}
    places = {step: match.start() for step, match in found.items() if match}
    return sorted(places, key=places.__getitem__)


def _first_step(command: str) -> str:
    launchers = re.match(_LAUNCHERS, command)
    start = launchers.end() if launchers else 0
    found = re.compile(_ANY_SHELL_STEP).match(command, start)
    return _SHELL_STEP_NAMES[found.lastindex - 1] if found and found.lastindex else ""
