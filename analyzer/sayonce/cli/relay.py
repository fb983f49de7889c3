"""`sayonce relay`, which Claude Code's mod runs around each request to its model. It is not listed in the help."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import orjson

from sayonce.agents.parts.model import SYSTEM_PROMPT
from sayonce.cli.output import print_json
from sayonce.history.workspace import Selection, Workspace, open_workspace
from sayonce.reading.base import Failure, ReaderError
from sayonce.reading.llm.answer import SCHEMA
from sayonce.reading.relay import Handout, hand_in, hand_out
from sayonce.system.git import project_root
from sayonce.watch.catch_up import for_backlog, report

_HOST, _CHEAP_MODEL = "claude", "haiku"
_MOST_ANSWER_TOKENS = 8000
_FAILURES: dict[str, Failure] = {
    **dict.fromkeys(("rate_limit", "overloaded", "billing_error"), "rate limit"),
    **dict.fromkeys(("authentication_failed", "oauth_org_not_allowed", "cloud_credential_error"), "logout"),
    "aborted": "timeout",
}


@click.command("relay", hidden=True)
def command() -> None:
    """Print a `request` with its `ticket`; or, with none to make, leave word for the session and print `{}`.

    Standard input is a JSON object with `cwd` and `session_id`, and after a request its `ticket` and `answer`.
    """
    given = orjson.loads(sys.stdin.buffer.read())
    with open_workspace(project_root(Path(given["cwd"]))) as workspace:
        if "answer" in given:
            _take(workspace, given["ticket"], given["answer"])
        elif handout := _next_handout(workspace, given["session_id"]):
            print_json({"request": _request(workspace, handout.prompt), "ticket": handout.ticket})
            return
        report(workspace, [given["session_id"]])
    print_json({})


def _next_handout(workspace: Workspace, session: str) -> Handout | None:
    """The session's own turns come first. A script's session may end before any answer, so it carries none."""
    if not any(row.name == session and not row.headless for row in workspace.sessions()):
        return None
    own = hand_out(workspace, Selection(session=session), _HOST, batched=True)
    return own or hand_out(for_backlog(workspace), Selection(), _HOST, batched=True)


def _request(workspace: Workspace, prompt: str) -> dict[str, object]:
    return {
        "model": workspace.config.model or _CHEAP_MODEL,
        "system": SYSTEM_PROMPT,
        "prompt": prompt,
        "schema": SCHEMA,
        "maxTokens": _MOST_ANSWER_TOKENS,
        "timeoutMs": workspace.config.refine_timeout * 1000,
    }


def _take(workspace: Workspace, ticket: str, answer: dict[str, Any]) -> None:
    usage = answer.get("usage", {})
    tokens = sum(count for name, count in usage.items() if name.endswith("_tokens")) or None
    why = answer.get("error") or answer.get("reason", "")
    failure = ReaderError(_FAILURES.get(why, "bad answer"), why, tokens or 0)
    with suppress(ReaderError):  # it is in the ledger, from which `report` tells of it
        hand_in(workspace, ticket, answer["text"] if answer["isAnswered"] else failure, tokens)
