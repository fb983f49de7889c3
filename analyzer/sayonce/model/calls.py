"""A tool call. It stands apart from `events`, which takes too long to import for the guards' hook."""

from enum import StrEnum
from typing import Literal, NamedTuple

Shape = Literal["shell", "read", "write", "edit", "delete", "patch"]  # in which hosts tell a hook of a call


class Tool(StrEnum):
    SHELL = "shell"
    READ = "read"
    SEARCH = "search"
    EDIT = "edit"
    WRITE = "write"
    WEB = "web"
    TASK = "task"
    OTHER = "other"


class Call(NamedTuple):
    """The fields of a CALL event."""

    tool: Tool
    text: str
    paths: tuple[str, ...] = ()
    replaced: str = ""
