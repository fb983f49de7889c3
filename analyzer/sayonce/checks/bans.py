"""The things that a rule can forbid, and how each ban judges one tool call."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from sayonce.checks.commands import CommandPattern, invocation_of, working_folder
from sayonce.checks.compile.vocabulary import EVERYDAY_PROGRAMS, SPOKEN, rivals_of
from sayonce.checks.files import TEMPORARY, Act, Place, act_of, covers, effects, fixed_part, is_inside
from sayonce.checks.literals import Snippet, is_code_file
from sayonce.checks.outcome import EDITING, Breach, Outcome, commands_in
from sayonce.model.events import Event, Tool
from sayonce.text.launchers import is_runner
from sayonce.text.shell import Command, parse_commands

_COMMIT = CommandPattern("git commit", "git", ("commit",))
_AROUND_THE_PRODUCT = re.compile(r"(?:^|[/_.-])(?:tests?|specs?|e2e|scripts?|examples?|bench\w*|debug\w*)(?:[/_.-]|$)")


def _with_launchers(command: Command | None) -> Iterator[Command]:
    while command is not None:
        yield command
        command = command.launcher


def _either(texts: list[str]) -> str:
    return " or ".join(f"`{text}`" for text in texts)


@dataclass(frozen=True)
class CommandBan:
    banned: CommandPattern
    instead: tuple[CommandPattern, ...] = ()
    bare_only: bool = False  # fine through a runner such as `uv run`
    spare_flags: tuple[str, ...] = ()

    @property
    def needle(self) -> str:
        return self.banned.needle

    def describe(self) -> str:
        return f"runs `{self.banned.text}`" if self.banned.name else f"passes `{self.banned.text}` to a command"

    def judge(self, call: Event, place: Place) -> Outcome:
        if call.tool is not Tool.SHELL:
            return False
        script = call.text
        if not any(map(script.__contains__, self._needles)):
            return self._always_an_occasion
        if not any(pattern.may_be_in(script) for pattern in (self.banned, *self._near_misses)):
            return self._always_an_occasion
        commands = parse_commands(script)
        breaking = [command for command in commands if self._is_broken_by(command) and not _is_trial(command, place)]
        if breaking:
            harmless = all(invocation_of(command).only_asks for command in breaking)
            where = " ".join((breaking[0].name, *breaking[0].arguments[:1]))
            return Breach(script, _spoken_names(self.banned), harmless, where=where)
        return self._always_an_occasion or any(
            pattern.matches(command) for command in commands for pattern in self._near_misses
        )

    @cached_property
    def _always_an_occasion(self) -> bool:
        return self.banned.is_whole_program and self.banned.program in EVERYDAY_PROGRAMS and not self.instead

    @cached_property
    def _near_misses(self) -> tuple[CommandPattern, ...]:
        """The commands at which the agent could have broken the rule."""
        banned = self.banned
        near = [*self.instead, *(CommandPattern(rival, rival) for rival in rivals_of(banned.program))]
        if banned.flags == ("--no-verify",) and not banned.name:
            near += [CommandPattern("", "git", (word,)) for word in ("commit", "push")]
        elif banned.name and (banned.flags or banned.assignments or banned.branch):
            near.append(CommandPattern("", banned.name, banned.words[:1]))
        elif banned.words:
            near.append(CommandPattern("", banned.name, banned.words[:-1]))
        return tuple(near)

    @cached_property
    def _needles(self) -> frozenset[str]:
        return frozenset(pattern.needle for pattern in (self.banned, *self._near_misses))

    def _is_broken_by(self, command: Command) -> bool:
        if not self.banned.matches(command):
            return False
        invocation = invocation_of(command)
        if invocation.flags.intersection(self.spare_flags):
            return False
        if invocation.only_asks and not self.banned.is_whole_program and not _only_asks(self.banned):
            return False
        chain = list(_with_launchers(command))
        if self.bare_only and any(is_runner(launcher.program) for launcher in chain[1:]):
            return False
        return not any(self._is_replacement(link, pattern) for link in chain for pattern in self.instead)

    def _is_replacement(self, command: Command, pattern: CommandPattern) -> bool:
        if pattern.program == self.banned.program and pattern.name != self.banned.name and "/" not in pattern.name:
            return command.program != self.banned.name  # "python3, not python"
        is_wider = pattern.matches(_example(self.banned))  # "use bun, but never bun test"
        return not is_wider and pattern.matches(command)


def _spoken_names(banned: CommandPattern) -> tuple[str, ...]:
    """The words with which a person would ask for the command."""
    if banned.flags:
        written = [word for word in banned.text.split() if word.startswith("-")]
        return (*written, *(name for flag in banned.flags for name in SPOKEN.get(flag, (flag.removeprefix("--"),))))
    if banned.branch:
        return (banned.branch,)
    last = banned.words[-1] if banned.words else ""
    is_telling = last.isalpha() and (banned.program in ("git", "gh") or len(banned.words) > 1)
    return (banned.text, last, *SPOKEN.get(last, ())) if is_telling else (banned.text,)


def _is_trial(command: Command, place: Place) -> bool:
    """Whether it is a git command in a throwaway repository, which the project's rules are not about."""
    return command.program == "git" and place.locate(working_folder(command)).startswith(TEMPORARY)


