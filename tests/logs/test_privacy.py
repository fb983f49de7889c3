"""What is kept: no secrets, no tool output, and none of this tool's own words."""

import pytest

from native_logs import assistant, call, claude, queue, result
from sayonce.logs.limits import MAX_AGENT_CHARS, MAX_CALL_CHARS, MAX_TYPED_CHARS

RANDOM = "q7Zr2Lm9Xv4Tb8Kc1Wd6Yh3N"
KEY = f"sk-ant-api03-{RANDOM}"
REPORT = """1 suggestion

a1b2c3  Use `bun`, not `npm`.
        high priority, confidence 0.93, add to AGENTS.md (project)
        2026-03-02  "no, use bun not npm"

Read 12 typed turns in 3 sessions (claude 3).
Next: `sayonce review`, or `sayonce accept a1b2c3`. `sayonce explain a1b2c3` shows why."""
BLOCK = "<!-- sayonce:begin -->\n## Standing rules\n\n- Never use npm.\n<!-- sayonce:end -->"


def test_secrets_and_tool_output_are_absent_from_the_store(read):
    question = {"question": f"Use {KEY}?", "options": [{"label": KEY, "description": f"signs with {KEY}"}]}
    store = read(
        claude(
            f"no, use {KEY}",
            assistant(f"Using {KEY}."),
            assistant(KEY + " " * (MAX_AGENT_CHARS - 20) + "end"),
            call("Bash", command=f"login {KEY}"),
            result(f"Exit code 1\nrefused {KEY}", error=True),
            call("Bash", "1", command="ls"),
            result("output of the tool", "1"),
            call("Write", "2", file_path=".env", content=" " * (MAX_CALL_CHARS - 30) + KEY),
            call("AskUserQuestion", "3", questions=[question]),
            result("ok", "3", toolUseResult={"answers": {question["question"]: KEY}}),
            call("AskUserQuestion", "4", questions=[question]),
            queue("enqueue", f"still waiting with {KEY}"),
        )
    )
    assert store.texts == ["no, use [redacted]"]
    stored = b"".join(path.read_bytes() for path in (store.folder / "state").iterdir())
    assert b"still waiting" in stored
    assert not [leak for leak in (RANDOM[:8], RANDOM[-8:], "output of the tool") if leak.encode() in stored]


def test_a_long_paste_keeps_its_two_ends(read):
    (text,) = read(claude("why? " + "x " * 100_000 + "never again")).texts
    assert text.startswith("why? ") and text.endswith("never again") and len(text) <= MAX_TYPED_CHARS


@pytest.mark.parametrize(
    "pasted",
    [REPORT, BLOCK, BLOCK.rpartition("\n")[0], '{"read": {"skipped_lines": 0}, "suggestions": [{"text": "Use bun."}]}'],
)
def test_pasted_output_and_memory_are_not_learned_again(read, pasted):
    (text,) = read(claude(f"look:\n{pasted}\nis that right?")).texts
    assert text.split() == ["look:", "is", "that", "right?"]
