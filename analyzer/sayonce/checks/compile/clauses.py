"""Cut a rule into its instructions, without the emphasis and the reasons around them."""

import re

from sayonce.checks.compile.subjects import SPAN, hide_spans

MAX_RULE_LENGTH = 600
_HERE = r"(?:in|for) this (?:repo\w*|project|codebase)"
_PLAIN = str.maketrans("‘’“”\u00a0", "''\"\" ")
_EMPHASIS = re.compile(r"\*\*(?![/*])(?<!/\*\*)|(?<![\w`])__|__(?![\w`])|(?<!\S)[*_]([A-Za-z' ]+)[*_](?![\w.`/])")
_SENTENCE_END = re.compile(r"(?:(?<![ .])\.|!)+(?<!\be\.g\.)(?<!\bi\.e\.)(?: |$)")
_BREAK = re.compile(
    r"; ?|: | ?[—–] ?| --? | (?:->|→) | \(|(?<!\()\)"
    r"|,? (?:and |but |so )?(?=(?:always|instead,?) (?:use|run)\b)|, (?:and |but |so )?(?=(?:use|prefer) )"
    r"|,? (?:and|but|so) (?=(?:never|do not|don't) )"
    r"|, (?=(?:do not|don't|never use|never run|no(?= `)|it|it's|they|we) )",
    re.I,
)
_REASON = re.compile(
    r",? (?:because|since|even (?:if|for|when)|e\.g\.|and (?:fix|address|resolve)"
    r"|as (?:it|they|this)|so (?:that|the|it|you|we)|which"
    r"|to (?:avoid|prevent|ensure|keep|catch|(?:re)?generate|verify|confirm|maintain|make sure))\b.*"
)
_LEAD_IN = re.compile(
    r"(?:[^\w`.*~/-]|[-*] |(?:please|important|critical|remember(?: to| that)?|note|also|and|but|so|always"
    r"|instead(?! of)|absolutely|strictly|(?:make|be) sure (?:to|you)|(?:don't|do not|never) forget to"
    rf"|{_HERE}|you|we|i|claude|agents?|the agent|this (?:project|repo\w*)|(?:must|should|shall)(?! not)"
    r"|need to|have to)\b(?!['.]))*",
    re.I,
)
_ASKED = re.compile(
    r",? (?:(?:unless|until|without(?= being| an?| explicit| first| ask)|except (?:when|if)) "
    r"(?:(?:i|i'm|you're|you are|the|user|user's|human|operator|my|an?"
    r"|being|been|is|am|has|have|it|first|explicit(?:ly)?"
    r"|specifically|directly|otherwise) )*"
    r"(?:asks?|asked|asking|told|tells?|says?|requests?|requested|instruct\w+|directed|approve[sd])"
    r"|without (?:(?:the|an?|prior) )?(?:(?:explicit|express|my|user|user's|human) )+"
    r"(?:permission|approval|consent|confirmation|authori[sz]ation))"
    r"(?: (?:me|you|to|so|for|it|that|one|them|do|first|by|from|the|user|explicitly|otherwise))*(?=[.;,!]|$| [—–-])",
    re.I,
)
_ONLY_WHEN_ASKED = re.compile(r"(?i)\bonly ((?:\S+ ){1,5}?)(?:when|if) (?=[^.;]{0,40}\b(?:ask|request|told|instruct))")
_EXAMPLES = re.compile(
    r"(?i)\b((?:never|don't|do not|avoid|no) (?:(?:use|run|edit|modify|commit|touch|add|hand-edit|manually) )*)"
    r"((?:(?!(?:in|on|for|to|with|without|when|if|that|from|before|after|existing|new)\b)[\w/-]+,? ){1,5}?)"
    rf"(?:\((?:e\.g\.,? |like |such as )?|such as |like |including )((?:{SPAN}(?:,? (?:or |and )?|/)?)+)(?:etc\.?)?\)?"
    r"(?=[.,;]|$| [—–-]| directly| manually| by hand| unless| without)"
)
# Anywhere in a rule, these take back a part of what it says.
_EXCEPTION = re.compile(
    r"\b(?:unless|except(?:ing)?|(?<!no )exceptions?|other than|apart from|only (?:if|when|for|in|on|as)|last resort"
    r"|fall(?:s? )?back|you (?:may|can)|if you (?:must|have to)"
    r"|(?<!not )(?<!never )(?<!n't )(?:fine|ok|okay|allowed|acceptable|permitted|exempt))\b",
    re.I,
)
_CONDITION = re.compile(
    rf"(?!{_HERE}|under no circ|for (?:package|dependency) management|for example"
    r"|for (?:ai |coding )*agents)"
    r"(?:if|when|whenever|where|while|during|for|in|on|inside|within|under|after|until|once)\b",
    re.I,
)
# A label that names a part of the project or a platform, not a subject.
_SCOPE_LABEL = re.compile(
    r"(?:the )?(?:front-?end|back-?end|server|client|web|mobile|api(?! keys?)|ci|windows|macos|linux|production|legacy"
    r"|`[^`]+`|\S+/\S*)(?: \w+)?|.* only",
    re.I,
)


