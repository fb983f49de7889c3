"""Open a log as text, whether it is plain, compressed or an export archive."""

import io
import os
import re
import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from typing import IO, Any

from sayonce.logs.limits import MAX_UNPACK_RATIO, MAX_UNPACKED_BYTES, MIB, UNPACK_ALLOWANCE_BYTES

_GZIP, _ZSTD, _ZIP = b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"PK\x03\x04"
_UTF16 = (BOM_UTF16_LE, BOM_UTF16_BE)
_EXPORT_MEMBER = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")


class UnreadableLog(Exception):
    """A log cannot be read at all. The message says why, without the path."""


def is_plain(start: bytes) -> bool:
    """Whether a file with these first bytes can be read on from a byte offset."""
    ends_lines_with_cr = b"\n" not in start and b"\r" in start[:-1]
    return not start.startswith((_GZIP, _ZSTD, _ZIP, *_UTF16)) and not ends_lines_with_cr


def unpacked_texts(file: IO[bytes]) -> Iterator[IO[str]]:
    """One stream, or one for each part of an export."""
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    limit = _size_limit(os.fstat(file.fileno()).st_size)
    if start.startswith(_ZIP):
        yield from _export_parts(file, limit)
    elif start.startswith(_GZIP):
        import gzip

        yield _text(gzip.GzipFile(fileobj=file), limit)
    elif start.startswith(_ZSTD):
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        yield _text(zstd.ZstdFile(file), limit)
    else:
        yield _text(file, sys.maxsize)


def _size_limit(packed: int) -> int:
    return min(MAX_UNPACKED_BYTES, max(UNPACK_ALLOWANCE_BYTES, packed * MAX_UNPACK_RATIO))


def _too_large(limit: int) -> UnreadableLog:
    return UnreadableLog(f"it unpacks to more than {limit // MIB} MiB, the limit for its size; unpack it first")


def _export_parts(file: IO[bytes], limit: int) -> Iterator[IO[str]]:
    import zipfile

    try:
        archive = zipfile.ZipFile(file)
        parts = [part for part in archive.infolist() if _EXPORT_MEMBER.fullmatch(part.filename)]
        if sum(part.file_size for part in parts) > limit:
            raise _too_large(limit)
        for part in sorted(parts, key=lambda part: part.filename):
            yield _text(archive.open(part), limit)
    except (zipfile.BadZipFile, RuntimeError, ValueError, EOFError) as error:
        raise UnreadableLog(f"the archive is damaged or locked ({error})") from error


def _text(source: Any, limit: int) -> IO[str]:
    stream = io.BufferedReader(_Bounded(source, limit))
    return io.TextIOWrapper(stream, "utf-16" if stream.peek(2).startswith(_UTF16) else "utf-8-sig", errors="replace")


class _Bounded(io.RawIOBase):
    def __init__(self, source: Any, limit: int) -> None:
        self._source, self._limit, self._size = source, limit, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            chunk = self._source.read1(min(len(buffer), MIB))
        except EOFError:
            return 0  # a cut file gives what it has
        except Exception as error:  # each decompressor has error types of its own
            raise UnreadableLog(f"it cannot be unpacked ({error})") from error
        self._size += len(chunk)
        if self._size > self._limit:
            raise _too_large(self._limit)
        buffer[: len(chunk)] = chunk
        return len(chunk)
