"""Ask the person's own language model, through their agent's command, or one of their own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sayonce.agents import all_agents
from sayonce.agents.parts.model import Invocation, ModelCommand, Reply, Request
from sayonce.reading.base import ReaderError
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


@dataclass(frozen=True, slots=True)
class Client:
    name: str  # the agent's, or empty for the configured command
    program: str
    command: ModelCommand  # with its `vendor`, and whether it may be started `unattended`
    environment: Environment
    config: Config

    def ask(self, prompt: str, schema: Mapping[str, Any] | None = None) -> Reply:
        """Raises `ReaderError`. Not every client takes a schema, so the prompt must describe the answer too."""
        text = prompt.replace("@", "\\u0040") if self.command.attaches_files else prompt
        with TemporaryDirectory(prefix="sayonce-", ignore_cleanup_errors=True) as scratch:
            run = self._run(text, Request(self.program, self.environment, Path(scratch), self.config.model, schema))
        reply = self.command.reply(run.output) if run.status == 0 else Reply("")
        if not reply.text.strip():
            raise self._error(run)
        if schema and "{" not in reply.text:
            raise ReaderError("bad answer", "found no JSON answer in its reply")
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
        except (OSError, ValueError, UserError) as error:
            raise ReaderError("bad answer", f"cannot start it: {error}", tokens=0) from error

    def _is_rate_limited(self, output: str, errors: str) -> bool:
        """An agent would go on trying for minutes. The configured command may be echoing the prompt."""
        return bool(self.name and _RATE_LIMIT.search(self.command.complaints(output, errors)[-_COMPLAINT_CHARS:]))

    def _error(self, run: Run) -> ReaderError:
        complaints = self.command.complaints(run.output, run.errors)[-_COMPLAINT_CHARS:]
        if run.ending is Ending.FLOODED:
            return ReaderError("bad answer", f"it {run.ending}")
        if _RATE_LIMIT.search(complaints):
            return ReaderError("rate limit", "it has reached a rate or usage limit; try again later")
        last_words = one_line(" ".join(redact(complaints).strip().splitlines()[-2:]), 300)
        if _LOGOUT.search(complaints):
            return ReaderError("logout", f"it is not logged in: {last_words}")
        if run.ending is Ending.TIMED_OUT:
            return ReaderError(
                "timeout", f"it timed out after {self.config.refine_timeout} s (setting: refine_timeout)"
            )
        if run.status:
            return ReaderError("bad answer", f"it exited with status {run.status}: {last_words or 'no message'}")
        return ReaderError("bad answer", "found no JSON answer in its reply")


def agent_client(environment: Environment, config: Config, name: str) -> Client | None:
    """None unless that agent has a command that asks its model, and is installed."""
    command = next((agent.model for agent in all_agents() if agent.name == name), None)
    if command and (path := find_program(name, environment)):
        return Client(name, path, command, environment, config)
    return None


def configured_client(environment: Environment, config: Config) -> Client:
    if not config.refine_command:
        raise UserError(f'reader = "command" needs refine_command in {environment.config_file}')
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
        overhead=0,
    )
    return Client("", path, command, environment, config)
