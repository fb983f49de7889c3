"""The home folder, variables and platform that every default location follows from."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True, eq=False)
class Environment:
    home: Path
    variables: Mapping[str, str]
    platform: str = sys.platform

    @classmethod
    def current(cls) -> "Environment":
        return cls(Path.home(), dict(os.environ))

    def folder(self, variable: str, default: Path) -> Path:
        """The folder that `variable` names, or `default` where it is unset or empty."""
        value = self.variables.get(variable)
        if not value:
            return default
        if value == "~" or value.startswith(("~/", "~\\")):
            return self.home / value[2:]
        return Path(value).absolute()

    @property
    def state_folder(self) -> Path:
        if self.variables.get("SAYONCE_HOME"):
            return self.folder("SAYONCE_HOME", self.home)
        import platformdirs

        return platformdirs.user_data_path("sayonce", appauthor=False)

    @property
    def demo_project(self) -> Path:
        return self.state_folder.resolve() / "demo"

    @property
    def report_folder(self) -> Path:
        return self.state_folder / "reports"

    @property
    def guards_folder(self) -> Path:
        return self.config_file.parent / "guards"

    @property
    def config_file(self) -> Path:
        if self.variables.get("SAYONCE_HOME"):
            return self.state_folder / "config.toml"
        import platformdirs

        return platformdirs.user_config_path("sayonce", appauthor=False) / "config.toml"
