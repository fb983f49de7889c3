"""A decision as a Markdown Architectural Decision Record (https://adr.github.io/madr/)."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import datetime

from sayonce.model.build import digest
from sayonce.model.decisions import Decision
from sayonce.model.events import Evidence
from sayonce.text.terminal import one_line

_LONGEST_SLUG = 50
_LONGEST_QUOTE = 600
_CODE_OR_SYMBOL = re.compile(r"(?<![`\\])`[^`<>]{1,200}`(?!`)|[\\`*_\[\]<>&#|~!$]")
_BLOCK_MARK = re.compile(r"^(\d*)([-+=.):])")
_STAMP = re.compile(r"<!-- sayonce decision ([0-9a-f]+) ([0-9a-f]+) -->")


def file_name(decision: Decision, number: int) -> str:
    """MADR's `NNNN-title-with-dashes.md`, of ASCII letters and digits alone."""
    title = unicodedata.normalize("NFKD", decision.chosen or decision.question).encode("ascii", "ignore").decode()
    slug = "-".join(re.findall(r"[a-z0-9]+", title.lower()))
    slug = slug[:_LONGEST_SLUG].rpartition("-")[0] if len(slug) > _LONGEST_SLUG else slug
    return f"{number:04d}-{slug or 'decision'}.md"


def render(decision: Decision, names: Mapping[str, str]) -> str:
    """The record, stamped so that a later export can tell whether it was edited. `names` are the files, by id."""
    title = decision.chosen or decision.question
    options = [option for option in (decision.chosen, *decision.alternatives) if option]
    context = f"> {_literal(decision.context)}\n\n" if decision.context else ""
    sections = [
        _front_matter(decision, names),
        f"# {_literal(title[:1].upper() + title[1:] if title.split(' ')[0].isalpha() and ' ' in title else title)}",
        f"## Context and Problem Statement\n\n{context}{_literal(decision.question)}",
        "## Considered Options\n\n" + ("\n".join(f"* {_literal(option)}" for option in options) or "None were named."),
        f"## Decision Outcome\n\n{_outcome(decision)}",
        "## More Information\n\n" + "\n\n".join(map(_quotation, decision.evidence)),
    ]
    body = "\n\n".join(sections) + "\n\n"
    return f"{body}<!-- sayonce decision {decision.id} {digest(body)} -->\n"


def read_stamp(text: str) -> tuple[str, bool] | None:
    """The id of the decision that a file records, and whether the file is as it was written."""
    text = text.replace("\r\n", "\n")
    found = _STAMP.search(text)
    return (found[1], found[2] == digest(text[: found.start()]) and not text[found.end() :].strip()) if found else None


def _front_matter(decision: Decision, names: Mapping[str, str]) -> str:
    status = "accepted" if decision.chosen else "proposed"
    if decision.superseded_by:
        later = names.get(decision.superseded_by)
        status = f"superseded by ADR-{later.partition('-')[0]}" if later else "superseded"
    lines = [f"status: {status}"]
    if decision.time is not None:
        lines.append(f"date: {datetime.fromtimestamp(decision.time):%Y-%m-%d}")
    if decision.tags:
        lines.append(f"tags: [{', '.join(decision.tags)}]")
    return "\n".join(["---", *lines, "---"])


def _outcome(decision: Decision) -> str:
    if not decision.chosen:
        return "No option has been chosen yet."
    chosen = f'Chosen option: "{_literal(decision.chosen)}"'
    if not decision.rationale:
        return f"{chosen}."
    reason = _literal(decision.rationale.rstrip("."))
    completes = f"because {decision.rationale}" in decision.evidence[-1].quote
    return f"{chosen}, because {reason}." if completes else f"{chosen}. Rationale: {reason}."


def _quotation(evidence: Evidence) -> str:
    # The log's path is left out: it names the person's home folder, and records get committed.
    source = _literal(f"From {evidence.agent} session {evidence.session}:")
    return f"{source}\n\n> {_literal(evidence.quote, _LONGEST_QUOTE)}"


def _literal(text: str, limit: int = 400) -> str:
    """One line that Markdown shows as it was typed. Code spans stay code."""
    escaped = _CODE_OR_SYMBOL.sub(
        lambda found: found[0] if len(found[0]) > 1 else f"\\{found[0]}", one_line(text, limit)
    )
    return _BLOCK_MARK.sub(r"\1\\\2", escaped)
