"""Give the package its dependencies. No environment marker tells musl from glibc, so the build has to."""

import os
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import platform_tags


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        is_portable = os.environ.get("SAYONCE_PORTABLE") == "1" or any("musllinux" in tag for tag in platform_tags())
        metadata["dependencies"] = self.config["dependencies"] + ([] if is_portable else self.config["not-portable"])
