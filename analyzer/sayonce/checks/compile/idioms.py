"""Commands that rules name in plain English ("force-push"), and the ways to say "run X before Y"."""

import re

from sayonce.checks.bans import CommandBan
from sayonce.checks.compile.requirements import commands_named, flag_named, folder_named
from sayonce.checks.compile.subjects import as_command, as_path, show_spans, split_list
from sayonce.checks.literals import LANGUAGES
from sayonce.checks.orders import Order

NEVER = (
    r"(?:never|do not|don'?t|(?:must|should|shall|may) not|mustn't|shouldn't|avoid|no|stop|refrain from"
    r"|under no circumstances(?: should you)?)"
)
_WORK = r"(?: (?:any |the |your |all |existing |previous )?(?:changes?|code|anything|work|commits?|branches))?"
_FORCE_PUSH = r"(?:force[- ]?push(?:es|ing)?|push(?:ing)? (?:with )?-*force)"
_NEW_DEPENDENCY = tuple(f"{tool} add" for tool in ("pnpm", "yarn", "bun", "uv", "poetry", "cargo"))
_NEW_BRANCH = ("git checkout -b", "git switch -c")
_ACTIONS: dict[str, tuple[str, ...]] = {
    rf"(?:git |use |do an? )?{_FORCE_PUSH}{_WORK}": ("git push --force",),
    rf"(?:direct )?push(?:es|ing)?{_WORK}(?: to (?:the )?(?:remote|origin|github))?": ("git push",),
    rf"(?:auto-?|direct )?commit(?:s|ting)?{_WORK}(?: to git)?": ("git commit",),
    r"(?:make|making|create|creating) (?:a |any )?(?:git )?commits?": ("git commit",),
    r"(?:make|create) empty commits": ("git commit --allow-empty",),
    rf"amend(?:ing)?(?: a commit)?{_WORK}": ("git commit --amend",),
    r"rebas(?:e|ing)": ("git rebase",),
    r"pull(?:ing)?": ("git pull",),
    r"squash(?:ing)?": ("git merge --squash",),
    rf"stash(?:ing)?{_WORK}": ("git stash",),
    r"(?:creat(?:e|ing) (?:a |any )?(?:new |git |feature )*|(?:new|feature) )branch(?:es)?": _NEW_BRANCH,
    r"(?:change|switch|create or switch) branches": (*_NEW_BRANCH, "git switch"),
    r"(?:run |use )?destructive git (?:commands|operations)": ("git reset --hard", "git clean -f", "git push --force"),
    r"(?:create|cut|publish) (?:a )?releases?": ("gh release create",),
    r"(?:add|install)(?: or remove)? (?:any |new )*(?:dependencies|packages)": _NEW_DEPENDENCY,
    r"(?:do an? )?hard[- ]reset(?:s|ting)?": ("git reset --hard",),
    r"(?:skip|bypass)(?:p?ing)? (?:the )?(?:git |pre-commit |pre-push |commit )?hooks?(?: with `?--no-verify`?)?"
    r"|(?:commit|push)(?:t?ing)? with `?--no-verify`?"
    r"|(?:use|pass) `?--no-verify`? (?:to (?:skip|bypass) [\w -]+|(?:when|on|for) commit\w*)": ("--no-verify",),
    r"(?:(?:open|creat|submit|rais)\w* )?(?:an? |the |any |your )?(?:prs?|pull requests?)": ("gh pr create",),
    r"merging|merg(?:e|ing) (?:an? |the |any )?(?:prs?|pull requests?)": ("gh pr merge",),
}
_ON_BRANCH = re.compile(r"(.+?) (?:to|on|onto|into|while on) (?:the )?(.+?)(?: branch(?:es)?)?", re.I)
_BRANCH = re.compile(r"`(?:origin/)?([\w/.*-]+)`|(main|master|develop|trunk|production|staging)")
_IN_FOLDER = re.compile(r"(?:run|use|execute) (.+?) (at|from|in|inside|outside)(?: of)? (.+)", re.I)
# With one of these, a command that starts at the root is about one package only.
_ONE_PACKAGE = ("-p", "--package", "--manifest-path", "--filter")
_FINISHING = re.compile(
    r"(?:finishing|finali[sz]ing|completing|submitting|handing off)(?: (?:up|a|any|the|your|work|tasks?|changes?))*"
    r"|(?:considering|marking|declaring|calling)(?: \w+){1,2} (?:as )?(?:complete|done|finished)",
    re.I,
)
_AFTER = r"(?:after|whenever you|when you|if you) (?P<changed>.+?)"
_AFTER_CHANGES = (
    rf"{_AFTER},? (?:(?:you|must|always|please) )*run (?P<first>.+?)(?: before (?P<then>.+))?",
    rf"run (?P<first>.+?) {_AFTER}(?:,? (?:and )?before (?P<then>.+))?",
)
_CHANGING = re.compile(
    r"\b(?:mak(?:e|ing)|chang\w+|edit\w*|modif\w+|updat\w+|touch\w*|any|every|each|all|a|the|to|in|code|source|files?)\b",
    re.I,
)
_CHORES = {
    r"(?:unit )?tests?(?: suite)?": "<tests>",
    r"lint(?:er|ers|ing)?(?: checks?)?": "<linter>",
    r"format(?:ter|ting)?": "<formatter>",
    r"type[- ]?check(?:s|er|ing)?": "<type checker>",
    r"build": "<build>",
}
_ORDERS = (
    r"(?:run|execute|use|(?:format|lint|test|check|verify|validate)(?: \w+){0,2} with) "
    r"(?P<first>.+?),? (?:locally |first |successfully )?(?:before|prior to) (?P<then>.+)",
    r"(?:before|prior to) (?P<then>.+?),? (?:(?:you|must|always|first|please) )*run (?P<first>.+?)(?: first)?",
    rf"{NEVER} (?P<then>.+?) (?:without|before) (?:first )?running (?P<first>.+?)(?: first)?",
    rf"{NEVER} skip (?P<first>.+?) before (?P<then>.+)",
    r"(?:ensure |make sure )?(?P<first>.+?) "
    r"(?:must pass|should pass|must be run|pass(?:es)?|succeeds?)(?: locally)? before (?P<then>.+)",
    r"(?P<first>`[^`]+`|test|lint) before (?P<then>.+)",
)


