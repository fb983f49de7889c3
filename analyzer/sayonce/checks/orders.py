"""The check for "run X before Y"."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from sayonce.checks.commands import CommandPattern, invocation_of, working_folder
from sayonce.checks.compile.vocabulary import CHORES, EVERYDAY_PROGRAMS, rivals_of
from sayonce.checks.files import Place, effects, is_inside
from sayonce.checks.literals import is_code_file
from sayonce.checks.outcome import EDITING, Breach, Outcome, commands_in
from sayonce.model.events import Event, Tool
from sayonce.text.launchers import is_runner
from sayonce.text.shell import Command


class Step(StrEnum):
    """Where a session stands with the command that must come first."""

    UNSEEN = "unseen"  # it has not run, and nothing was edited
    DUE = "due"  # code was changed since it ran
    CLEAR = "clear"  # it has run, or only documents were changed


@dataclass(frozen=True)
class Order:
    """`first` must have run, since the last change to the code, by the time that `then` runs."""

    first: CommandPattern | str  # a command, or the name of a chore such as "tests" that many commands do
    then: CommandPattern

    def describe(self) -> str:
        first = f"the {self.first}" if isinstance(self.first, str) else f"`{self.first.text}`"
        return f"runs `{self.then.text}` without having run {first} since it last changed code"

    def advance(self, call: Event, place: Place, step: Step) -> tuple[Outcome, Step]:
        """Judge the call, and tell where the session stands after it. One omission is one violation."""
        if call.tool in EDITING:
            changed = [effect.path for effect in effects(call, place) if is_inside(effect.path)]
            if any(map(is_code_file, changed)):
                return False, Step.DUE
            return False, Step.CLEAR if changed and step is Step.UNSEEN else step
        if call.tool is not Tool.SHELL or (step is Step.CLEAR and not self.then.may_be_in(call.text)):
            return False, step
        outcome: Outcome = False
        name = self._name
        for command in commands_in(call, [self.then.needle, "" if isinstance(self.first, str) else name]):
            if self._is_first(command):
                step = Step.CLEAR
            elif self._is_then(command, place):
                if step is not Step.CLEAR:
                    outcome = Breach(call.text, (name.removesuffix("s"),), omission=True, where=self.then.text)
                outcome, step = outcome or True, Step.CLEAR
        return outcome, step

    @cached_property
    def _name(self) -> str:
        """What a person would call the first step."""
        return self.first if isinstance(self.first, str) else (self.first.program, *_subcommands(self.first))[-1]

    def _is_then(self, command: Command, place: Place) -> bool:
        return (
            self.then.matches(command)
            and not invocation_of(command).only_asks
            and is_inside(place.locate(working_folder(command)))
        )

    def _is_first(self, command: Command) -> bool:
        """Generous on purpose: other flags, another path or another runner still show that the step was taken."""
        ran, first = invocation_of(command), self.first
        if ran.program in EVERYDAY_PROGRAMS or ran.program in ("git", "gh"):
            return not isinstance(first, str) and first.matches(command)
        if isinstance(first, str):
            return bool(re.search(CHORES[first], " ".join((command.program, *ran.words[:8]))))
        words = _subcommands(first)
        if ran.program == first.program or (words and ran.program in rivals_of(first.program)):
            return all(word in ran.words for word in words)
        return is_runner(first.program) and words[:1] == [ran.program]


def _subcommands(pattern: CommandPattern) -> list[str]:
    return [word for word in pattern.words if word not in ("run", ".") and "/" not in word]
