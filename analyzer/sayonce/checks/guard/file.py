"""Read a file of guards and shared rejections. It may come from anyone, so all that it can do is refuse."""

import os
import re
import stat
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from sayonce.checks.check import Check
from sayonce.checks.form import from_data
from sayonce.checks.patterns import REGEX

MAX_BYTES = 256 * 1024
MAX_GUARDS = 200
MAX_RULE_LENGTH = 2000
_COMMANDS, _PATHS = ("run", "allow", "first"), ("path", "files", "folder", "changed")
# Valid values that would never fit what their writer meant: the keys, what shows it, and the advice.
_SLIPS = (
    (_COMMANDS, r"^[^'\"]*(?:, |`)|^\w+(?:,| or )", "write one bare command, or a list of them"),
    (_COMMANDS, r"^re:|[\w:]\*$", "a command takes no pattern, and fits whatever arguments follow it"),
    (("branch",), r"[,|\s]", "write one name, or a list of them"),
    (("branch",), r"^!?(?:origin|refs/heads)/", "write the branch's own name"),
    (_PATHS, r", |^\s|\s$", "write one path, or a list of them"),
    (_PATHS, r"\\|\*\.\w*\[", "a path is written with `/`, and its choices as `{a,b}`"),
)


class Guard(NamedTuple):
    rule: str
    check: Check
    agents: tuple[str, ...] = ()  # empty for all
    draft: bool = False  # it does not act until `sayonce guard` has shown its replay
    file: str = ""
    number: int = 0  # among the file's guards, from 0

    def acts_in(self, agent: str) -> bool:
        return not self.draft and agent in (self.agents or (agent,))


class Contents(NamedTuple):
    guards: list[Guard]
    rejected: list[str]
    problems: list[str]  # each names the file, and says what does not act


def read_file(file: str) -> Contents:
    """One faulty entry leaves the others in force."""
    try:
        document = parse(_read(file))
    except (FileNotFoundError, NotADirectoryError):
        return Contents([], [], [])
    except (OSError, ValueError) as error:
        return Contents([], [], [f"none of the guards in {file} acts: {getattr(error, 'strerror', error)}"])
    contents = Contents([], [], [])
    for kind, entries in document.items():
        if kind not in ("guard", "rejected") or not isinstance(entries, list):
            contents.problems.append(f"{file}: {kind[:40]!r} is ignored, as it is no [[guard]] or [[rejected]]")
            continue
        for number, entry in enumerate(entries):
            try:
                if kind == "rejected":
                    contents.rejected.append(_rule(entry))
                elif number < MAX_GUARDS:
                    contents.guards.append(guard := _guard(entry, file, number))
                    contents.problems.extend(f"guard {number + 1} in {file}: {slip}" for slip in _slips(guard.check))
            except ValueError as error:
                contents.problems.append(f"{kind} {number + 1} in {file} does not act: {error}")
        if kind == "guard" and len(entries) > MAX_GUARDS:
            contents.problems.append(f"only the first {MAX_GUARDS} guards in {file} act")
    return contents


def parse(content: bytes) -> dict[str, Any]:
    """Raises ValueError, with words to follow a colon."""
    if len(content) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES // 1024} KB")
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("it is not saved as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not valid TOML ({error})") from None


def _read(file: str) -> bytes:
    if not stat.S_ISREG(os.lstat(file).st_mode):  # a repository's link could lead to any file or device
        raise ValueError("it is a link, or not a file")
    with open(file, "rb") as stream:
        return stream.read(MAX_BYTES + 1)


def _rule(entry: Any) -> str:
    rule = entry.get("rule") if isinstance(entry, dict) else None
    if not isinstance(rule, str) or not 0 < len(rule.strip()) <= MAX_RULE_LENGTH:
        raise ValueError(f"it needs `rule`, a text of at most {MAX_RULE_LENGTH} characters")
    return rule


def _guard(entry: Any, file: str, number: int) -> Guard:
    rule, agents, draft = _rule(entry), entry.get("agents", []), entry.get("draft", False)
    agents = [agents] if isinstance(agents, str) else agents
    if not isinstance(agents, list) or not all(isinstance(agent, str) for agent in agents):
        raise ValueError("`agents` must be a list of names")
    if not isinstance(draft, bool):
        raise ValueError("`draft` must be true or false")
    if not isinstance(entry.get("ban"), list):
        raise ValueError("its check must stand under a heading [[guard.ban]], with double brackets")
    check = from_data({key: value for key, value in entry.items() if key not in ("rule", "agents", "draft")})
    return Guard(rule, check, tuple(map(str.lower, agents)), draft, file, number)


def _slips(check: Check) -> Iterator[str]:
    for part in (*check.bans, *check.orders):
        for key, values in part._asdict().items():
            for text in values if isinstance(values, tuple) else ():
                is_regex = key not in _COMMANDS and text.removeprefix("!").startswith(REGEX)
                for keys, sign, advice in _SLIPS:
                    if key in keys and not is_regex and re.search(sign, text):
                        yield f"`{key}` = {text[:60]!r} is unlikely to fit any call; {advice}"
