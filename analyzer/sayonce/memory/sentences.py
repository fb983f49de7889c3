"""Tell the rules in a memory file from its headings, descriptions and examples."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sayonce.memory.headings import lists_features, occasion_of, retires
from sayonce.memory.outline import Part, Passage, outline_of

CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`).{1,500}?(?<!`)\1(?!`)")

_BINDING = re.compile(
    r"\b(?:always|never|must|mustn['’]t|should|shouldn['’]t|shall|do not|don['’]t|avoid|prefer(?:red)?|forbidden"
    r"|prohibited|banned|not allowed|off[- ]limits|mandatory|required|instead of|rather than|make sure|we use"
    r"|ha(?:ve|s) to|needs? to|belongs? in|go(?:es)? (?:in|into|under))\b|, not\b",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r"[*_]*+(?:(?:important|note|rule|warning|critical)[*_]*[:!]|(?:if|when|whenever|before|after|for|in|on)\b[^,]{1,120},)?"
    r"[\s*_]*(?:please |only |just |also )?"
    r"(?:no|only|do|seek|use|run|keep|write|add|ask|be|put|follow|check|commit|push|test|update|name|call|read|make|ensure|stop"
    r"|leave|place|store|format|lint|include|remove|delete|create|install|import|return|raise|throw|handle|explain"
    r"|answer|reply|respond|document|verify|validate|treat|stick|skip|wait|wrap|split|start|open|prefix|pin|squash"
    r"|rebase|edit|mock|favou?r|limit|remember|tell|show|indent|sort|build|work|fix|set|give|define|declare)\s",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?][*_)\"']{0,3}(?=\s)")
_GLOSS = re.compile(r"[*_]*(?:`[^`]+`|[\w.-]*/\S*|\[[^\]]+\]\([^)]+\))[*_]*\s*(?:[-–—:#(]|$)")
_POINTER = re.compile(r"[^:]{1,40}:[*_]* `?@?[\w./-]+\.md`?")
_CHECKBOX = re.compile(r"\[[ xX]\] +")
_NEGATIVE_LEAD_IN = re.compile(
    r"\W*(?:(?:you )?(?:must|should) |things (?:to )?|what )?(?:"
    r"(avoid|(?:common )?anti-?patterns(?: to avoid)?"
    r"|(?:strictly )?(?:forbidden|prohibited|banned|disallowed|not allowed)"
    r"(?: (?:actions|operations|practices|patterns|commands|behaviou?rs))?)|never|not|do not|don['’]?ts?)"
    r"(?: (?:to )?do(?: (?:this|these|the following))?)?\W*",
    re.IGNORECASE,
)
_BANNING_LEAD_IN = re.compile(
    r"\W*(?:never|do not|don['’]t) ((?:manually |hand-)?(?:edit|modify|touch|commit|run|use))"
    r"(?: (?:these|the following|generated))*(?: files| commands| paths)?\W*",
    re.IGNORECASE,
)
_NEGATIVE = re.compile(
    r"\W*(?:\w+[*_]*:\W*)?(?:you )?(?:must )?(?:no|not|never|do not|don['’]t|avoid)\b", re.IGNORECASE
)
_COMMON_WORDS = {"always", "never", "not", "don", "must", "use", "run", "the", "and", "for", "with", "you", "only"}


@dataclass(frozen=True, slots=True)
class RuleSpan(Part):
    """A rule and its place in the text of a file."""

    managed: bool
    negation: str = ""  # what the heading above a list of forbidden things adds to each of them
    headings: tuple[str, ...] = ()  # those above it; none inside the block, which stands apart
    occasion: str = ""  # as the head of its list, or its heading, gives it

    @property
    def text(self) -> str:
        if not self.negation:
            return self.words
        return (
            f"{self.negation} {self.words[0].lower() if self.words[1:2].islower() else self.words[0]}{self.words[1:]}"
        )


def rule_spans_in(text: str) -> list[RuleSpan]:
    outline = outline_of(text)
    found = []
    for passage in outline.passages:
        managed = outline.is_managed(passage)
        headings = () if managed else passage.headings
        occasion = "" if managed else _occasion(passage)
        for first, last in _rule_spans(passage, managed, occasion) if managed or _is_in_force(passage) else ():
            line, start = passage.locate(first)
            stop = passage.locate(last - 1)[1] + 1
            negation = "" if managed else _negation(passage)
            place = (line + 1, start, stop, managed)
            found.append(RuleSpan(passage.text[first:last], *place, negation, headings, occasion))
    return found


def is_prohibition(text: str) -> bool:
    return _NEGATIVE.match(text) is not None


def rules_beside(old: str, entry: str) -> list[str]:
    """The sentences of a bullet that state a rule on another subject than the entry that takes the bullet's place."""
    sentences = [old[first:last] for first, last in sentences_in(old)]
    others = [sentence for sentence in sentences if sentence not in entry and not _subject(sentence) & _subject(entry)]
    return list(filter(reads_as_rule, others)) if len(others) < len(sentences) else []


