"""What the formats of downloaded files have in common."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from sayonce.logs.format import Log
from sayonce.system.environment import Environment


class ExportFormat:
    """Reads files that have no default place, and so are always given by path."""

    appends = False

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        return []

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        return iter(())


def conversations(log: Log, key: str, kind: type) -> Iterator[dict[str, Any]]:
    """The items of an export that hold their messages under `key`, one in memory at a time."""
    for item in log.items():
        if isinstance(item, dict) and isinstance(item.get(key), kind):
            yield item
        else:
            log.skip()


def branch(parents: Mapping[str, object], leaf: str) -> list[str]:
    """The ids from the root of a tree to `leaf`, or to the newest node. A root's parent is None.

    `parents` is in order of time. Where a link is broken, the node just before stands in for the parent.
    """
    earlier = {later: before for before, later in pairwise(parents)}
    path: dict[str, None] = {}
    id = leaf if leaf in parents else next(reversed(list(parents)), None)
    while id is not None and id not in path:
        path[id] = None
        parent = parents[id]
        if parent is None:
            break
        id = parent if isinstance(parent, str) and parent in parents else earlier.get(id)
    return list(reversed(path))
