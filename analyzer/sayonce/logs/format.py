"""The protocol that every log format meets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from sayonce.model.events import Event
from sayonce.system.environment import Environment


@dataclass(slots=True)
class Transcript:
    """The events of one conversation that a read found, in order and not yet redacted."""

    id: str  # the agent's own session id; where it has none, one that stays the same from read to read
    cwd: str = ""  # empty where the log does not tell
    events: list[Event] = field(default_factory=list)
    headless: bool = False  # driven by a script or another agent
    rendering: bool = False  # a copy made from another agent's log, which wins where both are present
    retracted: list[str] = field(default_factory=list)  # native ids of events from earlier reads that no longer count
    client: str = ""  # its version, where what the agent loads depends on that


class Log(Protocol):
    """An open log: decoded, unpacked, and placed at the cursor. Line numbers count from 1."""

    path: Path
    state: dict[str, Any]  # a format's own notes, as JSON; handed back when an appended log is read on

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line of text, without its ending."""

    def records(self, ignore: Callable[[bytes], object] | None = None) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each JSON Lines object, bar those whose bytes `ignore` accepts. Damaged lines are skipped and counted."""

    def document(self) -> Any:
        """The whole log as one JSON value; of a damaged one, what comes before the damage, or None."""

    def items(self) -> Iterator[Any]:
        """The items of a top-level JSON array, one at a time, however large the log."""

    def skip(self) -> None:
        """Count a line or record that the format found damaged."""

    def not_understood(self) -> None:
        """Count a record that is the user's but has a shape that the format does not know, so may hide typed words.

        `analyze` and `doctor` warn of these. A known kind with no words, such as a tool result or an image, is not one.
        """


class Format(Protocol):
    name: str  # of the format, such as "gemini-jsonl"
    agent: str  # what `--agent` calls it, such as "gemini"
    appends: bool  # whether the log only grows, so that a read can go on from a cursor

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        """Where such logs lie by default, whether or not the folders exist."""

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        """The logs in those folders that may belong to `project`, or all of them."""

    def recognises(self, path: Path, head: str) -> bool:
        """Whether a file that starts with `head` is in this format."""

    def read(self, log: Log) -> Iterator[Transcript]: ...


@runtime_checkable
class Locator(Protocol):
    """A format that can place a log from its first bytes, so that other projects' logs need not be read."""

    def cwd_in(self, head: str) -> str:
        """The working folder of the log's session; empty if `head` does not tell."""
