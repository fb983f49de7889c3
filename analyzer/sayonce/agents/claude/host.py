"""Claude Code's memory files, pre-tool hook, model command and plugin commands."""

import json
import os
import re
from pathlib import Path

from sayonce.agents.base import Agent, FormatsOf
from sayonce.agents.parts.guard import GuardHook, deny_tool_use, edit_calls, read_calls, shell_calls, write_calls
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces, RuleFolder, SizeLimit
from sayonce.agents.parts.model import SYSTEM_PROMPT, Invocation, ModelCommand, Reply, Request, json_objects
from sayonce.agents.parts.plugin import PluginCommands
from sayonce.system.environment import Environment

_OWN_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_SHARED_FILES = ("AGENTS.md", ".claude/AGENTS.md")
_MEMORY = "memory/MEMORY.md"
_LIMIT = SizeLimit(200, "lines", "the limit of 200 that Claude Code advises", cuts=False)
_TOKEN_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")


def claude_home(environment: Environment) -> Path:
    return environment.folder("CLAUDE_CONFIG_DIR", environment.home / ".claude")


def _project_files(environment: Environment, project: Path) -> MemoryFiles:
    """Any CLAUDE.md in or above the project, but for the user-level one, turns off every AGENTS.md there."""

    def above(names: tuple[str, ...]) -> tuple[Path, ...]:
        paths = filter(os.path.isfile, (parent / name for parent in project.parents for name in names))
        home = os.path.realpath(claude_home(environment))
        return tuple(path for path in paths if os.path.realpath(path.parent) != home)

    return MemoryFiles(
        main=tuple(project / name for name in _OWN_FILES),
        fallback=tuple(project / name for name in _SHARED_FILES),
        rules=_rules_in(project / ".claude"),
        imports=True,
        skips_empty=True,
        main_above=above(_OWN_FILES),
        fallback_above=above(_SHARED_FILES),
        own_memory=(claude_home(environment) / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project)) / _MEMORY,),
        limit=_LIMIT,
    )


def _user_files(environment: Environment, project: Path) -> MemoryFiles:
    home = claude_home(environment)
    return MemoryFiles((home / "CLAUDE.md",), rules=_rules_in(home), imports=True, limit=_LIMIT)


def _rules_in(folder: Path) -> RuleFolder:
    return RuleFolder(folder / "rules", ".md", lambda front_matter: "paths" not in front_matter, "paths")


def _prepare(request: Request) -> Invocation:
    arguments = [
        *("-p", "--safe-mode", "--permission-mode", "dontAsk", "--no-session-persistence"),
        *("--tools", "", "--strict-mcp-config", "--disable-slash-commands"),
        *("--settings", '{"disableAllHooks": true}', "--system-prompt", SYSTEM_PROMPT),
        *("--model", request.model or "haiku"),
        *("--output-format", "stream-json", "--verbose"),  # the only form that tells of a retry as it happens
        *(("--json-schema", json.dumps(request.schema)) if request.schema else ()),
    ]
    return Invocation(arguments, {"CLAUDE_CODE_MAX_RETRIES": "2"})


def _reply(output: str) -> Reply:
    for event in json_objects(output.split("\n")):
        if event.get("type") == "result" and not event.get("is_error"):
            answer, usage = event.get("structured_output"), event.get("usage") or {}
            text = event.get("result") or "" if answer is None else json.dumps(answer, ensure_ascii=False)
            return Reply(text, sum(usage.get(count) or 0 for count in _TOKEN_COUNTS) or None)
    return Reply("")


def _complaints(output: str, errors: str) -> str:
    events = json_objects(output.split("\n"))
    said = (event.get("result") if event.get("is_error") else event.get("error") for event in events)
    return "\n".join([errors, *map(str, filter(None, said))])


AGENT = Agent(
    "claude",
    FormatsOf("sayonce.agents.claude.log"),
    title="Claude Code",
    folder_variables=("CLAUDE_CONFIG_DIR",),
    memory=MemoryPlaces(
        _project_files,
        _user_files,
        claude_home,
        default_for="user",
        never_created=("CLAUDE.local.md",),
        last_resort=("CLAUDE.local.md",),
    ),
    plugin=PluginCommands((("plugin", "marketplace", "add", "{source}"), ("plugin", "install", "sayonce@sayonce"))),
    guard=GuardHook(
        # The shared settings.json is not loaded in a subfolder.
        settings_file=lambda environment, project: project / ".claude" / "settings.local.json",
        event="PreToolUse",
        tools={
            "Bash": shell_calls,
            "Edit": edit_calls,
            "MultiEdit": edit_calls,
            "NotebookEdit": edit_calls,
            "Write": write_calls,
            "Read": read_calls,
        },
        refusal=deny_tool_use,
        timeout=10,
        note="Restart any session that is open. .claude/settings.local.json names paths on this machine, "
        "so keep it out of git.",
    ),
    # Anthropic's terms do not clearly let another program start it on a subscription by itself.
    model=ModelCommand(
        "claude -p",
        vendor="Anthropic",
        unattended=False,
        prepare=_prepare,
        reply=_reply,
        complaints=_complaints,
        attaches_files=True,
    ),
)
