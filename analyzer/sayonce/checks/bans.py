"""The things that a rule can forbid, and how each ban judges one tool call. The fields are the keys of the form.

Nothing that judges a call is a dataclass: making those would add half to the time of a guard's hook.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sayonce.checks.commands import CommandPattern, invocation_of, parse_pattern, pushed_branches, spelling
from sayonce.checks.files import Act, act_of, effects
from sayonce.checks.literals import (
    ANY_TYPE,
    CONVENTIONAL,
    EMOJI,
    IMPORT,
    NAMED,
    is_code_file,
    line_with,
    needle_of,
    usual_files,
)
from sayonce.checks.outcome import EDITING, AnyCall, Breach, Outcome
from sayonce.checks.patterns import REGEX, TESTS, covers, fits_word, fixed_part, is_inside, names_a_kind, selects
from sayonce.checks.place import TEMPORARY, Place
from sayonce.checks.vocabulary import EVERYDAY_PROGRAMS, SPOKEN, rivals_of
from sayonce.model.calls import Tool
from sayonce.text.launchers import is_runner
from sayonce.text.shell import Command

_COMMIT = CommandPattern("git commit", "git", ("commit",))
_PUSH = CommandPattern("git push", "git", ("push",))
_IN_WORDS = {
    ".": "the project's root",
    TESTS: "tests and scripts",
    EMOJI: "an emoji",
    ANY_TYPE: "the type `any`",
    CONVENTIONAL: "a prefix such as `fix:`",
}
_HERE_DOCUMENT = re.compile(r"\$\(\s*cat\s*<<-?\s*['\"]?(\w+)['\"]?\n(.*)\n\s*\1\s*\)", re.DOTALL)


def either(values: Iterable[str]) -> str:
    return " or ".join(map(_shown, values))


def _shown(value: str) -> str:
    if value.startswith(REGEX):
        return f"a match for `{value.removeprefix(REGEX)}`"
    return _IN_WORDS.get(value, f"`{value}`")


def selection(globs: Sequence[str], otherwise: str) -> str:
    """In words, with its exceptions. `otherwise` stands for all, where only exceptions are named."""
    wanted = either(glob for glob in globs if not glob.startswith("!")) or otherwise
    spared = either(glob[1:] for glob in globs if glob.startswith("!"))
    return f"{wanted} (not {spared})" if spared else wanted


@lru_cache(maxsize=1024)
def patterns_of(commands: tuple[str, ...]) -> tuple[CommandPattern, ...]:
    return tuple(filter(None, map(parse_pattern, commands)))


class Limits(NamedTuple):
    """Where any ban holds. Everywhere, if these are empty."""

    branch: tuple[str, ...] = ()
    folder: tuple[str, ...] = ()  # in which the command runs, or the file lies

    def holds(self, located: str, branch: str) -> bool:
        if self.branch and not (branch and selects(self.branch, branch, fits_word)):
            return False
        return not self.folder or (is_inside(located) and selects(self.folder, located, covers))

    def holds_for(self, command: Command, place: Place, branch: str) -> bool:
        if _is_trial(command, place) or (self.folder and not place.exact and not command.folder.startswith("/")):
            return False
        branches = pushed_branches(command, branch) if self.branch and _PUSH.matches(command) else [branch]
        return any(self.holds(place.folder_of(command), one) for one in branches)

    def describe(self) -> str:
        folder = f" in {selection(self.folder, 'any folder')}" if self.folder else ""
        return folder + (f" on {selection(self.branch, 'any branch')}" if self.branch else "")


class CommandBan(NamedTuple):
    run: tuple[str, ...]
    having: tuple[str, ...] = ()  # only with one of these arguments
    without: tuple[str, ...] = ()  # only with none of these
    allow: tuple[str, ...] = ()  # commands that are fine, as is whatever they launch
    bare: bool = False  # fine through a runner such as `uv run`
    branch: tuple[str, ...] = ()
    folder: tuple[str, ...] = ()

    @property
    def needles(self) -> tuple[str, ...]:
        return tuple(pattern.needle for pattern in patterns_of(self.run))

    def describe(self) -> str:
        is_flag = not any(pattern.name for pattern in patterns_of(self.run))
        runs = f"passes {either(self.run)} to a command" if is_flag else f"runs {either(self.run)}"
        having = f" with {selection(self.having, 'any argument')}" if self.having else ""
        without = f" without {either(self.without)}" if self.without else ""
        instead = f" in place of {either(self.allow)}" if self.allow else " directly" * self.bare
        return runs + having + without + instead + Limits(self.branch, self.folder).describe()

    def judge(self, call: AnyCall, place: Place) -> Outcome:
        if call.tool is not Tool.SHELL:
            return False
        script, (near_misses, needles, is_always_an_occasion) = call.text, _occasions(self)
        is_named = any(map(script.__contains__, needles))  # most scripts need not be parsed
        if not is_named or not any(pattern.may_be_in(script) for pattern in near_misses):
            return is_always_an_occasion
        commands = list(place.commands(script))
        limits = Limits(self.branch, self.folder)
        breaking = [
            (banned, command)
            for command, branch in commands
            for banned in patterns_of(self.run)
            if self._is_broken_by(banned, command) and limits.holds_for(command, place, branch)
        ]
        if breaking:
            banned, first = breaking[0]
            harmless = all(invocation_of(command).only_asks for _, command in breaking)
            where = " ".join((first.name, *first.arguments[:1]))
            if self.without and not self.allow:
                return Breach(script, self.without, harmless, omission=True, where=where)
            names = self.branch or (
                *_spoken_names(banned),
                *(() if self.allow else _packages(banned, first, bool(self.having))),
            )
            return Breach(script, names, harmless, where=where)
        return is_always_an_occasion or any(
            pattern.matches(command) for command, _ in commands for pattern in near_misses
        )

    def _is_broken_by(self, banned: CommandPattern, command: Command) -> bool:
        # Whoever bans `python3` by that name may well want `python`.
        if not banned.matches(command) or (banned.name, command.program) == ("python3", "python"):
            return False
        invocation = invocation_of(command)
        given = (*command.assignments, *command.arguments, *invocation.flags)
        if any(fits_word(wanted, word) for wanted in self.without for word in given):
            return False
        if any(spelling(invocation, wanted) in invocation.flags for wanted in self.without):
            return False
        if self.having and not any(selects(self.having, word, fits_word) for word in given):
            return False
        if invocation.only_asks and not banned.is_whole_program and not invocation_of(_example(banned)).only_asks:
            return False
        chain = list(_with_launchers(command))
        if self.bare and any(is_runner(launcher.program) for launcher in chain[1:]):
            return False
        return not any(_replaces(fine, banned, link) for link in chain for fine in patterns_of(self.allow))


@lru_cache(maxsize=1024)
def _occasions(ban: CommandBan) -> tuple[tuple[CommandPattern, ...], frozenset[str], bool]:
    """The commands at which the agent could have broken the rule, their needles, and whether any command is one."""
    bans = patterns_of(ban.run)
    near = [*bans, *patterns_of(ban.allow)]
    for banned in bans:
        near += [CommandPattern("", rival) for rival in rivals_of(banned.program)]
        if banned.flags == ("--no-verify",) and not banned.name:
            near += [_COMMIT, _PUSH]
        elif banned.name and (banned.flags or banned.assignments):
            near.append(CommandPattern("", banned.name, banned.words[:1]))
        elif banned.words and not (ban.branch or ban.folder or ban.without):
            near.append(CommandPattern("", banned.name, banned.words[:-1]))
    always = not ban.allow and any(one.is_whole_program and one.program in EVERYDAY_PROGRAMS for one in bans)
    return tuple(dict.fromkeys(near)), frozenset(pattern.needle for pattern in near), always


def _with_launchers(command: Command | None) -> Iterator[Command]:
    while command is not None:
        yield command
        command = command.launcher


def _replaces(fine: CommandPattern, banned: CommandPattern, command: Command) -> bool:
    if fine.program == banned.program and fine.name != banned.name and "/" not in fine.name:
        return command.program != banned.name  # "python3, not python"
    is_wider = fine.matches(_example(banned))  # "use bun, but never bun test"
    return not is_wider and fine.matches(command)


def _spoken_names(banned: CommandPattern) -> tuple[str, ...]:
    """The words with which a person would ask for the command."""
    if banned.program == "git" and banned.words in (("checkout",), ("switch",)) and "--force" not in banned.flags:
        return (banned.text, *SPOKEN["switch"])
    if banned.flags:
        written = [word for word in banned.text.split() if word.startswith("-")]
        return (*written, *(name for flag in banned.flags for name in SPOKEN.get(flag, (flag.removeprefix("--"),))))
    last = banned.words[-1] if banned.words else ""
    is_telling = last.isalpha() and (banned.program in ("git", "gh") or len(banned.words) > 1)
    return (banned.text, last, *SPOKEN.get(last, ())) if is_telling else (banned.text,)


def _packages(banned: CommandPattern, command: Command, takes_names: bool) -> tuple[str, ...]:
    """Asking for a package asks for it to be added."""
    is_adding = (banned.words == ("add",) or takes_names) and banned.program != "git"
    return tuple(word.rpartition("@")[0] or word for word in invocation_of(command).words[1:]) if is_adding else ()


def _is_trial(command: Command, place: Place) -> bool:
    """Whether it is a git command in a throwaway repository, which the project's rules are not about."""
    if command.program != "git":
        return False
    folder = place.folder_of(command)
    return folder.startswith(TEMPORARY) or bool(re.match(r"(?i)\$.*(?:te?mp|scratch)", folder))