def _subject(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.casefold())) - _COMMON_WORDS


def _list_head(passage: Passage) -> str:
    return passage.lead_in if passage.lead_in.rstrip("*_").endswith(":") else ""


def _is_in_force(passage: Passage) -> bool:
    if passage.text.startswith("~~") or any(map(retires, (*passage.headings, _list_head(passage)))):
        return False
    return not lists_features(passage.lead_in) or is_prohibition(passage.text)


def _rule_spans(passage: Passage, managed: bool, occasion: str) -> Iterator[tuple[int, int]]:
    text = passage.text
    if passage.bullet:
        checkbox = None if managed else _CHECKBOX.match(text)
        first = checkbox.end() if checkbox else 0
        is_step = text.startswith("`", first) and occasion.lower().startswith("before")
        if managed or _negation(passage) or is_step or is_rule_bullet(text[first:]):
            yield first, len(text)
        return
    for first, last in sentences_in(text, (piece.position for piece in passage.pieces[1:])):
        sentence = text[first:last]
        if reads_as_rule(sentence) and not _is_label(sentence) and not sentence.endswith("?"):
            yield first, last


def sentences_in(text: str, line_starts: Iterable[int] = ()) -> Iterator[tuple[int, int]]:
    prose = CODE_SPAN.sub(lambda span: "`" * len(span[0]), text)
    cuts = {end.end() for end in _SENTENCE_END.finditer(prose)}
    # People also write one rule a line, with no bullets and no full stops.
    cuts |= {start for start in line_starts if text[start].isupper() and _opens_rule(prose[start : start + 200])}
    first = 0
    for cut in sorted(cuts | {len(text)}):
        sentence = text[first:cut]
        if sentence.strip():
            yield cut - len(sentence.lstrip()), first + len(sentence.rstrip())
        first = cut


def _opens_rule(text: str) -> bool:
    return bool(_ORDER.match(text) or _BINDING.match(text))


def reads_as_rule(text: str) -> bool:
    prose = CODE_SPAN.sub("code", text)
    return bool(_BINDING.search(prose) or _ORDER.match(prose))


def _is_label(text: str) -> bool:
    """Whether the text only introduces what follows it."""
    return text.rstrip("*_").endswith(":") and len(text.split()) < 5


def is_rule_bullet(text: str) -> bool:
    """A bullet is a rule unless it is a label, an import, or an entry in a list of files or commands."""
    if _is_label(text) or (" " not in text and text.isascii()):
        return False
    return reads_as_rule(text) or not (_GLOSS.match(text) or _POINTER.fullmatch(text))


def _occasion(passage: Passage) -> str:
    heads = (_list_head(passage), *passage.headings[-1:])
    return next(filter(None, map(occasion_of, heads)), "")


def _negation(passage: Passage) -> str:
    if len(passage.lead_in) >= 60 or is_prohibition(passage.text) or passage.text.lstrip("*_").startswith("Always "):
        return ""
    if (banning := _BANNING_LEAD_IN.fullmatch(passage.lead_in)) and passage.text.startswith("`"):
        return f"Never {banning[1].lower()}"
    if not (lead_in := _NEGATIVE_LEAD_IN.fullmatch(passage.lead_in)):
        return ""
    return "Avoid" if lead_in[1] and not re.match(r"(?:Use|Run) (?!of )", passage.text) else "Never"
