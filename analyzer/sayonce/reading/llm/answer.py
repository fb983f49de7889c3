"""The shape of a language model's answer."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from sayonce.model.suggestions import Scope
from sayonce.reading.base import Refusal
from sayonce.system.errors import UserError

SHAPE = '{"rules": [{"text": "…", "evidence": [{"source": "…", "line": 1}]}], "dismiss": ["id"]}'
MOST_BYTES = 4_000_000
_KEYS = ("rules", "decisions", "dismiss")
_OPENING = re.compile(rf'\{{\s*"(?:{"|".join(_KEYS)})"\s*:')
_MOST_TRIES = 20


class Place(Struct):
    source: Annotated[str, Meta(min_length=1)]
    line: Annotated[int, Meta(ge=0)]


class Rule(Struct):
    evidence: Annotated[list[Place], Meta(min_length=1)]
    text: str | None = None
    sure: bool = True
    repeats: str | None = None
    opposes: str | None = None
    withdraws: bool | None = None
    scope: Scope | None = None


class Choice(Struct):
    evidence: Annotated[list[Place], Meta(min_length=1)]
    question: str
    chosen: str
    alternatives: list[str] = []
    rationale: str | None = None
    sure: bool = True


class _Envelope(Struct):
    rules: list[Any] | None = None
    decisions: list[Any] | None = None
    dismiss: list[str | int] | None = None  # an id may happen to be all digits


Item = TypeVar("Item", Rule, Choice)


@dataclass(frozen=True, slots=True)
class Answer:
    rules: list[Rule]
    decisions: list[Choice] | None  # None where the model was not asked for any
    dismiss: list[str]
    refused: list[Refusal]  # items of the wrong shape


def _object(**keys: dict[str, Any]) -> dict[str, Any]:
    """Strict structured output wants every key listed as required."""
    return {"type": "object", "properties": keys, "required": list(keys), "additionalProperties": False}


def _list(item: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}


_TEXT, _FLAG = {"type": "string"}, {"type": "boolean"}
_EVIDENCE = _list(_object(source=_TEXT, line={"type": "integer"}))
_SCOPE = {"type": ["string", "null"], "enum": ["user", None]}
SCHEMA = _object(
    rules=_list(
        _object(text=_TEXT, evidence=_EVIDENCE, sure=_FLAG, repeats=_TEXT, opposes=_TEXT, withdraws=_FLAG, scope=_SCOPE)
    ),
    decisions=_list(
        _object(
            question=_TEXT, chosen=_TEXT, alternatives=_list(_TEXT), rationale=_TEXT, evidence=_EVIDENCE, sure=_FLAG
        )
    ),
)


def read_answer(text: str) -> Answer:
    """One bad item is refused alone. Raises `UserError` if there is no answer to be found at all."""
    try:
        envelope = msgspec.convert(_document(text), _Envelope)
    except msgspec.ValidationError as error:
        raise UserError(f"the answer has the wrong shape ({error}); expected {SHAPE}") from error
    refused: list[Refusal] = []
    rules = list(_items(envelope.rules or (), Rule, "rule", refused))
    decisions = None if envelope.decisions is None else list(_items(envelope.decisions, Choice, "decision", refused))
    return Answer(
        rules, decisions, list(dict.fromkeys(str(id).strip().lower() for id in envelope.dismiss or ())), refused
    )


def _items(items: Sequence[Any], shape: type[Item], noun: str, refused: list[Refusal]) -> Iterator[Item]:
    for number, item in enumerate(items, 1):
        try:
            yield msgspec.convert(item, shape, strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            text = item.get("text") if isinstance(item, dict) else item
            refused.append(Refusal(text if isinstance(text, str) and text else f"{noun} {number}", str(error)))


def _document(text: str) -> dict[str, Any]:
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):
        # Models wrap their answer in prose or a fence, and may show a draft before it.
        whole = next(reversed(list(_objects_in(text))), None)
    if not isinstance(whole, dict) or whole.keys().isdisjoint(_KEYS):
        raise UserError(f"found no JSON answer; expected {SHAPE}")
    return whole


def _objects_in(text: str) -> Iterator[Any]:
    for opening in islice(_OPENING.finditer(text), _MOST_TRIES):
        try:
            yield json.JSONDecoder(strict=False).raw_decode(text, opening.start())[0]
        except (ValueError, RecursionError):
            yield None
