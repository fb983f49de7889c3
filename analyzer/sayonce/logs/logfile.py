"""Read a log as it really is on disk, from where the last read stopped."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from hashlib import blake2b
from itertools import chain, islice
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from sayonce.logs.decoding import outermost_objects, parse_json, parse_start
from sayonce.logs.limits import HEAD_BYTES, MAX_DOCUMENT_BYTES, MAX_LINE_BYTES, MIB
from sayonce.logs.unpacking import UnreadableLog, is_plain, unpacked_texts
from sayonce.model.logs import Cursor

_FINGERPRINT_BYTES = 4096
_FIRST_LINES = 40
_NOT_UNDERSTOOD = "not_understood"
_NEWLINE = ord("\n")


@contextmanager
def open_log(path: Path, cursor: Cursor | None = None) -> Iterator["LogFile"]:
    """Open a log at `cursor`, or at its start if what was read before has changed."""
    with open(path, "rb", buffering=256 * 1024) as file:
        yield LogFile(path, file, cursor)


def read_head(path: Path) -> str:
    """The start of a log as text, unpacked, with plain line endings."""
    with open(path, "rb") as file:
        head = next((text.read(HEAD_BYTES) for text in unpacked_texts(file)), "")
    return head.replace("\0", "").replace("\ufeff", "")  # what a crash leaves, and what joining files does


def read_first_lines(path: Path) -> str:
    """A start of whole lines however long, but for those past the limit, which a read would skip."""
    lines, size = [], 0
    with open_log(path) as log:
        for _, line in islice(log.lines(), _FIRST_LINES):
            lines.append(line)
            if (size := size + len(line)) > MAX_LINE_BYTES and len(lines) > 1:
                break
    return "\n".join(lines)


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
        self._skipped = 0
        self._rewind()

    @property
    def skipped(self) -> int:
        """The damaged lines from the start of the log, with a last line that is still cut."""
        return self._skipped + self._cut

    @property
    def unknown_records(self) -> int:
        """The user records from the start of the log that its format did not understand."""
        return int(self.state.get(_NOT_UNDERSTOOD, 0))

    def cursor(self) -> Cursor | None:
        """Where the next read can go on; None if it has to start again."""
        if not self._plain or not self._offset:
            return None
        return Cursor(self._offset, self._line, self._skipped, self._fingerprint(self._offset), self.state)

    def skip(self) -> None:
        self._skipped += 1

    def not_understood(self) -> None:
        self.state[_NOT_UNDERSTOOD] = self.unknown_records + 1

    def lines(self) -> Iterator[tuple[int, str]]:
        for number, raw in self._raw_lines():
            text = raw.removeprefix(BOM_UTF8).decode(errors="replace").rstrip("\r\n")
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
        text = self._whole(part=0)
        try:
            return parse_json(text)
        except ValueError:
            self.skip()
            self.partial = True
            return parse_start(text)

    def items(self) -> Iterator[Any]:
        import ijson

        self._rewind()
        for part, text in enumerate(unpacked_texts(self._file)):
            objects = 0
            try:
                for item in ijson.items(SimpleNamespace(read=_in_bytes(text.read)), "item", use_float=True):
                    objects += isinstance(item, dict) and bool(item)
                    yield item
            except (ijson.JSONError, ValueError):
                yield from self._other_objects(part, objects)

    def _other_objects(self, part: int, done: int) -> Iterator[Any]:
        """Go on where the strict parser stopped."""
        whole = self._whole(part)
        before, damaged = self._skipped, not whole.rstrip().endswith("]")
        for item in islice(outermost_objects(whole), done, None):
            if item is None:
                damaged = True
            else:
                yield item
        if damaged:
            self._skipped = before + 1  # the format has counted each piece of a damaged item

    def _whole(self, part: int) -> str:
        texts = islice(unpacked_texts(self._file), part, None)
        whole = next((text.read(MAX_DOCUMENT_BYTES + 1) for text in texts), "")
        if len(whole) > MAX_DOCUMENT_BYTES:
            raise UnreadableLog(f"it is one JSON document of more than {MAX_DOCUMENT_BYTES // MIB} MiB, or damaged")
        if "\0" in whole:
            self.skip()
        return whole.replace("\0", "")

    def _rewind(self) -> None:
        self._offset, self._line, self._skipped = self._start.offset, self._start.line, self._start.skipped
        self._cut = False

    def _raw_lines(self) -> Iterator[tuple[int, bytes]]:
        self._rewind()
        if not self._plain:
            return chain.from_iterable(self._lines_of(_in_bytes(text.readline)) for text in unpacked_texts(self._file))
        self._file.seek(max(self._offset - 1, 0))
        if self._offset and self._file.read(1) != b"\n":
            ending = self._file.readline(2)  # of a line that was taken before it had one
            self._offset += len(ending)
            if not ending.endswith(b"\n"):
                return iter(())
        return self._lines_of(self._file.readline)

    def _lines_of(self, readline: Callable[[int], bytes]) -> Iterator[tuple[int, bytes]]:
        for raw in iter(partial(readline, MAX_LINE_BYTES + 1), b""):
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
                    raw = readline(MIB)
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


def _in_bytes(read: Callable[[int], str]) -> Callable[[int], bytes]:
    return lambda size: read(size).encode()


def _parse_record(raw: bytes) -> dict[str, Any] | None:
    try:
        record = parse_json(raw)
    except ValueError:
        return None
    return record if isinstance(record, dict) else None


def _has_content(raw: bytes) -> bool:
    return bool(raw.removeprefix(BOM_UTF8).strip())
