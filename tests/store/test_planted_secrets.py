"""Whatever a secret stands in, the commands keep and show none of it."""

import random

import pytest

from conversations import PNPM, claude_log
from native_logs import assistant, call, claude, queue, result, write
from secret_forms import planted
from stored_history import state

ADDRESS = "sam.quokka@example.com"


def surroundings(text, id):
    question = {"question": f"Use this?\n{text}", "options": [{"label": text, "description": text}, {"label": "No"}]}
    asked = call("AskUserQuestion", id, questions=[question])
    return [
        [f"No, that is wrong. {text}"],
        [f"From now on always remember that {text}"],
        [assistant(f"Should I use Redis or SQS?\n{text}"), f"Use Redis, because {text}"],
        [call("Bash", id, command=text), result("ok", id)],
        [call("Write", id, file_path="notes.txt", content=text), result("ok", id)],
        [call("Bash", id, command="make"), result(f"Exit code 1\nError: \x1b[31m{text}\x1b[0m", id, error=True)],
        [asked, result("ok", id, toolUseResult={"answers": {question["question"]: text}})],
        [asked, result("ok", id, toolUseResult={"answers": {question["question"]: f"Neither. {text}"}})],
        [queue("enqueue", text)],
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_none_is_in_the_store_or_any_output(desk, home, seed):
    chance, secrets = random.Random(seed), planted(seed)
    records = [record for n, (text, _) in enumerate(secrets) for record in chance.choice(surroundings(text, f"c{n}"))]
    write(claude_log(home, desk.project), claude(PNPM, *records, cwd=str(desk.project)))
    ids = [suggestion["id"] for suggestion in desk("analyze", "--json").json["suggestions"]]
    commands = [(name,) for name in ("analyze", "signals", "decisions", "brief")] + [("report", "--out", "-")]
    commands += [(name, id) for id in ids[:5] for name in ("explain", "accept")]
    commands += [("rules",), ("report",), ("signals", "--json"), ("decisions", "--json")]
    shown = "\n".join(desk(*command).words for command in commands)
    files = [path for folder in (state(), desk.project) for path in folder.rglob("*") if path.is_file()]
    kept = b"\n".join(path.read_bytes() for path in files).decode(errors="replace")
    assert "[redacted]" in shown and "[redacted]" in kept and "pnpm" in desk.read("CLAUDE.md")
    assert [text for text, secret in secrets if secret.lower() in (shown + kept).lower()] == []


def test_the_report_masks_addresses_wherever_it_cuts(desk, home):
    desk.put(f"- Never mail {ADDRESS} from tests.\n")
    turns = (f"No, that is wrong, {'very ' * count}wrong: never write to {ADDRESS} again." for count in range(20, 60))
    claude_log(home, desk.project, f"Never send mail to {ADDRESS} from staging.", *turns)
    page = desk("report", "--out", "-").out
    assert "[email]" in page and "sam.q" not in page
