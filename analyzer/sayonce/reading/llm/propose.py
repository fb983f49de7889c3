"""Take a language model's rules and dismissals into the store. Nothing here touches a memory file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sayonce.analysis import analyse
from sayonce.findings.lookup import plain, written_lookup
from sayonce.history.workspace import Selection, Workspace
from sayonce.memory.entries import make_entry
from sayonce.model.events import Turn
from sayonce.model.suggestions import MAX_ENTRY_LENGTH, MemoryRule, Suggestion
from sayonce.reading.llm.answer import Answer, Refusal, Rule
from sayonce.reading.llm.candidates import TURN_ID, turn_id
from sayonce.reading.llm.citations import StoredTurns
from sayonce.reading.written import written_rules
from sayonce.store import briefs
from sayonce.store import suggestions as stored
from sayonce.store.database import transaction
from sayonce.store.derived import SessionRow
from sayonce.store.suggestions import Record
from sayonce.suggest.proposals import Earlier, Proposal, as_suggestion, make_proposal, share_out
from sayonce.suggest.settle import rejected_rules, with_targets
from sayonce.system.errors import UserError


@dataclass(slots=True)
class Outcome:
    proposed: list[Suggestion] = field(default_factory=list)
    dismissed: list[str] = field(default_factory=list)
    skipped: list[Refusal] = field(default_factory=list)  # sound, but the person has settled them already
    refused: list[Refusal] = field(default_factory=list)


@dataclass(slots=True)
class _Cited:
    rule: Rule
    turns: list[tuple[SessionRow, Turn]]


def require_lasting_store(workspace: Workspace) -> None:
    """A verdict would be lost with the temporary copy that stands in for a read-only store."""
    workspace.require_lasting_store()


def propose(workspace: Workspace, answer: Answer, *, pin: bool = False) -> Outcome:
    """A rule goes to the project of its evidence or, with `pin`, to the workspace's."""
    outcome, turns = Outcome(refused=list(answer.refused)), StoredTurns(workspace)
    rules: defaultdict[str, dict[str, _Cited]] = defaultdict(dict)
    for rule in answer.rules:
        try:
            text = _entry(rule.text)
            cited = [turns.at(place.source, place.line, text) for place in rule.evidence]
        except UserError as error:
            outcome.refused.append(Refusal(rule.text, str(error)))
            continue
        project = str(workspace.project) if pin else turns.project_of(cited[0][0])
        worded = _Cited(rule.model_copy(update={"text": text}), [])
        rules[project].setdefault(plain(text), worded).turns.extend(cited)
    # This also stores the ids of a brief that was made on a temporary copy.
    projects = [workspace.at(project) for project in dict.fromkeys([str(workspace.project), *rules])]
    pending = [analyse(project, Selection(sensitivity="high")).suggestions for project in projects]
    written = [written_rules(project) for project in projects]
    sessions = turns.sessions_of({id for id in answer.dismiss if TURN_ID.fullmatch(id)})
    with transaction(workspace.db):
        reworded: set[str] = set()
        for each, waiting, in_files in zip(projects, pending, written, strict=True):
            reworded |= _keep_rules(each, list(rules[str(each.project)].values()), waiting, in_files, outcome)
        for id in answer.dismiss:
            if id in sessions:
                briefs.dismiss_turn(workspace.db, id, sessions[id].id)
                outcome.dismissed.append(id)
            elif id not in reworded:
                _dismiss(workspace, id, outcome)
    return outcome


def _entry(text: str) -> str:
    if len(text) > 10 * MAX_ENTRY_LENGTH:
        raise UserError(f"the rule has {len(text)} characters; shorten it to {MAX_ENTRY_LENGTH}")
    # Quoting an `@name` can take an entry over the limit, where `accept` would refuse it.
    return make_entry(make_entry(text))


def _keep_rules(
    workspace: Workspace,
    rules: Sequence[_Cited],
    pending: Sequence[Suggestion],
    written: Sequence[MemoryRule],
    outcome: Outcome,
) -> set[str]:
    """Store one project's rules, and return the ids of the suggestions that they reword."""
    db, project = workspace.db, str(workspace.project)
    records = stored.of_project(db, project)
    status = {record.suggestion.id: record.status for record in records}
    in_files, settled = written_lookup(written), _Settled(workspace, records, written)
    waiting = Earlier(item for item in pending if status.get(item.id) == "pending")
    dismissed = Earlier(record.suggestion for record in records if record.status == "dismissed")
    proposals = []
    for cited in rules:
        proposal = make_proposal(cited.rule.text, (turn for _, turn in cited.turns), cited.rule.scope)
        if reason := settled.why(proposal):
            outcome.skipped.append(Refusal(proposal.text, reason))
            for row, turn in cited.turns:
                briefs.dismiss_turn(db, turn_id(turn.key), row.id)
            _drop_drafts(workspace, proposal, waiting)
        else:
            proposals.append(proposal)
    reworded: set[str] = set()
    shares = zip(proposals, share_out(proposals, waiting), share_out(proposals, dismissed), strict=True)
    for proposal, share, revived in shares:
        share = share or revived[:1]  # a model may take back a model's verdict, but never the person's
        suggestion = as_suggestion(proposal, share, in_files)
        id = suggestion.id or stored.new_id(db, f"{proposal.keys[0]} {plain(proposal.text)}")
        [suggestion] = with_targets(workspace, [replace(suggestion, id=id, project=project)])
        stored.set_status(db, id, "pending")
        stored.save(db, [suggestion])
        outcome.proposed.append(suggestion)
        reworded.update(item.id for item in (suggestion, *share))
    return reworded


def _drop_drafts(workspace: Workspace, proposal: Proposal, waiting: Earlier) -> None:
    """A draft that turns out to be a settled rule has been judged too, and must not come up in every brief."""
    for draft in share_out([proposal], waiting)[0]:
        if draft.origin != "proposed":
            stored.set_status(workspace.db, draft.id, "dismissed")


class _Settled:
    """The rules that the person has written down or rejected."""

    def __init__(self, workspace: Workspace, records: Sequence[Record], written: Sequence[MemoryRule]) -> None:
        texts = {rule.text for rule in written}
        self._written, self._rejected_rules = written_lookup(written), rejected_rules(workspace, records)
        self._rejected = Earlier(record.suggestion for record in records if record.status == "rejected")
        # The entry stands for its suggestion, as a model's wording would: the rest of the sentence may be another rule.
        self._accepted = Earlier(
            replace(record.suggestion, text=record.accepted_text, origin="proposed")
            for record in records
            if record.status == "accepted" and record.accepted_text in texts
        )

    def why(self, proposal: Proposal) -> str:
        if rule := self._written.same(proposal.text):
            return f"{rule.file.name} has it already, on line {rule.line}"
        if not self._written.opposite(proposal.text) and (accepted := self._accepted.reworded_by(proposal)):
            return f"it was accepted before, as {accepted[0][1].id}"
        rejected = [
            self._rejected_rules.same(proposal.text),
            *(item for _, item in self._rejected.reworded_by(proposal)),
        ]
        return next((f"it was rejected before, as {item.id}" for item in rejected if item), "")


def _dismiss(workspace: Workspace, id: str, outcome: Outcome) -> None:
    try:
        record = stored.find(workspace.db, id.encode(errors="replace").decode())
    except UserError:
        outcome.refused.append(Refusal(id, "no suggestion or turn has this id"))
        return
    if record.status in ("accepted", "rejected"):
        outcome.skipped.append(Refusal(id, f"it was {record.status} before"))
    else:
        stored.set_status(workspace.db, id, "dismissed")
        outcome.dismissed.append(id)
