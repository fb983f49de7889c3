"""Word a typed sentence as a line of a memory file."""

from sayonce.directives.lexicon import words
from sayonce.model.suggestions import MAX_ENTRY_LENGTH


def word_rule(text: str, start: int, end: int) -> str:
    """The sentence at that span as one imperative line, or "" where none can be made."""
    line = " ".join(text[start:end].split()).rstrip(".! ")
    first = line.partition(" ")[0].lower()
    if len(line) >= MAX_ENTRY_LENGTH or not (first in words("verbs") or first in ("always", "never", "don't")):
        return ""
    return f"{line[0].upper()}{line[1:]}."
