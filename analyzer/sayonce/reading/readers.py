"""The readers that the `reader` setting can name."""

from functools import cache, partial
from importlib import import_module

from sayonce.history.workspace import Workspace
from sayonce.reading.base import Readers

# Each is `module:function`, of a workspace, whether the person is there, and an agent's name. It gives the `Reader`
# of that agent's turns, or None to leave them to the offline reader.
READERS = {
    "agent": "sayonce.reading.llm.reader:agents_model",
    "command": "sayonce.reading.llm.reader:configured_command",
}


def readers_named(name: str, workspace: Workspace, *, attended: bool) -> Readers:
    module, _, function = READERS[name].partition(":")
    return cache(partial(getattr(import_module(module), function), workspace, attended))
