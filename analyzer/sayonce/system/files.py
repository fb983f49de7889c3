"""Read a text file, and change a file so that it is always wholly old or wholly new.

before = read_for_writing(path)
replace_file(path, change(before), expected=before)
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sayonce.system.errors import UserError
from sayonce.system.glance import once_a_glance

MAX_FILE_SIZE = 2_000_000
TEMPORARY_ENDING = ".sayonce-tmp"


class FileChanged(UserError):
    """Someone else changed the file after it was read. Nothing was written."""


@once_a_glance
def real_path(path: Path) -> Path:
    """The path with links followed. Unlike `Path.resolve`, a loop of links or an impossible name is no error."""
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError):
        return path


@once_a_glance
def is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, a name that is too long or a closed folder is no error."""
    return os.path.isfile(path)


def decode(content: bytes, errors: str = "replace") -> str:
    import webencodings

    text: str = webencodings.decode(content, "utf-8", errors)[0]
    return text


@once_a_glance
def read_text(path: Path) -> str:
    """The text of a memory or settings file; empty where there is none to read. Refuses one that is too large."""
    if not is_file(path):
        return ""
    try:
        _check_size(path, path.stat().st_size)
        return decode(path.read_bytes())
    except OSError:
        return ""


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
    if len(content or b"") > MAX_FILE_SIZE:
        raise UserError(f"{real} would grow past 2 MB, the most that sayonce reads; the file is unchanged")
    try:
        with _staged(real, content, private=False):
            if read_for_writing(path) != expected:
                raise FileChanged(f"{real} changed while sayonce was writing to it; nothing was written, so try again")
    except OSError as error:
        raise UserError(f"cannot write {real}: {error.strerror}; the file is unchanged") from error
    finally:
        remove_empty_folders(real, folders)


def write_private(path: Path, content: bytes) -> None:
    """Write a file of sayonce's own, for this user alone, whatever it held. Raises OSError."""
    with _staged(real_path(path), content, private=True):
        pass


@contextmanager
def _staged(real: Path, content: bytes | None, *, private: bool) -> Iterator[None]:
    """Have the content ready beside the file during the block, and put it in the file's place after it."""
    temporary = real.with_name(f"{_temporary_start(real)}{os.getpid()}{TEMPORARY_ENDING}")
    try:
        if content is not None:
            real.parent.mkdir(parents=True, exist_ok=True)
            _write_new(temporary, content, like=real if not private and real.exists() else None, private=private)
        yield
        if content is None:
            real.unlink(missing_ok=True)
        else:
            os.replace(temporary, real)
    finally:
        with suppress(OSError):
            temporary.unlink()
    _flush_folder(real.parent)


def _temporary_start(path: Path) -> str:
    return f".{path.name[:50]}."  # the whole name may be as long as names can be


def fingerprint(content: bytes | None) -> str:
    from hashlib import sha256  # a guard's hook imports this module, and has no time to spare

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
        for leftover in path.parent.glob(f".*{TEMPORARY_ENDING}"):
            if leftover.name.startswith(_temporary_start(path)):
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
    _check_size(real, status.st_size)


def _check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_SIZE:
        raise UserError(f"{path} is too large ({size:,} bytes; the most is 2 MB); shorten it or move it away")


def _is_read_only(path: Path) -> bool:
    # The mode counts too, because `access` lets root write anything.
    return not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def _write_new(temporary: Path, content: bytes, *, like: Path | None, private: bool) -> None:
    temporary.unlink(missing_ok=True)
    # A copy of a private file must never be readable by others, even briefly.
    mode = 0o600 if like or private else 0o666
    with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        if like:
            _copy_status(like, temporary)  # before the write, which renews the time of change
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _copy_status(original: Path, temporary: Path) -> None:
    import shutil

    if hasattr(os, "chown"):
        status = original.stat()
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):  # only root may give a file away
                os.chown(temporary, owner, group)
    shutil.copystat(original, temporary)


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