def _example(pattern: CommandPattern) -> Command:
    return Command(pattern.name, (*pattern.words, *pattern.flags), assignments=pattern.assignments)


@lru_cache(maxsize=1024)
def _fixed_parts(globs: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(fixed_part(glob) for glob in globs if not glob.startswith("!")) or ("",)


class PathBan(NamedTuple):
    path: tuple[str, ...]
    acts: tuple[str, ...] = (Act.EDIT, Act.OVERWRITE, Act.DELETE)
    branch: tuple[str, ...] = ()
    folder: tuple[str, ...] = ()

    @property
    def needles(self) -> tuple[str, ...]:
        return _fixed_parts(self.path)

    def describe(self) -> str:
        verbs = [f"{act}s" for act in self.acts]
        acts = f"{', '.join(verbs[:-1])}{' or ' * (len(verbs) > 1)}{verbs[-1]}"
        return f"{acts} {selection(self.path, 'any file')}{Limits(self.branch, self.folder).describe()}"

    def judge(self, call: AnyCall, place: Place) -> Outcome:
        if call.tool is Tool.SHELL:
            near = (*self.needles, *["git"] * (Act.COMMIT in self.acts), *["rm "] * (self.acts == (Act.DELETE,)))
            if not any(needle in call.text or needle in place.cwd for needle in near):
                return False
        elif act_of(call.tool) not in self.acts:
            return False
        relevant = [effect for effect in effects(call, place) if effect.act in self.acts]
        for effect in relevant:
            named = [glob for glob in self.path if covers(glob, effect.path)]
            if (named or is_inside(effect.path)) and self._applies_to(effect.path, place):
                # People ask for a file by its name, and for one in `migrations/` by saying "a migration".
                name, last = effect.path.rpartition("/")[2], "".join(named[:1]).rstrip("/*").rpartition("/")[2]
                names = (name, last.removesuffix("s"), *SPOKEN.get(last, ()))
                if call.tool is Tool.SHELL:
                    return Breach(call.text, names, where=name)
                return Breach(f"{call.tool} {effect.path}", names)
        return bool(relevant)

    def _applies_to(self, path: str, place: Place) -> bool:
        return selects(self.path, path, covers) and Limits(self.branch, self.folder).holds(path, place.branch)


class TextBan(NamedTuple):
    text: tuple[str, ...]
    files: tuple[str, ...] = ()  # if they name no kind of file, those with code
    anywhere: bool = False  # in comments and strings too
    branch: tuple[str, ...] = ()
    folder: tuple[str, ...] = ()

    @property
    def needles(self) -> tuple[str, ...]:
        return tuple(map(needle_of, self.text))

    def describe(self) -> str:
        if all(text.startswith(IMPORT) for text in self.text):
            what = f"imports {either([text[len(IMPORT) : -1] for text in self.text])}"
        else:
            what = f"writes {either(self.text)}"
        files = "a file" if self.files == ("*",) else selection(self.files, "code")
        return f"{what} in {files}{Limits(self.branch, self.folder).describe()}"

    def judge(self, call: AnyCall, place: Place) -> Outcome:
        if call.tool not in EDITING and not (call.tool is Tool.SHELL and self._may_be_written_by(call.text)):
            return False
        written = [effect for effect in effects(call, place) if effect.act is Act.EDIT and effect.text]
        is_occasion = False
        for text in self.text:
            covered = [effect for effect in written if self._applies_to(text, effect.path, place)]
            if call.tool in EDITING and len(covered) < len(written):
                continue  # a patch of several files: the log does not tell which got which line
            for effect in covered:
                line = line_with(text, effect.text, anywhere=self.anywhere)
                if line and not line_with(text, call.replaced, anywhere=self.anywhere):  # else it was there already
                    where = effect.path if call.tool is Tool.SHELL else ", ".join(other.path for other in covered)
                    return Breach(f"{where}: {line}", (needle_of(text).strip("(.#/ ") or text[1:-1],), is_code=True)
                is_occasion = is_occasion or not text.startswith(IMPORT) or "import " in effect.text
        return is_occasion

    def _may_be_written_by(self, script: str) -> bool:
        return (">" in script or "tee" in script) and any(needle in script for needle in self.needles)

    def _applies_to(self, text: str, path: str, place: Place) -> bool:
        limits = Limits(self.branch, self.folder)
        if not (is_inside(path) and selects(self.files, path, covers) and limits.holds(path, place.branch)):
            return False
        if names_a_kind(self.files):
            return True
        return selects(usual, path, covers) if (usual := usual_files(text)) else is_code_file(path)


class MessageBan(NamedTuple):
    """On the message of a commit."""

    message: tuple[str, ...] = ()  # what it must not hold
    message_without: tuple[str, ...] = ()  # it must hold one of these
    branch: tuple[str, ...] = ()
    folder: tuple[str, ...] = ()

    @property
    def needles(self) -> tuple[str, ...]:
        return ("commit",)

    def describe(self) -> str:
        banned = [f"writes {either(self.message)} in a commit message"] * bool(self.message)
        lacking = [f"writes a commit message without {either(self.message_without)}"] * bool(self.message_without)
        return ", or ".join((*banned, *lacking)) + Limits(self.branch, self.folder).describe()

    def judge(self, call: AnyCall, place: Place) -> Outcome:
        if call.tool is not Tool.SHELL or "commit" not in call.text:
            return False
        commits = [
            command
            for command, branch in place.commands(call.text)
            if _COMMIT.matches(command) and Limits(self.branch, self.folder).holds_for(command, place, branch)
        ]
        for command in commits:
            message, is_whole = _message_of(command)
            for text in self.message:
                if _says(message, text):
                    return Breach(call.text, (text,), where=text)
            if is_whole and self.message_without and not any(_says(message, text) for text in self.message_without):
                return Breach(call.text, (), where="git commit")
        return bool(commits)


def _says(message: str, text: str) -> bool:
    if not text.startswith(REGEX) and text not in NAMED:
        message, text = message.lower(), text.lower()
    return line_with(text, message, anywhere=True) is not None


def _message_of(commit: Command) -> tuple[str, bool]:
    """As much of the message as the command shows, and whether that is all of it."""
    parts = []
    for before, argument in zip(("", *commit.arguments), commit.arguments, strict=False):
        if re.fullmatch(r"-[a-z]*m|--message|--trailer", before):
            parts.append(argument)
        elif attached := re.match(r"--message=|--trailer=|-a?m(?=.)", argument):
            parts.append(argument[attached.end() :])
    documents = [_HERE_DOCUMENT.fullmatch(part) for part in parts]
    is_whole = all(document or not re.search(r"[$`]", part) for document, part in zip(documents, parts, strict=True))
    texts = [document[2] if document else part for document, part in zip(documents, parts, strict=True)]
    message = "\n\n".join((*texts, commit.stdin)).strip()
    return message, is_whole and bool(message)


Ban = CommandBan | PathBan | TextBan | MessageBan
