"""The settings of `config.toml`."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from sayonce.system.errors import UserError
from sayonce.system.files import decode, read_for_writing, replace_file

Sensitivity = Literal["low", "medium", "high"]


@dataclass(frozen=True, slots=True)
class Config:
    sensitivity: Sensitivity = "medium"
    target: str = ""
    auto_accept: bool = False
    notices: bool = True
    include_headless: bool = False
    exclude: tuple[str, ...] = ()
    retention_days: int = 0
    escalation_mentions: int = 3
    cyclical_sessions: int = 3
    cyclical_days: int = 2
    reader: str | None = None  # None until the person has chosen
    read_by: dict[str, str] = field(default_factory=dict)  # for an agent, another whose model may read its turns
    daily_tokens: int = 300_000
    model: str = ""
    refine_command: tuple[str, ...] = ()
    refine_timeout: int = 180

    @property
    def sends_turns(self) -> bool:
        return self.reader not in (None, "offline")


_MINIMUM = {
    "retention_days": 0,
    "escalation_mentions": 2,
    "cyclical_sessions": 2,
    "cyclical_days": 1,
    "daily_tokens": 0,
    "refine_timeout": 1,
}


def load_config(path: Path) -> Config:
    """Read the settings; a missing file gives the defaults."""
    try:
        raw = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return Config()
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    import tomllib

    try:
        settings = tomllib.loads(decode(raw, "strict"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path} is not valid TOML: {error}") from error
    return _validate(settings, path) if settings else Config()


def save_settings(path: Path, settings: dict[str, Any]) -> Config:
    """Change these settings, and leave the rest of the file as it is. A table gains the entries."""
    import tomlkit

    before = read_for_writing(path)
    document = tomlkit.parse(decode(before or b"", "strict"))
    for name, value in settings.items():
        if isinstance(value, dict):
            document.setdefault(name, tomlkit.inline_table()).update(value)
        else:
            document[name] = value
    config = _validate(document.unwrap(), path)
    replace_file(path, document.as_string().encode(), before)
    return config


def _validate(settings: dict[str, Any], path: Path) -> Config:
    # Imported here because pydantic costs more to load than a run with nothing new takes.
    from pydantic import TypeAdapter, ValidationError

    types: dict[str, Any] = {setting.name: setting.type for setting in fields(Config)}
    values = {}
    for name, value in settings.items():
        if name not in types:
            raise UserError(f"{path}: unknown setting {name!r}; the settings are {', '.join(types)}")
        if isinstance(value, str) and types[name] == tuple[str, ...]:
            raise UserError(f'{path}: {name}: should be a list, such as ["one", "two"]')
        try:
            given = tuple(value) if isinstance(value, list) else value
            values[name] = TypeAdapter(types[name]).validate_python(given, strict=True)
        except ValidationError as error:
            raise UserError(f"{path}: {name}: {error.errors()[0]['msg'].lower()}") from error
        if name in ("target", "model") and "\0" in value:
            raise UserError(f"{path}: {name}: should be the name of a {'file' if name == 'target' else name}")
        if name in _MINIMUM and value < _MINIMUM[name]:
            raise UserError(f"{path}: {name}: should be at least {_MINIMUM[name]}")
    return Config(**values)
