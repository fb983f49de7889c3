"""Find agents' folders, and the projects that they stand for, where any may be missing or closed to us."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from sayonce.logs.sidecars import sidecar_json
from sayonce.logs.values import as_dict, as_text, dig, json_value
from sayonce.system.environment import Environment
from sayonce.system.git import project_root

NO_PROJECT = "unknown"  # the working folder of a session that names none, where all projects' logs lie together

_VS_CODE_BUILDS = ("Code", "Code - Insiders", "VSCodium")
_VS_CODE_SERVERS = (".vscode-server", ".vscode-server-insiders", ".vscode-remote", ".vscodium-server")
_URI = re.compile(r"(?:file|vscode-remote)://([^/]*)(.*)")
_CONTAINER = re.compile(r"dev-container\+((?:[0-9a-f]{2})+)")
_WSL_SHARE = re.compile(r"[\\/]{2}wsl(?:\$|\.localhost)[\\/][^\\/]+", re.IGNORECASE)
_WINDOWS_APP_DATA = re.compile(r"(/[^:]+?/AppData)/(?:Local|Roaming)/")


def subfolders(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            return sorted(Path(entry.path) for entry in entries if os.path.isdir(entry))
    except (OSError, ValueError):
        return []


def files_in(folders: Iterable[Path], *patterns: str) -> Iterator[Path]:
    for folder in folders:
        for pattern in patterns:
            try:
                yield from sorted(filter(os.path.isfile, folder.glob(pattern)))
            except OSError:
                continue


def belongs_to(folder: str, project: Path) -> bool:
    """Whether a working folder is the project, or one of its subfolders or worktrees."""
    if not os.path.isabs(folder) or "\0" in folder:
        return False
    return Path(folder).is_relative_to(project) or project_root(Path(folder)) == project


def slug(path: str | Path) -> str:
    """A path as the name of a folder, with no trace left of which punctuation it had."""
    return re.sub(r"[^a-z0-9]+", "-", str(path).lower()).strip("-")


def folder_of_slug(name: str) -> str:
    """The folder on this machine whose path gives that slug; empty if there is none."""
    rest = slug(name)
    if os.name == "nt":
        drive, _, rest = rest.partition("-")
        return _descend(Path(f"{drive.upper()}:\\"), rest) if len(drive) == 1 else ""
    return _descend(Path("/"), rest) if rest else ""


def _descend(folder: Path, rest: str) -> str:
    if not rest:
        return str(folder)
    for child in subfolders(folder):
        step = slug(child.name)
        if step and f"{rest}-".startswith(f"{step}-") and (found := _descend(child, rest[len(step) + 1 :])):
            return found
    return ""


def path_of_uri(uri: str) -> str:
    """The path in an editor's address of a file, local or in WSL, over SSH or in a container; empty for any other."""
    if not (parts := _URI.fullmatch(uri)):
        return ""
    host, path = unquote(parts[1]), re.sub(r"^/(?=\w:)", "", unquote(parts[2]))
    if uri.startswith("file:") and host not in ("", "localhost"):
        path = f"//{host}{path}"
    return _seen_from_wsl(path)


def opened_folder(storage: Path) -> str:
    """The folder of the VS Code window that a folder in `workspaceStorage` belongs to."""
    workspace = as_dict(sidecar_json(storage / "workspace.json"))
    uri = as_text(workspace.get("workspace") or workspace.get("folder"))
    path = os.path.dirname(path_of_uri(uri)) if workspace.get("workspace") else path_of_uri(uri)
    if (container := _CONTAINER.search(unquote(uri))) and not os.path.isdir(path):
        # The address encodes the folder that is mounted there: its path, or settings that hold it.
        mounted = bytes.fromhex(container[1]).decode(errors="replace")
        mounted = _seen_from_wsl(as_text(dig(json_value(mounted), "hostPath")) or mounted)
        return mounted if os.path.isabs(mounted) else path
    return path


def _seen_from_wsl(path: str) -> str:
    share = _WSL_SHARE.match(path) if os.name != "nt" else None
    return path[share.end() :].replace("\\", "/") if share else path


def vs_code_folders(environment: Environment, *forks: str) -> list[Path]:
    """The `User` folder of each build of VS Code. Under WSL, those of the person's Windows account too."""
    if environment.platform == "win32":
        bases = [environment.folder("APPDATA", environment.home / "AppData" / "Roaming")]
    elif environment.platform == "darwin":
        bases = [environment.home / "Library" / "Application Support"]
    else:
        bases = [environment.folder("XDG_CONFIG_HOME", environment.home / ".config")]
        # WSL adds Windows' PATH to its own, and nothing else there names the account.
        if windows := _WINDOWS_APP_DATA.search(environment.variables.get("PATH", "")):
            bases.append(Path(windows[1], "Roaming"))
    return [base / build / "User" for base in bases for build in (*_VS_CODE_BUILDS, *forks)]


def vs_code_server_folders(environment: Environment, *forks: str) -> list[Path]:
    """The `User` folders that remote windows have left on this machine, where their extensions run."""
    servers = (environment.home / name for name in (*_VS_CODE_SERVERS, *(f".{fork.lower()}-server" for fork in forks)))
    return [server / "data" / "User" for server in servers if os.path.isdir(server)]
