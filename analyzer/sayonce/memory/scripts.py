"""The scripts that a project's manifests define, and the commands that run them."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

_PACKAGE, _MAKE, _JUST, _PYTHON, _MISE = "package", "make", "just", "python", "mise"
_MANIFESTS = {
    _PACKAGE: r"package\.json",
    _MAKE: r"(?:GNU)?[Mm]akefile|.+\.mk",
    _JUST: r"\.?[Jj]ustfile|.+\.just",
    _PYTHON: r"pyproject\.toml",
    _MISE: r"\.?mise\.toml",
}
_FILTER = r"(?:(?:--filter|-F|--prefix|--dir|--cwd|-C|-w|workspace)[ =]\S+ +|--?[\w=-]+ +)*"
_RUNNERS = {
    _PACKAGE: rf"(?:npm|pnpm|yarn|bun) +{_FILTER}run(?:-script)? +|npm +(?=test|start)"
    rf"|(?:pnpm|yarn|bun(?! +(?:test|build)(?![\w:-]))) +{_FILTER}(?!run |install\b|publish\b|audit\b)",
    _MAKE: rf"make +{_FILTER}",
    _JUST: r"just +",
    _PYTHON: r"(?:(?:uv|poetry|pdm) +run +)?(?:poe +)|(?:uv|poetry|pdm) +run +",
    _MISE: r"mise +run +",
}
_TABLES = {
    _PACKAGE: ("scripts",),
    _PYTHON: ("project.scripts", "tool.poetry.scripts", "tool.pdm.scripts", "tool.poe.tasks"),
    _MISE: ("tasks",),
}
_RECIPE = {
    _MAKE: re.compile(r"^([\w%][\w%./ -]*?) *::?(?!=)(.*(?:\n\t.*)*)", re.MULTILINE),
    _JUST: re.compile(r"^(?:alias +(?=\S+ *:=)|@|(?=[^\n:]*:(?!=)))(\w[\w-]*)(.*(?:\n[ \t].*)*)", re.MULTILINE),
}


def manifest_family(path: str) -> str:
    name = path.rpartition("/")[2]
    return next((family for family, names in _MANIFESTS.items() if re.fullmatch(names, name)), "")


def scripts_run(code: str) -> Iterator[tuple[str, re.Match[str]]]:
    """The family of each script that the code runs, and a match whose first group is its name."""
    for family, runner in _RUNNERS.items():
        for match in re.finditer(rf"(?<![\w./-])(?:{runner})(\w(?:[\w:.-]*\w)?)(?![\w:.-]*[\w*<{{$])", code):
            yield family, match


def scripts_in(family: str, manifest: str) -> dict[str, str]:
    """What each script does, by its name. Raises ValueError for a manifest that cannot be read."""
    if family in _RECIPE:
        recipes = _RECIPE[family].findall(manifest.replace("\r", ""))
        return {name: body.strip() for names, body in recipes for name in names.split()}
    document = json.loads(manifest) if family == _PACKAGE else tomllib.loads(manifest)
    return {name: str(body) for keys in _TABLES[family] for name, body in _table(document, keys).items()}


def may_still_run(family: str, name: str, manifest: str) -> bool:
    """Whether the name is a script, or could be a dependency's program or a target that make works out."""
    if family == _MAKE:
        patterns = (re.escape(target).replace("%", ".+") for target in scripts_in(family, manifest))
        listed = re.search(rf"^\w+ *[:?+]?=.*(?<![\w./-]){re.escape(name)}(?![\w./-])", manifest, re.MULTILINE)
        return bool(listed) or any(re.fullmatch(pattern, name) for pattern in patterns)
    as_dependency = rf'"{re.escape(name)}(?:" *: *"[~^\d]|[<>=~\[])'
    return name in scripts_in(family, manifest) or re.search(as_dependency, manifest) is not None


def _table(document: Any, keys: str) -> dict[str, Any]:
    for key in keys.split("."):
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, dict) else {}
