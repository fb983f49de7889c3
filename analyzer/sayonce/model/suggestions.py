"""What is offered for a memory file, and what such a file already says."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sayonce.model.events import Evidence

Action = Literal["add", "strengthen", "replace", "remove"]
Priority = Literal["critical", "high", "normal"]
Scope = Literal["project", "user"]
Status = Literal["pending", "accepted", "rejected", "dismissed"]
MAX_ENTRY_LENGTH = 200
UNNAMED_PATHS = "(some paths)"  # for a rule that is limited, as by "Frontend only", to paths that it does not name


@dataclass(frozen=True, slots=True)
class MemoryRule:
    """One rule in a memory file, whoever wrote it."""

    id: str  # stays the same while the rule's text does
    text: str
    file: Path
    line: int
    scope: Scope
    managed: bool = False  # inside the block that sayonce owns or, by the journal, added by it
    written: float | None = None  # when, if the journal or git history tells
    paths: tuple[str, ...] = ()  # the globs, from the project's top, that it is limited to; empty for everywhere
    read_only: bool = False  # in a generated file, a host's own memory or a file above the project
    occasion: str = ""  # what the line or heading above it says of when it holds: "Before committing"


@dataclass(frozen=True, slots=True)
class Suggestion:
    id: str  # empty until the store has matched it with earlier runs
    text: str  # the line for the memory file; with `needs_wording`, the person's quote
    confidence: float
    evidence: tuple[Evidence, ...]
    keys: tuple[str, ...]  # of the statements (or decision, or rule) behind it, oldest first: its identity across runs
    action: Action = "add"
    priority: Priority = "normal"
    scope: Scope = "project"
    kind: str = "stated"  # the suggester that made it
    worded_by: Literal["person", "llm", "sayonce"] = "person"
    needs_wording: bool = False
    existing: MemoryRule | None = None  # the written rule or line that it strengthens, replaces or removes
    replaces: str = ""  # the text of the rule that it replaces, whether written or only said
    reasons: tuple[str, ...] = ()
    project: str = ""
    target: str = ""
    guardable: bool = False  # the host can enforce `existing`, which is offered in place of the firmer wording

    @property
    def adds_a_rule(self) -> bool:
        """Whether its text is a rule that the file lacks, and not one of the file's own in other words."""
        return self.action in ("add", "replace") and not self.is_upkeep

    @property
    def is_upkeep(self) -> bool:
        """Whether it only makes sense at `existing`, which may be any line of the file and not only a rule."""
        return self.action == "remove" or self.kind == "stale"
