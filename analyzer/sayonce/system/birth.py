"""When a file or folder came to be on its file system. A rename keeps that time, and no copy does."""

import os
import struct
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

# See statx(2).
_AT_FDCWD = -100
_STATX_BTIME = 0x800
_STATX = struct.Struct("I76xqI164x")  # the mask, and the birth time's seconds and nanoseconds


def birth_time(path: Path) -> float:
    """Zero where the file is missing, or the system does not tell."""
    with suppress(OSError, ValueError, AttributeError, ImportError):
        if sys.platform == "linux":
            return _statx_birth_time(path)
        status = os.stat(path)
        return float(getattr(status, "st_birthtime", status.st_ctime if os.name == "nt" else 0))
    return 0


def _statx_birth_time(path: Path) -> float:
    """Python's own `stat` has no birth time on Linux."""
    import ctypes

    answer = ctypes.create_string_buffer(_STATX.size)
    _libc().statx(_AT_FDCWD, os.fsencode(path), 0, _STATX_BTIME, answer)
    mask, seconds, nanoseconds = _STATX.unpack(answer.raw)
    return float(seconds + nanoseconds / 1e9) if mask & _STATX_BTIME else 0


@cache
def _libc() -> Any:
    import ctypes

    return ctypes.CDLL(None)
