"""The rules that the memory files already hold."""

from dataclasses import replace

from sayonce.history.workspace import Workspace
from sayonce.memory.rules import read_rules
from sayonce.model.build import digest
from sayonce.model.suggestions import MemoryRule
from sayonce.store.derived import load_rule_vectors, save_rule_vectors
from sayonce.system.version import ANALYSIS_VERSION


def written_rules(workspace: Workspace) -> list[MemoryRule]:
    """The project's and the user's written rules, with the vectors that compare them with what was said."""
    rules = read_rules(workspace.environment, workspace.project)
    keys = {rule.text: digest(ANALYSIS_VERSION, rule.text) for rule in rules}
    vectors = load_rule_vectors(workspace.db, keys.values())
    if missing := [text for text, key in keys.items() if key not in vectors]:
        from sayonce.reading.offline.session import embed

        new = {keys[text]: embed(text) for text in missing}
        save_rule_vectors(workspace.db, new)
        vectors |= new
    return [replace(rule, vector=vectors[keys[rule.text]]) for rule in rules]
