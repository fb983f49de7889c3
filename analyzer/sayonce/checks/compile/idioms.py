"""Commands that rules name in plain English ("force-push"), and the ways to say "run X before Y"."""

import re

from sayonce.checks.bans import CommandBan
from sayonce.checks.commands import CommandPattern, parse_pattern
from sayonce.checks.compile.subjects import as_command, show_spans, split_list
from sayonce.checks.orders import Order

NEVER = (
    r"(?:never|do not|don'?t|(?:must|should|shall|may) not|mustn't|shouldn't|avoid|no|stop|refrain from"
    r"|under no circumstances(?: should you)?)"
)
_WORK = r"(?: (?:any |the |your |all )?(?:changes?|code|anything|work|commits?|branches))?"
_ACTIONS = {
    rf"(?:git |use |do an? )?(?:force[- ]?push(?:es|ing)?|push(?:ing)? (?:with )?-*force){_WORK}": "git push --force",
    rf"push(?:es|ing)?{_WORK}(?: to (?:the )?(?:remote|origin|github))?": "git push",
    rf"(?:auto-?)?commit(?:s|ting)?{_WORK}(?: to git)?": "git commit",
    r"(?:make|making|create|creating) (?:a |any )?(?:git )?commits?": "git commit",
    rf"amend(?:ing)?(?: a commit)?{_WORK}": "git commit --amend",
    r"rebas(?:e|ing)": "git rebase",
    rf"stash(?:ing)?{_WORK}": "git stash",
    r"(?:do an? )?hard[- ]reset(?:s|ting)?": "git reset --hard",
    r"(?:skip|bypass)(?:p?ing)? (?:the )?(?:git |pre-commit |commit )?hooks?(?: with `?--no-verify`?)?": "--no-verify",
    r"(?:commit|push)(?:t?ing)? with `?--no-verify`?": "--no-verify",
    r"(?:(?:open|creat|submit|rais)\w* )?(?:an? |the |any )?(?:prs?|pull requests?)": "gh pr create",
    r"merg(?:e|ing) (?:an? |the |any )?(?:prs?|pull requests?)": "gh pr merge",
}
_TO_BRANCH = re.compile(r"(.+?) (?:to|on|onto) (?:the )?(.+?)(?: branch(?:es)?)?", re.I)
_BRANCH = re.compile(r"`([\w/.-]+)`|(main|master|develop|trunk|production)")
_CHORES = {
    r"(?:unit )?tests?(?: suite)?": "<tests>",
    r"lint(?:er|ers|ing)?(?: checks?)?": "<linter>",
    r"format(?:ter|ting)?": "<formatter>",
    r"type[- ]?check(?:s|er|ing)?": "<type checker>",
    r"build": "<build>",
}
_ORDERS = (
    r"(?:run|execute|use) (?P<first>.+?),? (?:locally |first )?(?:before|prior to) (?P<then>.+)",
    r"(?:before|prior to) (?P<then>.+?),? (?:(?:you|must|always|first|please) )*run (?P<first>.+?)(?: first)?",
    rf"{NEVER} (?P<then>.+?) (?:without|before) (?:first )?running (?P<first>.+?)(?: first)?",
    r"(?:ensure |make sure )?(?P<first>.+?) (?:must pass|should pass|must be run|pass(?:es)?) before (?P<then>.+)",
    r"(?P<first>`[^`]+`|test|lint) before (?P<then>.+)",
)


def action_bans(phrase: str) -> list[CommandBan]:
    """The bans for "commit or push" or "force-push to main"; none unless the whole phrase is understood."""
    patterns = [_action(item) for item in split_list(phrase)]
    if all(patterns):
        return [CommandBan((pattern.text,)) for pattern in patterns if pattern]
    match = _TO_BRANCH.fullmatch(phrase)
    if not match:
        return []
    verbs = split_list(re.sub(r"(?i)^(?:use|run) ", "", match[1]))
    run = tuple(found.text for verb in verbs if (found := _action(verb) or as_command(verb)) and found.name == "git")
    branches = [_BRANCH.fullmatch(item) for item in split_list(match[2].replace("main/master", "main or master"))]
    names = tuple(branch[1] or branch[2] for branch in branches if branch)
    return [CommandBan(run, branch=names)] if run and names and all(branches) else []


def _action(item: str) -> CommandPattern | None:
    return next((parse_pattern(text) for wording, text in _ACTIONS.items() if re.fullmatch(wording, item, re.I)), None)


def read_orders(clause: str) -> list[Order]:
    if not re.search(r"(?i)before|prior|without", clause):
        return []
    match = next(filter(None, (re.fullmatch(form, clause, re.I) for form in _ORDERS)), None)
    if not match:
        return []
    later = [_later_step(item) for item in split_list(match["then"])]
    items = split_list(match["first"])
    earlier = [_earlier_steps(item) for item in items]
    if not all(earlier) or not any(later) or re.search(r"\bor\b|\b(?:if|when|that)\b", match["first"]):
        return []
    if not all(later) and re.search(r"\b(?:if|when|that|to|in|on|with)\b", show_spans(match["then"])):
        return []
    run = tuple(then.text for then in later if then)
    return [Order(run, (first,)) for steps in earlier for first in steps]


def _later_step(item: str) -> CommandPattern | None:
    item = re.sub(r"(?i)^(?:(?:you|we|every|each|any|a|running|run|doing) )+", "", item)
    return _action(item) or as_command(item, certain=True)


def _earlier_steps(item: str) -> list[str]:
    plain = re.sub(r"(?i)^(?:(?:run|the|all|full|whole|entire|a) )+", "", item)
    chore, _, means = re.sub(r" (?:using|via) ", " with ", plain).partition(" with ")
    if chores := [name for wording, name in _CHORES.items() if re.fullmatch(wording, chore, re.I)]:
        return _earlier_steps(means) if means else [chores[0]]
    parts = [f"`{part.strip(' `')}`" for part in plain.split("&&")] if re.fullmatch(r"`[^`]+`", plain) else [plain]
    patterns = [as_command(part, certain=True) for part in parts]
    return [pattern.text for pattern in patterns if pattern and pattern.name] if all(patterns) else []
