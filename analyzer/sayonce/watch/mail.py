"""Leave lines for the plugin's hooks to show, as files: a hook cannot wait for the package or the store."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from sayonce.system.environment import Environment
from sayonce.system.files import write_private

_KEPT_SECONDS = 30 * 86400


@dataclass(frozen=True, slots=True)
class Box:
    folder: Path

    @classmethod
    def for_anyone(cls, environment: Environment) -> "Box":
        """Its lines are shown in whichever session the person is next in."""
        return cls(environment.state_folder / "hooks" / "mail" / "notes")

    @classmethod
    def of_session(cls, environment: Environment, session: str) -> "Box":
        return cls(cls.for_anyone(environment).folder.with_name(session.encode().hex()[:200]))

    def open(self) -> None:
        """The hooks show nothing in a session whose box is not open."""
        if not self.folder.is_dir():
            for old in self.folder.parent.glob("[0-9a-f]*/"):
                if time.time() - old.stat().st_mtime > _KEPT_SECONDS:
                    shutil.rmtree(old, ignore_errors=True)
            self.folder.mkdir(0o700, parents=True, exist_ok=True)

    def tell_person(self, name: str, line: str) -> None:
        self._leave(f"{name}.line", f"sayonce: {line}")

    def tell_agent(self, name: str, text: str) -> None:
        self._leave(f"{name}.context", f"<sayonce-rule>\n{text}\n</sayonce-rule>")

    def was_shown(self, name: str) -> bool:
        return (self.folder / f"{name}.seen").exists()

    def holds(self, name: str) -> bool:
        return any(self.folder.glob(f"{name}.*"))

    def withdraw(self, name: str) -> None:
        for file in self.folder.glob(f"{name}.*"):
            file.unlink(missing_ok=True)

    def _leave(self, name: str, text: str) -> None:
        self.open()
        write_private(self.folder / name, text.encode(errors="replace"))
