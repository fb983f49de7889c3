"""How far a log has been read."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Cursor:
    offset: int = 0
    line: int = 0
    skipped: int = 0  # damaged lines before the offset
    fingerprint: str = ""  # tells whether the bytes already read are still the same
    state: dict[str, Any] = field(default_factory=dict)  # the reader's own notes
