"""Tell the person's answers in a review of suggestions from what they ask of the agent."""

import re

from sayonce.model.events import Event, Session, Tool

_COMMAND = re.compile(
    r"(?:^|[;&|(\n])[ \t]*(?:\w+=\S{0,200} ){0,5}(?:uvx? (?:run )?|python3? (?:-m )?)?"
    r"(?:\S{0,300}/)?sayonce[\"']?(?=\s|$)"
    r"|scripts/launch\.py[\"']? (?:analyze|brief|propose|explain|add|accept|reject|undo|setup)\b"
)
_VERDICT = re.compile(
    r"\b(?:accept|approv|reject|dismiss|discard|reword|rephras|suggestion|acept|aceit|akzeptier|rechaz|rejei?t|ablehn)"
    r"|\b(?:skip|keep|drop|take|add|save|write|undo|not) (?:it|that|this|them|those|these|both|all|none|the rest)\b"
    r"|\b(?:make|change|word|put) (?:it|that)\b|\bshould (?:say|read)\b"
    r"|\b(?:first|second|third|fourth|fifth|last|that|this|other) (?:one|two|three|rule)\b"
    r"|\b(?=[a-f]*\d)[0-9a-f]{6}\b|(?<![\w.:/-])#?[1-9]\d?(?![\w/%-]|[.:]\d)"
    r"|^\W*(?:yes|yep|no|nope|all|none|both)\b(?:[,.!]|$)",
    re.IGNORECASE,
)
_OPENING = 300  # an answer shows itself early; a long task names a number sooner or later


def review_answers(session: Session) -> set[str]:
    """The keys of the turns that pass a verdict after the agent ran sayonce, and before it went back to work."""
    answers: set[str] = set()
    reviewing = False
    for turn in session.turns:
        for call in turn.calls:
            if call.tool in (Tool.SHELL, Tool.EDIT, Tool.WRITE):
                reviewing = _runs_sayonce(call) or (reviewing and call.tool is Tool.SHELL and _only_looks(call))
        if reviewing and _VERDICT.search(turn.text[:_OPENING]):
            answers.add(turn.key)
    return answers


def _runs_sayonce(call: Event) -> bool:
    return call.tool is Tool.SHELL and bool(_COMMAND.search(call.text[:2000]))


def _only_looks(call: Event) -> bool:
    return call.text.lstrip().startswith(("cat ", "sed -n ", "head ", "tail ", "grep ", "rg ", "ls", "git diff"))
