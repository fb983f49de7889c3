"""A change to a memory file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

# A write is journalled as "pending" or "undoing" before the file changes, so that a crash can be settled.
# "kept" is a write that `undo` was told to pass over.
EditState = Literal["pending", "done", "undoing", "kept"]


@dataclass(frozen=True, slots=True)
class Splice:
    """At `offset` in a text, `removed` gives way to `inserted`."""

    offset: int
    removed: str
    inserted: str

    def apply(self, text: str) -> str:
        return text[: self.offset] + self.inserted + text[self.offset + len(self.removed) :]

    @property
    def inverse(self) -> "Splice":
        return Splice(self.offset, self.inserted, self.removed)


@dataclass(frozen=True, slots=True)
class Edit:
    """All that it takes to reverse a write. It holds no copy of the file, which may contain secrets."""

    suggestion: str
    project: str  # where the command was run, which need not be the suggestion's project
    path: Path  # the real path
    entry: str  # empty where the write only removes
    splice: Splice
    before_hash: str  # empty where the write creates the file
    after_hash: str
    new_folders: int = 0  # how many of the file's parents the write creates
    time: float = 0  # shared by the writes of one step, when a rule takes several files
    id: int = 0
    state: EditState = "pending"
