"""What is kept: no secrets, no tool output, and none of this tool's own words."""

import pytest

from native_logs import assistant, call, claude, queue, result
from sayonce.logs.limits import MAX_AGENT_CHARS, MAX_CALL_CHARS, MAX_TYPED_CHARS
from sayonce.text.redact import redact

RANDOM = "q7Zr2Lm9Xv4Tb8Kc1Wd6Yh3N"
KEY = f"sk-ant-api03-{RANDOM}"
PEM = "-----BEGIN RSA PRIVATE KEY-----\n{0}\n{0}\n-----END RSA PRIVATE KEY-----"
REPORT = """1 suggestion

a1b2c3  Use `bun`, not `npm`.
        high priority, confidence 0.93, add to AGENTS.md (project)
        2026-03-02  "no, use bun not npm"

Read 12 typed turns in 3 sessions (claude 3).
Next: `sayonce review`, or `sayonce accept a1b2c3`. `sayonce explain a1b2c3` shows why."""
BLOCK = "<!-- sayonce:begin -->\n## Standing rules\n\n- Never use npm.\n<!-- sayonce:end -->"


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        ("no, use {} instead.", KEY),
        ("the one in `{}`", f"ghp_{RANDOM}"),
        ("({})", f"github_pat_11AB_{RANDOM}"),
        ("id {} please", "AKIA" + "Q7ZR2LM9XV4TB8KC"),
        ("it is {}", f"xoxb-1234-5678-{RANDOM}"),
        ("maps?x={}&y=1", f"AIza{RANDOM}"),
        ("postgres://shop:{}@db.example.com/shop", "p@ss"),
        ("https://{}@example.com/a.git", RANDOM),
        ("Authorization: Bearer {}", RANDOM),
        ("Authorization: Basic {}", "c2hvcDpodW50ZXIy=="),
        ("cookie {};", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("export DB_PASSWORD={}", "correcthorse"),
        ("AWS_SECRET_ACCESS_KEY={}", f"/{RANDOM}+/{RANDOM}"),
        ('{{"apiKey": "{}"}}', RANDOM),
        ("SERVICE_TOKEN={} make", RANDOM * 20),
        ("the password is {}.", "hunter22"),
        ("login --password {} now", "hunter22"),
        ("curl -s -u shop:{} example.com", "letmein"),
        ("here:\n{}\nuse that", PEM.format(RANDOM)),
        ("here:\n{}\nuse that", PEM.format(RANDOM).rpartition("\n")[0]),
    ],
)
def test_a_secret_goes_and_the_words_around_it_stay(around, secret):
    hidden = redact(around.format(secret))
    assert hidden == around.format("[redacted]")
    assert redact(hidden) == hidden


@pytest.mark.parametrize(
    "text",
    [
        "never log the password or the token",
        "the password is required, and the key is missing",
        "use sk-learn-style-estimators and npm_config_registry_override",
        "api_key = os.environ['SHOP_API_KEY']",
        "password: string; token = session.accessToken",
        "PASSWORD=$DB_PASSWORD postgres://shop:${PASSWORD}@db/shop",
        "max_tokens=4096, key: user_id",
        "revert 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "use Bearer authentication on http://localhost:8080/@me",
        "ssh://git@example.com/shop.git",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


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
