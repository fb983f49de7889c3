"""Claude Code's memory files, pre-tool hook, model command and plugin commands."""

import json
import os
import re
from pathlib import Path
from typing import Any, Literal

from sayonce.agents.base import Agent, FormatsOf, PluginCommands
from sayonce.agents.parts.guard import (
    GuardHook,
    caches_plugin,
    deny_tool_use,
)
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces, RuleFolder, SizeLimit, Start, json_settings
from sayonce.agents.parts.model import SYSTEM_PROMPT, Invocation, ModelCommand, Reply, Request, json_objects
from sayonce.system.environment import Environment

_OWN_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_SHARED_FILES = ("AGENTS.md", ".claude/AGENTS.md")
_FIRST_TO_READ_AGENTS_MD = (2, 1, 277)
_IMPORT_HOPS = 4
_LIMIT = SizeLimit(200, "lines", "the limit of 200 that Claude Code advises", cuts=False)
_TOKEN_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")


def claude_home(environment: Environment) -> Path:
    return environment.folder("CLAUDE_CONFIG_DIR", environment.home / ".claude")


def _project_files(start: Start, folder: Path) -> MemoryFiles:
    home = claude_home(start.environment)
    is_home = os.path.realpath(folder / ".claude") == os.path.realpath(home)
    own, shared = (
        [folder / name for name in names if not (is_home and "/" in name)] for names in (_OWN_FILES, _SHARED_FILES)
    )
    notes = home / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(folder)) / "memory" / "MEMORY.md"
    return MemoryFiles(
        tuple(own),
        fallback=tuple(shared),
        falls_back=_falls_back(start),
        rules=None if is_home else _rules_in(folder / ".claude"),
        imports=_IMPORT_HOPS,
        imports_within=start.folder,  # any other is off until the person approves it
        skips_empty=True,
        excluded=_excluded(start),
        own_memory=(notes,) if folder == start.top else (),
        limit=_LIMIT,
    )


def _user_files(start: Start) -> MemoryFiles:
    home = claude_home(start.environment)
    files = MemoryFiles((home / "CLAUDE.md",), rules=_rules_in(home), imports=_IMPORT_HOPS, limit=_LIMIT)
    return files._replace(excluded=_excluded(start))


def _falls_back(start: Start) -> Literal["always", "alone", "never"]:
    """When it loads AGENTS.md. The setting counts in the user's own file only."""
    if start.version and start.version < _FIRST_TO_READ_AGENTS_MD:
        return "never"
    match json_settings(claude_home(start.environment)):
        case {"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": mode}}}}:
            if mode != "claude-md-or-agents-md":
                return "always" if mode == "claude-md-and-agents-md" else "never"
    return "alone"


def _excluded(start: Start) -> tuple[str, ...]:
    layers = (
        json_settings(claude_home(start.environment)),
        json_settings(start.folder / ".claude"),
        json_settings(start.top / ".claude", "settings.local.json"),
    )
    lists = (layer.get("claudeMdExcludes") for layer in layers)
    return tuple(glob for globs in lists if isinstance(globs, list) for glob in globs if isinstance(glob, str))


def _rules_in(folder: Path) -> RuleFolder:
    return RuleFolder(folder / "rules", ".md", lambda front_matter: "paths" not in front_matter, "paths")


def _has_plugin(environment: Environment) -> bool:
    return bool(_enables_plugin(json_settings(claude_home(environment))))


def _plugin_guards(environment: Environment) -> bool:
    return _has_plugin(environment) and caches_plugin(claude_home(environment))


def _enables_plugin(settings: dict[str, Any]) -> bool | None:
    plugins = settings.get("enabledPlugins")
    names = plugins.items() if isinstance(plugins, dict) else ()
    return max((bool(is_on) for name, is_on in names if name.startswith("sayonce@")), default=None)


def _obstacle(environment: Environment, project: Path) -> str:
    own = project / ".claude"
    for file in (own / "settings.local.json", own / "settings.json", claude_home(environment) / "settings.json"):
        settings = json_settings(file.parent, file.name)
        if settings.get("disableAllHooks"):
            return f"{file} sets disableAllHooks"
        if _enables_plugin(settings) is False and _plugin_guards(environment):
            return f"{file} turns the plugin off"
    return ""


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
    key_files=(r"\.claude\.json.*",),
    memory=MemoryPlaces(
        _project_files,
        _user_files,
        claude_home,
        climbs="all",
        descends=True,
        has_plugin=_has_plugin,
        default_for="user",
        never_created=("CLAUDE.local.md",),
        last_resort=("CLAUDE.local.md",),
    ),
    plugin=PluginCommands((("plugin", "marketplace", "add", "{source}"), ("plugin", "install", "sayonce@sayonce"))),
    guard=GuardHook(
        settings_file=lambda environment: claude_home(environment) / "settings.json",
        event="PreToolUse",
        prompt_event="UserPromptSubmit",
        tools={
            "Bash": "shell",
            "Monitor": "shell",
            "PowerShell": "shell",
            "Edit": "edit",
            "MultiEdit": "edit",
            "NotebookEdit": "edit",
            "Write": "write",
            "Read": "read",
        },
        refusal=deny_tool_use,
        has_plugin=_plugin_guards,
        obstacle=_obstacle,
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
