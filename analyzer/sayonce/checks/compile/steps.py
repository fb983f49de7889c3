"""Read "run X before Y" and "run X after changing Z"."""

import re
from collections.abc import Iterator

from sayonce.checks.compile.english import cut, holds, look_up, pattern, whole
from sayonce.checks.compile.statements import SEPARATOR, Rule, Statement
from sayonce.checks.compile.subjects import SPAN, as_command, as_paths, as_place, show_spans, split_list
from sayonce.checks.orders import Order

_END = rf"(?:{SEPARATOR}|,? (?=%reason%|and (?:%mending%|commit)\b|to (?!main|master))|$)"
_START = rf"(?:, (?=%lead_in%*(?:%step_verb%|`))|{SEPARATOR}| (?=(?:always )?run ))"
_BEFORE = "(?:before|prior to)"
_AFTER = r"(?:after|whenever you|when you|if you)"
_LABEL = rf"(?:[^`]{{1,40}}?(?:{SEPARATOR}))??%lead_in%*"
_THEN = rf"(?P<then>.+?){_END}(?P<rest>.*)"
_PERHAPS_THEN = rf"(?:,? (?:and )?{_BEFORE} (?P<then>.+?))?{_END}(?P<rest>.*)"
_FORMS = (
    rf"{_LABEL}%never% (?!forget)(?P<then>.+?) (?:without|before) (?:first )?(?P<first>running .+?){_END}(?P<rest>.*)",
    rf"{_LABEL}%never% skip (?P<first>.+?) before {_THEN}",
    rf"(?!%lead_in%*%step_verb% ){_LABEL}{_AFTER} (?P<changed>.+?){_START}(?P<first>.+?){_PERHAPS_THEN}",
    rf"{_LABEL}{_BEFORE} (?P<then>.+?){_START}(?P<first>.+)(?P<rest>)",
    rf"(?P<first>.+?) {_AFTER} (?P<changed>.+?){_PERHAPS_THEN}",
    rf"(?P<first>.+?),? {_BEFORE} {_THEN}",
    r"(?P<first>.+?) (?:at the end of|when you(?:'re| are) done with) (?:a|the|each|every) task(?P<rest>)",
)
_ASKS_FOR_A_STEP = rf"(?:^|{SEPARATOR}|, | and )%lead_in%*(?:%step_verb%|running)\b|%passing%|^%lead_in%*%span%[^a-z]*$"
_POINTING_BACK = r"%lead_in%*(?:(?:run|use)(?: (?:it|this|both|them|these))?(?: locally)?|(?:it|both)?%passing%|pass)"
_ENDS_OF_A_TASK = ("git push", "gh pr create")  # the only ones that a call shows
_ANY_CODE = ("!*.md",)  # with any glob, an order is due only once the session has changed something


def read_orders(rule: Rule) -> Iterator[Order]:
    earlier = ""
    for statement in rule.statements:
        if not statement.is_limited:
            yield from _orders(statement.text, statement, earlier, rule.files)
            for aside in statement.asides:
                if whole(rf"{_POINTING_BACK} {_BEFORE} .+", aside):
                    yield from _orders(aside, statement, statement.text, rule.files)
        earlier = statement.text


def _orders(text: str, statement: Statement, earlier: str, files: tuple[str, ...]) -> list[Order]:
    if not holds(r"before|prior|without|after|you |task", text):
        return []
    if not (match := next(filter(None, (whole(form, text) for form in _FORMS)), None)):
        return []
    said = match.groupdict()
    is_finishing = "then" not in said
    # A step that follows every change is overdue at the latest by the commit.
    run, about = (_ENDS_OF_A_TASK, ()) if is_finishing else _later(said["then"] or "commit")
    changed = _changed_files(said["changed"]) if "changed" in said else about
    if (
        not run
        or changed is None
        or holds(r"(?<!even )\b(?:if|when|for)\b", cut("%beside_a_step%", f" {said['rest']}"))
    ):
        return []
    first = said["first"] if not holds("%never% skip", text) else f"run {said['first'].replace(' or ', ' and ')}"
    if whole(_POINTING_BACK, first) and len(_commands(earlier)) == 1 + holds("both", first):
        first = f"run {' and '.join(re.findall(SPAN, earlier))}"
    steps = _steps(first, statement.asides, said["rest"])
    changed = changed or files or _ANY_CODE * (run == _ENDS_OF_A_TASK or "changed" in said)
    return [Order(run, step, changed) for step in steps if not set(step) & set(run)]


