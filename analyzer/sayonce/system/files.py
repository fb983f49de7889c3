"""Change a file of the user's so that it is always wholly old or wholly new.

before = read_for_writing(path)
replace_file(path, change(before), expected=before)
"""

import glob
import os
import shutil
import stat
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from sayonce.memory.files import MAX_FILE_SIZE, real_path
from sayonce.system.errors import UserError

_TEMPORARY = ".sayonce-tmp"


class FileChanged(UserError):
    """Someone else changed the file after it was read. Nothing was written."""


def read_for_writing(path: Path) -> bytes | None:
    """The bytes of the file that `path` leads to, or None if there is none yet. Refuses what is unsafe to replace."""
    real = real_path(path)
    try:
        for step in (path, *path.parents):
            if step.is_symlink() and not step.exists():
                raise UserError(f"{step} is a link that leads nowhere; mend or remove it")
        _check_folder(real)
        if not real.exists():
            return None
        _check_file(real)
        return real.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {real}: {error.strerror}") from error


def replace_file(path: Path, content: bytes | None, expected: bytes | None) -> None:
    """Give the file that `path` leads to this content, provided that it still holds `expected`.

    None stands for no file, so this also creates and deletes. Links, the mode and the owner are kept.
    """
    real = real_path(path)
    folders = missing_folders(real)
    temporary = real.with_name(f".{real.name}.{os.getpid()}{_TEMPORARY}")
    try:
        if content is not None:
            real.parent.mkdir(parents=True, exist_ok=True)
            _write_like(real, temporary, content)
        if read_for_writing(path) != expected:
            raise FileChanged(f"{real} changed while sayonce was writing to it; nothing was written, so try again")
        if content is None:
            real.unlink(missing_ok=True)
        else:
            os.replace(temporary, real)
    except OSError as error:
        raise UserError(f"cannot write {real}: {error.strerror}; the file is unchanged") from error
    finally:
        with suppress(OSError):
            temporary.unlink()
        remove_empty_folders(real, folders)
    _flush_folder(real.parent)


def fingerprint(content: bytes | None) -> str:
    return "" if content is None else sha256(content).hexdigest()


def missing_folders(path: Path) -> int:
    return sum(not os.path.exists(parent) for parent in path.parents)


def remove_empty_folders(path: Path, count: int) -> None:
    """Remove up to `count` parents of `path`, as long as they are empty."""
    with suppress(OSError):
        for parent in path.parents[:count]:
            if parent.exists():
                parent.rmdir()


def remove_leftovers(path: Path) -> None:
    """Remove the temporary files that a killed write to `path` left behind."""
    with suppress(OSError):
        for leftover in path.parent.glob(f".{glob.escape(path.name)}.*{_TEMPORARY}"):
            leftover.unlink()


def _check_folder(real: Path) -> None:
    folder = next(parent for parent in (*real.parents, real) if parent.exists())
    if not folder.is_dir():
        raise UserError(f"cannot write {real}: {folder} is not a folder")
    if _is_read_only(folder):
        raise UserError(f"cannot write {real}: the folder {folder} is read-only")


def _check_file(real: Path) -> None:
    status = real.stat()
    if not stat.S_ISREG(status.st_mode):
        raise UserError(f"{real} is not a regular file")
    if _is_read_only(real):
        raise UserError(f"{real} is read-only; make it writable or choose another file")
    if status.st_nlink > 1:
        raise UserError(f"{real} has hard links, which a safe write would split; use symbolic links instead")
    if status.st_size > MAX_FILE_SIZE:
        raise UserError(f"{real} is too large to be edited ({status.st_size:,} bytes)")


def _is_read_only(path: Path) -> bool:
    # The mode counts too, because `access` lets root write anything.
    return not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def _write_like(original: Path, temporary: Path, content: bytes) -> None:
    exists = original.exists()
    temporary.unlink(missing_ok=True)
    # A copy of a private file must never be readable by others, even briefly.
    with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if exists else 0o666)) as file:
        if exists:
            _copy_owner(original, temporary)
            shutil.copystat(original, temporary)  # before the write, which renews the time of change
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _copy_owner(original: Path, temporary: Path) -> None:
    if hasattr(os, "chown"):
        status = original.stat()
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):  # only root may give a file away
                os.chown(temporary, owner, group)


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
