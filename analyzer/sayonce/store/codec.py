"""Model values as JSON, and back."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec

AMONG = "IN (SELECT value FROM json_each(?))"  # takes one parameter, an `id_list`
Value = TypeVar("Value")


def id_list(ids: Iterable[int | str]) -> str:
    return encode(list(ids)).decode()


def encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=Path.__fspath__)


def decode(body: bytes | str, shape: type[Value]) -> Value:
    """Raises ValueError for anything of another shape."""
    return msgspec.json.decode(body, type=shape, dec_hook=lambda kind, text: kind(text))
