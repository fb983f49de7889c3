"""All that is particular to one agent."""

from importlib import import_module

from sayonce.agents.base import Agent

# Each module has an `AGENT` of its name, and is imported when first needed. Where two agents would serve equally, as
# when both recognise a log, the earlier one does.
MODULES = (
    "claude.host",
    "codex.host",
    "gemini.host",
    "cursor",
    "copilot",
    "opencode",
    "pi",
    "aider",
    "antigravity",
    "chatgpt",
    "claudeai",
    "cline",
    "plain",
    "specstory",
    "vscode",
)


def all_agents() -> list[Agent]:
    return list(map(_agent_in, MODULES))


def agent_named(name: str) -> Agent:
    """Imports that agent alone."""
    modules = {module.partition(".")[0]: module for module in MODULES}
    return _agent_in(modules[name.replace("-", "")])


def title_of(name: str) -> str:
    """What people call the agent."""
    return next((agent.title for agent in all_agents() if agent.name == name), "") or name


def _agent_in(module: str) -> Agent:
    agent: Agent = import_module(f"{__name__}.{module}").AGENT
    return agent