def _steps(phrase: str, asides: tuple[str, ...], rest: str) -> list[tuple[str, ...]]:
    """Each step as the commands of which any one will do. Steps that are not understood are passed over."""
    phrase = cut("%beside_a_step%|^%never% forget to", phrase)
    last = pattern(SEPARATOR).split(phrase)[-1]
    if holds("%unlike_a_step%", phrase if "`" in phrase else last) or not _asks_for_a_step(phrase):
        return []
    others = [command for aside in asides if aside.startswith("or ") for command in _commands(aside)]
    explained = [
        command
        for words in (*asides, rest)
        if whole(r"(?:%span%(?:,? and |,? )?)+", words)
        for command in _commands(words)
    ]
    steps = _commands(phrase)
    if not steps and "`" not in last:
        named = [_named_step(item) for item in split_list(last)]
        steps = [step for step in named if step]
        if not all(named) and holds(" or ", last):
            return []
        steps, others = (steps, others + explained) if steps else (explained, others)
    if holds(" or ", phrase):
        return [(*steps, *others)] if steps else []
    return [tuple(dict.fromkeys((step, *others, *(look_up("steps", step) or ())))) for step in steps]


def _asks_for_a_step(phrase: str) -> bool:
    """An entry in a checklist may be a command and what it is for: "`cargo fmt` - formats the code"."""
    entry = whole(rf"(%span%)(?:{SEPARATOR})[^`]+", phrase)
    return holds(_ASKS_FOR_A_STEP, phrase) or bool(entry and as_command(show_spans(entry[1])))


def _commands(text: str) -> list[str]:
    """Those in backticks that are worth running after each change."""
    found = []
    for span in re.finditer(SPAN, text):
        follows_its_verb = holds(r"\b(?:run|running|with|via) (?:%span%,? (?:and )?)*$", text[: span.start()])
        is_certain = follows_its_verb or (" " in show_spans(span[0]) and holds(r"\brun|%passing%", text))
        for part in show_spans(span[0]).strip("`").split("&&"):
            command = as_command(f"`{part.strip()}`", is_certain)
            if command and command.name and not holds("%setup%", command.text):
                found.append(command.text)
    return found


def _named_step(item: str) -> str:
    name = " ".join(cut("%around_a_chore%", cut("^%lead_in%+", item)).split())
    if chore := look_up("chores", name):
        return chore[0]
    command = as_command(cut(r"^(?:format|lint|test|check)\w* (?:with|using|via) ", name))
    return command.text if command and command.name and not holds("%setup%", command.text) else ""


def _later(phrase: str) -> tuple[tuple[str, ...], tuple[str, ...] | None]:
    """The commands that have to wait, and the files whose change they wait for, if the phrase names any."""
    about: tuple[str, ...] | None = ()
    if match := whole(
        r"(\w+ing) ((?:any )?(?:%language%|%span%) (?:code changes|changes|code|files)|changes (?:to|in) .+)", phrase
    ):
        phrase, about = match[1], _changed_files(f"changing {match[2]}")
    later = [_later_step(item) for item in split_list(re.sub(r"(?<=\w)/(?=\w)", " or ", phrase))]
    if not all(later) and holds(r"\b(?:if|when|that|to|in|on|with|for|changes)\b", phrase):
        return (), None
    return tuple(dict.fromkeys(command for commands in later for command in commands)), about


def _later_step(item: str) -> tuple[str, ...]:
    item = cut(r"^(?:(?:you|we|every|each|any|a|running|run|doing) )+", item)
    if actions := look_up("actions", item):
        return actions
    if whole("%finishing%", item):
        return _ENDS_OF_A_TASK
    return (command.text,) if (command := as_command(item, certain=True)) else ()


def _changed_files(phrase: str) -> tuple[str, ...] | None:
    """The globs for "changing Go code", which are none for "any change". None if it is not understood."""
    if not holds(r"chang|edit|modif|updat|touch|writing", phrase):
        return None
    items = [" ".join(item.split()) for item in split_list(pattern("%a_change%").sub("", phrase))]
    globs = [as_place(item) if whole("%language%", item) else as_paths(f"{item} files") for item in items]
    return tuple(glob for some in globs for glob in some or ()) if all(globs) else None
