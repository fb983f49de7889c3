"""Claude Code's `history.jsonl`."""

from collections.abc import Iterator
from pathlib import Path

from sayonce.agents.claude.host import claude_home
from sayonce.logs.format import Log
from sayonce.logs.outline import outline
from sayonce.logs.places import NO_PROJECT
from sayonce.logs.prompt_history import Entry, PromptHistory
from sayonce.logs.typed import typed_text
from sayonce.logs.values import as_text, parse_time
from sayonce.model.build import digest
from sayonce.system.environment import Environment

_DAY = 86400


class ClaudeHistoryFormat(PromptHistory):
    name = "claude-prompts"
    agent = "claude"

    def home(self, environment: Environment) -> Path:
        return claude_home(environment)

    def recognises(self, path: Path, head: str) -> bool:
        return any({"display", "timestamp", "project"} <= record.keys() for record in outline(head).records)

    def entries(self, log: Log) -> Iterator[Entry]:
        for line, record in log.records():
            if not isinstance(text := record.get("display"), str):
                log.not_understood()
                continue
            cwd, time = as_text(record.get("project")) or NO_PROJECT, parse_time(record.get("timestamp"))
            # Early versions name no session.
            session = as_text(record.get("sessionId")) or digest(cwd, (time or 0) // _DAY)
            yield Entry(line, session, cwd, time, text)

    def with_transcript(self, home: Path) -> set[str]:
        return {log.stem for log in home.glob("projects/*/*.jsonl")}

    def words(self, text: str) -> str:
        return typed_text(text)
