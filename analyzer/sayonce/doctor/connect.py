"""Install the plugin that this package carries into the agents, through their own commands."""

import subprocess

from sayonce.agents import all_agents
from sayonce.agents.base import Agent
from sayonce.doctor.plugin_folder import lay_out
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError
from sayonce.system.files import decode
from sayonce.system.programs import find_program
from sayonce.text.terminal import one_line

_STEP_SECONDS = 120
_NO_PYTHON = " Its hooks need `python3` on the PATH, where none works; `uv python install --default` adds one."


def installed_hosts(environment: Environment) -> list[Agent]:
    return [agent for agent in all_agents() if agent.plugin and find_program(agent.name, environment)]


def connect(environment: Environment, agent: Agent) -> str:
    """Returns what is left for the person to do. It can be repeated, which brings the plugin up to date."""
    if not (agent.plugin and (program := find_program(agent.name, environment))):
        raise UserError(f"{agent.name} is not on the PATH")
    source = lay_out(environment)
    for step in agent.plugin.steps:
        label = f"`{agent.name} {' '.join(step).format(source=source)}`"
        try:
            done = subprocess.run(
                [program, *(word.format(source=source) for word in step)],
                input=agent.plugin.answers.encode(),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=source,  # so that no project's settings apply, and no project is trusted by the way
                env=environment.variables,
                timeout=_STEP_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise UserError(f"{label} failed: {error}") from error
        last_line = decode(done.stdout).strip().rpartition("\n")[2]
        if done.returncode and not any(words in last_line for words in ("already installed", "already added")):
            raise UserError(f"{label} failed: {one_line(last_line, 300)}")
    return agent.plugin.note + ("" if _hooks_can_start(environment) else _NO_PYTHON)


def _hooks_can_start(environment: Environment) -> bool:
    """Windows and macOS come with a `python3` that only offers to install one."""
    trial = [find_program("python3", environment), "-I", "-S", "-c", ""]
    try:
        return subprocess.run(trial, input=b"", capture_output=True, timeout=10).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False
