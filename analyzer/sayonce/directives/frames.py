"""The ways in which people put an order in English, each with its plain imperative."""

import re
from functools import cache

from sayonce.directives.literals import LITERAL
from sayonce.directives.verbs import base_form, is_verb

_FILLER = (
    r"(?:ok(?:ay)?|oh|ah|hm+|um+|hey|yes|yeah|yep|yup|nope|nah|sure|well|alright|right(?=,)|so|and|but|also|plus|then"
    r"|now(?! that)|just|again|still|however|anyway|instead(?! of)|additionally|finally|ideally|preferably|simply"
    r"|great|good(?=,)|cool|perfect|sorry|wait(?=,)|no(?= (?:i|we|you|don't|do|use|just|never|always|let's)\b)"
    r"|i (?:think|guess|believe|feel like|mean|meant|said|suggest|recommend|repeat)(?: that)?(?! to\b)|to be clear"
    r"|from (?:now|here) on|going forward|moving forward|in (?:the )?future|next time(?! (?:you|we|i)\b)|in general"
    r"|as a (?:general )?rule|for future reference|by the way|one more thing|that means(?: that)?|in that case"
    r"|(?:in|for) this (?:repo|repository|project|codebase)|(?:in|for|across) (?:all|every|any)(?: of)?(?: my| our)?"
    r" (?:projects?|repos?)|go ahead and|generally|as always|as usual|remember(?= (?:always|never|we|i want)\b))"
)
_MEMORY = rf"(?:[{LITERAL}]|(?:your |the |project |my |our )*(?:memory|(?:cursor )?rules?|agents? md|claude md))"
_WHO = r"(?:you|we)"
_WISH = r"I(?:'d| would)?(?: much| also| still| just| strongly)? (?:want|need|like|love|prefer|expect|wanted)"
_MUST = r"(?:should|must|need to|have to|ought to|are supposed to|had better|shall|will need to|want to|will)"
_MUST_NOT = r"(?:(?:should|must|can|may|will) ?not|shouldn't|mustn't|can't|won't|(?:don't|do not)(?: (?:need|have|want) to)?)"
_DO_NOT = r"(?:don't|do not)"
_ADVERB = (
    r"(?:always|never|only|first|also|just|still|ever|then|\w{3,}(?<!pp)(?<!rep)(?<!fami)(?<!assemb)(?<!comp)ly)"
)
_THING = r"(?!(?:it|this|that|these|those|they|there|i|you|we|he|she|what|why|how|who|which|where|to)\b)"
_NAME = rf"{_THING}[\w.+#/-]+(?: [\w.+#/-]+)?"

