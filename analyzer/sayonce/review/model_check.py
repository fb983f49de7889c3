"""Ask the model that the person agreed to for the check of a written rule."""

from functools import partial

from sayonce.checks.check import Check, Uncheckable
from sayonce.checks.form import from_data
from sayonce.checks.narrowing import narrowed
from sayonce.history.workspace import Selection, Workspace
from sayonce.memory.surroundings import surroundings
from sayonce.model.checks import Answer
from sayonce.model.suggestions import MemoryRule
from sayonce.reading.agreed import agreed_sender
from sayonce.reading.sending import settle
from sayonce.store.cache import cached
from sayonce.system.errors import UserError
from sayonce.system.files import read_text
from sayonce.text.redact import redact

_VERSION = "a model's check 2"


def model_check(workspace: Workspace, rule: MemoryRule) -> Check | Uncheckable:
    """Call it only when the person asks. The answer is kept, so each wording of a rule is paid for once.

    It counts for nothing until it is made a guard. Raises `UserError` without consent or budget, or if the model fails.
    """
    around = redact("\n".join(surroundings(read_text(rule.file), rule.line)))
    text = f"{rule.text}\n{around}"
    data, reason = cached(workspace.db, _VERSION, [text], Answer, partial(_ask, workspace))[text]
    return narrowed(from_data(data), rule.paths) if data else Uncheckable(f"your model found no check ({reason})")


def _ask(workspace: Workspace, rule: str) -> Answer:
    answers = []

    def take(answer: Answer) -> None:
        if answer.form:
            from_data(answer.form)
        answers.append(answer)

    sender = agreed_sender(workspace, Selection(), attended=True)
    if not (claim := sender and sender.claim_check(rule, take)):
        raise UserError("no model that you agreed to is free to read this project's rules (setting: reader)")
    settle(claim.project, claim.id, claim.job.send)
    return answers[0]
