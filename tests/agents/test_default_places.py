"""Each agent's logs are found where it keeps them, and count for their own project alone."""

import hashlib
import json
from contextlib import closing
from pathlib import Path

import pytest

import other_agents as formats
from other_agents import save
from sayonce.history.ingest import ingest
from sayonce.logs.places import slug
from sayonce.store.database import open_database
from sayonce.store.logs import load_session
from sayonce.store.sessions import list_sessions
from sayonce.system.config import Config
from sayonce.system.environment import Environment


def put_gemini(root, folder, turns):
    save(root / ".gemini/tmp" / folder.name / ".project_root", str(folder))
    save(root / ".gemini/tmp" / folder.name / "chats/session-1.jsonl", formats.gemini_lines(turns))


def put_old_gemini(root, folder, turns):
    hashed = hashlib.sha256(str(folder).encode()).hexdigest()
    save(root / ".gemini/tmp" / hashed / "chats/session-1.json", formats.gemini_document(turns))


def put_pi(root, folder, turns):
    save(root / "sessions" / f"--{folder.name}--" / "1.jsonl", formats.pi(turns, str(folder)))


def put_copilot(root, folder, turns):
    save(root / "session-state" / folder.name / "events.jsonl", formats.copilot(turns, str(folder)))
    save(root / "session-state" / "nowhere.jsonl", formats.copilot(["of no project"], None))


def put_cursor(root, folder, turns):
    save(root / "projects" / slug(folder) / "agent-transcripts/a/a.jsonl", formats.cursor_lines(turns))


def put_opencode(root, folder, turns):
    formats.save_opencode_database(
        root / f"opencode/opencode-{folder.name}.db", formats.opencode_export(turns, str(folder))
    )


def put_vscode(root, folder, turns):
    storage = root / "Code/User/workspaceStorage" / folder.name
    save(storage / "workspace.json", {"folder": folder.as_uri()})
    save(storage / "chatSessions/a.jsonl", formats.vscode_lines(turns))


def put_cline(root, folder, turns):
    tasks = root / "Code/User/globalStorage/saoudrizwan.claude-dev/tasks"
    save(tasks / folder.name / "ui_messages.json", formats.cline(turns, str(folder)))


def put_cline_session(root, folder, turns):
    session = root / "data/sessions" / folder.name
    save(session / f"{folder.name}.json", {"cwd": str(folder), "interactive": True})
    save(session / f"{folder.name}.messages.json", formats.cline_session(turns))
    save(session / "helper.messages.json", formats.cline_session(["a subagent's task"]))
    save(root / "data/sessions/lost/lost.messages.json", formats.cline_session(["of no project"]))


def put_opencode_2(root, folder, turns):
    formats.save_opencode_2_database(root / "opencode/opencode.db", formats.opencode_2(turns), str(folder), folder.name)


def put_antigravity(root, folder, turns):
    logs = root / "brain" / folder.name / ".system_generated/logs"
    for name in ("transcript_full.jsonl", "transcript.jsonl"):
        save(logs / name, formats.antigravity(turns))
    save(root / "brain/lost/.system_generated/logs/transcript.jsonl", formats.antigravity(["of no", "project"]))
    with open(root / "history.jsonl", "a") as history:
        print(
            json.dumps({"display": turns[0], "timestamp": formats.START * 1000, "workspace": str(folder)}), file=history
        )


def put_remote_cline(root, folder, turns):
    tasks = root / "data/User/globalStorage/saoudrizwan.claude-dev/tasks"
    save(tasks / folder.name / "ui_messages.json", formats.cline(turns, str(folder)))


def put_remote_copilot(root, folder, turns):
    transcripts = root / "data/User/workspaceStorage" / folder.name / "GitHub.copilot-chat/transcripts"
    calls = {"create_file": {"filePath": str(folder / "a.ts")}, "runSubagent": {"prompt": "Never edit."}}
    later = [formats.copilot_event("tool.execution_start", toolName=name, arguments=calls[name]) for name in calls]
    later.append(formats.copilot_event("user.message", content="Never edit."))
    save(transcripts / "a.jsonl", formats.copilot([*turns, "Start implementation"], None) + later)
    save(transcripts / "b.jsonl", formats.copilot(["of no project"], None))


def put_specstory(root, folder, turns):
    save(folder / "apps/web/.specstory/history/a.md", formats.specstory(turns))


def put_aider(root, folder, turns):
    save(folder / ".aider.chat.history.md", formats.aider(turns))


def turns_of(project, environment):
    with closing(open_database(environment.home / "state")) as db:
        ingest(db, environment, Config(), project=project, warn=pytest.fail)
        return [turn.text for row in list_sessions(db, str(project)) for turn in load_session(db, row.id).turns]


