"""An agent's list of every prompt that was typed, which outlives the transcripts."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sayonce.logs.format import Log, Transcript
from sayonce.logs.typed import is_typed_command
from sayonce.model.build import digest
from sayonce.model.events import Event, EventKind
from sayonce.system.environment import Environment

_PLACEHOLDER = re.compile(r"\[(?:Pasted text #\d|Pasted Content \d|\.\.\.Truncated text #\d)[^\]\n]{0,40}\] ?")


class Entry(NamedTuple):
    line: int
    session: str
    cwd: str
    time: float | None
    text: str


class PromptHistory:
    """Its sessions only stand in for those whose transcript is gone, and they stay when the agent trims the list."""

    appends = True

    def home(self, environment: Environment) -> Path:
        raise NotImplementedError

    def entries(self, log: Log) -> Iterable[Entry]:
        raise NotImplementedError

    def with_transcript(self, home: Path) -> set[str]:
        raise NotImplementedError

    def words(self, text: str) -> str:
        raise NotImplementedError

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        return []  # the agent's whole home is no place to watch

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        return filter(Path.is_file, [self.home(environment) / "history.jsonl"])

    def read(self, log: Log) -> Iterator[Transcript]:
        """A session that has its transcript comes empty, so that its folder is noted if it is another project's."""
        covered = self.with_transcript(log.path.parent)
        sessions: dict[str, Transcript] = {}
        for line, id, cwd, time, text in self.entries(log):
            if id not in sessions:
                sessions[id] = Transcript(id, cwd, rendering=True)
            if id in covered or is_typed_command(text.lstrip()):
                continue
            if words := self.words(_PLACEHOLDER.sub("", text)):
                sessions[id].events.append(Event(EventKind.HUMAN, line, time, words, digest(time, words, size=6)))
        yield from sessions.values()