# A pattern at the start of a clause, and what it becomes. `<verb>` must be a known verb in any tense, and is put
# in its plain form. The first frame that fits applies, and what it leaves is tried again.
_FRAMES = (
    (rf"{_FILLER}\b[,:]? *", ""),
    (rf"(?:add|put|write|note|save|record|mention|document)(?: down| a (?:note|rule|line|remark)s?)? (?:to|in|into) {_MEMORY}(?: file)? (?:that|to) ", ""),
    (rf"(?:update|extend|edit) {_MEMORY}(?: file)? (?:to (?:say|mention|note|state)|so|to make sure|saying)(?: that)? ", ""),
    (rf"(?:make sure|ensure)(?: that)? {_MEMORY} (?:says|makes it clear|mentions)(?: that)? ", ""),
    (r"(?:add|make) (?:a )?(?:new )?(?:rule|note|remarks?) (?:that|to) ", ""),
    # Requests and wishes
    (rf"(?:can|could|would|will|shall|should|can't|couldn't|shouldn't) {_WHO} not ", "do not "),
    (rf"would you mind (?P<not>not )?<verb>", r"\g<not><verb>"),
    (rf"(?:can|could|would|will|shall|should|can't|couldn't|shouldn't) {_WHO} ", ""),
    (rf"(?:why (?:don't|didn't|can't|won't|aren't|haven't) {_WHO}|why (?:do|did|are|have) {_WHO} not|why not|how about(?: {_WHO})?|did(?:n't)? you(?: forget to)?) (?P<how>(?:{_ADVERB} )?)<verb>", r"\g<how><verb>"),
    (r"do we need to ", "check whether you need to "),
    (r"let's not |let us not |not (?=\w+ing\b)", "do not "),
    (r"let's |let us ", ""),
    (r"let me know ", "tell me "),
    (rf"(?:{_WISH}|I(?:'ve| have)?(?: already| just)? (?:told|asked|said|keep telling|reminded)|how many times (?:do|have|must) I (?:have to )?(?:tell|told|ask|say))(?: for)?(?: you| us)?(?: \w+ times| before| already)? (?:not to|to not) ", "do not "),
    (rf"(?:{_WISH}|I(?:'ve| have)?(?: already| just)? (?:told|asked|said|keep telling|reminded)|how many times (?:do|have|must) I (?:have to )?(?:tell|told|ask|say))(?: for)?(?: you| us)?(?: \w+ times| before| already)?(?: just)? to (?!see\b|hear\b|know\b|understand\b|have\b|be able\b)", ""),
    (r"I(?:'ve| have)?(?: already| just)? (?:told you|said|keep telling you)(?: \w+ times| before| already)?(?: that)?,? ", ""),
    (rf"{_WISH} to (?:see|hear) ", "show me "),
    (r"I (?:never|don't ever) want (?:you |us )?to ", "never "),
    (rf"(?:I|we) (?:{_DO_NOT}|wouldn't) (?:want|need|like) (?:you|us) (?:to )?<verb>", "do not <verb>"),
    (rf"(?:I|we) {_DO_NOT} (?:want|need|like) to (?!see\b)|I wouldn't ", "do not "),
    (rf"I {_DO_NOT} think {_WHO} (?:should|need to|have to) |I(?:'d| would) rather(?: {_WHO})? (?:not|didn't|don't) ", "do not "),
    (rf"(?:I(?:'d| would)(?: much)? rather(?: that)?(?: {_WHO})?|{_WISH}(?: it)?(?: that| if| when)? {_WHO}) (?P<how>(?:{_ADVERB} )?)<verb>", r"\g<how><verb>"),
    (rf"I (?:hate|dislike|{_DO_NOT} like)(?: it)? (?:when|that|how) {_WHO} (?:{_ADVERB} |keep )?<verb>", "do not <verb>"),
    (rf"(?:I|we) {_DO_NOT} want (?P<what>{_THING}(?:\S+ ){{1,4}}?)to (?=be\b|\w+ )", r"\g<what>should not "),
    (rf"{_WISH} (?P<what>{_THING}(?:\S+ ){{1,5}}?)to <verb>", r"\g<what>should <verb>"),
    (rf"(?:I|we) (?:hate|dislike|{_DO_NOT} (?:want|like|need))(?: to see)?(?: any| all the| all)? {_THING}", "avoid "),
    (r"(?:I|we)(?:'d| would)?(?: \w+ly| much| always)? prefer ", "prefer "),
    (r"I(?:'d| would)? (?:want|like|need) (?=(?:an?|one) (?:\w+ )?(?:commit|pr|branch)\b)", "make "),
    (rf"I(?:'d| would)? (?:want|expect)(?: to have)? {_THING}", "aim for "),
    (r"I(?:'ll| will)? (?P<what>\w+\b.{0,60}?) (?:manually(?: myself)?|myself)\b.*", r"leave it to me to \g<what>"),
    (r"I(?:'m| am) (?:using|on|running) (?=\w)", "note that I use "),
    (r"I (?=(?:use|develop on|work on|deploy on) )", "note that I "),
    # Duties
    (rf"{_WHO}(?: also| just| still)? {_MUST_NOT}(?: ever)? be (?=\w+ing\b)<verb>", "do not <verb>"),
    (rf"{_WHO}(?: also| just| still)? {_MUST} (?P<how>(?:{_ADVERB} )?)(?:be (?=\w+ing\b)|have (?=\w+(?:ed|en)\b|run\b))<verb>", r"\g<how><verb>"),
    (r"we (?:don't|do not) need (?!to\b)(?:any )?", "do not add "),
    (rf"(?:we(?: also| just| still)? {_MUST_NOT}|you (?!{_DO_NOT} (?!need|have to)){_MUST_NOT}|you(?:'re| are) not (?:allowed|supposed) to) ", "do not "),
    (rf"(?:{_WHO}(?:'ll| also| just| still)? )(?P<how>(?:always |never |only )?)(?:{_MUST}|wanted to|agreed to|decided to) ", r"\g<how>"),
    (r"you (?:can|may) (?=only |always )|you(?:'re| are) supposed to |(?:need to|must|should|have to) (?=\w)", ""),
    (r"(?:I thought )?we(?:'re| are| were) not (?=using|doing|running)<verb>", "do not <verb>"),
    (r"(?:I thought )?we(?:'re| are| were) (?:just |only |now )?(?=using|practi[cs]ing|following)<verb>", "<verb>"),
    (rf"(?:I thought )?we (?=never |always |(?:{_ADVERB} )?(?:use|follow|practi[cs]e|keep|write|put|rely|run|deploy|work|commit|squash|rebase|name|store|track|test|support)\b)", ""),
    (r"(?:this|the|our) (?:repo|repository|project|codebase|team) (?P<how>(?:only |always |never )?)(?=uses|follows)<verb>", r"\g<how><verb>"),
    (r"(?:make sure|be sure|be careful|take care|remember|try|ensure)(?: that)?(?: you| we)? (?:not to|to not|don't|do not|not) ", "do not "),
    (rf"(?:(?:make sure|be sure|remember|{_DO_NOT} forget|try) to|(?:make sure|ensure)(?: that)? {_WHO}(?= (?:{_ADVERB} )?(?!have|are|can)\w+ ))(?: also)? (?=(?:{_ADVERB} )?<verb>)", ""),
    (r"it(?:'s| is| would be)(?: \w+)? (?:better|best|important|good|essential|cleaner|safer|preferable) (?:not to|to not) ", "do not "),
    (r"it(?:'s| is| would be)(?: \w+)? (?:better|best|important|good|essential|cleaner|safer|preferable) to ", ""),
    (r"(?:(?:there(?:'s| is) )?no (?:need|point|reason)(?: for you)?|it (?:doesn't|does not) make sense)(?: to| in)? <verb>", "do not <verb>"),
    # Complaints
    (r"you (?:keep |always |still |just )?(?:forg[eo]t|forgetting|failed|neglected) to ", "always "),
    (r"you(?:'re| are| keep)?(?: still)? (?:didn't|did not|haven't|have not|not|aren't|never) <verb>", "<verb>"),
    (r"why (?:did|do|are|would|have|were) you (?:still |keep |just |always |even )*<verb>", "do not <verb>"),
    (r"you(?:'re| are)? (?:keep|kept|still|always)(?: on)? (?=\w+ing\b)<verb>", "do not <verb>"),
    (r"you(?:'re| are|'ve| have)? (?:just )?<verb>(?=.* again\b)", "do not <verb>"),
    (r"(?:stop|quit|no more|refrain from) (?=\w+ing\b)<verb>", "do not <verb>"),
    (r"stop with (?:the |all the )?|enough with (?:the )?|no more |what's with (?:all )?(?:the )?", "avoid "),
    (r"(?:don't|do not) ever |never ever |under no circumstances (?:should you )?", "never "),
    (r"don't you |don't |do not (?:just|also|go and) ", "do not "),
    (r"avoid to <verb>", "do not <verb>"),
    (r"do not (?=\w+ing\b)<verb>", "do not <verb>"),
    (r"prefer to |prefer (?=using )(?!.* (?:over|to) )", ""),
    (r"(?=using )<verb>(?=.* (?:instead of|not) )", "<verb>"),
    # Fragments, and statements of how things are done
    (r"no (?=\w+ing\b|(?:\w+ )?changes\b)", "avoid "),
    (r"no (?!need|longer|one|idea|problem|matter|worries|errors?|luck|not|it|that|this|the|an?|is|but|and)\b(?=\S+(?: \S+){0,5}$)(?!.*\b(?:is|are|was|were|will|has|have)\b)", "do not use "),
    (r"(?=(?:only )?one (?:\w+ )?(?:commit|pr|branch) (?:per|for each) )", "make "),
    (r"(?=(?:only )?one \w+ at a time)", "work on "),
    (rf"(?P<how>always |only )?(?P<what>{_NAME}),? (?P<contrast>not|instead of|rather than|never) (?P<other>{_NAME})$", r"\g<how>use \g<what>, \g<contrast> \g<other>"),
    (rf"(?P<what>{_NAME}) (?:is|are) (?:better|cleaner|preferred|preferable)(?: here)?$", r"prefer \g<what>"),
    (rf"(?P<what>{_NAME}) (?:is|are) (?:better|cleaner|preferable) (?:than|to) ", r"prefer \g<what> over "),
    (rf"(?P<what>{_THING}(?:\S+ ){{1,4}}?)(?:should |must )?(?P<how>(?:always )?)(?:go|goes|belongs?) (?=(?:in|into|under|at|inside|next to) )", r"\g<how>put \g<what>"),
    (rf"(?P<what>{_THING}(?:\S+ ){{1,4}}?)(?:should |must )?lives? (?=(?:in|under|at|inside|next to) )", r"keep \g<what>"),
    (rf"(?=(?:the |my |our )(?:\S+ ){{1,3}}(?:is|are) (?:already|always) (?:running|up|installed))", "assume that "),
    (rf"(?={_THING}(?:\S+ ){{1,4}}(?:is|are|has been) (?:(?:located |stored |kept )?(?:in|at|under) [{LITERAL}]|(?:auto-?)?generated\b|(?:managed|handled) by|renamed to))", "note that "),
)  # fmt: skip
_OPENING_ADVERBS = re.compile(rf"(?:(?:{_ADVERB}|at least) )*", re.IGNORECASE)
_VERB_AS_NOUN = re.compile(
    r"\S+ (?:(?!(?:the|an?|that|sure|what\w*|which|if|when|how|it|all|your|you|we|i|me|to|in|as|and|there|this)\b)\S+ ){0,2}"
    r"(?:is|are|was|were|has|should|must|needs?|can|will|does|doesn't|didn't|isn't|looks|seems|failed|fails|works)\b"
    r"|do (?:we|you|i|they)\b|have (?:you|we)\b|\S+ of\b",
    re.IGNORECASE,
)
_DUTY = re.compile(
    rf"(?:{_THING}\S+ ){{1,9}}?(?:should(?:n't)?|must(?:n't)?|(?:needs?|has|have) to|requires?|(?:is|are) not allowed)\b",
    re.IGNORECASE,
)
_RECALL = re.compile(r"(?:remember|(?:keep|bear) in mind|note|don't forget|do not forget)(?: that)?[,:]? ", re.IGNORECASE)
MOST_REWRITES = 8


