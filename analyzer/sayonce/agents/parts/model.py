"""How an agent's own command asks its model: with no tools, memory or hooks, and no session saved."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from sayonce.system.environment import Environment

# In place of a coding agent's instructions, which are many times the size of a request.
SYSTEM_PROMPT = "Do what the message asks, and answer in the form that it asks for."


class Request(NamedTuple):
    program: str
    environment: Environment
    scratch: Path  # a private folder, which is deleted afterwards
    model: str  # empty for the host's cheap one
    schema: Mapping[str, Any] | None


class Invocation(NamedTuple):
    arguments: Sequence[str]  # the prompt comes on standard input
    variables: Mapping[str, str] = {}


class Reply(NamedTuple):
    text: str
    tokens: int | None = None  # sent and received, where the host reports them


class ModelCommand(NamedTuple):
    label: str  # as the person would type it
    vendor: str  # who gets the text
    unattended: bool  # whether it may be started when the person has not just asked for it
    prepare: Callable[[Request], Invocation]
    reply: Callable[[str], Reply]  # from its output; the text is empty where there is no answer
    complaints: Callable[[str, str], str]  # from its output and errors so far: its own words, never the model's
    attaches_files: bool = False  # whether it sends the file that an `@path` in the prompt names
    overhead: int = 1000  # about how many tokens it adds to each request


def json_objects(lines: Iterable[str]) -> Iterator[dict[str, Any]]:
    for line in lines:
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(line), dict):
                yield value


def link_into(folder: Path, files: Iterable[Path]) -> None:
    """Lend a scratch home the person's login. sayonce never opens it, and a renewal is written through the link."""
    folder.mkdir(exist_ok=True)
    for file in files:
        try:
            (folder / file.name).symlink_to(file)
        except OSError:  # Windows lets few users make one
            if file.is_file():
                (folder / file.name).hardlink_to(file)
