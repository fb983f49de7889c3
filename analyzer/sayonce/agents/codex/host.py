"""Codex's memory files, pre-tool hook, model command and plugin commands."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from sayonce.agents.base import Agent, FormatsOf, PluginCommands
from sayonce.agents.parts.guard import GuardHook, caches_plugin, deny_tool_use
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces, SizeLimit, Start, named_files
from sayonce.agents.parts.model import SYSTEM_PROMPT, Invocation, ModelCommand, Reply, Request, json_objects, link_into
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError
from sayonce.system.files import read_text

_MEMORY_NAMES = ("AGENTS.override.md", "AGENTS.md")
_APPROVE = "start `codex`, and trust the hooks under “Hooks need review”"
_MOST_BYTES = 32 * 1024
# Set through -c, which passes over a name that this version lacks, where --disable would fail.
# Newer models are always offered a script tool; without its host, every call to it fails.
_FEATURES = (
    "shell_tool unified_exec view_image multi_agent apps plugins hooks goals memories image_generation browser_use "
    "computer_use sleep_tool tool_suggest code_mode_host shell_snapshot"
)
_SETTINGS = (
    'web_search="disabled"',
    "agents.enabled=false",
    "notify=[]",  # the person's program would be handed the prompt
    "otel.log_user_prompt=false",
    "project_doc_max_bytes=0",
    'developer_instructions=""',
    "skills.include_instructions=false",
    'approval_policy="never"',
    'model_reasoning_effort="low"',
)
# What Codex would send along from its home, or keep a trace in.
_NOT_LENT = re.compile(r"AGENTS.*|skills|memories|hooks\.json|plugins|.*sessions|history.*|log|.*\.sqlite.*|\.?tmp")
_CATALOGUE_SECONDS = 20


def codex_home(environment: Environment) -> Path:
    return environment.folder("CODEX_HOME", environment.home / ".codex")


def _settings(folder: Path) -> dict[str, Any]:
    """Raises ValueError where they are not valid."""
    if not (text := read_text(folder / "config.toml")):
        return {}
    import tomllib

    return tomllib.loads(text)


def _project_files(start: Start, folder: Path) -> MemoryFiles:
    settings, size = _memory_settings(start), _MOST_BYTES
    with suppress(ValueError, TypeError, OverflowError):
        size = int(settings.get("project_doc_max_bytes", size))
    limit = SizeLimit(size, "bytes", f"the {size / 1024:g} KiB limit at which Codex silently drops the rest", cuts=True)
    names = (*_MEMORY_NAMES, *named_files(settings.get("project_doc_fallback_filenames")))
    return MemoryFiles(tuple(folder / name for name in names), first_only=True, limit=limit)


def _user_files(start: Start) -> MemoryFiles:
    home = codex_home(start.environment)
    files, notes = tuple(home / name for name in _MEMORY_NAMES), (home / "memories" / "memory_summary.md",)
    return MemoryFiles(files, first_only=True, skips_empty=True, own_memory=notes)


def _memory_settings(start: Start) -> dict[str, Any]:
    """The user's, and over them those of a project that is trusted."""
    settings: dict[str, Any] = {}
    with suppress(ValueError, LookupError, TypeError):
        settings = _settings(codex_home(start.environment))
        if settings["projects"][str(start.top)]["trust_level"] == "trusted":
            settings |= _settings(start.top / ".codex")
    return settings


def _table(environment: Environment, *names: str) -> dict[str, Any]:
    try:
        table = _settings(codex_home(environment))
        for name in names:
            table = table[name]
        return dict(table)
    except (ValueError, LookupError, TypeError):
        return {}


def _has_plugin(environment: Environment) -> bool:
    names = (name for name in _table(environment, "plugins") if name.startswith("sayonce@"))
    return any(_table(environment, "plugins", name).get("enabled", True) for name in names)


def _plugin_guards(environment: Environment) -> bool:
    return _has_plugin(environment) and caches_plugin(codex_home(environment))


def _obstacle(environment: Environment, project: Path) -> str:
    if _table(environment, "features").get("hooks") is False:
        return "its config.toml turns hooks off"
    from sayonce.agents.codex.trust import trusts_plugin, trusts_settings

    home, approvals = codex_home(environment), _table(environment, "hooks", "state")
    has_plugin = _plugin_guards(environment)
    if trusts_settings(home, approvals) or (has_plugin and trusts_plugin(home, approvals)):
        return ""
    return f"it skips the hook until you approve it{', anew after each update' * has_plugin}: {_APPROVE}"


