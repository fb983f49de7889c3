"""Read a log as it really is on disk, from where the last read stopped."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from hashlib import blake2b
from itertools import chain
from pathlib import Path
from typing import IO, Any

from sayonce.logs.decoding import Damaged, array_items, decode, parse_json, parse_start
from sayonce.logs.limits import HEAD_BYTES, MAX_DOCUMENT_BYTES, MAX_LINE_BYTES, MIB
from sayonce.logs.unpacking import UnreadableLog, is_plain, unpacked_streams
from sayonce.model.logs import Cursor

_FINGERPRINT_BYTES = 4096
_NEWLINE = ord("\n")


@contextmanager
def open_log(path: Path, cursor: Cursor | None = None) -> Iterator["LogFile"]:
    """Open a log at `cursor`, or at its start if what was read before has changed."""
    with open(path, "rb", buffering=256 * 1024) as file:
        yield LogFile(path, file, cursor)


def read_head(path: Path, size: int = HEAD_BYTES) -> str:
    """The start of a log as text, unpacked, with plain line endings."""
    with open(path, "rb") as file:
        start = next((stream.read(size) for stream in unpacked_streams(file)), b"")
    text = decode(start)
    return (text.replace("\r\n", "\n") if "\r" in text else text).replace("\0", "").replace("\ufeff", "")


class LogFile:
    """Meets the `Log` protocol."""

    def __init__(self, path: Path, file: IO[bytes], cursor: Cursor | None) -> None:
        self.path = path
        self._file = file
        self._plain = is_plain(file.read(HEAD_BYTES))
        self._start = cursor if cursor and self._can_resume(cursor) else Cursor()
        self.resumed = self._start.offset > 0
        self.state: dict[str, Any] = deepcopy(self._start.state)
        self.partial = False  # whether only the start of a damaged document could be read
        self._rewind()

    @property
    def skipped(self) -> int:
        """The damaged lines from the start of the log, with a last line that is still cut."""
        return self._skipped + self._cut

    def cursor(self) -> Cursor | None:
        """Where the next read can go on; None if it has to start again."""
        if not self._plain or not self._offset:
            return None
        return Cursor(self._offset, self._line, self._skipped, self._fingerprint(self._offset), self.state)

    def skip(self) -> None:
        self._skipped += 1

    def not_understood(self) -> None:
        self.state["not_understood"] = self.state.get("not_understood", 0) + 1

    def lines(self) -> Iterator[tuple[int, str]]:
        for number, raw in self._raw_lines():
            text = decode(raw).rstrip("\r\n").lstrip("\ufeff")
            if "\0" in text:
                self.skip()
                text = text.replace("\0", "")
                if not text:
                    continue
            yield number, text

    def records(self, ignore: Callable[[bytes], object] | None = None) -> Iterator[tuple[int, dict[str, Any]]]:
        for number, raw in self._raw_lines():
            if ignore and ignore(raw) and raw.endswith((b"}\n", b"}\r\n")) and b"\0" not in raw:
                continue
            record = _parse_record(raw)
            if record is not None:
                yield number, record
            elif not raw.endswith(b"\n") and self._plain:
                # The writer may not be done with this line, so the cursor stays before it.
                self._offset -= len(raw)
                self._line -= 1
                self._cut = _has_content(raw)
            elif _has_content(raw):
                self.skip()
                # A crash leaves a run of NULs, and the next record may follow on the same line.
                pieces = filter(None, raw.split(b"\0")) if b"\0" in raw else ()
                yield from ((number, record) for record in map(_parse_record, pieces) if record is not None)

    def document(self) -> Any:
        self._rewind()
        raw = next((stream.read(MAX_DOCUMENT_BYTES + 1) for stream in unpacked_streams(self._file)), b"")
        if len(raw) > MAX_DOCUMENT_BYTES:
            raise UnreadableLog(f"it is one JSON document of more than {MAX_DOCUMENT_BYTES // MIB} MiB")
        if b"\0" in raw:
            self.skip()
            raw = raw.replace(b"\0", b"")
        try:
            return parse_json(raw)
        except ValueError:
            self.skip()
            self.partial = True
            return parse_start(decode(raw))

    def items(self) -> Iterator[Any]:
        self._rewind()
        for stream in unpacked_streams(self._file):
            for item in array_items(io.TextIOWrapper(stream, "utf-8", errors="surrogateescape")):
                if item is Damaged:
                    self.skip()
                else:
                    yield item

    def _rewind(self) -> None:
        self._offset, self._line, self._skipped = self._start.offset, self._start.line, self._start.skipped
        self._cut = False

    def _raw_lines(self) -> Iterator[tuple[int, bytes]]:
        self._rewind()
        if not self._plain:
            return chain.from_iterable(map(self._lines_of, unpacked_streams(self._file)))
        self._file.seek(max(self._offset - 1, 0))
        if self._offset and self._file.read(1) != b"\n":
            ending = self._file.readline(2)  # of a line that was taken before it had one
            self._offset += len(ending)
            if not ending.endswith(b"\n"):
                return iter(())
        return self._lines_of(self._file)

    def _lines_of(self, stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
        for raw in iter(partial(stream.readline, MAX_LINE_BYTES + 1), b""):
            self._offset += len(raw)
            self._line += 1
            if raw[-1] == _NEWLINE:
                yield self._line, raw
            elif len(raw) <= MAX_LINE_BYTES:
                yield self._line, raw
                return  # what is appended from now on belongs to the next read
            else:
                self.skip()
                while raw and not raw.endswith(b"\n"):
                    raw = stream.readline(MIB)
                    self._offset += len(raw)

    def _can_resume(self, cursor: Cursor) -> bool:
        if not self._plain or not cursor.offset or self._fingerprint(cursor.offset) != cursor.fingerprint:
            return False
        self._file.seek(cursor.offset - 1)
        around = self._file.read(3)
        line_went_on = not around.startswith(b"\n") and not b"\r\n".startswith(around[1:]) and around[1:2] != b"\n"
        return not line_went_on

    def _fingerprint(self, offset: int) -> str:
        """A hash of the first bytes and of those before `offset`."""
        size = min(offset, _FINGERPRINT_BYTES)
        fingerprint = blake2b(digest_size=12)
        for start in (0, offset - size):
            self._file.seek(start)
            fingerprint.update(self._file.read(size))
        return fingerprint.hexdigest()


def _parse_record(raw: bytes) -> dict[str, Any] | None:
    try:
        record = parse_json(raw)
    except ValueError:
        return None
    return record if isinstance(record, dict) else None


def _has_content(raw: bytes) -> bool:
    return bool(raw.removeprefix(b"\xef\xbb\xbf").strip())
