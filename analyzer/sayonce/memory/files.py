"""Tell memory files from other files, and follow their imports."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from sayonce.memory.outline import BOM, outline_of
from sayonce.memory.sentences import CODE_SPAN
from sayonce.system.files import is_file, read_text, real_path

MAX_IMPORT_HOPS = 5

_LONGEST_BLANK_FILE = 8
_IMPORT = re.compile(r"(?<!\S)@(\S+)")
_DOCUMENT_ENDINGS = (".md", ".mdc", ".markdown", ".txt", "rules")
_PLAIN_NAME = re.compile(r"[\w-]+(?<![Ff]ile)")  # such as RULES, and unlike Makefile
_DESCRIPTION = re.compile(r"(?:readme|changelog|history|roadmap|architecture|overview|features|todo|prd)\b", re.I)
_GENERATED = re.compile(
    r"^(?:<!--|[\s>#*_⚠️]*(?:warning:? |note:? )?[*_ ]*(?=this (?:file|document)|auto|generated|do not edit (?:this|-)))"
    r"(?:(?!-->|\bsection|\bblock|\bbegin|\bstart|\bbelow).){0,200}?"
    r"(?:\bgenerated (?:by|from|file)|(?:auto-?|automatically |@)generated|\bdo not edit|source: \.ruler/)",
    re.IGNORECASE | re.MULTILINE,
)
_BANNER_LINES, _BANNER_REACH = 5, 4000
_FRONT_MATTER = re.compile(r"\A---\r?\n.*?\n---", re.DOTALL)
_RULER_SOURCES = (".ruler/AGENTS.md", ".ruler/instructions.md")


def has_content(path: Path) -> bool:
    """Whether the path is a file with more than white space in it."""
    return is_file(path) and (os.path.getsize(path) > _LONGEST_BLANK_FILE or bool(read_text(path).strip()))


def is_document(path: Path) -> bool:
    """Whether the name is that of prose, such as NOTES.md or .cursorrules, and not of code or settings."""
    return path.name.lower().endswith(_DOCUMENT_ENDINGS) and (path.suffix != ".rules")


def is_description(path: Path) -> bool:
    """Whether the name is that of a text about the project, such as a README, and not of instructions."""
    return _DESCRIPTION.match(path.name) is not None and not any("rules" in part for part in path.parts[-3:-1])


def is_generated(text: str) -> bool:
    """Whether it opens by saying that a program writes it, which would wipe out any change."""
    banner = _banner(text)
    # Spec Kit says so too, but updates only its own lines.
    return _GENERATED.search(banner) is not None and "feature plans" not in banner


def _banner(text: str) -> str:
    body = (line.strip() for line in _FRONT_MATTER.sub("", text[:_BANNER_REACH].removeprefix(BOM)).splitlines())
    return "\n".join(islice(filter(None, body), _BANNER_LINES)).replace("<!--\n", "<!--")


def generator_source(path: Path, top: Path) -> Path | None:
    """The document in the project that a generated file is made from, where its banner or its generator tells."""
    text = read_text(path)
    if not is_generated(text):
        return None
    banner = _banner(text)
    names = [*_RULER_SOURCES * ("ruler" in banner.lower()), *re.findall(r"[\w./-]+\.md\b", banner)]
    sources = (real_path(top / name) for name in names if is_file(top / name))
    return next((one for one in sources if one.is_relative_to(top) and not is_generated(read_text(one))), None)


def with_imports(
    files: Iterable[Path], home: Path, hops: int = MAX_IMPORT_HOPS, within: Path | None = None
) -> list[Path]:
    """The real paths of the files and of all that they import, each once."""
    found: dict[Path, None] = {}
    level = list(files)
    for hop in range(hops + 1):
        following: list[Path] = []
        for path in level:
            if (real := real_path(path)) not in found and (not hop or real.is_relative_to(within or real)):
                found[real] = None
                following += _imports(path, real, home) if hop < hops else ()
        level = following
    return list(found)


def imports_in(text: str, folder: Path) -> set[str]:
    """The `@names` in a passage that may load a file, unlike the `@ts-ignore` or `@alice` of a rule."""
    return {name for name in _at_names(text) if name[:2] == "~/" or is_document(Path(name)) or is_file(folder / name)}


def _at_names(text: str) -> list[str]:
    return [token.partition("#")[0].rstrip(".,;:)") for token in _IMPORT.findall(CODE_SPAN.sub("code", text))]


def _imports(path: Path, real: Path, home: Path) -> Iterator[Path]:
    text = read_text(real)
    if "@" not in text:
        return
    for passage in outline_of(text).passages:
        for name in _at_names(passage.text):
            places = [home / name[2:]] if name.startswith("~/") else [real.parent / name, path.parent / name]
            imported = next(filter(is_file, places), None)
            if imported and (is_document(imported) or _PLAIN_NAME.fullmatch(imported.name)):
                yield imported
