"""The command that asks the person's own language model, with its tools off."""

import json
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sayonce.reading.llm.process import run_on_prompt
from sayonce.system.config import Config
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError
from sayonce.system.programs import find_program

CLIENTS = {"claude": "claude -p", "codex": "codex exec", "gemini": "gemini -p"}

_CLAUDE = (
    *("-p", "--tools", "", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"),
    *("--settings", '{"disableAllHooks": true}', "--output-format", "text"),
)
_CODEX = ("exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only", "--color", "never")
# Set through -c, which passes over a name that this version lacks, where --disable would fail.
# Newer models are always offered a script tool; without its host, every call to it fails.
_CODEX_FEATURES = (
    "shell_tool unified_exec view_image multi_agent apps plugins hooks goals memories image_generation browser_use "
    "computer_use sleep_tool tool_suggest code_mode_host"
)
_CODEX_SETTINGS = ('web_search="disabled"', "agents.enabled=false")
_GEMINI = ("--skip-trust", "--extensions", "none", "--allowed-mcp-server-names", "none", "--output-format", "text")
_GEMINI_POLICY = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'


@dataclass(frozen=True, slots=True)
class Client:
    name: str  # a key of CLIENTS, or empty for the configured command
    label: str  # as the person would type it
    command: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Conversation:
    command: tuple[str, ...]
    folder: Path
    environment: Environment
    limit: int
    attaches_files: bool

    def ask(self, prompt: str) -> bytes:
        # A client sends the file that an `@path` in its prompt names, even with its tools off.
        text = prompt.replace("@", "\\u0040") if self.attaches_files else prompt
        return run_on_prompt(self.command, text, self.folder, self.environment.variables, self.limit)


def find_client(environment: Environment, config: Config, wanted: str | None, used: Sequence[str]) -> Client:
    """The client asked for, else the configured command, else the installed client that was `used` most."""
    if config.refine_command and not wanted:
        program, *arguments = config.refine_command
        if not (path := find_program(program, environment)):
            raise UserError(f"refine_command: cannot find {program!r}; give the program and each argument apart")
        return Client("", " ".join(config.refine_command), (path, *arguments))
    for name in [wanted] if wanted else [*used, *CLIENTS]:
        if name in CLIENTS and (path := find_program(name, environment)):
            return Client(name, CLIENTS[name], (path,))
    needed = wanted or "claude, codex or gemini"
    raise UserError(f"--refine needs {needed} on the PATH, or refine_command in {environment.config_file}")


@contextmanager
def conversation(client: Client, environment: Environment, limit: int) -> Iterator[Conversation]:
    """The client in an empty folder, where it finds no project's files or settings."""
    with TemporaryDirectory(prefix="sayonce-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "sayonce-refine")
        folder.mkdir()
        command = (*client.command, *_arguments(client.name, environment, Path(scratch)))
        yield Conversation(command, folder, environment, limit, attaches_files=client.name != "codex")


def _arguments(name: str, environment: Environment, scratch: Path) -> Sequence[str]:
    if name == "claude":
        return _CLAUDE
    if name == "codex":
        settings = [*_CODEX_SETTINGS, *(f"features.{feature}=false" for feature in _CODEX_FEATURES.split())]
        if servers := _codex_servers(environment):
            off = ", ".join(f"{json.dumps(server)} = {{enabled = false}}" for server in servers)
            settings.append(f"mcp_servers={{{off}}}")
        return (*_CODEX, *(word for setting in settings for word in ("-c", setting)), "-")
    if name == "gemini":
        policy = scratch / "no-tools.toml"
        policy.write_text(_GEMINI_POLICY, encoding="utf-8")
        return (*_GEMINI, "--policy", str(policy), "-p", "")
    return ()


def _codex_servers(environment: Environment) -> list[str]:
    """Codex has no switch for all of its MCP servers, so each is turned off by name."""
    try:
        settings = tomllib.loads((environment.codex_home / "config.toml").read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return []
    except ValueError as error:
        raise UserError(f"cannot turn off Codex's tools, as its config.toml is not valid: {error}") from error
    servers = settings.get("mcp_servers")
    return list(servers) if isinstance(servers, dict) else []
