"""Model values as JSON, and back."""

from pathlib import Path
from typing import Any

import orjson

from sayonce.model.decisions import Decision
from sayonce.model.events import Evidence
from sayonce.model.signals import Kind, Signal
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.model.topics import Chain, Directive, Mention, Pattern, PatternKind

Fields = dict[str, Any]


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


def chain(fields: Fields) -> Chain:
    return Chain(**_frozen(fields, evidence=_evidence(fields)))


def decision(fields: Fields) -> Decision:
    return Decision(**_frozen(fields, evidence=_evidence(fields)))


def mention(fields: Fields, vector: bytes) -> Mention:
    return Mention(
        **_frozen(
            fields,
            evidence=Evidence(**fields["evidence"]),
            directive=Directive(**_frozen(fields["directive"])),
            kinds=tuple(map(Kind, fields["kinds"])),
            vector=vector,
        )
    )


def suggestion(fields: Fields) -> Suggestion:
    rule = fields["existing"]
    existing = rule and MemoryRule(**_frozen(rule, file=Path(rule["file"]), vector=b""))
    return Suggestion(**_frozen(fields, evidence=_evidence(fields), existing=existing))
