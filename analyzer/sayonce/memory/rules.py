"""The rules that the memory files already hold."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from sayonce.memory.files import is_description, is_generated
from sayonce.memory.headings import announces_rules, narrowed_to
from sayonce.memory.sentences import rule_spans_in
from sayonce.memory.sources import Source, memory_files, within
from sayonce.model.build import digest
from sayonce.model.suggestions import MemoryRule, Scope
from sayonce.system.environment import Environment
from sayonce.system.files import read_text
from sayonce.text.redact import redact


def read_rules(environment: Environment, project: Path) -> list[MemoryRule]:
    """Every rule in force in the project's and the user's memory files, in file order. `file` is the real path."""
    return rules_in(memory_files(environment, project))


def rules_in(sources: Mapping[Path, Source]) -> list[MemoryRule]:
    rules = []
    seen: Counter[tuple[Scope, str]] = Counter()
    narrowed = cache(narrowed_to)
    for file, source in sources.items():
        content = read_text(file)
        read_only, describes = source.read_only or is_generated(content), is_description(file)
        for span in rule_spans_in(content):
            if describes and not (span.managed or any(map(announces_rules, span.headings))):
                continue
            text = redact(span.text)
            if source.in_worktree and seen[source.scope, text]:
                continue
            seen[source.scope, text] += 1
            id = digest(source.scope, text, seen[source.scope, text], size=4)
            paths = within(source.paths, narrowed(span.headings, source.folder))
            place = (file, span.line, source.scope, span.managed)
            occasion = span.occasion and redact(span.occasion)
            rules.append(MemoryRule(id, text, *place, paths=paths, read_only=read_only, occasion=occasion))
    return rules
