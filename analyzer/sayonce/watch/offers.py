"""Offer a rule in the session in which it was stated, and act on the person's reply."""

from collections.abc import Sequence

from sayonce.history.workspace import Workspace
from sayonce.model.suggestions import Suggestion
from sayonce.review.actions import accept, reject
from sayonce.review.plan import Choice, Plan
from sayonce.store import suggestions as stored
from sayonce.store.database import transaction
from sayonce.store.unattended import Offer, offers_in, save_offer, undone_ids
from sayonce.system.errors import UserError
from sayonce.text.terminal import one_line
from sayonce.watch.mail import Box

MOST_IN_A_SESSION = 3
SURE_ENOUGH = 0.85  # every rule that a model is sure of, and few of the offline reader's


def offer_the_sure(workspace: Workspace, session: str, suggestions: Sequence[Suggestion]) -> None:
    db, box = workspace.db, Box.of_session(workspace.environment, session)
    with transaction(db):
        earlier, undone = offers_in(db, session), undone_ids(db)
        new: list[Offer] = []
        for item in suggestions:
            offer = Offer(item.id, session, len(earlier) + len(new) + 1, item.text, item.scope, item.replaces)
            is_due = offer.number <= MOST_IN_A_SESSION and _is_sure_in(session, item) and item.id not in undone
            if is_due and save_offer(db, offer):
                new.append(offer)
    for offer in earlier:
        if stored.find(db, offer.suggestion).status != "pending":  # settled by a command or a skill
            box.withdraw(_name(offer))
    is_alone = len(new) == 1 and not any(box.holds(_name(offer)) for offer in earlier)
    for offer in new:
        which = "" if is_alone else f" {offer.number}"
        where = "all your projects" if offer.scope == "user" else "this project"
        instead = f", in place of {_quoted(offer.replaces)}" if offer.replaces else ""
        question = f"keep {_quoted(offer.text)} for {where}{instead}?"
        box.tell_person(_name(offer), f'{question} Reply "sayonce yes{which}" or "sayonce no{which}".')


def take_reply(workspace: Workspace, session: str, keep: bool, number: int | None) -> str:
    """What was done, for the person. Only an offer that was shown in this session can be answered, and only once."""
    box = Box.of_session(workspace.environment, session)
    shown = [offer for offer in offers_in(workspace.db, session) if box.was_shown(_name(offer))]
    if not shown:
        raise UserError('no rule is on offer here, so nothing was written. Say "review my sayonce suggestions".')
    meant = [offer for offer in shown if number in (None, offer.number)]
    if len(meant) != 1:
        replies = (f'"sayonce {"yes" if keep else "no"} {item.number}" for {_quoted(item.text)}' for item in shown)
        raise UserError(f"which rule? Reply {', or '.join(replies)}")
    [offer] = meant
    try:
        done = _keep(workspace, offer, box) if keep else _drop(workspace, offer)
    except UserError as error:
        raise UserError(f"nothing was changed: {error}") from error
    box.withdraw(_name(offer))
    return done


def hold_for_session(box: Box, plan: Plan) -> None:
    """An agent reads its memory files only when a session starts."""
    instead = f" It replaces: {plan.suggestion.replaces}" if plan.suggestion.replaces else ""
    box.tell_agent(plan.suggestion.id, f"The user's rule, now saved. Follow it from here on: {plan.entry}{instead}")


def _is_sure_in(session: str, suggestion: Suggestion) -> bool:
    return (
        suggestion.kind == "stated"
        and suggestion.adds_a_rule
        and not suggestion.needs_wording
        and suggestion.confidence >= SURE_ENOUGH
        and any(evidence.session == session for evidence in suggestion.evidence)
    )


def _keep(workspace: Workspace, offer: Offer, box: Box) -> str:
    now = stored.find(workspace.db, offer.suggestion).suggestion
    if now.replaces != offer.replaces:
        raise UserError(f"the suggestion has changed since; see `sayonce explain {offer.suggestion}`")
    choice = Choice(
        None if now.text == offer.text else offer.text, scope=None if now.scope == offer.scope else offer.scope
    )
    [plan] = accept(workspace, [offer.suggestion], choice)
    hold_for_session(box, plan)
    if not plan.writes:
        return " ".join((f"nothing to write for {_quoted(offer.text)}.", *plan.notes))
    done = f"kept {_quoted(plan.entry)} in {_files(workspace, plan)}. `sayonce undo` takes it back."
    return " ".join((done, *plan.warnings, *plan.notes))


def _drop(workspace: Workspace, offer: Offer) -> str:
    reject(workspace, [offer.suggestion])
    return f"dropped {_quoted(offer.text)}. It will not be suggested again."


def _name(offer: Offer) -> str:
    return f"offer-{offer.number}"


def _quoted(rule: str) -> str:
    return f"“{one_line(rule, 400)}”"


def _files(workspace: Workspace, plan: Plan) -> str:
    paths, project = (write.path for write in plan.writes), workspace.project
    return " and ".join(str(path.relative_to(project) if path.is_relative_to(project) else path) for path in paths)
