"""Gemini CLI's memory files, pre-tool hook, model command and plugin commands."""

import json
import os
from pathlib import Path

from sayonce.agents.base import Agent, FormatsOf, PluginCommands
from sayonce.agents.parts.guard import GuardHook
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces, Start, json_settings, named_files
from sayonce.agents.parts.model import SYSTEM_PROMPT, Invocation, ModelCommand, Reply, Request, json_objects, link_into
from sayonce.system.environment import Environment

_IMPORT_HOPS = 5
_LOGIN_FILES = ("oauth_creds.json", "google_accounts.json", "gemini-credentials.json", "installation_id", ".env")
_KEPT_SETTINGS = ("security", "selectedAuthType", "privacy", "billing")
_SETTINGS = {
    "general": {"maxAttempts": 3, "enableAutoUpdate": False},
    "context": {"fileName": "none"},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
}
# The service refuses an empty list of tools. One that is denied by its arguments stays on the list, and never runs.
_POLICY = """\
[[rule]]
toolName = "*"
decision = "deny"
priority = 997
[[rule]]
toolName = "list_directory"
decision = "allow"
priority = 998
[[rule]]
toolName = "list_directory"
argsPattern = "."
decision = "deny"
priority = 999
"""


def gemini_home(environment: Environment) -> Path:
    return environment.folder("GEMINI_CLI_HOME", environment.home) / ".gemini"


def _memory_names(start: Start) -> list[str]:
    """The settings of the folder that it starts in win over the user's."""
    for folder in (start.folder / ".gemini", gemini_home(start.environment)):
        match json_settings(folder):
            case {"context": {"fileName": given}} if names := named_files(given):
                return list(dict.fromkeys((*names, "GEMINI.md")))
    return ["GEMINI.md"]


def _project_files(start: Start, folder: Path) -> MemoryFiles:
    home, notes = gemini_home(start.environment), []
    match json_settings(home, "projects.json") if folder == start.top else {}:
        case {"projects": dict(known)} if isinstance(name := known.get(str(folder)), str):
            notes.append(home / "tmp" / name / "memory" / "MEMORY.md")
    files = tuple(folder / name for name in _memory_names(start))
    return MemoryFiles(files, imports=_IMPORT_HOPS, own_memory=tuple(notes))


def _user_files(start: Start) -> MemoryFiles:
    home = gemini_home(start.environment)
    return MemoryFiles(tuple(home / name for name in _memory_names(start)), imports=_IMPORT_HOPS)


def _has_plugin(environment: Environment) -> bool:
    return os.path.isdir(gemini_home(environment) / "extensions" / "sayonce")


def _prepare(request: Request) -> Invocation:
    """It always saves the session and loads its home's memory and hooks, so it gets a home with only the login."""
    own, home = gemini_home(request.environment), request.scratch / "home"
    link_into(home, filter(Path.exists, [own.parent / ".env"]))
    link_into(home / ".gemini", filter(Path.exists, (own / name for name in _LOGIN_FILES)))
    kept = {name: value for name, value in json_settings(own).items() if name in _KEPT_SETTINGS}
    policy, instructions = home / "policy.toml", home / "instructions.md"
    (home / ".gemini" / "settings.json").write_text(json.dumps(kept | _SETTINGS), encoding="utf-8")
    policy.write_text(_POLICY, encoding="utf-8")
    instructions.write_text(SYSTEM_PROMPT, encoding="utf-8")
    arguments = [
        *("--skip-trust", "--extensions", "none", "--allowed-mcp-server-names", "none", "--policy", str(policy)),
        *("--model", request.model or "flash-lite", "--output-format", "json", "-p", ""),
    ]
    variables = {
        "GEMINI_CLI_HOME": str(home),
        "GEMINI_SYSTEM_MD": str(instructions),
        "GEMINI_TELEMETRY_ENABLED": "false",  # which logs prompts
        "NO_BROWSER": "true",  # or a lapsed login opens one
    }
    return Invocation(arguments, variables)


def _reply(output: str) -> Reply:
    match list(json_objects([output])):
        case [{"response": str(text), "stats": {"models": dict(models)}}]:
            return Reply(text, sum(model.get("tokens", {}).get("total", 0) for model in models.values()) or None)
    return Reply("")


def _complaints(output: str, errors: str) -> str:
    """The last thing that it prints of a failure is a JSON object."""
    before, opening, rest = errors.rpartition("\n{\n")
    match list(json_objects([opening + rest])):
        case [{"error": {"message": message, "code": code}}]:
            return f"{before}\n{message} (code {code})"
    return errors


AGENT = Agent(
    "gemini",
    FormatsOf("sayonce.agents.gemini.log"),
    title="Gemini CLI",
    folder_variables=("GEMINI_CLI_HOME",),
    key_files=(r"\.?google_accounts(?:\.(?:json|ya?ml|toml|enc)\b.*)?",),
    memory=MemoryPlaces(_project_files, _user_files, gemini_home, descends=True, has_plugin=_has_plugin),
    # It asks whether to trust the plugin's folder.
    plugin=PluginCommands((("extensions", "link", "{source}", "--consent"),), answers="y\n"),
    guard=GuardHook(
        settings_file=lambda environment: gemini_home(environment) / "settings.json",
        event="BeforeTool",
        prompt_event="BeforeAgent",
        tools={
            "run_shell_command": "shell",
            "replace": "edit",
            "write_file": "write",
            "read_file": "read",
        },
        refusal=lambda reason, line: {"decision": "deny", "reason": reason},
        matcher="^({})$",
        folder_key="dir_path",
        comments=True,
    ),
    model=ModelCommand(
        "gemini -p",
        vendor="Google",
        unattended=True,
        prepare=_prepare,
        reply=_reply,
        complaints=_complaints,
        attaches_files=True,
    ),
)
