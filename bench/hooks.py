"""Time the plugin's hooks against a bare start of Python: `python bench/hooks.py`, with sayonce installed."""

import argparse
import fcntl
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sayonce.system.environment import Environment
from sayonce.watch.mail import Box

ROOT = Path(__file__).resolve().parents[1]
RULE = "From now on always use pnpm, never npm."


class Cost(NamedTuple):
    wall: float  # milliseconds
    cpu: float  # which other work on the machine disturbs less


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def scratch_variables(folder: Path, python: str) -> dict[str, str]:
    """An empty home, and a PATH on which `python3` is the interpreter itself, with no environment to load."""
    (folder / "bin").mkdir()
    (folder / "bin" / "python3").symlink_to(os.path.realpath(python))
    (folder / "bin" / "sayonce").symlink_to(Path(sys.executable).with_name("sayonce"))
    return {
        "PATH": f"{folder / 'bin'}:/usr/bin:/bin",
        "HOME": str(folder),
        "SAYONCE_HOME": str(folder / "state"),
        "CLAUDE_PLUGIN_ROOT": str(ROOT),
    }


def guarded_project(folder: Path) -> Path:
    """Twenty guards, of every kind that a call can pass unjudged."""
    bans = [f'run = "{program} publish"' for program in ("npm", "yarn", "cargo", "poetry", "gem", "dotnet", "uv")]
    bans += [f'path = "{glob}"' for glob in (".env", "*.lock", "dist/**", "**/migrations/*.sql", "vendor")]
    bans += [f'text = "{text}"' for text in ("console.log", "debugger", "@ts-ignore", "unwrap()")]
    bans += ['run = "git push"\nbranch = "main"', 'run = "--no-verify"', 'run = "rm -rf"', 'message = "Co-Authored-By"']
    (folder / ".git").mkdir(parents=True)
    (folder / ".git" / "HEAD").write_text("ref: refs/heads/main\n")
    entries = (f'[[guard]]\nrule = "Rule {number}."\n[[guard.ban]]\n{ban}\n' for number, ban in enumerate(bans))
    (folder / ".sayonce.toml").write_text("".join(entries))
    return folder


def run(command: list[str], event: Mapping[str, object], variables: dict[str, str]) -> tuple[Cost, str]:
    """What a host would wait for, and what it would read. The worker is waited for, but not timed."""
    started, used = time.perf_counter(), children_cpu()
    done = subprocess.run(command, input=json.dumps(event), env=variables, capture_output=True, text=True, check=True)
    cost = Cost((time.perf_counter() - started) * 1000, (children_cpu() - used) * 1000)
    with Path(variables["SAYONCE_HOME"], "hooks", "worker.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
    return cost, done.stdout


def hook_command(host: str, event: str) -> list[str]:
    hook = json.loads((ROOT / "hooks" / f"{host}.json").read_text())["hooks"][event][0]["hooks"][0]
    return [hook["command"], *hook["args"]] if "args" in hook else ["sh", "-c", hook["command"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--python", default=sys.executable, help="the hooks' python3, if it is not sayonce's own")
    options = parser.parse_args()
    cases = {
        "python3 -c pass": (["python3", "-c", "pass"], ""),
        "python3 -I -S -c pass": (["python3", "-I", "-S", "-c", "pass"], ""),
        "Prompt, Claude Code": (hook_command("claude", "UserPromptSubmit"), "UserPromptSubmit"),
        "Prompt, through a shell": (hook_command("codex", "UserPromptSubmit"), "UserPromptSubmit"),
        "Stop, through a shell": (hook_command("codex", "Stop"), "Stop"),
        "Start, through a shell": (hook_command("codex", "SessionStart"), "SessionStart"),
        "End, through a shell": (hook_command("codex", "SessionEnd"), "SessionEnd"),
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        variables = scratch_variables(folder, options.python)
        project, log = folder / "project", folder / "log.jsonl"
        project.mkdir()
        log.write_text(json.dumps({"role": "user", "content": RULE, "cwd": str(project)}) + "\n")
        session = {"cwd": str(project), "transcript_path": str(log), "session_id": "bench", "prompt": RULE}
        box = Box.of_session(Environment(folder, variables), "bench")

        def fire(command: list[str], event: str) -> Cost:
            box.tell_person("offer-1", RULE)
            box.tell_agent("rule", RULE)
            cost, shown = run(command, {"hook_event_name": event, **session}, variables)
            if event not in ("", "SessionEnd") and "systemMessage" not in shown:
                sys.exit(f"The {event} hook showed no line, so its slowest path would go unmeasured.")
            return cost

        def call(cwd: Path, tool: str, is_refused: bool = False, **given: str) -> Cost:
            event = {"session_id": "bench", "cwd": str(cwd), "tool_name": tool, "tool_input": given}
            cost, shown = run(hook_command("claude", "PreToolUse"), event, variables)
            if ("deny" in shown) != is_refused or "not act" in shown.lower():
                sys.exit(f"The guards misjudged {given}: {shown}")
            return cost

        guarded = guarded_project(folder / "guarded")
        timed: dict[str, Callable[[], Cost]] = {name: partial(fire, *case) for name, case in cases.items()}
        edit = partial(call, guarded, "Edit", file_path="src/app.js", old_string="f()")
        timed["Call, no guard"] = partial(call, project, "Bash", command="git push")
        timed["Call, 20 guards, unrelated"] = partial(call, guarded, "Bash", command="make build")
        timed["Command, judged"] = partial(call, guarded, "Bash", command="git add -A && git commit -m 'Mend it'")
        timed["Command, refused"] = partial(call, guarded, "Bash", is_refused=True, command="git push")
        timed["Edit, judged"] = partial(edit, new_string="f() // no console.log")
        timed["Edit, refused"] = partial(edit, is_refused=True, new_string="console.log(f())")
        timed["End, through a shell"]()
        # In turns, so that a busy spell slows all alike.
        rounds = [{name: once() for name, once in timed.items()} for _ in range(options.runs)]
    print(f"{'ms, ' + str(options.runs) + ' runs':<28}{'median':>8}{'fastest':>9}{'median CPU':>12}")
    for name in timed:
        wall, cpu = zip(*(one[name] for one in rounds), strict=True)
        print(f"{name:<28}{statistics.median(wall):>8.1f}{min(wall):>9.1f}{statistics.median(cpu):>12.1f}")


if __name__ == "__main__":
    main()
