import pytest

from memory_desk import block
from sayonce.model.suggestions import MemoryRule

REMOVED = {
    "bullet": ("# A\n- One\n- Use `x`\n- Two\n", "Use `x`", "# A\n- One\n- Two\n"),
    "first line": ("- Use `x`\n- Two\n", "Use `x`", "- Two\n"),
    "no last newline": ("- One\n- Use `x`", "Use `x`", "- One\n"),
    "wrapped": ("- Use `x`\n  for all\n- Two\n", "Use `x` for all", "- Two\n"),
    "child": ("- One\n  - Use `x`\n- Two\n", "Use `x`", "- One\n- Two\n"),
    "checkbox": ("- [ ] Use `x`\n- [ ] Two\n", "Use `x`", "- [ ] Two\n"),
    "under a negative heading": ("## Never\n- Use `x`\n- Push\n", "Never use `x`", "## Never\n- Push\n"),
    "managed": (block("Use `x`", "Two"), "Use `x`", block("Two")),
    "paragraph": ("One.\n\nUse `x`.\n\nTwo.\n", "Use `x`.", "One.\n\nTwo.\n"),
    "middle sentence": ("One is. Use\n`x`. Two is.\n", "Use `x`.", "One is. Two is.\n"),
    "last sentence": ("> One is.\n> Use `x`.\n", "Use `x`.", "> One is.\n"),
    "sentence of a bullet": ("- Use `x`. Two is.\n  - Child\n", "Use `x`.", "- Two is.\n  - Child\n"),
    "code": ("```sh\nmake a\nmake x  # old\n```\n", "make x  # old", "```sh\nmake a\n```\n"),
    "only code": ("One.\n\n```sh\nmake x\n```\n\nTwo.\n", "make x", "One.\n\nTwo.\n"),
    "row": ("| a |\n|---|\n| x |\n| y |\n", "| x |", "| a |\n|---|\n| y |\n"),
}
REFUSED = {
    "children": ("- Use `x`\n  - with care\n", "Use `x`"),
    "indented code": ("- Use `x`\n\n  ```\n  x -v\n  ```\n", "Use `x`"),
    "lead-in": ("Use `x` for these:\n- a\n", "Use `x` for these:"),
    "continued": ("```\nmake x \\\nall\n```\n", "make x \\"),
    "continuing": ("```\nmake a &&\nmake x\n```\n", "make x"),
    "folder of a tree": ("```\n├── x/\n│   └── y\n```\n", "├── x/"),
    "head of a table": ("| x |\n|---|\n| y |\n", "| x |"),
    "half of bold text": ("**Use `x`. Two is.**\n", "**Use `x`."),
    "start of a numbered list": ("Steps:\n1. Use `x`\n2. Two\n", "Use `x`"),
    "comment": ("- Use `x` <!-- why -->\n", "Use `x`"),
}


def removing(desk, text, words):
    line = MemoryRule("line", words, desk.put(text), 1, "project")
    return desk.suggest(words, action="remove", existing=line)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("case", REMOVED)
def test_only_the_part_goes_and_undo_brings_it_back(desk, case, newline):
    before, words, after = (text.replace("\n", newline) for text in REMOVED[case])
    assert "Removed" in desk("accept", removing(desk, before, words)).out
    assert desk.read() == after
    desk("undo")
    assert desk.read() == before


@pytest.mark.parametrize("case", REFUSED)
def test_a_part_that_others_hang_on_is_refused(desk, case):
    assert desk("accept", removing(desk, *REFUSED[case])).refused("cannot be taken out")
    assert desk.read() == REFUSED[case][0]


def test_undo_finds_the_place_after_other_edits(desk):
    before, words, _ = REMOVED["bullet"]
    desk("accept", removing(desk, before, words))
    desk.put(f"Above\n{desk.read()}- Three\n")
    desk("undo")
    assert desk.read() == f"Above\n{before}- Three\n"


def test_the_persons_wording_takes_the_place_of_the_line(desk):
    id = removing(desk, *REMOVED["code"][:2])
    assert desk("accept", id, "--to", desk.project / "CLAUDE.md").refused("cannot go to another file")
    desk("accept", id, "--text", "make y")
    desk.put(f"Above\n{desk.read()}")
    assert desk.read() == "Above\n```sh\nmake a\nmake y\n```\n"
    desk("undo")
    assert desk.read() == "Above\n" + REMOVED["code"][0]
