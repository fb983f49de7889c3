"""Model values as JSON, and back."""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any, Generic, TypeVar, overload

import orjson

from sayonce.model.decisions import Decision
from sayonce.model.events import Evidence
from sayonce.model.signals import Kind, Signal
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.model.topics import Chain, Directive, Mention, Pattern, PatternKind, Steps

AMONG = "IN (SELECT value FROM json_each(?))"  # takes one parameter, an `id_list`

Fields = dict[str, Any]
Stored = TypeVar("Stored")
Value = TypeVar("Value")
_EVIDENCE_FIELDS = itemgetter(*Evidence.__match_args__)  # passing them by name takes longer
_KINDS = {kind.value: kind for kind in Kind}


class Decoded(Sequence[Value], Generic[Stored, Value]):
    """Stored values, each decoded when it is first asked for."""

    def __init__(self, stored: Sequence[Stored], decode: Callable[[Stored], Value]) -> None:
        self._stored, self._decode = stored, decode
        self._values: dict[int, Value] = {}

    def __len__(self) -> int:
        return len(self._stored)

    @overload
    def __getitem__(self, place: int) -> Value: ...
    @overload
    def __getitem__(self, place: slice) -> list[Value]: ...
    def __getitem__(self, place: int | slice) -> Value | list[Value]:
        if isinstance(place, slice):
            return [self[number] for number in range(len(self))[place]]
        if place not in self._values:
            self._values[place] = self._decode(self._stored[place])
        return self._values[place]


def id_list(ids: Iterable[int | str]) -> str:
    return orjson.dumps(list(ids)).decode()


def encode(value: object) -> bytes:
    # A copy, since orjson's bytes keep the kilobytes of its buffer, and thousands are held at once.
    return bytes(memoryview(orjson.dumps(value, default=_plain)))


def _plain(value: object) -> str | None:
    if isinstance(value, bytes):
        return None  # vectors have columns of their own
    if isinstance(value, Path):
        return str(value)
    raise TypeError(type(value))


def _frozen(fields: Fields, **replaced: object) -> Fields:
    return {name: tuple(value) if type(value) is list else value for name, value in fields.items()} | replaced


def evidence(fields: Fields) -> Evidence:
    return Evidence(*_EVIDENCE_FIELDS(fields))


def _evidence(fields: Fields) -> tuple[Evidence, ...]:
    return tuple(map(evidence, fields["evidence"]))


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
    cited = tuple(Evidence(source, line, quote, session, agent, time) for line, quote, time in places)
    return Chain(chain_steps(name), count, cited)


def decision(fields: Fields) -> Decision:
    return Decision(**_frozen(fields, evidence=_evidence(fields)))


def mention(fields: Fields, vector: bytes) -> Mention:
    """Without `_frozen`, since a run can load thousands."""
    directive = fields["directive"]
    return Mention(
        fields["key"],
        evidence(fields["evidence"]),
        fields["position"],
        fields["standing"],
        Directive(tuple(directive["wanted"]), tuple(directive["unwanted"]), directive["condition"]),
        fields["wording"],
        fields["intensity"],
        tuple(map(_KINDS.__getitem__, fields["kinds"])),
        fields["one_off"],
        vector,
        tuple(fields["reasons"]),
    )


def suggestion(fields: Fields) -> Suggestion:
    rule = fields["existing"]
    existing = rule and MemoryRule(**_frozen(rule, file=Path(rule["file"]), vector=b""))
    return Suggestion(**_frozen(fields, evidence=_evidence(fields), existing=existing))
