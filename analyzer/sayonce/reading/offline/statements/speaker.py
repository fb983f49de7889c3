"""Tell what the person asks for from what they only report, paste or ask about."""

import re
from functools import lru_cache

from sayonce.text.prose import Span, mask

_TEXT = (
    r"(?:error|warning|message|output|log|page|docs?|documentation|article|post|e-?mail|text|paragraph|sentence|readme"
    r"|guide|notice|answer|reply|response|prompt)s?"
)
# A turn that asks about a text is that text, wherever the question stands.
_ABOUT_A_TEXT = re.compile(
    rf"""\bwhat\ (?:does|do|did|is)\ (?:this|that|these|it|they|the)\b[^.?\n]{{0,40}}\b(?:say|mean)(?:ing)?\b
      | (?:^|[.?!]\ |\b(?:you|please)\ )(?:translate|summari[sz]e|proofread|paraphrase|rephrase|reword|explain)
        (?:\ (?:this|these|the\ following)(?:\ {_TEXT})?(?:\ (?:for\ me|(?:in)?to\ \w+))?\ ?(?:[:?]|\.?$)
          | (?:\ (?:in)?to\ \w+)?:)
      | (?:\A|\b(?:you|please)\ )(?:summari[sz]e|sum\ up|proofread|paraphrase|tl;?dr(?:\ of)?|fact.check)
        \ (?:this|these|the\ (?:following|below))\b[^.\n]{{0,50}}[.:?]?\ *\n
      | \A(?:what\ do\ you\ (?:think|make)\ (?:of|about)|thoughts\ on|do\ you\ agree\ with)\ th(?:is|ese)\b.{{0,40}}\n
      | \b(?:traduce|traduza|traduis|übersetze)\b[^:\n]{{0,30}}: | 翻译.{{0,8}}[:：] | 什么意思 | どういう意味""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
# What follows is pasted.
_INTRODUCES_A_PASTE = re.compile(
    rf"""\b(?:this|the|their|an?|following)\ (?:\w+\ )?{_TEXT}(?:\ (?:i|we)\ \w+|\ from\ [^:\n]{{1,30}})?:
      | \b(?:this|following|here(?:'s|\ is)\ \w+)\ (?:\w+\ )?{_TEXT}[.?]?\ *\n
      | \b(?:says?|said|wrote|reads|prints?|printed|(?:fails?|failed)\ with|(?:got|get|getting|see|seeing)\ this)
        (?<!\bi\ said)(?<!\.md\ says)(?::|\ *\n)
      | \b(?:why\ (?:does|did|is)\ (?:this|it)\b[^.?\n]{{0,30}}|what(?:'s|\ is)\ (?:this|wrong))\?\ *\n""",
    re.IGNORECASE | re.VERBOSE,
)
_REPORTS = re.compile(
    r"""(?<!\bi\ )(?<!\bwe\ )(?<!\bi've\ )(?<!\bi\ have\ )(?<!\bi\ just\ )(?<!\balready\ )(?<!\.md\ )(?<!\bthat\ )
        (?<!\band\ )(?<!\bi\ keep\ )(?<!\brules\ )(?<!\binstructions\ )(?<=\w\ )
        (?:says?|said|insist(?:s|ed)|claim(?:s|ed)|argue[sd]|thinks|believe[sd]|recommend(?:s|ed)|suggest(?:s|ed)
          |advise[sd]|warn(?:s|ed)|wrote|(?:told|tells|telling|wants|wanted)\ (?:me|us)|dijo|dice|disse|dit|sagte?)\b
      | \baccording\ to\b | \b(?:i|we)\ (?:used\ to|read|heard)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_RULE_WORD = re.compile(r"(?i)\b(?:always|never|not|don'?t|should|must|avoid|use|if|when|whenever|nunca|jamais|nie)\b")
_QUESTION = re.compile(
    r"""^(?:(?:so|and|but|also|ok)\W+)?
        (?:(?:should|shall|must|do|did|are|is|does)\ (?:we|i|you|there)\b(?!\ not) | (?:is|does|should)\ it\b
          | ¿(?!pued|podr) | est-ce\ qu | (?:faut|doit|dois)-(?:il|on|je) | soll(?:t?en\ wir|\ ich))
      | (?:[吗嗎呢]|(?<![什怎这那多])么|ですか|べきか|でしょうか|(?<!もらえ)(?<!くれ)ますか)\W*$
      | ^[^，,]*(?:是不是|要不要)""",
    re.IGNORECASE | re.VERBOSE,
)


def is_own_demand(text: str, sentence: Span) -> bool:
    masked = mask(text)
    own = masked[slice(*sentence)]
    if _QUESTION.search(own) or _is_about_a_text(masked):
        return False
    report, rule_word = _REPORTS.search(own), _RULE_WORD.search(own)
    if report and rule_word and report.start() < rule_word.start():
        return False
    paste = _INTRODUCES_A_PASTE.search(masked, _first_paste(masked), sentence[1])
    return not paste or bool(rule_word and sentence[0] + rule_word.start() < paste.start())


# These read the whole turn, and are asked for each of its sentences.
@lru_cache(maxsize=4)
def _is_about_a_text(masked: str) -> bool:
    return _ABOUT_A_TEXT.search(masked) is not None


@lru_cache(maxsize=4)
def _first_paste(masked: str) -> int:
    return paste.start() if (paste := _INTRODUCES_A_PASTE.search(masked)) else len(masked)
