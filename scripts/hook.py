"""The hook for every event: show what is waiting, queue the session, see that a worker runs, and return at once.

Nothing here is cached as bytecode and a host is waiting, so it is short and imports little.
"""

import os
import sys
import time

sys.dont_write_bytecode = True  # Codex takes a new file in the plugin's folder for a change to the plugin
sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))

_INPUT_SECONDS = 2


def read_event() -> "dict[str, object]":
    """The host's JSON object. A host that leaves the pipe open is not waited for."""
    import select

    from sayonce_json import parse_object

    data, deadline = b"", time.monotonic() + _INPUT_SECONDS
    while os.name == "nt" or select.select([0], [], [], max(0, deadline - time.monotonic()))[0]:
        more = os.read(0, 1 << 20)
        data += more
        event = parse_object(data)
        if event is not None or not more or time.monotonic() > deadline:
            return event or {}
    return {}


def enqueue(session: "dict[str, str]") -> None:
    from sayonce_json import object_line
    from sayonce_places import own_folder

    path = os.path.join(own_folder("hooks"), f"{time.time():.6f}-{os.urandom(4).hex()}")
    with open(path + ".part", "wb") as file:
        file.write(object_line(**session).encode())
    os.replace(path + ".part", path + ".json")


def start_worker() -> None:
    from sayonce_places import own_folder, try_lock

    lock = try_lock(os.path.join(own_folder("hooks"), "worker.lock"))
    if lock is None:
        return  # the running worker looks at the queue again after it lets go
    if sys.platform == "win32":
        import subprocess

        os.close(lock)
        flags, null = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP, subprocess.DEVNULL
        worker = [sys.executable, "-B", os.path.join(sys.path[0], "sayonce_worker.py")]
        subprocess.Popen(worker, stdin=null, stdout=null, stderr=null, creationflags=flags)
    elif os.fork() == 0:
        try:
            detach(lock)
            from sayonce_worker import work

            work(lock)
        finally:
            os._exit(0)


def detach(keep: int) -> None:
    """Hold nothing that the host could wait for, or end along with the session."""
    os.setsid()
    null = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(null, standard)
    os.closerange(3, keep)
    os.closerange(keep + 1, 1024)
    os.nice(10)


def main() -> None:
    if "SAYONCE_REFINING" in os.environ:
        return
    from sayonce_mail import is_reply, show_mail, take_reply

    event = {name: value for name, value in read_event().items() if isinstance(value, str)}
    if not os.path.isabs(event.get("cwd", "")) or event.get("agent_id"):  # a subagent's prompts are not typed
        return
    session = {name: event.get(name, "") for name in ("cwd", "transcript_path", "session_id", "hook_event_name")}
    name = session["hook_event_name"]
    if name == "UserPromptSubmit" and session["session_id"] == os.environ.get("SAYONCE_MOD"):
        session["mod"] = "on"
    if name == "UserPromptSubmit" and is_reply(event):
        take_reply(session, event["prompt"])
        return
    try:
        # First, since the worker replaces what the last one left to tell.
        if name == "SessionStart" and event.get("source") != "compact":
            from sayonce_notice import show_notice

            show_notice(session["cwd"])
        elif name in ("UserPromptSubmit", "Stop"):
            show_mail(session["session_id"], with_context=name != "Stop")
    finally:
        if name != "Stop":
            enqueue(session)
            start_worker()


def run() -> None:
    try:
        main()
    finally:
        os._exit(0)  # whatever went wrong, it must not disturb the session


if __name__ == "__main__":
    run()
