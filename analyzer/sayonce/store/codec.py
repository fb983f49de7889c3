"""Model values as JSON, and back."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import orjson

from sayonce.model.decisions import Decision
from sayonce.model.events import Evidence
from sayonce.model.signals import Kind, Signal
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.model.topics import Chain, Directive, Mention, Pattern, PatternKind, Steps

Fields = dict[str, Any]
_KINDS = {kind.value: kind for kind in Kind}


def encode(value: object) -> bytes:
    return orjson.dumps(value, default=_plain)


def _plain(value: object) -> str | None:
    if isinstance(value, bytes):
        return None  # vectors have columns of their own
    if isinstance(value, Path):
        return str(value)
    raise TypeError(type(value))


def _frozen(fields: Fields, **replaced: object) -> Fields:
    return {name: tuple(value) if type(value) is list else value for name, value in fields.items()} | replaced


def _evidence(fields: Fields) -> tuple[Evidence, ...]:
    return tuple(Evidence(**item) for item in fields["evidence"])


def signal(fields: Fields) -> Signal:
    return Signal(**_frozen(fields, kind=Kind(fields["kind"])))


def pattern(fields: Fields) -> Pattern:
    return Pattern(**_frozen(fields, kind=PatternKind(fields["kind"]), evidence=_evidence(fields)))


def chain_fields(chains: Iterable[Chain]) -> Fields:
    """One session's chains. They are many and every run reads them all, so what the session tells is left out."""
    return {
        chain_name(chain.steps): [chain.count, [(item.line, item.quote, item.time) for item in chain.evidence]]
        for chain in chains
    }


def chain_name(steps: Steps) -> str:
    return ",".join(steps)


def chain_steps(name: str) -> Steps:
    return tuple(name.split(","))


def chain(name: str, fields: list[Any], source: str, session: str, agent: str) -> Chain:
    count, places = fields
    evidence = tuple(Evidence(source, line, quote, session, agent, time) for line, quote, time in places)
    return Chain(chain_steps(name), count, evidence)


def decision(fields: Fields) -> Decision:
    return Decision(**_frozen(fields, evidence=_evidence(fields)))


def mention(fields: Fields, vector: bytes) -> Mention:
    """Without `_frozen`, since every run loads all of a project's."""
    directive = fields["directive"]
    directive["wanted"], directive["unwanted"] = tuple(directive["wanted"]), tuple(directive["unwanted"])
    fields["directive"], fields["evidence"] = Directive(**directive), Evidence(**fields["evidence"])
    fields["kinds"], fields["reasons"] = tuple(map(_KINDS.__getitem__, fields["kinds"])), tuple(fields["reasons"])
    fields["vector"] = vector
    return Mention(**fields)


def suggestion(fields: Fields) -> Suggestion:
    rule = fields["existing"]
    existing = rule and MemoryRule(**_frozen(rule, file=Path(rule["file"]), vector=b""))
    return Suggestion(**_frozen(fields, evidence=_evidence(fields), existing=existing))
