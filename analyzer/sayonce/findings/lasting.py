"""Wording that says how long, or how widely, an instruction holds."""

import re
from functools import cache

_MEMORY_FILE = (
    r"(?:(?:claude|agents?|gemini)[. ]?md|copilot[- ]instructions|\.?cursor ?rules?|\.(?:claude|cursor)/rules|\w\.mdc"
    r"|(?:your|project|user|global|long[- ]term|to|into|(?:this|that|it) in) memor(?:y|ies)"
    r"(?! (?:usage|leak|cache|store|limit))|mem[oó]ria|mémoire|memory file|(?:your|agent) (?:rules|instructions|notes))"
)
_SAVE = (
    r"(?:add|put|save|write|note|record|store|update|extend|append|include|mention|document|capture|codify|commit"
    r"|añade|agrega|guarda|anota|adicion|salv|atualize|ajoute|füge|schreib|speicher)\w{0,3}"
)
_THAT = r"(?:that|this|it|these|those|the above|eso|esto|isso|isto|ça|cela|das|dies)"

_CUES = {
    "from now on": r"\b(?:from (?:now|here) on|going forwards?|moving forward|in (?:the )?future|henceforth|next time"
    r"|a partir de (?:ahora|agora)|de ahora en adelante|de agora em diante|daqui (?:pra|para) frente|désormais"
    r"|dorénavant|à l'avenir|à partir de maintenant|ab (?:jetzt|sofort)|in zukunft|(?:zu)?künftig)\b"
    r"|以后|今后|从现在(?:开始|起)|今後|これからは|次回から|以降は",
    "as a rule": r"\b(?:as a (?:general )?rule|(?:house|standing|general|golden|hard|new) (?:rule|order|item)s?"
    r"|rule of thumb|(?:our|the team's|project) (?:convention|policy|standard)s?|in general|by default)\b",
    "never": r"\b(?:never(?! ?mind)|(?:don'?t|do not|not) ever|ever again|under no circumstances|nunca|jamás|jamais"
    r"|niemals|nie)\b|永远不|绝不|决不|絶対に|二度と",
    "always": r"\b(?:always|at all times|siempre|sempre|toujours|immer(?! noch)|stets)\b"
    r"|总是|始终|一律|永远|常に|必ず|いつも",
    "every time": r"\b(?:(?:every|each|any) ?time|whenever|(?:before|after) (?:every|each|any)|cada vez|toda vez"
    r"|chaque fois|jedes mal)\b|每次|毎回",
    "we use": r"\b(?:we (?:only |don'?t |do not )?(?:use|prefer|follow|practi[cs]e)|we(?:'re| are) (?:not )?using"
    r"|usamos|utilizamos|on utilise|nous utilisons|wir (?:verwenden|benutzen|nutzen))\b|我们(?:使用|用)",
    "in this repo": r"\b(?:(?:in|for|across|throughout) (?:this|our) (?:repo|repository|project|codebase|team)"
    r"|this (?:repo|repository|project|codebase) uses|en este (?:proyecto|repo)|ne(?:ste|sse) (?:projeto|repo)"
    r"|dans ce (?:projet|dépôt)|in diesem (?:projekt|repo))\b|这个项目|本项目|この(?:プロジェクト|リポジトリ)では",
    "remember": r"\b(?:(?<!i )(?<!you )(?<!n't )(?<!not )remember|(?:keep|bear) in mind|recuerda|lembre|souviens-toi"
    r"|merke? dir|denk daran)\b|记住|覚えて",
}
_PATTERNS = {
    **_CUES,
    # "In the future" and an English "always" in mid-sentence more often describe the product.
    "plainly lasting": r"\b(?:from (?:now|here) on|henceforth|a partir de (?:ahora|agora)|de ahora en adelante"
    r"|de agora em diante|désormais|dorénavant|ab (?:jetzt|sofort)"
    r"|nunca|siempre|sempre|jamais|toujours(?! pas)|niemals|immer(?! noch))\b"
    r"|^(?:going forward|we use \S+(?: \S+)? (?:here|in this (?:repo|project)))\b"
    r"|^(?:(?:when|before|after) [^,]{1,60}, )?(?:please )?(?:always|never(?! ?mind)) (?!\w+s\b)"
    r"|^(?:以后|今后|今後|これからは)|一律|永远不|常に",
    "one off": r"\b(?:(?<!and )(?<!, )(?<!^)yet(?! another| again)|for (?:right )?now|for the (?:moment|time being)"
    r"|(?:this|just this|just the) once|(?<!all )this time|right now|(?:for|just|only) (?:today|tonight)|temporarily"
    r"|(?:for|in|during) this (?:one|task|session|run|turn|chat|conversation|round)(?! of)"
    r"|at (?:this|the) (?:point|moment)"
    r"|(?:don'?t|do not) (?:write|change|edit|modify|implement) (?:any )?(?:code|anything)(?=[.!]*$|[,;.] )"
    r"|(?:this|that|these|those) (?:\w+ )?(?:is|are|was|were) (?:(?:just|only) )?(?:for (?:an? |my )?(?:\w+ )?"
    r"(?:test|testing|demo|debugging|experiment)|an? (?:\w+ )?(?:test|experiment)|temporary)(?=[,;.!]|$)"
    r"|(?:while|because) (?:i'm|i am) (?:still )?\w+ing"
    r"|por (?:ahora|enquanto|agora|el momento)|de momento|(?:esta|desta|dessa) vez|todavía no|aún no|ainda não"
    r"|pour (?:l'instant|le moment)|cette fois|pas encore|vorerst|erst ?mal|diesmal|noch nicht)\b"
    r"|\bno \w+ (?:\w+ )?(?:todavía|aún)\b|\bnão \w+ (?:\w+ )?ainda\b"
    r"|暂时|暂且|先不要|先别|这次|本次|今回|とりあえず|一旦|今は|まだ.{0,20}ないで",
    "asks to remember": rf"\b{_SAVE}\b.{{0,80}}?{_MEMORY_FILE}|{_MEMORY_FILE}.{{0,40}}?\b(?:should (?:say|mention)|add"
    r"|mention|makes? (?:it )?clear)\b"
    rf"|(?:^|[,.;:!-] ?|\b(?:please|and|also|so|you to|can you|could you) )"
    rf"(?:remember(?: {_THAT}\b|[:,]| for)|memori[sz]e)"
    r"|\bmake a (?:mental )?note\b(?!(?: \w+){0,2} (?:in|on) (?:the|a|our) )"
    r"|\b(?:add|make|create|write)(?: me)? (?:a|this a|that a|it a)(?: new)? rule\b"
    r"|\b(?:recuerda (?:esto|eso|que)|lembre-se|souviens-toi|retiens|merke? dir)\b|记住|记下|覚えて"
    rf"|(?:写|加|记录|添加)[入到进].{{0,20}}{_MEMORY_FILE}|{_MEMORY_FILE}.{{0,10}}(?:追記|追加|書い|記載)",
    "points back": rf"\b(?:{_SAVE}|remember|memori[sz]e|recuerda|lembre-se d|retiens|merke? dir|make) ?{_THAT}"
    r"(?: (?:rule|convention|lesson|learning|preference|one|down))?"
    r"(?:\W*$|,? (?:to|in|into|as|for|so|please|too|somewhere|a rule|a|al|en|ao|no|em|à|dans|zu|zur)\b)"
    rf"|\b(?:with|note of|note about) {_THAT}\b(?:\W*$| (?:in|for|so)\b)|\b(?:añádelo|agrégalo|guárdalo|recuérdalo)\b"
    r"|记住(?:这|\W*$)|把(?:这|它|那)|(?:これ|それ)[をも]|^覚えて",
    "everywhere": r"\b(?:(?:in|for|across|on) (?:all|any|every|each)(?: of)?(?: my| our)? (?:projects?|repos?"
    r"|repositor(?:y|ies)|codebases?)\b(?! (?:files?|docs?))|(?:global|user[- ]level) (?:memory|rules?|claude|agents)"
    r"|no matter (?:the|which|what) (?:project|repo)|todos (?:los|mis|os|os meus) pro[yj]ec?tos"
    r"|tous (?:les|mes) projets|allen (?:meinen )?projekten)"
    r"|~/\.(?:claude|codex|gemini)/\w+\.md|所有项目|(?:全て|すべて)のプロジェクト",
}
_YET_IN_A_CONDITION = re.compile(r"(?i)\b(?:if|when|unless|which|\w+s that) [^,;.]{1,60}? yet\b")
_LONGEST_SENTENCE = 2000


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(_PATTERNS[name])


def _says(name: str, sentence: str) -> bool:
    return _pattern(name).search(sentence[:_LONGEST_SENTENCE].strip().lower().replace("’", "'")) is not None


def lasting_cue(sentence: str) -> str:
    """The name of the wording that makes a sentence lasting, or "" where there is none."""
    return next((name for name in _CUES if _says(name, sentence)), "")


def is_plainly_lasting(sentence: str) -> bool:
    """Whether an order in these words leaves no doubt that it is meant to last."""
    return _says("plainly lasting", sentence) and not is_one_off(sentence)


def is_one_off(sentence: str) -> bool:
    """Whether the sentence limits itself to the moment. "This time and from now on" does not."""
    own_clause = _YET_IN_A_CONDITION.sub("", sentence[:_LONGEST_SENTENCE])
    return _says("one off", own_clause) and not _says("from now on", sentence)


def asks_to_remember(sentence: str) -> bool:
    return _says("asks to remember", sentence)


def points_back(sentence: str) -> bool:
    """Whether the sentence asks to remember something that was said before it."""
    return _says("points back", sentence) and asks_to_remember(sentence)


def holds_everywhere(sentence: str) -> bool:
    """Whether the sentence is said to hold in all of the person's projects."""
    return _says("everywhere", sentence)
