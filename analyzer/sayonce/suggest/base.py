"""What a suggester is given."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from sayonce.findings.compare import LIKELY_RULE
from sayonce.findings.decisions.supersede import supersede
from sayonce.findings.known import KnownRules, known_statements, known_written, restatements
from sayonce.findings.topics import find_topics
from sayonce.history.workspace import Workspace
from sayonce.memory.rules import rules_in
from sayonce.memory.sources import Source, memory_files
from sayonce.model.decisions import Decision
from sayonce.model.mistakes import Lesson
from sayonce.model.readings import Statement
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.model.topics import Topic
from sayonce.reading.mistakes import recurring_mistakes
from sayonce.reading.run import rule_vector
from sayonce.store.analyses import load_decisions, load_statements
from sayonce.store.edits import added_entries
from sayonce.store.sessions import SessionRow, list_sessions
from sayonce.suggest.confidence import least_standing
from sayonce.system.config import Sensitivity
from sayonce.system.files import read_text

_DECISION_LEVELS = {"low": ("high",), "medium": ("high", "medium"), "high": ("high", "medium", "low")}


@dataclass(frozen=True)
class Project:
    """One project's whole history and memory. Each part is worked out when it is first asked for."""

    workspace: Workspace
    sensitivity: Sensitivity

    @cached_property
    def sessions(self) -> list[SessionRow]:
        return self.workspace.sessions()

    @cached_property
    def statements(self) -> list[Statement]:
        return load_statements(self.workspace.db, self.sessions)

    @cached_property
    def topics(self) -> list[Topic]:
        return find_topics(self.statements, self.workspace.config, least_standing(self.sensitivity))

    @cached_property
    def decisions(self) -> list[Decision]:
        """Those that are sure enough for the sensitivity, oldest first."""
        log = supersede(load_decisions(self.workspace.db, self.sessions))
        return [decision for decision in log if decision.confidence in _DECISION_LEVELS[self.sensitivity]]

    @cached_property
    def lessons(self) -> list[Lesson]:
        return recurring_mistakes(self.workspace, self.sessions)

    @cached_property
    def sources(self) -> dict[Path, Source]:
        return memory_files(self.workspace.environment, self.workspace.project)

    @cached_property
    def memory(self) -> dict[Path, str]:
        """The text of each memory file."""
        return {file: read_text(file) for file in self.sources}

    @cached_property
    def written(self) -> list[MemoryRule]:
        """The rules in the project's and the user's memory files."""
        added = added_entries(self.workspace.db)
        return [replace(one, managed=True) if (one.file, one.text) in added else one for one in rules_in(self.sources)]

    @cached_property
    def in_files(self) -> KnownRules[MemoryRule]:
        """The written rules, to look a statement up among."""
        return known_written(self.written, partial(rule_vector, self.workspace))

    @cached_property
    def restated(self) -> dict[str, list[Statement]]:
        """By a written rule's id, where the person said it again."""
        return restatements(self.in_files, self.statements) if self.written else {}

    @cached_property
    def elsewhere(self) -> KnownRules[Statement]:
        """The likely rules that the person stated in their other projects. The demo is no project of theirs."""
        workspace, own = self.workspace, {row.id for row in self.sessions}
        demo = str(workspace.environment.demo_project)
        rows = [] if str(workspace.project) == demo else workspace.counting(list_sessions(workspace.db, None))
        others = [row for row in rows if row.id not in own and row.project != demo]
        return known_statements(load_statements(workspace.db, others, LIKELY_RULE))


Suggester = Callable[[Project], Iterable[Suggestion]]
