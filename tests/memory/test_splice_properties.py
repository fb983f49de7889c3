import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memory_desk import block
from sayonce.memory.document import Document
from sayonce.memory.draft import Draft
from sayonce.memory.entries import make_entry
from sayonce.memory.outline import BEGIN, END
from sayonce.memory.sentences import rule_spans_in
from sayonce.system.errors import UserError

PATH = Path("AGENTS.md")
ENTRY = "Ship on Tuesdays."
MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("reference")
PARTS = (
    *("", " ", "# Title", "Some prose. Never use var. More prose.", "- Use tabs", "  - Keep it\n    short", "\f"),
    *("1. Lint first", "> Always ask", "\ttabbed", "Zoë 😀\u2028next", "---", "| a | b |\n|---|---|", "\xa0"),
    *("<rules>", "<!-- note -->", f"```\n{BEGIN}\n- Never mind\n```", block("Be brief.").rstrip(), "<details>"),
)
documents = st.builds(
    lambda bom, lines, cut: (bom + "".join(part.replace("\n", end) + end for part, end in lines)).rstrip(cut),
    st.sampled_from(("", "\ufeff")),
    st.lists(st.tuples(st.sampled_from(PARTS), st.sampled_from(("\n", "\r\n", "\r"))), max_size=8),
    st.sampled_from(("", "\r\n")),
)
TRICKS = (
    *("\n", "\r", "\u2028", "\x85", "\x00", "\x1b[31m", "\u202e", "\U000e0041", "\ud800", " ", "\\", "*", "_", "!"),
    *("<!--", "-->", "<!", "-", ">", BEGIN, END, "`", "```", "~~~", "# ", "- ", "1. ", "@", "@~/notes.md", "word"),
)
typed = st.lists(st.sampled_from(TRICKS) | st.text(max_size=3), max_size=9).map("".join)


@settings(max_examples=150)
@given(documents)
def test_adding_only_inserts_and_the_entry_is_read_back(text):
    splice = Draft(PATH, text).add(ENTRY)
    after = splice.apply(text)
    assert after[: splice.offset] + after[splice.offset + len(splice.inserted) :] == text
    assert splice.inverse.apply(after) == text
    found = [statement.text for statement in rule_spans_in(after)]
    found.remove(ENTRY)
    assert found == [statement.text for statement in rule_spans_in(text)]


@settings(max_examples=150)
@given(documents, st.integers(0, 20))
@pytest.mark.slow
def test_rewriting_touches_only_the_rule_and_can_be_taken_back_after_other_edits(text, pick):
    found = rule_spans_in(text)
    assume(found)
    old = found[pick % len(found)]
    splice = Document(PATH, text).rewrite(old, ENTRY)
    assert re.sub(r"[\s>]+", " ", splice.removed) == re.sub(r"[\s>]+", " ", old.words)
    edited = splice.apply(text) + "\n\nA later note.\n"
    assert Document(PATH, edited).take_back(ENTRY, splice).apply(edited) == text + "\n\nA later note.\n"


@settings(max_examples=100)
@given(st.text(alphabet=st.sampled_from("-*>`#1. \t\n\r\xa0\x00\fNever<!"), max_size=40) | st.text(max_size=40))
def test_any_text_can_be_read_and_places_are_exact(text):
    for statement in rule_spans_in(text):
        written = text[statement.start : statement.end].replace("\0", "\ufffd")
        assert (written[0], written[-1]) == (statement.words[0], statement.words[-1])


@settings(max_examples=400)
@given(typed)
@pytest.mark.slow
def test_any_typed_text_stays_one_inert_line(text):
    try:
        entry = make_entry(text)
    except UserError:
        assume(False)
    assert entry.splitlines() == [entry]
    assert not any(unicodedata.category(char) in ("Cc", "Cs") or char in "\u202e\U000e0041" for char in entry)

    after = Draft(PATH, "").add(entry).apply("")
    assert after == block(entry)
    tokens = MARKDOWN.parse(f"- {entry}")
    assert [token.type for token in tokens[:4]] == ["bullet_list_open", "list_item_open", "paragraph_open", "inline"]
    # Claude Code imports from the text between code spans; Gemini CLI pairs backticks across the whole file.
    prose = [child.content for child in tokens[3].children if child.type == "text"]
    assert not any(re.search(r"(?:^|\s)@[\w~./]", words) for words in prose)
    assert not re.search("`|<!--|-->", re.sub(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)", " ", entry))


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("- Use  bun,\n not npm", "Use bun, not npm"),
        ("Ask @sam before editing @docs/api.md.", "Ask `@sam` before editing `@docs/api.md`."),
        ("Use `@scope/pkg` and mail dev@example.com", "Use `@scope/pkg` and mail dev@example.com"),
        ("Mail ops_@example.com, not <!-- x -->", "Mail `ops_@example.com`, not `<!-- x -->`"),
        ("Never \x1b[31mshout\x1b[0m", "Never shout"),
        ("> 3 retries is a bug", "\\> 3 retries is a bug"),
        ("--force is banned", "--force is banned"),
        ("Return `list[str]`, not <T>", "Return `list[str]`, not <T>"),
    ],
)
def test_entries_keep_their_meaning(text, entry):
    assert make_entry(text) == entry