@pytest.mark.parametrize("moved", [False, True])
@pytest.mark.parametrize(
    ("put", "platform", "usual", "variable"),
    [
        (put_gemini, "linux", "", "GEMINI_CLI_HOME"),
        (put_old_gemini, "linux", "", "GEMINI_CLI_HOME"),
        (put_pi, "darwin", ".pi/agent", "PI_CODING_AGENT_DIR"),
        (put_copilot, "win32", ".copilot", "COPILOT_HOME"),
        (put_cursor, "linux", ".cursor", "CURSOR_DATA_DIR"),
        (put_opencode, "darwin", ".local/share", "XDG_DATA_HOME"),
        (put_vscode, "linux", ".config", "XDG_CONFIG_HOME"),
        (put_vscode, "darwin", "Library/Application Support", ""),
        (put_vscode, "win32", "AppData/Roaming", "APPDATA"),
        (put_cline, "linux", ".config", "XDG_CONFIG_HOME"),
        (put_cline_session, "linux", ".cline", "CLINE_DIR"),
        (put_opencode_2, "linux", ".local/share", "XDG_DATA_HOME"),
        (put_antigravity, "linux", ".gemini/antigravity-cli", ""),
        (put_remote_cline, "linux", ".cursor-server", ""),
        (put_remote_copilot, "linux", ".vscode-server", ""),
        (put_specstory, "linux", "", ""),
        (put_aider, "linux", "", ""),
    ],
)
def test_only_the_projects_own_logs(home, project, put, platform, usual, variable, moved):
    root = home / "elsewhere" if moved and variable else home / usual
    neighbour = project.with_name("project-two")
    neighbour.mkdir()
    put(root, project, ["use bun"])
    put(root, neighbour, ["use npm"])
    environment = Environment(home, {variable: str(root)} if moved else {}, platform)
    assert turns_of(project, environment) == ["use bun"]


@pytest.mark.parametrize("put", [put_gemini, put_cursor, put_vscode])
def test_a_subfolders_logs_are_the_projects(home, project, put):
    (project / "my_app.v2").mkdir()
    put(home, project / "my_app.v2", ["use bun"])
    variables = {"CURSOR_DATA_DIR": str(home), "XDG_CONFIG_HOME": str(home)}
    assert turns_of(project, Environment(home, variables, "linux")) == ["use bun"]


@pytest.mark.parametrize(
    "address",
    [
        "vscode-remote://wsl%2Bubuntu{path}",
        "vscode-remote://ssh-remote+build-box{path}",
        "vscode-remote://attached-container%2B7b7d{path}",
        "vscode-remote://dev-container%2B{plain}/workspaces/shop",
        "vscode-remote://dev-container%2B{settings}@ssh-remote%2Bbuild-box/workspaces/shop",
        "vscode-remote://dev-container%2B{share}/workspaces/shop",
        "file://wsl.localhost/Ubuntu{path}",
    ],
)
def test_a_remote_window_seen_from_wsl(home, project, address):
    def settings(path):
        return json.dumps({"hostPath": path, "localDocker": False}).encode().hex()

    app_data = home / "c/Users/A Name/AppData"
    for folder, turns in ((project, ["use bun"]), (project.with_name("project-two"), ["use npm"])):
        put_vscode(app_data / "Roaming", folder, turns)
        share = settings("\\\\wsl$\\Ubuntu" + str(folder).replace("/", "\\"))
        uri = address.format(path=folder, plain=bytes(folder).hex(), settings=settings(str(folder)), share=share)
        save(app_data / "Roaming/Code/User/workspaceStorage" / folder.name / "workspace.json", {"folder": uri})
    variables = {"PATH": f"/usr/bin:{app_data}/Local/Microsoft/WindowsApps"}
    assert turns_of(project, Environment(home, variables, "linux")) == ["use bun"]


def test_logs_moved_by_name(home, project):
    save(project / "notes/aider.md", formats.aider(["one"]))
    save(project / "chats/a.md", formats.specstory(["two"]))
    save(project / ".specstory/cli/config.toml", '[local_sync]\noutput_dir = "chats"\n')
    save(home / "flat/1.jsonl", formats.pi(["three"], str(project)))
    formats.save_opencode_database(home / "my.db", formats.opencode_export(["four"], str(project)))
    variables = {
        "AIDER_CHAT_HISTORY_FILE": "notes/aider.md",
        "PI_CODING_AGENT_SESSION_DIR": "~/flat",
        "OPENCODE_DB": str(home / "my.db"),
    }
    assert sorted(turns_of(project, Environment(home, variables))) == ["four", "one", "three", "two"]


def test_opencodes_older_storage(home, project):
    formats.save_opencode_storage(home / ".local/share/opencode", formats.opencode_export(formats.TURNS, str(project)))
    assert turns_of(project, Environment(home, {})) == formats.TURNS


def test_a_specstory_copy_and_a_resumed_document_count_once(home, project):
    put_gemini(home, project, formats.TURNS)
    save(home / ".gemini/tmp/project/chats/session-1.json", formats.gemini_document(formats.TURNS[:2]))
    for name in ("a.md", "b.md"):
        save(project / ".specstory/history" / name, formats.specstory(formats.TURNS, "Gemini CLI", "gemini-1"))
    assert sorted(turns_of(project, Environment(home, {}))) == sorted(formats.TURNS)


def test_an_old_gemini_folder_is_known_by_the_files_touched(tmp_path):
    document = formats.gemini_document(["start"])
    document["projectHash"] = hashlib.sha256(str(Path("/srv/shop")).encode()).hexdigest()
    document["messages"][1]["toolCalls"] = [{"name": "read_file", "args": {"absolute_path": "/srv/shop/web/a.ts"}}]
    assert formats.read(save(tmp_path / "a.json", json.dumps(document)))[0].cwd == str(Path("/srv/shop"))


def test_clines_tasks_lie_together_and_each_counts_only_for_the_project_that_it_names(home, project):
    neighbour = project.with_name("project-two")
    neighbour.mkdir()
    put_cline(home / ".config", project, ["use bun"])
    put_cline(home / ".config", neighbour, ["use npm"])
    save(home / ".cline/data/tasks/1/ui_messages.json", formats.cline(["of no project"])[:1])
    environment = Environment(home, {}, "linux")
    found = [turns_of(folder, environment) for folder in (project, neighbour, project)]
    assert found == [["use bun"], ["use npm"], ["use bun"]]
