"""Read a language model's answer."""

import codecs
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pydantic import BaseModel, Field, ValidationError, field_validator

from sayonce.model.suggestions import Scope
from sayonce.system.errors import UserError

SHAPE = '{"rules": [{"text": "…", "evidence": [{"source": "…", "line": 1}]}], "dismiss": ["id"]}'
MOST_BYTES = 4_000_000
_OPENING = re.compile(r'\{\s*"(?:rules|dismiss)"\s*:')
_MOST_TRIES = 20


class Place(BaseModel):
    source: str = Field(min_length=1)
    line: int = Field(ge=0)

    @field_validator("line", mode="before")
    @classmethod
    def _is_no_flag(cls, value: object) -> object:
        return None if isinstance(value, bool) else value


class Rule(BaseModel):
    text: str
    evidence: list[Place] = Field(min_length=1)
    scope: Scope | None = None


class _Envelope(BaseModel):
    rules: list[Any] | None = None
    dismiss: list[str | int] | None = None  # an id may happen to be all digits


@dataclass(frozen=True, slots=True)
class Refusal:
    subject: str  # the rule's text, or an id
    reason: str


@dataclass(frozen=True, slots=True)
class Answer:
    rules: list[Rule]
    dismiss: list[str]
    refused: list[Refusal]  # rules of the wrong shape


def read_answer(raw: bytes) -> Answer:
    """One bad rule is refused alone. Raises `UserError` if there is no answer to be found at all."""
    if len(raw) > MOST_BYTES:
        raise UserError(f"the answer is over {MOST_BYTES // 1_000_000} MB")
    encoding = "utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        envelope = _Envelope.model_validate(_document(raw.decode(encoding)))
    except UnicodeDecodeError as error:
        raise UserError("the answer is not UTF-8") from error
    except ValidationError as error:
        raise UserError(f'"{error.errors()[0]["loc"][0]}" has the wrong shape; expected {SHAPE}') from error
    answer = Answer([], list(dict.fromkeys(str(id).strip().lower() for id in envelope.dismiss or ())), [])
    for number, item in enumerate(envelope.rules or (), 1):
        try:
            answer.rules.append(Rule.model_validate(item))
        except ValidationError as error:
            text = item.get("text") if isinstance(item, dict) else item
            answer.refused.append(Refusal(text if isinstance(text, str) and text else f"rule {number}", _fault(error)))
    return answer


def _document(text: str) -> dict[str, Any]:
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):
        # Models wrap their answer in prose or a fence, and may show a draft before it.
        whole = next(reversed(list(_objects_in(text))), None)
    if not isinstance(whole, dict) or whole.keys().isdisjoint(("rules", "dismiss")):
        raise UserError(f"found no JSON answer; expected {SHAPE}")
    return whole


def _objects_in(text: str) -> Iterator[Any]:
    for opening in islice(_OPENING.finditer(text), _MOST_TRIES):
        try:
            yield json.JSONDecoder(strict=False).raw_decode(text, opening.start())[0]
        except (ValueError, RecursionError):
            yield None


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    if not first["loc"]:
        return 'a rule is an object with "text" and "evidence"'
    if first["loc"] == ("evidence",):
        return '"evidence" must list at least one {"source", "line"}'
    return f"{'.'.join(map(str, first['loc']))}: {first['msg'].lower()}"
