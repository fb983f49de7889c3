"""What stands around a rule in its file, for a model that has to understand the rule."""

from itertools import count, takewhile

from sayonce.memory.outline import Outline, outline_of


def surroundings(text: str, line: int) -> list[str]:
    """The heading, the head of the list, the paragraph or bullet at `line` (from 1), and the code right below that."""
    outline = outline_of(text)
    for passage in outline.passages:
        if passage.pieces[0].line < line <= passage.pieces[-1].line + 1:
            if outline.is_managed(passage):
                break  # sayonce's block stands apart from what is above it
            above = dict.fromkeys((*passage.headings[-1:], passage.lead_in))
            return list(filter(None, (*above, passage.text, *_code_below(outline, passage.pieces[-1].line))))
    return []


def _code_below(outline: Outline, line: int) -> list[str]:
    opening = next((number for number in range(line + 1, len(outline.lines)) if outline.lines[number].strip()), None)
    if opening is None:
        return []
    return [outline.lines[number].strip() for number in takewhile(outline.code.__contains__, count(opening + 1))][:-1]
