"""A line of a memory file that no longer holds."""

from dataclasses import dataclass

STALE_VERSION = 1  # raise it when the same files would give other lines


@dataclass(frozen=True, slots=True)
class StaleLine:
    old: str
    line: int
    new: str | None  # empty to remove it; None where the person has to word it
    reasons: tuple[str, ...] = ()
    witnesses: tuple[str, ...] = ()  # the paths at which what it names would come back
