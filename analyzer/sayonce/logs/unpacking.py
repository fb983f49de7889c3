"""Open a log as streams of UTF-8, whether it is plain, compressed, an export archive or UTF-16."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from sayonce.logs.decoding import wide_encoding
from sayonce.logs.limits import MAX_UNPACK_RATIO, MAX_UNPACKED_BYTES, MIB, UNPACK_ALLOWANCE_BYTES

_GZIP, _ZSTD, _ZIP = b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"PK\x03\x04"
_EXPORT_MEMBER = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json")
_CHUNK = 64 * 1024


class UnreadableLog(Exception):
    """A log cannot be read at all. The message says why, without the path."""


def is_plain(start: bytes) -> bool:
    """Whether a file with these first bytes can be read on from a byte offset."""
    return not start.startswith((_GZIP, _ZSTD, _ZIP)) and not wide_encoding(start) and not _ends_lines_with_cr(start)


def _ends_lines_with_cr(start: bytes) -> bool:
    return b"\n" not in start and b"\r" in start[:-1]


def unpacked_streams(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """One stream, or one for each part of an export."""
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    limit = _size_limit(os.fstat(file.fileno()).st_size)
    if start.startswith(_ZIP):
        yield from _export_parts(file, limit)
    elif start.startswith(_GZIP):
        import gzip

        yield _utf8_stream(gzip.GzipFile(fileobj=file), limit)
    elif start.startswith(_ZSTD):
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        yield _utf8_stream(zstd.ZstdFile(file), limit)
    else:
        yield _utf8_stream(file, sys.maxsize)


def _size_limit(packed: int) -> int:
    return min(MAX_UNPACKED_BYTES, max(UNPACK_ALLOWANCE_BYTES, packed * MAX_UNPACK_RATIO))


def _too_large(limit: int) -> UnreadableLog:
    return UnreadableLog(f"it unpacks to more than {limit // MIB} MiB, the limit for its size; unpack it first")


def _export_parts(file: IO[bytes], limit: int) -> Iterator[IO[bytes]]:
    import zipfile

    try:
        archive = zipfile.ZipFile(file)
        parts = [part for part in archive.infolist() if _EXPORT_MEMBER.fullmatch(part.filename)]
        if sum(part.file_size for part in parts) > limit:
            raise _too_large(limit)
        for part in sorted(parts, key=lambda part: part.filename):
            yield _utf8_stream(archive.open(part), limit)
    except (zipfile.BadZipFile, RuntimeError, ValueError, EOFError) as error:
        raise UnreadableLog(f"the archive is damaged or locked ({error})") from error


def _utf8_stream(source: io.BufferedIOBase | IO[bytes], limit: int) -> IO[bytes]:
    return io.BufferedReader(_ChunkStream(_with_newlines(_as_utf8(_chunks(source, limit)))), _CHUNK)


def _chunks(source: Any, limit: int) -> Iterator[bytes]:
    size = 0
    while True:
        try:
            chunk = source.read1(_CHUNK)
        except EOFError:
            return  # a cut file gives what it has
        except Exception as error:  # each decompressor has error types of its own
            raise UnreadableLog(f"it cannot be unpacked ({error})") from error
        if not chunk:
            return
        size += len(chunk)
        if size > limit:
            raise _too_large(limit)
        yield chunk


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(chunks, b"")
    encoding = wide_encoding(first)
    if encoding is None:
        yield first.removeprefix(codecs.BOM_UTF8)
        yield from chunks
        return
    decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
    yield decoder.decode(first).encode()
    for chunk in chunks:
        yield decoder.decode(chunk).encode()


def _with_newlines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(chunks, b"")
    whole = chain([first], chunks)
    yield from (chunk.replace(b"\r", b"\n") for chunk in whole) if _ends_lines_with_cr(first) else whole


class _ChunkStream(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._rest or next(self._chunks, b"")
        size = min(len(buffer), len(data))
        buffer[:size], self._rest = data[:size], data[size:]
        return size