def action_bans(phrase: str) -> list[CommandBan]:
    """The bans for "commit or push" or "force-push to main"; none unless the whole phrase is understood."""
    if run := _actions(phrase):
        return [CommandBan(run)]
    if match := re.fullmatch(r"(?:(?:run|use) )?(.+) without (.+)", phrase, re.I):
        run, flag = commands_named(match[1]), flag_named(match[2])
        return [CommandBan(run, without=flag)] if run and flag else []
    if (match := _ON_BRANCH.fullmatch(phrase)) and (names := _branches(match[2])):
        verbs = re.sub(r"(?i)^(?:use|run) ", "", re.sub(r"(?i)^(?:work|develop|make changes)$", "commit", match[1]))
        run = _actions(verbs) or commands_named(verbs)
        return [CommandBan(run, branch=names)] if run and all(one.startswith("git ") for one in run) else []
    if (match := _IN_FOLDER.fullmatch(phrase)) and (run := commands_named(match[1])):
        folder = folder_named(match[3])
        if match[2].lower() == "outside":
            return [CommandBan(run, folder=(f"!{folder}",))] if folder and folder != "." else []
        if folder and (phrase.lower().startswith("run") or folder == "."):
            return [CommandBan(run, folder=(folder,), without=_ONE_PACKAGE if folder == "." else ())]
    return []


def _branches(phrase: str) -> tuple[str, ...]:
    found = [_BRANCH.fullmatch(item) for item in split_list(phrase.replace("main/master", "main or master"))]
    return tuple(branch[1] or branch[2] for branch in found if branch) if all(found) else ()


def _actions(phrase: str) -> tuple[str, ...]:
    found = [_action(phrase)] if _action(phrase) else [_action(item) for item in split_list(phrase)]
    return tuple(dict.fromkeys(command for commands in found for command in commands)) if all(found) else ()


def _action(item: str) -> tuple[str, ...]:
    return next((commands for wording, commands in _ACTIONS.items() if re.fullmatch(wording, item, re.I)), ())


def read_orders(clause: str) -> list[Order]:
    if not re.search(r"(?i)before|prior|without|after|you ", clause):
        return []
    match = next(filter(None, (re.fullmatch(form, clause, re.I) for form in (*_AFTER_CHANGES, *_ORDERS))), None)
    if not match:
        return []
    changed = _changed_files(match["changed"]) if "changed" in match.re.groupindex else ()
    then = match["then"] or "commit"  # a step that follows every change is overdue at the latest by then
    later = [_later_step(item) for item in split_list(then)]
    earlier = [_earlier_steps(item) for item in split_list(match["first"])]
    if changed is None or not all(earlier) or not any(later) or re.search(r"\b(?:or|if|when|that)\b", match["first"]):
        return []
    if not all(later) and re.search(r"\b(?:if|when|that|to|in|on|with)\b", show_spans(then)):
        return []
    run = tuple(dict.fromkeys(command for commands in later for command in commands))
    return [Order(run, (first,), changed) for steps in earlier for first in steps]


def _changed_files(phrase: str) -> tuple[str, ...] | None:
    """The globs for "changing Go code", which are none for "any change". None if it is not understood."""
    if not re.search(r"(?i)chang|edit|modif|updat|touch", phrase):
        return None
    items = [" ".join(item.split()) for item in split_list(_CHANGING.sub("", phrase))]
    globs = [LANGUAGES.get(item.lower()) or (as_path(item),) for item in items]
    named = tuple(glob for some in globs for glob in some if glob)
    return named if all(map(all, globs)) else None


def _later_step(item: str) -> tuple[str, ...]:
    if _FINISHING.fullmatch(item):
        return "git push", "gh pr create"  # the only ends of a task that a call shows
    item = re.sub(r"(?i)^(?:(?:you|we|every|each|any|a|running|run|doing) )+", "", item)
    return _action(item) or ((pattern.text,) if (pattern := as_command(item, certain=True)) else ())


def _earlier_steps(item: str) -> list[str]:
    plain = re.sub(r"(?i)^(?:(?:run|the|all|full|whole|entire|a) )+", "", item)
    chore, _, means = re.sub(r" (?:using|via) ", " with ", plain).partition(" with ")
    if chores := [name for wording, name in _CHORES.items() if re.fullmatch(wording, chore, re.I)]:
        return _earlier_steps(means) if means else [chores[0]]
    parts = [f"`{part.strip(' `')}`" for part in plain.split("&&")] if re.fullmatch(r"`[^`]+`", plain) else [plain]
    patterns = [as_command(part, certain=True) for part in parts]
    return [pattern.text for pattern in patterns if pattern and pattern.name] if all(patterns) else []
