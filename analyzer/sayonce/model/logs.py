"""What is known about a log, and how far it has been read."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Cursor:
    offset: int = 0
    line: int = 0
    skipped: int = 0  # damaged lines before the offset
    fingerprint: str = ""  # tells whether the bytes already read are still the same
    state: dict[str, Any] = field(default_factory=dict)  # the format's own notes


@dataclass(frozen=True, slots=True)
class KnownFile:
    """What the last look at a file found."""

    stamp: str = ""  # changes whenever the file does
    format: str = ""  # empty if it is no log
    skipped: int = 0
    passed: tuple[str, ...] = ()  # the working folders of its sessions that were not stored
    not_understood: int = 0  # user records of a shape that its format does not know
    mute: bool = False  # it seems to hold a conversation, but gave no event


@dataclass(frozen=True, slots=True)
class SessionFacts:
    """What is stored about a session besides its events."""

    name: str
    agent: str
    cwd: str
    home: str
    project: str
    headless: bool
    rendering: bool
