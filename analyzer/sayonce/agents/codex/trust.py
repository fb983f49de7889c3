"""Whether Codex still trusts the guards' hook. An approval holds hashes of what was approved, and lapses with them.

They are worked out as in Codex's `hooks/src/engine/discovery.rs` and `plugin_fingerprint.rs`.
"""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from sayonce.system.files import read_text

_SCRIPT = "scripts/guard.py"
_DEFAULTS = {"timeout": 600, "async": False}


def trusts_plugin(home: Path, approvals: Mapping[str, Any]) -> bool:
    """Any change to its folder, such as an update, ends the approval. Older releases of Codex keep no hash of that."""
    for script in home.glob(f"plugins/cache/*/sayonce/*/{_SCRIPT}"):
        folder = script.parents[1]
        with suppress(OSError, LookupError, TypeError):
            approval = approvals[f"sayonce@{folder.parents[1].name}:hooks/codex.json:pre_tool_use:0:0"]
            content = _hash(b"".join([b"codex-plugin-bundle-v1", *_entries(folder, "")]))
            if _is_given(approval) and approval.get("trusted_content_hash", content) == content:
                return True
    return False


def trusts_settings(home: Path, approvals: Mapping[str, Any]) -> bool:
    """An approval goes by the hook's place in hooks.json, so it ends when one before it comes or goes."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        for group_number, group in enumerate(json.loads(read_text(home / "hooks.json"))["hooks"]["PreToolUse"]):
            for number, hook in enumerate(group.get("hooks", ())):
                declared = group | {"event_name": "pre_tool_use", "hooks": [_DEFAULTS | hook]}
                wanted = _hash(json.dumps(declared, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode())
                place = f"hooks.json:pre_tool_use:{group_number}:{number}"
                here = (approvals.get(str(folder / place), {}) for folder in (home, home.resolve()))
                if _SCRIPT in hook.get("command", "") and any(_is_given(one, wanted) for one in here):
                    return True
    return False


def _is_given(approval: Any, wanted: str = "") -> bool:
    return "trusted_hash" in approval and approval.get("enabled", True) and wanted in ("", approval["trusted_hash"])


def _hash(content: bytes) -> str:
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def _entries(top: Path, name: str) -> Iterator[bytes]:
    yield _sized(os.fsencode(name))
    if not (top / name).is_dir():
        yield b"file" + _sized((top / name).read_bytes())
        return
    yield b"directory"
    for child in sorted(os.listdir(top / name), key=os.fsencode):
        if child not in ("__pycache__", ".venv") and not child.endswith((".pyc", ".egg-info")):
            yield from _entries(top, os.path.join(name, child))


def _sized(content: bytes) -> bytes:
    return len(content).to_bytes(8, "little") + content
