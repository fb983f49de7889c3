"""Relate the rules that a language model worded to the suggestions that there already are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sayonce.findings.compare import overlap
from sayonce.findings.known import same_rule
from sayonce.findings.lookup import RuleLookup, plain
from sayonce.model.events import Evidence, Turn
from sayonce.model.suggestions import MemoryRule, Scope, Suggestion
from sayonce.text.prose import sentences
from sayonce.text.terms import terms

PROPOSED_CONFIDENCE = 0.8
_REASON = "a language model read your words and took them for a lasting rule"
_REWORDING_OVERLAP = 0.6  # from here on, a model's two rules on one sentence are taken for the same
_LONGEST_QUOTE = 600
_MOST_SENTENCES = 300


@dataclass(frozen=True, slots=True)
class Proposal:
    text: str
    evidence: tuple[Evidence, ...]
    keys: tuple[str, ...]  # as a mention of the same sentence would have
    scope: Scope | None = None


def make_proposal(text: str, turns: Iterable[Turn], scope: Scope | None = None) -> Proposal:
    """Quote from each turn the sentence that the rule came from, or all of it where no word tells which."""
    wanted, evidence, keys = set(terms(text)), [], []
    for turn in sorted({turn.key: turn for turn in turns}.values(), key=lambda turn: (turn.time or 0, turn.position)):
        spans = sentences(turn.text)[:_MOST_SENTENCES]
        shared = {span: overlap(wanted, set(terms(turn.text[span[0] : span[1]][:_LONGEST_QUOTE]))) for span in spans}
        best = max(shared, key=shared.__getitem__, default=None)
        if best and (shared[best] or len(spans) == 1):
            evidence.append(turn.evidence(turn.text[best[0] : best[1]][:_LONGEST_QUOTE]))
            keys.append(f"{turn.key}:{best[0]}")
        else:
            evidence.append(turn.evidence(turn.text[:_LONGEST_QUOTE]))
            keys.append(f"{turn.key}:whole")
    return Proposal(text, tuple(evidence), tuple(keys), scope)


class Earlier:
    """Suggestions, found by their rule and by the turns that they cite."""

    def __init__(self, suggestions: Iterable[Suggestion]) -> None:
        rules = [item for item in suggestions if item.action != "strengthen"]
        self._by_rule = RuleLookup((item.text, item) for item in rules if not item.needs_wording)
        self._by_turn: defaultdict[str, list[tuple[Suggestion, str]]] = defaultdict(list)
        for item in rules:
            for evidence in item.evidence:
                self._by_turn[evidence.turn].append((item, evidence.quote))

    def reworded_by(self, proposal: Proposal) -> list[tuple[float, Suggestion]]:
        """Those that the proposal may be a wording of, each with how close it is."""
        found = {item.id: item for item in [self._by_rule.same(proposal.text)] if item}
        for cited in proposal.evidence:
            for item, quote in self._by_turn.get(cited.turn, ()):
                if _rewords(proposal.text, cited.quote, item, quote):
                    found[item.id] = item
        return [(_closeness(proposal.text, item.text), item) for item in found.values()]


def _rewords(text: str, cited: str, item: Suggestion, quote: str) -> bool:
    closeness = _closeness(text, item.text)
    if item.origin == "proposed":  # one sentence can hold two rules, and a model has already told them apart
        return closeness >= _REWORDING_OVERLAP
    return closeness >= _REWORDING_OVERLAP or quote in cited or cited in quote


def _closeness(a: str, b: str) -> float:
    if plain(a) == plain(b):
        return 2.0
    return same_rule(a, b) + overlap(set(terms(a)), set(terms(b))) * 0.99


def share_out(proposals: Sequence[Proposal], earlier: Earlier) -> list[list[Suggestion]]:
    """For each proposal, the suggestions that it rewords, closest first. No suggestion goes to two of them."""
    claims = [
        (-closeness, -item.confidence, item.id, number, item)
        for number, proposal in enumerate(proposals)
        for closeness, item in earlier.reworded_by(proposal)
    ]
    shares: list[list[Suggestion]] = [[] for _ in proposals]
    taken: set[str] = set()
    for *_, number, item in sorted(claims, key=lambda claim: claim[:4]):
        if item.id in taken or (shares[number] and not _is_another_telling(item, shares[number])):
            continue
        taken.add(item.id)
        shares[number].append(item)
    return shares


def _is_another_telling(item: Suggestion, share: Sequence[Suggestion]) -> bool:
    """Two suggestions from one turn are two rules, and a model's earlier rule is not given up for a new one."""
    turns = {evidence.turn for other in share for evidence in other.evidence}
    return item.origin != "proposed" and turns.isdisjoint(evidence.turn for evidence in item.evidence)


def as_suggestion(proposal: Proposal, reworded: Sequence[Suggestion], written: RuleLookup[MemoryRule]) -> Suggestion:
    """The proposal merged with what it rewords. It has the id of the first of those, if there is any."""
    own = Suggestion("", proposal.text, PROPOSED_CONFIDENCE, proposal.evidence, proposal.keys)
    merged = reworded[0] if reworded else own
    for other in (*reworded[1:], own):
        merged = with_evidence_of(merged, other)
    merged = replace(
        merged,
        text=proposal.text,
        confidence=max(merged.confidence, PROPOSED_CONFIDENCE),
        scope=merged.scope if merged.existing else proposal.scope or merged.scope,
        origin="proposed",
        needs_wording=False,
        reasons=tuple(dict.fromkeys((_REASON, *merged.reasons))),
    )
    opposed = written.opposite(proposal.text)
    # One project's exception must not rewrite the rule for all the others.
    if opposed and not (opposed.scope == "user" and merged.scope == "project"):
        return replace(merged, action="replace", existing=opposed, replaces=opposed.text, scope=opposed.scope)
    return merged


def with_evidence_of(suggestion: Suggestion, other: Suggestion) -> Suggestion:
    """The suggestion, also citing what another telling of its rule cites."""
    places = {item.turn or (item.source, item.line): item for item in (*other.evidence, *suggestion.evidence)}
    evidence = tuple(sorted(places.values(), key=lambda item: (item.time or 0, item.source, item.line)))
    priorities = {suggestion.priority, other.priority}
    recurs = "high" in priorities or len({item.session for item in evidence}) > 1
    return replace(
        suggestion,
        evidence=evidence,
        keys=tuple(dict.fromkeys(suggestion.keys + other.keys)),
        priority="critical" if "critical" in priorities else "high" if recurs else "normal",
    )


def last_said(suggestion: Suggestion) -> float:
    return max((item.time or 0 for item in suggestion.evidence), default=0)
