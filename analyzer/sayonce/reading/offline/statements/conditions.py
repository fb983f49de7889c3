"""Find the condition of an English order, with or without a comma between them."""

import re

from sayonce.reading.offline.statements.frames import as_order, is_imperative

_CONDITION = re.compile(
    r"(?:(?:only )?(?:if|when)|whenever|unless|except|before|after|once|while|until|(?:every|each|any|next) time"
    r"|in case|for|in|on|during|at the (?:start|end|beginning)|instead of|rather than)\b",
    re.IGNORECASE,
)
_ALWAYS_TRAILS = re.compile(r"unless|except|until|instead of|rather than", re.IGNORECASE)
_BINDING = re.compile(r"(?:(?:only )?(?:if|when)|whenever|unless)\b", re.IGNORECASE)
_ORDER_AFTER_CONDITION = re.compile(
    r"""(?<!\bto)(?<!\byou)(?<!\bwe)(?<!\bI)(?<!\bthe)(?<!\ba)(?<!\bor)(?<!n't)(?<!\bnot)(?<!\bcan)(?<!\bshould)
        \ (?=(?:(?:we|you)\ (?:should|must|need\ to|have\ to|can)|I\ (?:want|don't\ want)|I'd|let's|always|never|don't
        |do\ not|make\ sure|ensure|use|ask|refer|run|tell|let\ me\ know|just|add|update|check|stop|write|put|keep|alert
        |read|regenerate|give|show|mention|explain|wait|follow|prefer|avoid|remove|delete|leave|bump|rebuild|rerun
        |(?<=ing\ )need\ to|(?:(?<=done\ )|(?<=finished\ ))(?:create|open|commit|push|merge))\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_VERB_WITH_OBJECT = re.compile(
    r"(?<!\bto)(?<!\byou)(?<!\bwe)(?<!\bI)(?<!\bor)(?<!n't)(?<!\bnot)(?<!\bcan)(?<!\band)(?<!\bthat)(?<!ly)(?<!\bthey)"
    r" (?=(?:you )?\w+ (?:the|it|an?|your|me|them|so)\b)"
)
_HOLDS_DUTY = re.compile(r"^(?:\w+ time|whenever|in|for|on) .* (?:should|must|ha(?:s|ve) to|needs? to) ", re.IGNORECASE)


def opens_condition(clause: str) -> bool:
    return _CONDITION.match(clause) is not None


def is_binding(condition: str) -> bool:
    """Whether an order would be wrong without it, where "for safety" could go."""
    return _BINDING.match(condition) is not None


def always_trails(condition: str) -> bool:
    """Whether it belongs to the order before it even when another order follows."""
    return _ALWAYS_TRAILS.match(condition) is not None


def split_condition(clause: str) -> tuple[str, str]:
    """The condition that opens a clause and the order that follows it. Either may be missing."""
    for gap in (*_ORDER_AFTER_CONDITION.finditer(clause), *_VERB_WITH_OBJECT.finditer(clause)):
        condition, rest = clause[: gap.start()], clause[gap.end() :]
        order = rest if as_order(rest) else rest.removeprefix("you ")
        if " " in condition and is_imperative(as_order(order)):
            return condition, order
    return ("", clause) if _HOLDS_DUTY.search(clause) else (clause, "")