def _prepare(request: Request) -> Invocation:
    try:
        own = _settings(codex_home(request.environment))
    except ValueError as error:
        raise UserError(f"cannot turn off Codex's tools, as its config.toml is not valid: {error}") from error
    instructions, schema = request.scratch / "instructions.md", request.scratch / "schema.json"
    instructions.write_text(SYSTEM_PROMPT, encoding="utf-8")
    settings = [*_SETTINGS, f"model_instructions_file={json.dumps(str(instructions), ensure_ascii=False)}"]
    settings += (f"features.{feature}=false" for feature in _FEATURES.split())
    if isinstance(servers := own.get("mcp_servers"), dict):  # no switch turns them all off
        off = ", ".join(f"{json.dumps(server)} = {{enabled = false}}" for server in servers)
        settings.append(f"mcp_servers={{{off}}}")
    arguments = ["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"]
    arguments += (word for setting in settings for word in ("-c", setting))
    if model := request.model or _cheap_model(request, own):
        arguments += ("--model", model)
    if request.schema:
        schema.write_text(json.dumps(request.schema), encoding="utf-8")
        arguments += ("--output-schema", str(schema))
    return Invocation([*arguments, "-"], {"CODEX_HOME": str(_home_without_memory(request, own))})


def _cheap_model(request: Request, settings: dict[str, Any]) -> str:
    """There is no alias for it, and names change. Empty leaves the choice to Codex's settings."""
    import subprocess

    if settings.get("model") and settings.get("model_provider", "openai") != "openai":
        return ""  # another provider has names of its own
    try:
        listing = subprocess.check_output(
            [request.program, "debug", "models"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=request.scratch,
            env=request.environment.variables,
            timeout=_CATALOGUE_SECONDS,
        )
        listed = (model for model in json.loads(listing)["models"] if model["visibility"] == "list")
        return next((model["slug"] for model in listed if "affordable" in model["description"].lower()), "")
    except (OSError, subprocess.SubprocessError, ValueError, LookupError, TypeError, AttributeError):
        return ""


def _home_without_memory(request: Request, settings: dict[str, Any]) -> Path:
    """No setting leaves out the AGENTS.md in Codex's home. A login in the keyring is tied to that home, though."""
    home, scratch = codex_home(request.environment), request.scratch / "home"
    if settings.get("cli_auth_credentials_store", "file") != "file":
        return home
    link_into(scratch, (entry for entry in home.glob("*") if not _NOT_LENT.fullmatch(entry.name)))
    return scratch


def _reply(output: str) -> Reply:
    text = ""
    for event in json_objects(output.split("\n")):
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(said)}}:
                text = said
            case {"type": "turn.completed", "usage": {"input_tokens": int(sent), "output_tokens": int(received)}}:
                return Reply(text, sent + received)
    return Reply(text)


def _complaints(output: str, errors: str) -> str:
    events = json_objects(output.split("\n"))
    return "\n".join(str(event.get("message")) for event in events if event.get("type") == "error") or errors


AGENT = Agent(
    "codex",
    FormatsOf("sayonce.agents.codex.log"),
    title="Codex",
    folder_variables=("CODEX_HOME",),
    memory=MemoryPlaces(
        _project_files,
        _user_files,
        codex_home,
        has_plugin=_has_plugin,
        default_for="project",
        never_created=("AGENTS.override.md",),
    ),
    plugin=PluginCommands(
        (("plugin", "marketplace", "add", "{source}"), ("plugin", "add", "sayonce@sayonce")),
        note="Start `codex`, and trust the hooks under “Hooks need review”; until then it skips them.",
    ),
    guard=GuardHook(
        settings_file=lambda environment: codex_home(environment) / "hooks.json",
        event="PreToolUse",
        prompt_event="UserPromptSubmit",
        tools={"Bash": "shell", "apply_patch": "patch"},  # each command of a script comes as `Bash`
        refusal=deny_tool_use,
        note=f"It skips the hook until you approve it: {_APPROVE}.",
        has_plugin=_plugin_guards,
        obstacle=_obstacle,
    ),
    model=ModelCommand(
        "codex exec",
        vendor="OpenAI",
        unattended=True,
        prepare=_prepare,
        reply=_reply,
        complaints=_complaints,
        overhead=12_000,
    ),
)
