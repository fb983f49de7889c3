"""All that is particular to one agent."""

from importlib import import_module

from sayonce.agents.base import Agent

# Each module has an `AGENT`, and is imported when first needed. A file is in the first format that recognises it.
MODULES = (
    "aider",
    "chatgpt",
    "claude.host",
    "claudeai",
    "cline",
    "codex.host",
    "copilot",
    "cursor",
    "gemini.host",
    "opencode",
    "pi",
    "plain",
    "specstory",
    "vscode",
)


def all_agents() -> list[Agent]:
    return [import_module(f"{__name__}.{module}").AGENT for module in MODULES]
