"""How an agent's own commands install the plugin."""

from collections.abc import Sequence
from typing import NamedTuple


class PluginCommands(NamedTuple):
    steps: Sequence[Sequence[str]]  # the arguments of each; `{source}` stands for the plugin's folder
    note: str = "Restart any session that is open."
    answers: str = ""  # to questions that no flag settles
