"""The check for "run X before Y"."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from sayonce.checks.bans import Limits, either, patterns_of, selection
from sayonce.checks.commands import CommandPattern, Invocation, invocation_of
from sayonce.checks.files import effects
from sayonce.checks.literals import is_code_file
from sayonce.checks.outcome import EDITING, AnyCall, Breach, Outcome
from sayonce.checks.patterns import covers, is_inside, names_a_kind, selects
from sayonce.checks.place import Place
from sayonce.checks.vocabulary import CHORES, EVERYDAY_PROGRAMS, rivals_of
from sayonce.model.calls import Tool
from sayonce.text.launchers import is_runner
from sayonce.text.shell import Command


class Step(StrEnum):
    """Where a session stands with the command that must come first."""

    UNSEEN = "unseen"  # it has not run, and nothing was edited
    DUE = "due"  # code was changed since it ran
    CLEAR = "clear"  # it has run, or only documents were changed


class Order(NamedTuple):
    """One of `first` must have run, since the last change to the code, by the time that one of `run` does."""

    run: tuple[str, ...]
    first: tuple[str, ...]  # commands, or chores such as `<tests>` that many commands do
    changed: tuple[str, ...] = ()  # only a change to these files makes it due
    branch: tuple[str, ...] = ()
    folder: tuple[str, ...] = ()

    def describe(self) -> str:
        first = " or ".join(f"the {step[1:-1]}" if step in CHORES else f"`{step}`" for step in self.first)
        changed, limits = selection(self.changed, "code"), Limits(self.branch, self.folder).describe()
        return f"runs {either(self.run)}{limits} without having run {first} since it last changed {changed}"

    def advance(self, call: AnyCall, place: Place, step: Step) -> tuple[Outcome, Step]:
        """Judge the call, and tell where the session stands after it. One omission is one violation."""
        if step is Step.UNSEEN and self.changed:
            step = Step.CLEAR
        if call.tool in EDITING:
            changed = [effect.path for effect in effects(call, place) if is_inside(effect.path)]
            if any(map(self._makes_due, changed)):
                return False, Step.DUE
            return False, Step.CLEAR if changed and step is Step.UNSEEN else step
        if call.tool is not Tool.SHELL or not self._may_matter(call.text, step):
            return False, step
        outcome: Outcome = False
        limits = Limits(self.branch, self.folder)
        for command, branch in place.commands(call.text):
            if self._is_first(command):
                step = Step.CLEAR
            elif (then := self._matching(command, place)) and limits.holds_for(command, place, branch):
                if step is not Step.CLEAR:
                    names = tuple(name.removesuffix("s") for name in _names(self.first))
                    outcome = Breach(call.text, names, omission=True, where=then.text)
                outcome, step = outcome or True, Step.CLEAR
        return outcome, step

    def _makes_due(self, path: str) -> bool:
        return selects(self.changed, path, covers) and (names_a_kind(self.changed) or is_code_file(path))

    def _may_matter(self, script: str, step: Step) -> bool:
        if any(pattern.may_be_in(script) for pattern in patterns_of(self.run)):
            return True
        is_chore = any(first in CHORES for first in self.first)
        return step is not Step.CLEAR and (is_chore or any(name in script for name in _names(self.first)))

    def _matching(self, command: Command, place: Place) -> CommandPattern | None:
        if invocation_of(command).only_asks or not is_inside(place.folder_of(command)):
            return None
        return next((pattern for pattern in patterns_of(self.run) if pattern.matches(command)), None)

    def _is_first(self, command: Command) -> bool:
        """Generous on purpose: other flags, another path or another runner still show that the step was taken."""
        ran, patterns = invocation_of(command), patterns_of(self.first)
        if ran.program in EVERYDAY_PROGRAMS or ran.program in ("git", "gh"):
            return any(first.matches(command) for first in patterns)
        said = " ".join((command.program, *ran.words[:8]))
        if any(re.search(CHORES[first], said) for first in self.first if first in CHORES):
            return True
        return any(_is_like(first, ran) for first in patterns)


@lru_cache(maxsize=256)
def _names(steps: tuple[str, ...]) -> tuple[str, ...]:
    """What a person would call the first step."""
    chores = (first[1:-1] for first in steps if first in CHORES)
    return *chores, *((first.program, *_subcommands(first))[-1] for first in patterns_of(steps))


def _is_like(first: CommandPattern, ran: Invocation) -> bool:
    words = _subcommands(first)
    if ran.program == first.program or (words and ran.program in rivals_of(first.program)):
        return all(word in ran.words for word in words)
    return is_runner(first.program) and words[:1] == [ran.program]


def _subcommands(pattern: CommandPattern) -> list[str]:
    return [word for word in pattern.words if word not in ("run", ".") and "/" not in word]
