"""Read which terms an instruction wants and which it does not."""

import re
from functools import cache
from itertools import groupby

from sayonce.directives.lexicon import words
from sayonce.directives.terms import token_terms, tokens
from sayonce.model.topics import Directive

LONGEST_SENTENCE = 600
_MARKS = frozenset(",;:.!?()—–-")
_TURNS = frozenset(("but", "because", "since", "so", "otherwise", "sino", "pero", "mas", "mais", "sondern", "aber"))
_NEGATORS = frozenset(
    """not no never don't dont doesn't didn't shouldn't mustn't can't cannot won't wouldn't isn't aren't avoid avoiding
    nor neither hate dislike refrain nunca jamás jamais não nao nem ni evita evite evites évite évitez ne pas nicht
    nie niemals kein keine keinen vermeide""".split()
)
_LACKING = frozenset(("without", "sin", "sem", "sans", "ohne"))
_CONDITIONS = frozenset(
    """if when whenever unless until before after while once except cuando si antes después quando caso depois quand
    lorsque avant après wenn falls bevor nachdem""".split()
)
_RESUMING = frozenset(("always", "just", "then", "siempre", "sempre", "toujours", "immer"))

# Each turns a way of speaking into a plain "not", or into nothing where it only looks like a negation.
_PLAIN_FORMS = (
    (r"^\W*(?:no+|nope|nah|não|non|nein)\b\s*(?:[,.!:;-]|(?=(?:i|we|you|use|please|just|don't|do not|never)\b))", ""),
    (r"\b(?:don'?t|do not|never) forget\b|\bno (?:olvides|problem|worries|matter)\b|\bn'oublie pas\b", " "),
    (
        r"\b(?:não (?:se )?esqueça|vergiss nicht|not only|or not|why not)\b|别忘[记了]?|不要忘记?了?|忘れ(?:ずに|ないで)",
        " ",
    ),
    (r"\b(?:why (?:did|do|are|have|can)(?:n'?t you| you not)|you (?:still )?(?:did|have|are)(?:n'?t| not))\b", " "),
    (r"\b(?:you(?:'re| are)? (?:still )?not|you (?:keep |always |still )?(?:forg[eo]t(?:ting)?|never ran))\b", " "),
    (r"\bwhy (?:the \w+ |on earth )?(?:did|do|are|would|have|were) (?:you|u)\b", " not "),
    (r"\byou(?:'re| are|'ve| have)? (?:keep|kept|still) (?=\w+(?:ing|ed)\b)", " not "),
    (
        r"\byou(?:'re| are|'ve| have)? (?:just )?(?=(?:\w+(?:ed|ing)|ran|wrote|made|put|left|broke)\b.{0,200}\bagain\b)",
        " not ",
    ),
    (r"\b(?:stop|quit) (?=\w+ing\b)|\b(?:get rid of|stay away from|no (?:need|point) (?:to|for|in))\b", " not "),
    (r"\b(?:instead of|rather than|as opposed to|en (?:vez|lugar) de|em vez de|ao invés de|au lieu d[e'])", " , not "),
    (r"\b(?:plutôt que|anstatt|statt|deja de|pare de|arrête de|hör auf)\b", " , not "),
    (r"\b(prefer\w* [^,;]{1,80}?) (?:over|to(?! \w+ ))\b", r"\1 , not "),
    (r"\b(?:switch|move|migrate)\w* from (\S+) to\b|\breplace (\S+) with\b", r" not \1\2 ; "),
    (r"\b(?:no|not|never|avoid|use|using) any(?= types?\b)", r"\g<0> `any`"),
    (r"\bn'(?=[a-zé])", " ne "),
    (r"\b([^,;.]{1,60}) (?:nicht|nie|niemals) (\w+en)\b|^(\w+e [^,;.]{1,60}) nicht\W*$", r" not \1 \2 \3"),
    (r"而不是|不要再?|不准|不许|不能|不用|不得|禁止|避免|(?<![特分区类级识])别再?", " not "),
    (r"([^、。,\s]{1,40})(?:ではなく|じゃなく|の代わりに)", r" not \1 ; "),
    (r"([^、。,;]{1,60})(?:ないで|ないこと|ないよう|やめて|禁止|不要)", r" not \1 ; "),
    (r"[，、。；！？：]", " ; "),
    (r"请|使用|用|总是|始终|一律|永远|必须|一定要|以后|今后|记住|记得|我们|[我你的了吧]|使|必ず|常に|今後", " "),
)


@cache
def _plain_forms(ascii_only: bool) -> list[tuple[re.Pattern[str], str]]:
    wanted = [form for form in _PLAIN_FORMS if not ascii_only or r"\b" in form[0]]
    return [(re.compile(pattern), replacement) for pattern, replacement in wanted]


def parse_directive(sentence: str) -> Directive:
    """Read a typed sentence, a fragment of one, a complaint or a line of a memory file."""
    text = sentence[:LONGEST_SENTENCE].lower().replace("’", "'")
    for pattern, replacement in _plain_forms(text.isascii()):
        text = pattern.sub(replacement, text)
    reader = _Reader()
    for is_mark, run in groupby(tokens(text), _MARKS.__contains__):
        if is_mark:
            reader.after_comma = list(run) == [","]
        else:
            reader.read_clause(list(run))
    return reader.directive()


class _Reader:
    """Sorts the words of one sentence into wanted, unwanted and condition."""

    def __init__(self) -> None:
        self.wanted: list[str] = []
        self.unwanted: list[str] = []
        self.condition: list[str] = []
        self.side = self.wanted
        self.after_comma = False

    def read_clause(self, clause: list[str]) -> None:
        if not self._continues_list(clause):
            self.side = self.wanted
        opens_with_condition = clause[0] in _CONDITIONS
        for token, following in zip(clause, [*clause[1:], ""], strict=True):
            self.side = self._side_from(token, following, opens_with_condition)
            self.side.append(token)

    def _continues_list(self, clause: list[str]) -> bool:
        """Whether this is the rest of a list such as "no npm, yarn or pnpm"."""
        if self.side is not self.unwanted or not self.after_comma or clause[0] in words("verbs"):
            return False
        return len(clause) == 1 or (len(clause) <= 6 and not {"or", "nor", "and"}.isdisjoint(clause[:3]))

    def _side_from(self, token: str, following: str, opens_with_condition: bool) -> list[str]:
        if token in _CONDITIONS or (token in _LACKING and self.side is self.unwanted):
            return self.condition
        if token in _TURNS or token in _RESUMING or (token == "and" and following in ("use", "always")):
            return self.wanted
        if self.side is self.condition and not (opens_with_condition and token in ("never", "don't", "avoid")):
            return self.wanted if opens_with_condition and token in ("please", "use") else self.condition
        return self.unwanted if token in _NEGATORS or token in _LACKING else self.side

    def directive(self) -> Directive:
        wanted, unwanted = _terms_of(self.wanted), _terms_of(self.unwanted)
        # In "commit to dev, don't commit to main" the shared verb takes no side.
        both = set(wanted) & set(unwanted)
        if both and len(unwanted) > len(both):
            unwanted = tuple(term for term in unwanted if term not in both)
        elif both:
            wanted = tuple(term for term in wanted if term not in both)
        return Directive(wanted, unwanted, " ".join(self.condition) if _terms_of(self.condition) else "")


def _terms_of(side: list[str]) -> tuple[str, ...]:
    grammar = _NEGATORS, _LACKING, _TURNS, _CONDITIONS
    plain = (token for token in side if not any(token in group for group in grammar))
    return tuple(dict.fromkeys(term for token in plain for term in token_terms(token)))
