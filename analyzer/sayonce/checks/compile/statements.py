"""Cut a rule into statements and clauses, without the emphasis, the reasons and what holds only in some cases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sayonce.checks.compile.english import ENGLISH, cut, holds, pattern, whole
from sayonce.checks.compile.subjects import SPAN, as_paths, as_place, hide_spans, show_spans

_PLAIN = str.maketrans("‘’“”\u00a0", "''\"\" ")
_EMPHASIS = re.compile(r"\*\*(?![/*])(?<!/\*\*)|(?<![\w`])__|__(?![\w`])|(?<!\S)[*_]([A-Za-z' ]+)[*_](?![\w.`/])")
_SENTENCE_END = re.compile(r"(?:(?<![ .])\.|!)+(?<!\be\.g\.)(?<!\bi\.e\.)(?: |$)(?![^()]*\))")
_SEMICOLON = re.compile(r"; ?(?![^()]*\))")
_ASIDE = re.compile(r" \(([^()]*)\)")
SEPARATOR = r": | ?[—–] ?| --? | (?:->|→) "
_BREAK = (
    rf"{SEPARATOR}|; |,? (?:and |but |so )?(?=(?:always|simply|instead,?) (?:use|run)\b)"
    r"|, (?:and |but |so )?(?=(?:use|prefer) )|,? (?:and|but|so) (?=(?:never|do not|don't|avoid|no|we) )"
    r"|, (?=(?:do not|don't|never %verb%|avoid|no|it|it's|this|they|we|fix) )"
)
_PERMISSION = (
    r",? %unless_asked%(?: (?:me|you|to|so|for|it|that|one|them|do|first|by|from|the|user|explicitly|otherwise"
    r"|in|this|current|chat|session|conversation|turn|message))*"
    r"(?=[.;,!)]|$| [—–(-])"
)
_EXAMPLES = (
    r"(\b%never% (?:%verb%,? (?:or )?)*)((?:(?!%limiting%|existing\b)[\w/-]+,? ){1,6}?)"
    r"(?:\((?:e\.g\.,? |for example,? |like |such as )?|such as |like |including )"
    r"((?:%span%(?:,? (?:or |and )?|/)?)+)(?:etc\.?)?\)?"
    r"(?=[.,;]|$| [—–-]| (?:directly|manually|by hand|unless|without|or|and|in)\b)"
)


class Clause(NamedTuple):
    text: str
    is_firm: bool  # it has "always" or "must"
    is_aside: bool = False


@dataclass(frozen=True)
class Statement:
    """A sentence, or its part between semicolons."""

    text: str  # without what stood in brackets
    asides: tuple[str, ...]
    clauses: tuple[Clause, ...]  # those that hold in every case
    is_limited: bool  # by an exception, or by a condition outside its own words


@dataclass(frozen=True)
class Rule:
    text: str
    statements: tuple[Statement, ...]
    unless_asked: bool
    files: tuple[str, ...]  # those that a label such as "Python:" stands for


def parse_rule(written: str) -> Rule:
    text = hide_spans(" ".join(written.translate(_PLAIN).replace("``", "`").split()))
    text = re.sub(r"\[([^\[\]]+)\]\([^()]+\)", r"\1", _EMPHASIS.sub(lambda match: match[1] or "", text))
    text = cut(r"^[^\w`.*~/-]*(?:(?:important|critical): )?|:$", text)
    for wording, plainer in ENGLISH["rewordings"]:
        text = pattern(wording).sub(plainer, text)
    text, permissions = pattern(_PERMISSION).subn("", pattern(_EXAMPLES).sub(_with_examples, text))
    label = match[1] if (match := re.match(r"([^:.;]+):", text)) else ""
    is_scoped = whole("%part%", label) and not whole(SPAN, label)
    files = as_place(label) if whole("%language%|tests", label) else as_paths(show_spans(label))
    return Rule(text, tuple(_statements(text, bool(is_scoped))), permissions > 0, files or ())


def _with_examples(match: re.Match[str]) -> str:
    """ "Never commit secrets (`.env`)" holds for its examples, whatever else it covers."""
    has_verb = not whole(r"(?:never|don't|do not) ", match[1])
    is_kind = holds(r"(?:s|state|output|code|data|server|feature),? $", match[2])
    return f"{match[1]}{match[2].rstrip(', ')}, {match[3].rstrip(', ')}" if has_verb and is_kind else match[0]


def _statements(text: str, is_scoped: bool) -> Iterator[Statement]:
    sentences = [_SEMICOLON.split(sentence) for sentence in _SENTENCE_END.split(text) if sentence]
    parts = [part for sentence in sentences for part in sentence]
    is_waived = is_scoped or any(holds("%waiver%", re.sub(SPAN, "X", part)) for part in parts)
    is_waived = is_waived or any(
        holds(r"^(?:if|when|whenever|while|during|for|in|on)\b[^,]*: ", part) for part in parts[:1]
    )
    for sentence in sentences:
        follows_a_condition = False
        for part in sentence:
            main, asides = _ASIDE.sub("", part), tuple(_ASIDE.findall(part))
            is_limited = is_waived or follows_a_condition or holds("%exception%", part)
            is_limited = is_limited or any(holds(r"^%condition%|\bonly$", aside) for aside in asides)
            plain = [] if is_limited else _unconditional(list(_clauses(main)))
            for aside in asides if plain else ():
                plain += [clause._replace(is_aside=True) for clause in _unconditional(list(_clauses(aside)))]
            follows_a_condition = follows_a_condition or (not plain and holds("^%lead_in%*%condition%", main))
            yield Statement(main, asides, tuple(plain), is_limited)


def _clauses(text: str) -> Iterator[Clause]:
    for part in pattern(_BREAK).split(text):
        if words := cut(r"(?:,? %emphasis%)+$", cut(r"^%lead_in%+|,? \b%reason%(?!\w).*", part)):
            yield Clause(words, holds(r"^%lead_in%*(?:always|must)\b", part))


def _unconditional(clauses: list[Clause]) -> list[Clause]:
    """A condition holds for what follows it. With nothing to follow, it holds for what came before."""
    for index, clause in enumerate(clauses):
        if holds("^%condition%", clause.text):
            return clauses[:index] if "," in clause.text or clauses[index + 1 :] else []
    return clauses
