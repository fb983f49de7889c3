"""Turn the text of a rule into a check.

A clause becomes a check only if nothing in it may be a condition: an accusation under a condition that does not hold is
worse than no check.
"""

import re
from functools import lru_cache

from sayonce.checks.bans import Ban, TextBan
from sayonce.checks.check import Check, Uncheckable
from sayonce.checks.compile.english import holds
from sayonce.checks.compile.prohibitions import read_prohibitions
from sayonce.checks.compile.requirements import implied_bans, read_requirements
from sayonce.checks.compile.statements import Rule, parse_rule
from sayonce.checks.compile.steps import read_orders
from sayonce.checks.compile.subjects import show_spans
from sayonce.checks.form import FormError, from_data, to_data
from sayonce.checks.narrowing import narrowed

MAX_RULE_LENGTH = 600


@lru_cache(maxsize=1024)
def compile_rule(written: str, paths: tuple[str, ...] = (), occasion: str = "") -> Check | Uncheckable:
    """`paths` are those that the rule is limited to, and `occasion` is what stands above it: "When deploying"."""
    if len(written) > MAX_RULE_LENGTH:
        return Uncheckable("it is too long to be read as one instruction")
    is_deadline = holds("^(?:before|after) ", occasion)  # it makes a step due, and limits no ban
    rule = parse_rule(f"{occasion}: {written}" if occasion and not is_deadline else written)
    orders = list(read_orders(rule))
    if is_deadline and not orders:
        orders += read_orders(parse_rule(f"{occasion}: {written}"))
    bans = [*read_prohibitions(rule), *read_requirements(rule)] or [
        ban for statement in rule.statements for clause in statement.clauses for ban in implied_bans(clause)
    ]
    bans = [_in_files(ban, rule.files) for ban in bans if not _is_qualified(ban, rule)]
    check = Check(tuple(dict.fromkeys(bans)), tuple(dict.fromkeys(orders)), rule.unless_asked)
    if check.bans or check.orders:
        return _validated(narrowed(check, paths))
    if any(one.is_limited for one in rule.statements) or holds(r"\b(?:if|when|without)\b", rule.text):
        return Uncheckable("it has a condition or an exception that tool calls do not show")
    return Uncheckable("it sets no plain ban on a command, path or piece of code, and no order of commands")


def _in_files(ban: Ban, files: tuple[str, ...]) -> Ban:
    return ban._replace(files=files) if files and isinstance(ban, TextBan) and not ban.files else ban


def _is_qualified(ban: Ban, rule: Rule) -> bool:
    """Whether a statement with a condition comes back to the banned thing: "... If bun fails, use npm." """
    cases = (one.text for one in rule.statements if not one.clauses)
    said = show_spans(" ".join(case for case in cases if not (rule.unless_asked and holds(r"\b%asks%", case))))
    names = re.findall(r"`([^`(]+)[^`]*`", ban.describe().partition(" in place of ")[0])
    return any(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", said) for name in names)


def _validated(check: Check | Uncheckable) -> Check | Uncheckable:
    """What a rule names need not fit the form, which has limits of its own."""
    try:
        return from_data(to_data(check)) if isinstance(check, Check) else check
    except FormError as error:
        return Uncheckable(f"what it names makes no valid check ({error})")