def prepare(rule: str) -> str:
    text = hide_spans(" ".join(rule.translate(_PLAIN).replace("``", "`").split()))
    text = re.sub(r"\[([^\[\]]+)\]\([^()]+\)", r"\1", _EMPHASIS.sub(lambda match: match[1] or "", text))
    text = re.sub(r"(?i)\b(never|don't|do not|avoid|run|use|edit|modify|touch): ", r"\1 ", text)
    text = re.sub(r"(?i)\b(before \w+(?: \w+){0,3}): (?:(?=`)|(?:always )?run )", r"\1, run ", text)
    text = re.sub(r"(?i) (?:outside(?: of)?|except in) tests?(?: code| files)?\b", " in production code", text)
    text = re.sub(r"(?i)^package manager(?::| is) (?=\S+(?:$|[.,;]| [(—–-]| only))", "use ", text)
    # "generated files (`gen/`)" is about `gen/`, and "the tests (`make test`) before" is about the tests.
    text = re.sub(rf"(?i)(?:(?:auto-?)?generated |lock ?)files \((?:e\.g\.,? )?((?:{SPAN},? ?)+)\)", r"\1", text)
    text = re.sub(rf"(?i)\b(never|don't|do not) (?:run|start) the \w+(?: \w+)? \(({SPAN})\)", r"\1 run \2", text)
    text = re.sub(r"(?i)\b((?:before|after) [^,.;]{1,60}), (?:you )?(?:always|must) ", r"\1, ", text)
    text = re.sub(r"(?i)\b(?:suppress|silence|disable|bypass)(?: \w+){1,3} (?:with|using|via) (?=`)", "use ", text)
    text = _EXAMPLES.sub(_examples, text)
    text = _ONLY_WHEN_ASKED.sub(r"never \1unless ", text)
    text = re.sub(r"(?i) \([^()]+\)(?= before )", lambda match: match[0] * bool(_CONDITION.match(match[0], 2)), text)
    return re.sub(r"(?i) ?\((not|never|instead of|rather than) ([^()]+)\)", r" \1 \2", text)


def _examples(match: re.Match[str]) -> str:
    """ "Never commit secrets (`.env`)" holds for its examples, whatever else it covers."""
    has_verb = not re.fullmatch(r"(?i)(?:never|don't|do not) ", match[1])
    is_kind = re.search(r"(?:s|state|output|code|data),? $", match[2])
    return match[1] + match[3].rstrip(", ") if has_verb and is_kind else match[0]


def without_permission(text: str) -> tuple[str, bool]:
    """Take "unless I ask" out of the text, and tell whether it was there.

    A bare "without approval" stays in: it may mean a host's permission prompt, which the logs do not show.
    """
    text, count = _ASKED.subn("", text)
    return text, count > 0


def has_exception(text: str) -> bool:
    """Whether an exception, or a label such as "Frontend:", limits the whole rule."""
    label = re.match(r"(?i)\W*(?:(?:important|critical): )?([^:.;]+):", text)
    is_scoped = bool(label and (_SCOPE_LABEL.fullmatch(label[1]) or _CONDITION.match(label[1])))
    return is_scoped or bool(_EXCEPTION.search(re.sub(SPAN, "X", text)))


def clauses(text: str) -> tuple[list[str], list[str]]:
    """The clauses of the sentences that always hold, and the sentences that hold under a condition."""
    plain: list[str] = []
    conditional = []
    for sentence in _SENTENCE_END.split(text):
        parts = [_LEAD_IN.sub("", _REASON.sub("", part), count=1).strip(" ,") for part in _BREAK.split(sentence)]
        if any(map(_CONDITION.match, parts)) or " only)" in sentence:
            conditional.append(sentence)
        else:
            plain += filter(None, parts)
    return plain, conditional
