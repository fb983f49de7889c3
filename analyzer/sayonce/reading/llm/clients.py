"""Ask the person's own language model: `find_client(...).ask(prompt, schema)`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sayonce.agents import all_agents
from sayonce.agents.parts.model import Invocation, ModelCommand, Reply, Request
from sayonce.reading.llm.process import Ending, Run, run_on_prompt
from sayonce.system.config import Config
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError
from sayonce.system.programs import find_program
from sayonce.text.redact import redact
from sayonce.text.terminal import one_line

_STATUS = r"(?:status|code|error|http)\W{1,4}"
_RATE_LIMIT = re.compile(
    rf"(?i){_STATUS}429\b|too many requests|resource_exhausted|\b(?:rate|usage)[ _]limit|hit your \w* ?limit"
    r"|quota ?(?:exceeded|error)|(?:exhausted|exceeded) your"
)
_LOGOUT = re.compile(
    rf"(?i){_STATUS}4(?:01|1)\b|unauthori[sz]ed|unauthenticated|authentication[ _]|not logged in|(?:log|sign) in again"
    r"|(?:invalid|missing|incorrect) api.key|api.key not valid|missing environment variable"
)
_COMPLAINT_CHARS = 20_000


class ModelError(UserError):
    """The model was asked, and gave nothing to go on."""


class RateLimited(ModelError):
    pass


class LoggedOut(ModelError):
    pass


class TimedOut(ModelError):
    pass


class NoAnswer(ModelError):
    """The command failed in some other way, or printed no answer."""


@dataclass(frozen=True, slots=True)
class Client:
    name: str  # the agent's, or empty for the configured command
    program: str
    command: ModelCommand  # with its `vendor`, and whether it may be started `unattended`
    environment: Environment
    config: Config

    @property
    def label(self) -> str:
        return self.command.label

    def ask(self, prompt: str, schema: Mapping[str, Any] | None = None) -> Reply:
        """Raises `ModelError`. Not every client can be held to a schema, so the prompt must describe the answer too."""
        text = prompt.replace("@", "\\u0040") if self.command.attaches_files else prompt
        with TemporaryDirectory(prefix="sayonce-", ignore_cleanup_errors=True) as scratch:
            run = self._run(text, Request(self.program, self.environment, Path(scratch), self.config.model, schema))
        reply = self.command.reply(run.output) if run.status == 0 else Reply("")
        if not reply.text.strip():
            raise self._error(run)
        if schema and "{" not in reply.text:
            raise NoAnswer("found no JSON answer in its reply")
        return reply

    def _run(self, prompt: str, request: Request) -> Run:
        """In an empty folder, where it finds no project, and with its temporary files in ours."""
        folder, temporary = request.scratch / "sayonce-refine", request.scratch / "tmp"
        try:
            folder.mkdir()
            temporary.mkdir()
            arguments, own = self.command.prepare(request)
            variables = {**self.environment.variables, **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))}
            variables |= {**own, "PWD": str(folder), "SAYONCE_REFINING": "1"}
            command = (self.program, *arguments)
            return run_on_prompt(command, prompt, folder, variables, self.config.refine_timeout, self._is_rate_limited)
        except (OSError, ValueError) as error:
            raise NoAnswer(f"cannot start it: {error}") from error

    def _is_rate_limited(self, output: str, errors: str) -> bool:
        """An agent would go on trying for minutes. The configured command may be echoing the prompt."""
        return bool(self.name and _RATE_LIMIT.search(self.command.complaints(output, errors)[-_COMPLAINT_CHARS:]))

    def _error(self, run: Run) -> ModelError:
        complaints = self.command.complaints(run.output, run.errors)[-_COMPLAINT_CHARS:]
        if run.ending is Ending.FLOODED:
            return NoAnswer(f"it {run.ending}")
        if _RATE_LIMIT.search(complaints):
            return RateLimited("it has reached a rate or usage limit; try again later")
        last_words = one_line(" ".join(redact(complaints).strip().splitlines()[-2:]), 300)
        if _LOGOUT.search(complaints):
            return LoggedOut(f"it is not logged in: {last_words}")
        if run.ending is Ending.TIMED_OUT:
            return TimedOut(f"it timed out after {self.config.refine_timeout} s (setting: refine_timeout)")
        if run.status:
            return NoAnswer(f"it exited with status {run.status}: {last_words or 'no message'}")
        return NoAnswer("found no JSON answer in its reply")


def model_commands() -> dict[str, ModelCommand]:
    return {agent.name: agent.model for agent in all_agents() if agent.model}


def find_client(
    environment: Environment, config: Config, wanted: str | None, used: Sequence[str], *, unattended: bool = False
) -> Client:
    """The client asked for, else the configured command, else the installed client that was `used` most."""
    if config.refine_command and not wanted:
        return _configured_client(environment, config)
    commands = {name: one for name, one in model_commands().items() if one.unattended or not unattended}
    if wanted and wanted not in commands:
        raise UserError(f"sayonce starts {wanted} only when you ask it to, with --refine")
    for name in [wanted] if wanted else [*used, *commands]:
        if name in commands and (path := find_program(name, environment)):
            return Client(name, path, commands[name], environment, config)
    needed = wanted or " or ".join(", ".join(commands).rsplit(", ", 1))
    raise UserError(f"--refine needs {needed} on the PATH, or refine_command in {environment.config_file}")


def _configured_client(environment: Environment, config: Config) -> Client:
    program, *arguments = config.refine_command
    if not (path := find_program(program, environment)):
        raise UserError(f"refine_command: cannot find {program!r}; give the program and each argument apart")
    command = ModelCommand(
        " ".join(config.refine_command),
        vendor="",
        unattended=True,
        prepare=lambda request: Invocation(arguments),
        reply=Reply,
        complaints=lambda output, errors: errors if errors.strip() else output,
    )
    return Client("", path, command, environment, config)
