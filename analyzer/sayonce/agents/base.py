"""What sayonce knows of one agent."""

from dataclasses import dataclass

from sayonce.logs.format import Format


@dataclass(frozen=True, slots=True)
class Agent:
    name: str
    formats: tuple[Format, ...]
