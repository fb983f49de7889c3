import pytest

from native_logs import assistant, claude

LONG = "always use bun here, and never npm, because the lock file of the one does not agree with the other"
BANNER = " ▐▛███▛█   Claude Code v2.1.358\n▝▜██████▀  Opus · API Usage Billing\n ▝▝   ▝▝   /srv/shop\n\n"
EXPORT = f"""{"❯ /model fast":80}
  ⎿  Set model

{"❯ " + LONG[:77]:80}
{"  " + LONG[78:]:80}

  Ran 1 shell command (ctrl+o to expand)

⏺ Switching to **bun**.

  > Never quote me.

⏺ Bash(bun test)
  ⎿  Error: Exit code 1
     error: never run tests twice

⏺ Update(menu.ts)
  ⎿  Interrupted · What should Claude do instead?

✻ Worked for 3s

❯ two things:
  - sort it

  - ship it

! ls
  ⎿  menu.ts

⏺ User answered Claude's questions:
  ⎿  · Which queue? → Redis

❯ /deploy to staging only
"""


@pytest.mark.parametrize(
    "text", [EXPORT, BANNER + EXPORT, BANNER + EXPORT.replace("⏺", "●").replace("❯", ">")], ids=["bare", "new", "old"]
)
def test_an_export_is_read(read, text):
    (session,) = read(text.encode(), "chat.txt").sessions
    assert (session.agent, session.cwd) == ("claude", "/srv/shop" if text != EXPORT else "")
    assert [(event.kind, event.text) for event in session.events] == [
        ("human", LONG),
        ("agent", "Switching to **bun**.\n\n> Never quote me."),
        ("call", "bun test"),
        ("failure", "error: never run tests twice"),
        ("call", ""),
        ("interrupt", ""),
        ("human", "two things:\n- sort it\n\n- ship it"),
        ("pick", "Redis"),
        ("human", "to staging only"),
        ("command", "deploy"),
    ]


def test_an_export_of_a_known_session_adds_nothing(read):
    read((BANNER + "❯ use bun\n\n⏺ Using bun.\n\n❯ thanks\n").encode(), "chat.txt")
    store = read(claude("use bun", assistant("Using `bun`."), "thanks"))
    assert [(turn.text, turn.source[-5:]) for turn in store.turns] == [("use bun", "jsonl"), ("thanks", "jsonl")]
