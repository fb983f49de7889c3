"""The one line that the person sees when a session starts."""

import os

from sayonce_json import object_line
from sayonce_mail import collect
from sayonce_places import config_file, fingerprint, guard_files, project_root, state_folder


def show_notice(cwd: str) -> None:
    # Gemini CLI has no hook between turns, by which the other hosts show notes.
    lines = [] if "CLAUDE_PLUGIN_ROOT" in os.environ else [collect("notes", ".line"), _unguarded(cwd)]
    line = "\n".join(filter(None, (*lines, (_problem() or _waiting(cwd)) if _notices_are_on() else "")))
    if line:
        # Unlike plain text or added context, a system message is never sent to the model.
        print(object_line(systemMessage=line), end="", flush=True)


def _unguarded(cwd: str) -> str:
    """An extension cannot bring Gemini CLI the guards' hook: it shares its hooks' file with Claude Code."""
    home = os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
    if not any(b"[[guard" in _read(file) for _, file in guard_files(cwd)[1] if not os.path.islink(file)):
        return ""
    if b"scripts/guard.py" in _read(os.path.join(home, ".gemini", "settings.json")):
        return ""
    return "sayonce: this project's guards are NOT acting here. Run `sayonce guard --install --agent gemini`."


def _notices_are_on() -> bool:
    settings = _read(config_file()).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")  # UTF-16, byte-order marks
    lines = (line.partition(b"#")[0].translate(None, b" \t\"'") for line in settings.splitlines())
    return b"notices=false" not in lines


def _problem() -> str:
    """Why the last worker failed. It is told once, since the person may have mended it by now."""
    path = os.path.join(state_folder(), "hooks", "problem.txt")
    problem = _read(path).decode(errors="replace")
    if problem:
        os.unlink(path)
    return problem


def _waiting(cwd: str) -> str:
    """Counted in the store at this moment, so that what was accepted or rejected is never announced."""
    store = os.path.join(state_folder(), "sayonce.db")
    if not os.path.exists(store):
        return ""
    import sqlite3

    db = sqlite3.connect(store, timeout=0.1)
    try:
        project = project_root(cwd)
        if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'projects'").fetchone():
            project = _stored_as(project, db.execute("SELECT path, inode, made FROM projects").fetchall())
        row = db.execute("SELECT waiting FROM notices WHERE project = ?", (project,)).fetchone()
    finally:
        db.close()
    if not row:
        return ""
    rules = "1 suggested rule is" if row[0] == 1 else f"{row[0]} suggested rules are"
    return f'sayonce: {rules} waiting. Say "review my sayonce suggestions".'


def _stored_as(project: str, known: "list[tuple[str, str, int]]") -> str:
    """The path that the store has for a project. The worker has yet to notice a move, and to look more closely."""
    here = fingerprint(project)
    alike = [path for path, inode, made in known if (made or inode) == here]
    moved = [path for path in alike if fingerprint(path) != here or os.path.realpath(path) == project]
    if project in alike:
        return project
    if moved:
        return moved[0]
    return "" if any(path == project for path, _, _ in known) else project


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""
