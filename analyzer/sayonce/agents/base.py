"""What sayonce knows of one agent. A part that is missing is not supported."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from sayonce.agents.parts.guard import GuardHook
    from sayonce.agents.parts.memory import MemoryPlaces
    from sayonce.agents.parts.model import ModelCommand
    from sayonce.logs.format import Format


class PluginCommands(NamedTuple):
    """How an agent's own commands install the plugin."""

    steps: Sequence[Sequence[str]]  # the arguments of each; `{source}` stands for the plugin's folder
    note: str = "Restart any session that is open."
    answers: str = ""  # to questions that no flag settles


class Agent(NamedTuple):
    name: str  # what `--agent` calls it
    formats: "Iterable[Format]"
    title: str = ""  # what people call it
    memory: "MemoryPlaces | None" = None
    guard: "GuardHook | None" = None
    model: "ModelCommand | None" = None
    plugin: PluginCommands | None = None
    folder_variables: tuple[str, ...] = ()  # those that move its files
    key_files: tuple[str, ...] = ()  # patterns for the names of its own files of keys, which are never opened


class FormatsOf:
    """The `FORMATS` of a module that is imported on first use, since the guards' hook reads no log."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __iter__(self) -> "Iterator[Format]":
        yield from import_module(self._module).FORMATS
