"""The rules that the memory files already hold."""

from collections import Counter
from pathlib import Path

from sayonce.memory.statements import statements_in
from sayonce.memory.targets import scoped_files
from sayonce.model.build import digest
from sayonce.model.suggestions import MemoryRule, Scope
from sayonce.system.environment import Environment
from sayonce.system.files import read_text
from sayonce.text.redact import redact


def read_rules(environment: Environment, project: Path) -> list[MemoryRule]:
    """Every rule in the project's and the user's memory files, in file order. `file` is the real path."""
    rules = []
    seen: Counter[tuple[Scope, str]] = Counter()
    for file, scope in scoped_files(environment, project).items():
        for statement in statements_in(read_text(file)):
            text = redact(statement.text)
            seen[scope, text] += 1
            id = digest(scope, text, seen[scope, text], size=4)
            rules.append(MemoryRule(id, text, file, statement.line, scope, statement.managed))
    return rules
