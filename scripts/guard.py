"""The guards' hook, for each prompt and tool call in every project: `guard.py AGENT`, with the request as input.

It finds the files of guards and has `sayonce guard-hook` judge, unless that command's memo shows that there is no need.
Nothing here is cached as bytecode and a host is waiting, so it is short and imports little.
"""

import os
import sys

sys.dont_write_bytecode = True  # Codex takes a new file in the plugin's folder for a change to the plugin
HERE = os.path.dirname(os.path.realpath(__file__))
sys.path.insert(0, HERE)


def main(agent: str) -> None:
    from sayonce_json import object_line, parse_object
    from sayonce_places import config_file, guard_files

    data = sys.stdin.buffer.read()
    event = parse_object(data) or {}
    roots = event.get("workspace_roots")
    started_in = str(roots[0]) if isinstance(roots, list) and roots else os.environ.get("CLAUDE_PROJECT_DIR", "")
    cwd = str(event.get("cwd") or started_in)
    if not os.path.isabs(cwd) or "SAYONCE_REFINING" in os.environ:
        return
    if "cursor_version" in event:  # it runs Claude Code's hooks too
        agent = "cursor"
    top, files = guard_files(cwd)
    if not files and os.path.isabs(started_in):  # the agent may have left the project's folder
        top, files = guard_files(started_in)

    name = int.from_bytes(os.fsencode(f"{agent} {HERE} {top}"), "big") % (10**18 + 9)
    memo_file = os.path.join(os.path.dirname(config_file()), "guards", "memos", f"{name}.json")
    try:
        with open(memo_file, "rb") as file:
            memo = parse_object(file.read()) or {}
    except OSError:
        memo = {}
    if not files and not memo.get("files"):
        return
    stamp, is_installed = stamp_of(files), os.path.exists(str(memo.get("command")))
    if memo.get("stamp") == stamp and is_installed and not may_matter(event, cwd, files, memo):
        return
    arguments = [agent, cwd, memo_file, stamp, *(part for pair in files for part in pair)]
    problem = "" if is_installed and judge_here(memo, arguments, data) else judge_apart(memo, arguments, data)
    if problem and files:
        print(object_line(systemMessage=f"sayonce: this project's guards are NOT acting: {problem}"), end="")


def stamp_of(files: "list[tuple[str, str]]") -> str:
    statuses = (os.lstat(file) for _, file in files)
    return " ".join(f"{status.st_ino}:{status.st_size}:{status.st_ctime_ns}" for status in statuses)


def may_matter(event: "dict[str, object]", cwd: str, files: "list[tuple[str, str]]", memo: "dict[str, object]") -> bool:
    if "tool_name" not in event:
        return bool(memo.get("faulty")) or "sayonce" in str(event.get("prompt")).lower()
    text, needles = f"{cwd}/ {event.get('tool_input')}".lower(), memo.get("needles")
    if files and ".." not in text:  # or a project in ~/github would have every call judged for a ban on `git push`
        text = text.replace(min((root for root, _ in files), key=len).lower() + "/", "")
    return not isinstance(needles, dict) or any(needle in text for needle in needles.get(event["tool_name"], ()))


def judge_here(memo: "dict[str, object]", arguments: "list[str]", data: bytes) -> bool:
    """Whether it worked. Where the command runs on this very Python, that saves starting another."""
    path = memo.get("path")
    if memo.get("python") != sys.version or not isinstance(path, list):
        return False
    sys.path[1:], sys.argv[0], sys.dont_write_bytecode = path, str(memo["command"]), False
    try:
        import gc

        gc.disable()  # the process is too short-lived to gain from it
        from sayonce.checks.guard import hook

        hook.main(arguments, data)
    except Exception:
        return False
    finally:
        sys.dont_write_bytecode = True
    return True


def judge_apart(memo: "dict[str, object]", arguments: "list[str]", data: bytes) -> str:
    """What went wrong, if anything. The command answers the host itself."""

    def works(command: str) -> bool:
        try:
            return status_of([command, "guard-hook", *arguments], data) == 0
        except OSError:
            return False

    if "command" in memo and works(str(memo["command"])):
        return ""
    from sayonce_install import SetupError, find_quietly

    try:
        command = find_quietly()
    except (SetupError, OSError) as error:
        return str(error)
    return "" if works(command) else f"{command} failed; update it, and run `sayonce doctor`"


def status_of(command: "list[str]", data: bytes) -> int:
    variables = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
    if sys.platform == "win32":
        import subprocess  # it takes longer to import than Python does to start

        return subprocess.run(command, input=data, env=variables).returncode
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # uv installs none, and each call would compile the judge
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        try:
            child = os.posix_spawn(command[0], command, variables, file_actions=[(os.POSIX_SPAWN_DUP2, reading, 0)])
        finally:
            os.close(reading)
        pipe.write(data)
    return os.waitpid(child, 0)[1]


def run(agent: str) -> None:
    try:
        main(agent)
        sys.stdout.flush()
    finally:
        os._exit(0)  # any other status could block the call


if __name__ == "__main__":
    run(sys.argv[1])