def _example(pattern: CommandPattern) -> Command:
    return Command(pattern.name, (*pattern.words, *pattern.flags), assignments=pattern.assignments)


def _only_asks(pattern: CommandPattern) -> bool:
    return invocation_of(_example(pattern)).only_asks


@dataclass(frozen=True)
class PathBan:
    glob: str
    acts: tuple[Act, ...]

    @property
    def needle(self) -> str:
        return fixed_part(self.glob)

    def describe(self) -> str:
        verbs = [f"{act}s" for act in self.acts]
        return f"{', '.join(verbs[:-1])}{' or ' * (len(verbs) > 1)}{verbs[-1]} `{self.glob}`"

    def judge(self, call: Event, place: Place) -> Outcome:
        if call.tool is Tool.SHELL:
            if not any(needle in call.text or needle in place.cwd for needle in self._needles):
                return False
        elif act_of(call.tool) not in self.acts:
            return False
        relevant = [effect for effect in effects(call, place) if effect.act in self.acts]
        for effect in relevant:
            if covers(self.glob, effect.path):
                # People ask for a file by its name, and for one in `migrations/` by saying "a migration".
                last = self.glob.rstrip("/*").rpartition("/")[2]
                names = (effect.path.rpartition("/")[2], last.removesuffix("s"), *SPOKEN.get(last, ()))
                if call.tool is Tool.SHELL:
                    return Breach(call.text, names, where=self.needle)
                return Breach(f"{call.tool} {effect.path}", names)
        return bool(relevant)

    @cached_property
    def _needles(self) -> tuple[str, ...]:
        return self.needle, *["git"] * (Act.COMMIT in self.acts), *["rm "] * (self.acts == (Act.DELETE,))


@dataclass(frozen=True, slots=True)
class LiteralBan:
    snippet: Snippet
    files: tuple[str, ...] = ()  # where it is banned; if empty, in all code
    product_only: bool = False  # not in tests, scripts and examples
    instead: Snippet | None = None  # for an import, which only its replacement gives an occasion

    @property
    def needle(self) -> str:
        return "" if self.snippet.form == "emoji" else self.snippet.text

    def describe(self) -> str:
        verb = "imports" if self.snippet.form == "import" else "writes"
        files = self.files or self.snippet.usual_files
        where = "code" if not files or len(files) > 3 else "a file" if files == ("*",) else _either(list(files))
        return f"{verb} `{self.snippet.text}` in {where}"

    def judge(self, call: Event, place: Place) -> Outcome:
        if call.tool not in EDITING and not (call.tool is Tool.SHELL and self._may_be_written_by(call.text)):
            return False
        written = [effect for effect in effects(call, place) if effect.act is Act.EDIT and effect.text]
        covered = [effect for effect in written if self._applies_to(effect.path)]
        if call.tool in EDITING and len(covered) < len(written):
            return False  # a patch of several files: the log does not tell which got which line
        for effect in covered:
            if line := self.snippet.line_in(effect.text):
                where = effect.path if call.tool is Tool.SHELL else ", ".join(other.path for other in covered)
                return Breach(f"{where}: {line}", (self.snippet.text.strip("(.#/ "),), is_code=True)
        if self.snippet.form == "import":
            return any(self.instead and self.instead.line_in(effect.text) for effect in covered)
        return bool(covered)

    def _may_be_written_by(self, script: str) -> bool:
        if ">" not in script and "tee" not in script:
            return False
        return not script.isascii() if self.snippet.form == "emoji" else self.snippet.text.split()[-1] in script

    def _applies_to(self, path: str) -> bool:
        if not is_inside(path) or (self.product_only and _AROUND_THE_PRODUCT.search(path)):
            return False
        if self.files and not any(covers(glob, path) for glob in self.files):
            return False
        if any(glob.startswith("*") or "." in glob.rpartition("/")[2] for glob in self.files):
            return True
        usual = self.snippet.usual_files
        return any(covers(glob, path) for glob in usual) if usual else is_code_file(path)


@dataclass(frozen=True, slots=True)
class MessageBan:
    """Words that must stay out of commit messages."""

    snippet: Snippet

    @property
    def needle(self) -> str:
        return "commit"

    def describe(self) -> str:
        return f"writes `{self.snippet.text}` in a commit message"

    def judge(self, call: Event, place: Place) -> Outcome:
        commits = [command for command in commands_in(call, [self.needle]) if _COMMIT.matches(command)]
        folded = replace(self.snippet, text=self.snippet.text.lower())
        for command in commits:
            if folded.line_in("\n".join((*command.arguments, command.stdin)).lower()):
                return Breach(call.text, (self.snippet.text,), where=self.snippet.text)
        return bool(commits)


Ban = CommandBan | PathBan | LiteralBan | MessageBan
