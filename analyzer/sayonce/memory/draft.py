"""Add entries to the text of a memory file, one after another, and change nothing else."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sayonce.memory.document import HEADING
from sayonce.memory.headings import narrowed_to
from sayonce.memory.loading import memory_places
from sayonce.memory.outline import BEGIN, BOM, END, Outline, outline_of
from sayonce.memory.sentences import is_rule_bullet, rule_spans_in
from sayonce.memory.subjects import fitting_headings
from sayonce.model.edits import Splice
from sayonce.system.errors import UserError
from sayonce.text.redact import redact
from sayonce.text.terms import comparable

_LINE_ENDING = re.compile(r"\r\n|\r|\n")
_BULLET = re.compile(r"[-*+] +(?!\[[ xX]\])")
_REGION = re.compile(r"<!--[^>]*?(?<![a-z])(begin|start|end)(?![a-z])", re.IGNORECASE)


@dataclass(slots=True)
class _Slot:
    """The end of a list."""

    offset: int  # before the last line's ending, which the file may lack
    opening: str  # a line ending and a bullet
    heading: str = ""  # empty in the block


class Draft:
    """The text is parsed once, however many entries are added."""

    def __init__(self, path: Path, text: str | None) -> None:
        self.path, self.text = path, text  # None where there is no file yet

    def holds(self, entry: str) -> bool:
        return comparable(entry) in self._rules

    def change(self, splice: Splice) -> Splice:
        self.text = splice.apply(self.text or "")
        vars(self).pop("_rules", None)
        vars(self).pop("_slots", None)
        return splice

    def add(self, entry: str, imports: Sequence[str] = ()) -> Splice:
        """To the section that fits, or else to the block."""
        text = self.text or ""
        blocks = [slot for slot in reversed(self._slots) if not slot.heading]
        sections = [slot.heading for slot in self._slots if slot.heading] if is_rule_bullet(entry) else []
        fitting = fitting_headings(entry, sections, general=not blocks)
        if slot := next((slot for slot in self._slots if [slot.heading] == fitting), blocks[0] if blocks else None):
            splice = self._bullet(slot, entry)
            for moved in [one for one in self._slots if one.offset >= slot.offset]:
                moved.offset += len(splice.inserted)
            self._rules.add(comparable(entry))
            self.text = splice.apply(text)
            return splice
        splice = self._new_block(entry, imports)
        if not any(found.managed and found.words == entry for found in rule_spans_in(splice.apply(text))):
            raise UserError(f"{self.path} has a code fence or comment that is never closed, which would hide the rule")
        return self.change(splice)

    def _bullet(self, slot: _Slot, entry: str) -> Splice:
        """A whole line where it can be, as `undo` and a reader of the journal expect."""
        ending = _LINE_ENDING.match(self.text or "", slot.offset)
        if ending and slot.opening.startswith(ending[0]):
            return Splice(ending.end(), "", slot.opening.removeprefix(ending[0]) + entry + ending[0])
        return Splice(slot.offset, "", slot.opening + entry)

    def _new_block(self, entry: str, imports: Sequence[str]) -> Splice:
        text = self.text or ""
        block = (*(line for name in imports for line in (f"@{name}", "")), BEGIN, HEADING, "", f"- {entry}", END, "")
        return Splice(len(text), "", self._newline.join((*self._opening(outline_of(text)), *block)))

    def _opening(self, outline: Outline) -> tuple[str, ...]:
        """The lines that go between the text and a new block."""
        if not (self.text or "").removeprefix(BOM):
            known = (pair for places in memory_places().values() for pair in places.front_matter.items())
            return next((("---", *lines, "---", "") for ending, lines in known if self.path.name.endswith(ending)), ())
        last = outline.lines[-1]
        return ("",) * ((not last.endswith(("\r", "\n"))) + bool(last.strip()))

    @cached_property
    def _newline(self) -> str:
        endings = Counter(_LINE_ENDING.findall(self.text or ""))
        return max(endings, key=lambda ending: endings[ending], default="\n")

    @cached_property
    def _rules(self) -> set[str]:
        """Those that hold wherever the file does."""
        found = rule_spans_in(self.text or "")
        narrow = {headings for headings in {rule.headings for rule in found} if narrowed_to(headings, self.path.parent)}
        return {comparable(redact(rule.text)) for rule in found if rule.headings not in narrow}

    @cached_property
    def _slots(self) -> list[_Slot]:
        outline = outline_of(self.text or "")
        slots = [self._slot(outline, begin, end, "- ") for begin, end in outline.blocks]
        rules = {rule.line - 1: rule for rule in rule_spans_in(self.text or "") if not (rule.managed or rule.negation)}
        for heading, items, end in outline.lists:
            bullet, last = _BULLET.match(outline.lines[items[-1]]), rules.get(items[-1])
            is_of_rules = last is not None and 2 * sum(line in rules for line in items) > len(items)
            if heading and bullet and last and is_of_rules and not narrowed_to(last.headings, self.path.parent):
                # Under another subject's heading, "Rules" or "Testing" is about that subject only.
                is_outermost = len(last.headings) < 2 or bool(fitting_headings("", last.headings[:1], general=True))
                if is_outermost and not _is_in_region(outline, end) and outline.code.isdisjoint(range(items[-1], end)):
                    slots.append(self._slot(outline, items[-1], end, bullet[0], heading))
        return slots

    def _slot(self, outline: Outline, first: int, end: int, bullet: str, heading: str = "") -> _Slot:
        last = next(number for number in range(end - 1, first - 1, -1) if outline.lines[number].strip())
        words = outline.lines[last].rstrip("\r\n")
        ending = outline.lines[last].removeprefix(words) or self._newline
        return _Slot(outline.offsets[last] + len(words), ending + bullet, heading)


def _is_in_region(outline: Outline, line: int) -> bool:
    """Whether it lies between the markers of a tool that rewrites what is there."""
    markers = _REGION.findall("".join(outline.lines[:line]))
    return bool(markers) and markers[-1].lower() != "end"