@cache
def _frames() -> list[tuple[re.Pattern[str], str]]:
    verb = r"(?P<verb>[a-z-]+)\b"
    return [(re.compile(pattern.replace("<verb>", verb), re.IGNORECASE), plain) for pattern, plain in _FRAMES]


def as_order(clause: str) -> str:
    """The clause as an order or a duty ("logs must be JSON"), or "" where it is neither."""
    for _ in range(MOST_REWRITES):
        rewritten = _rewrite(clause)
        if rewritten == clause:
            break
        clause = rewritten
    if recall := _RECALL.match(clause):
        rest = clause[recall.end() :]
        if is_imperative(rest) or _DUTY.match(rest) or rest.lower().startswith(("we ", "you ")):
            return as_order(rest) or clause
    return clause if is_imperative(clause) or _DUTY.match(clause) else ""


def without_filler(clause: str) -> str:
    filler = _frames()[0][0]
    while match := filler.match(clause):
        clause = clause[match.end() :]
    return clause


def is_imperative(clause: str) -> bool:
    if clause.lower().startswith(("do not ", "never ")):
        return not clause.lower().startswith(("do not know", "do not understand", "do not think", "never mind"))
    opening = _OPENING_ADVERBS.match(clause)
    rest = clause[opening.end() if opening else 0 :]
    return is_verb(rest.partition(" ")[0]) and not _VERB_AS_NOUN.match(rest)


def _rewrite(clause: str) -> str:
    is_order = is_imperative(clause)
    for pattern, plain in _frames():
        match = pattern.match(clause)
        # A frame that would read an order's verb as a noun does not apply.
        if not match or (is_order and not match[0]) or (is_order and match.start("what" if "what" in pattern.groupindex else 0) == 0 and "what" in pattern.groupindex):
            continue
        verb = base_form(match["verb"]) if "verb" in pattern.groupindex else "-"
        if verb:
            return match.expand(plain.replace("<verb>", verb)) + clause[match.end() :]
    return clause
