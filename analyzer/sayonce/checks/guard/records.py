"""The file that lists a project's guards. The hook reads it on every call, so its settings never have to change."""

import json
from collections.abc import Iterable
from typing import NamedTuple

SCHEMA = 1
HOOK_MODULE = "sayonce.guard_hook"
CONFINED = "--in-project"  # for a hook that every project loads


class Guard(NamedTuple):
    id: str  # of the rule, when the guard was made
    rule: str
    agents: tuple[str, ...]
    needles: tuple[str, ...]  # a call with none of these in it passes without the checks being loaded


def encode_guards(project: str, guards: Iterable[Guard]) -> bytes:
    document = {
        "schema": SCHEMA,
        "project": project,
        "guards": [guard._asdict() for guard in guards],
        "hook": HOOK_MODULE,
    }
    return (json.dumps(document, indent=2) + "\n").encode()


def is_current(content: bytes) -> bool:
    """Whether the file was last written by a release whose hooks run `HOOK_MODULE`."""
    return f'"hook": "{HOOK_MODULE}"'.encode() in content


def decode_guards(content: bytes) -> tuple[str, list[Guard]]:
    """The project and its guards. Raises ValueError for a damaged file, or one from a later version."""
    try:
        document = json.loads(content)
        if document["schema"] != SCHEMA:
            raise ValueError(f"format {document['schema']}")
        guards = [
            Guard(str(one["id"]), str(one["rule"]), tuple(map(str, one["agents"])), tuple(map(str, one["needles"])))
            for one in document["guards"]
        ]
        return str(document["project"]), guards
    except (LookupError, TypeError) as error:
        raise ValueError("not a list of guards") from error
