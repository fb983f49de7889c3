"""Read memory files, and follow their imports."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from sayonce.memory.outline import outline_of
from sayonce.memory.statements import CODE_SPAN

MAX_FILE_SIZE = 2_000_000
MAX_IMPORT_DEPTH = 5

_LONGEST_BLANK_FILE = 8
_IMPORT = re.compile(r"(?<!\S)@(\S+)")
_DOCUMENT_ENDINGS = (".md", ".mdc", ".markdown", ".txt", "rules")


def real_path(path: Path) -> Path:
    """The path with links followed. Unlike `Path.resolve`, a loop of links is no error."""
    return Path(os.path.realpath(path))


def is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, a name that is too long or a closed folder is no error."""
    return os.path.isfile(path)


def has_content(path: Path) -> bool:
    """Whether the path is a file with more than white space in it."""
    return is_file(path) and (os.path.getsize(path) > _LONGEST_BLANK_FILE or bool(read_text(path).strip()))


def is_document(path: Path) -> bool:
    """Whether the name is that of prose, such as NOTES.md or .cursorrules, and not of code or settings."""
    return path.name.lower().endswith(_DOCUMENT_ENDINGS) and (path.suffix != ".rules")


def read_text(path: Path) -> str:
    """The text of a file, as far as it can be made out; empty where it cannot be read."""
    if not is_file(path):
        return ""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_SIZE)
    except OSError:
        return ""
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return raw.decode("utf-16" if wide else "utf-8", errors="replace")


def with_imports(files: Iterable[Path], home: Path) -> list[Path]:
    """The real paths of the files and of all that they import, each once."""
    found: dict[Path, None] = {}
    level = list(files)
    for _ in range(MAX_IMPORT_DEPTH + 1):
        following: list[Path] = []
        for path in level:
            if (real := real_path(path)) not in found:
                found[real] = None
                following += _imports(path, real, home)
        level = following
    return list(found)


def imports_in(text: str, folder: Path) -> set[str]:
    """The `@names` in a passage that may load a file, unlike the `@ts-ignore` or `@alice` of a rule."""
    return {name for name in _at_names(text) if name[:2] == "~/" or is_document(Path(name)) or is_file(folder / name)}


def _at_names(text: str) -> list[str]:
    return [token.rstrip(".,;:)") for token in _IMPORT.findall(CODE_SPAN.sub("code", text))]


def _imports(path: Path, real: Path, home: Path) -> Iterator[Path]:
    text = read_text(real)
    if "@" not in text:
        return
    for passage in outline_of(text).passages:
        for name in _at_names(passage.text):
            places = [home / name[2:]] if name.startswith("~/") else [real.parent / name, path.parent / name]
            imported = next(filter(is_file, places), None)
            if imported and is_document(imported):
                yield imported
