"""What the plugin tells the person in whichever session they are next in."""

from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.agreed import untold_failures
from sayonce.reading.backlog import backlog
from sayonce.reading.readers import readers_named
from sayonce.review.plan import Plan
from sayonce.store.unattended import save_announced, was_announced
from sayonce.text.terminal import one_line
from sayonce.watch.mail import Box

_READER_OFFER = ("the offer of a reader", "")


def note_write(workspace: Workspace, plan: Plan) -> None:
    files = " and ".join(str(write.path) for write in plan.writes)
    line = f"auto_accept wrote “{plan.entry}” to {files}. `sayonce undo`, in that project, takes it back."
    Box.for_anyone(workspace.environment).tell_person(plan.suggestion.id, one_line(line, 2000))


def note_reader(workspace: Workspace) -> None:
    """Tell of a reader that has failed or, once, of the one that the person could have."""
    box = Box.for_anyone(workspace.environment)
    if failures := untold_failures(workspace):
        box.tell_person("failure", one_line(f"{'; '.join(failures)}.", 2000))
    if workspace.config.reader is not None:
        box.withdraw("consent")
    elif not was_announced(workspace.db, *_READER_OFFER) and (offer := _reader_offer(workspace)):
        box.tell_person("consent", offer)
        save_announced(workspace.db, *_READER_OFFER)


def _reader_offer(workspace: Workspace) -> str:
    shares = backlog(workspace, Selection(), readers_named("agent", workspace, attended=True))
    routes = ", ".join(f"from {' and '.join(share.agents)} to {share.destination.split()[0]}" for share in shares)
    return routes and (
        "your agent's own model would find far more of your rules. That sends what you type, a little of the agent's "
        f"replies and your written rules, with secrets redacted, {routes}: about "
        f"{round(sum(share.tokens for share in shares), -2):,} tokens for this project so far, and never over "
        f'{workspace.config.daily_tokens:,} a day. Nothing is sent until you say "set up sayonce" and agree.'
    )
