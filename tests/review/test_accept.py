import os
import stat

import pytest

from conversations import claude_log
from memory_desk import RULE, block, commit, files_in, put
from sayonce.history.workspace import open_workspace
from sayonce.memory.outline import BEGIN, END
from sayonce.store.edits import written_times
from sayonce.system import files as writer


def test_accept_writes_one_file_and_shows_it(desk):
    desk.put("# Shop\n")
    desk.put("a {}", "web/ui/a.css")
    before, id = files_in(desk.project), desk.suggest()
    result = desk("accept", id)
    assert files_in(desk.project) == before | {"AGENTS.md": f"# Shop\n\n{block(RULE)}".encode()}
    assert f"+- {RULE}\n" in result.out and f"Added {id} to {desk.project / 'AGENTS.md'}" in result.out
    assert desk.status(id) == "accepted"
    with open_workspace() as workspace:
        assert list(written_times(workspace.db)) == [(rule.file, rule.text) for rule in desk.rules()]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", block(RULE)),
        ("no final newline", f"no final newline\n\n{block(RULE)}"),
        ("\ufeff# Shop\r\n", "\ufeff# Shop\r\n\r\n" + block(RULE, newline="\r\n")),
        (block("Be brief.") + "\n# Mine\n", block("Be brief.", RULE) + "\n# Mine\n"),
        (f"```\n{BEGIN}\n```\n", f"```\n{BEGIN}\n```\n\n{block(RULE)}"),
        (f"{BEGIN}\n\n* Be brief.\n\n{END}", f"{BEGIN}\n\n* Be brief.\n- {RULE}\n\n{END}"),
        (block("One.") + block("Two."), block("One.") + block("Two.", RULE)),
    ],
)
def test_the_rest_of_the_file_survives_and_undo_restores_it(desk, before, after):
    desk.put(before)
    desk("accept", desk.suggest())
    assert desk.read() == after
    desk("undo")
    assert desk.read() == before


def test_links_mode_and_owner_survive(desk):
    real = desk.put("# Shop\n", "docs/agents.md")
    real.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(real, 1234, 5678)
    (desk.project / "CLAUDE.md").symlink_to("docs/agents.md")
    before = real.stat()
    assert str(real) in desk("accept", desk.suggest()).out
    after = real.stat()
    assert (desk.project / "CLAUDE.md").is_symlink() and RULE in real.read_text()
    assert (stat.S_IMODE(after.st_mode), after.st_uid, after.st_gid) == (0o640, before.st_uid, before.st_gid)


def test_a_link_out_of_the_project_needs_an_explicit_path(desk, home):
    outside = put(home.resolve(), ".claude/CLAUDE.md", "# Mine\n")
    (desk.project / "AGENTS.md").symlink_to(outside)
    id = desk.suggest()
    assert desk("accept", id).refused(f"--to {outside}")
    assert outside.read_text() == "# Mine\n"
    assert desk("accept", id, "--to", outside).status == 0
    assert RULE in outside.read_text()


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda file: file.chmod(0o444), "read-only"),
        (lambda file: file.parent.chmod(0o555), "read-only"),
        (lambda file: os.link(file, file.with_name("twin.md")), "hard links"),
        (lambda file: (file.unlink(), file.symlink_to("gone.md")), "leads nowhere"),
        (lambda file: (file.unlink(), file.symlink_to(file.name)), "leads nowhere"),
        (lambda file: (file.unlink(), file.mkdir()), "not a regular file"),
        (lambda file: (file.rename(file.with_name("a.py")), file.symlink_to("a.py")), "not a memory file"),
        (lambda file: file.write_bytes(b"caf\xe9\n"), "not UTF-8"),
        (lambda file: file.write_bytes("# Shop\n".encode("utf-16-le")), "not UTF-8"),
        (lambda file: file.write_text(f"# Shop\n{BEGIN}\n"), "AGENTS.md:2: this marker has no partner"),
        (lambda file: file.write_text(f"{END}\n{BEGIN}\n"), "no partner"),
        (lambda file: file.write_text("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n"), "merge conflict"),
        (lambda file: file.write_text("```sh\nmake\n"), "never closed"),
        (lambda file: file.write_text("<!-- to do\n"), "never closed"),
    ],
)
def test_an_unsafe_file_is_refused_untouched(desk, spoil, reason):
    id = desk.suggest()
    spoil(desk.put("# Shop\n"))
    before = files_in(desk.project)
    assert desk("accept", id).refused(reason)
    assert files_in(desk.project) == before and desk.status(id) == "pending"
    desk.project.chmod(0o755)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--text", " <!-- --> "], "no words"),
        (["--text", "word " * 50], "shorten it to 200"),
        (["--to", "package.json"], "not a memory file"),
        (["--to", "x" * 300 + ".md"], "too long"),
        (["--project", "missing"], "not a folder"),
        (["ffffff"], "no suggestion has the id"),
    ],
)
def test_bad_input_changes_nothing(desk, arguments, reason):
    id = desk.suggest()
    assert desk("accept", id, *arguments).refused(reason)
    assert files_in(desk.project) == {} and desk.status(id) == "pending"


def test_several_are_all_or_nothing(desk):
    good, unworded = desk.suggest(), desk.suggest("not like that", needs_wording=True)
    assert desk("accept", good, unworded).refused("--text")
    assert desk("accept", good, unworded, "--text", "Be brief.").refused("one suggestion")
    assert files_in(desk.project) == {}
    assert desk("accept", unworded, "--text", "Be brief.").status == 0
    assert desk("accept", good, desk.suggest("Ask first."), good).status == 0
    assert desk.read() == block("Be brief.", RULE, "Ask first.")


def test_a_dry_run_shows_the_same_and_changes_nothing(desk):
    ids = desk.suggest(), desk.suggest("Be brief.")
    shown = desk("accept", *ids, "--dry-run", "--json").json
    assert shown["dry_run"] and files_in(desk.project) == {} and desk.status(ids[0]) == "pending"
    assert desk("accept", *ids, "--json").json["accepted"] == shown["accepted"]


def test_accepting_twice_adds_nothing_even_after_a_hand_edit(desk):
    id = desk.suggest()
    desk("accept", id)
    for again in ([], ["--text", "Use bun."], ["--to", "AGENTS.md", "--text", "Use bun."]):
        assert "accepted before" in desk("accept", id, *again).words
    assert desk.read() == block(RULE)
    desk.put("# Emptied by hand\n")
    assert desk("accept", id).status == 0 and desk.read() == "# Emptied by hand\n"


def test_an_accepted_rule_can_be_copied_to_a_second_file(desk):
    id = desk.suggest()
    desk("accept", id, "--text", "Use bun.")
    desk("accept", id, "--to", "GEMINI.md")
    assert desk.read("GEMINI.md") == desk.read() == block("Use bun.")
    desk("undo")
    assert desk.status(id) == "accepted"


def test_a_rule_that_an_import_holds_is_not_written_again(desk):
    desk.put("- use bun, not npm\n")
    desk.put("@AGENTS.md\n", "CLAUDE.md")
    before, id = files_in(desk.project), desk.suggest()
    assert "AGENTS.md:1 already says this" in desk("accept", id, "--to", "CLAUDE.md").words
    assert files_in(desk.project) == before and desk.status(id) == "accepted"


@pytest.mark.parametrize(
    ("before", "old", "after"),
    [
        ("* Use npm\r\n* Be brief\r\n", "Use npm", f"* {RULE}\r\n* Be brief\r\n"),
        ("1. Use npm for\n   everything\n2. Be brief", "Use npm for everything", f"1. {RULE}\n2. Be brief"),
        ("A shop. Always use npm. It sells tea.\n", "Always use npm.", f"A shop. {RULE} It sells tea.\n"),
        ("- Use npm\nA shop.\n", "Use npm", f"- {RULE}\nA shop.\n"),
        ("- Use npm. Never push. Never use bun.", "Use npm. Never push. Never use bun.", f"- {RULE} Never push."),
        (block("Use npm.", "Be brief."), "Use npm.", block(RULE, "Be brief.")),
    ],
)
@pytest.mark.parametrize("action", ["replace", "strengthen"])
def test_an_old_rule_is_rewritten_where_it_stands(desk, action, before, old, after):
    file = desk.put(before, ".claude/rules/tools.md")
    desk.put("# Shop\n")
    result = desk("accept", desk.suggest(action=action, old=old))
    assert file.read_bytes().decode() == after and desk.read() == "# Shop\n"
    assert any(line.startswith("-") and "npm" in line for line in result.out.splitlines())
    desk("undo")
    assert file.read_bytes().decode() == before


def test_a_replacement_of_what_was_only_said_is_a_plain_add(desk):
    desk("accept", desk.suggest(action="replace", replaces="Use npm."))
    assert desk.read() == block(RULE)


@pytest.mark.parametrize("before", ["## Never\n- Use bun\n", "- Use npm with ghp_" + "a1B2" * 9 + "\n"])
def test_a_rule_that_cannot_be_swapped_safely_stays_with_a_warning(desk, home, before):
    desk.put(before)
    result = desk("accept", desk.suggest(action="replace", old=desk.rules()[0].text))
    assert desk.read() == f"{before}\n{block(RULE)}" and "The old rule stays at" in result.err
    assert "a1B2" not in result.words
    assert not any(b"a1B2" in content for content in files_in(home / "state").values())


@pytest.mark.parametrize(
    "before",
    [
        "- Always use npm as @docs/npm.md says.\n",
        "- Always use npm as @README says.\n",
        "- Always use npm <!-- until May --> in scripts.\n",
        "- Always use npm <!-- until May -->\n  in scripts.\n",
        "A shop <!-- always use npm. It was so once. -->, in Leeds.\n",
    ],
)
@pytest.mark.parametrize("action", ["replace", "strengthen"])
def test_an_import_or_a_comment_within_a_rule_is_not_lost(desk, action, before):
    desk.put(before)
    desk.put("Notes\n", "README")
    desk("accept", desk.suggest(action=action, old=desk.rules()[0].text))
    assert desk.read() == f"{before}\n{block(RULE)}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- Never use npm. <!-- ask Finance -->\n", "- IMPORTANT: Never use npm. <!-- ask Finance -->\n"),
        ("- Never use npm. Do not do it.\n", "- IMPORTANT: Never use npm. Do not do it.\n"),
        ("- Never use @ts-ignore.\n", "- IMPORTANT: Never use `@ts-ignore`.\n"),
    ],
)
def test_a_firmer_wording_says_no_more_than_the_rule_did(desk, before, after):
    desk.put(before)
    [old] = desk.rules()
    desk("accept", desk.suggest(f"IMPORTANT: {old.text}", action="strengthen", old=old.text))
    assert desk.read() == after
    desk("undo")
    assert desk.read() == before


@pytest.mark.parametrize("gap", ["\n", "\t", "      "])
def test_a_rule_with_a_secret_is_refused(desk, gap):
    result = desk("accept", desk.suggest(), "--text", f"Log in with password:{gap}sunflowerfield")
    assert result.refused("secret") and "sunflower" not in result.words and not (desk.project / "AGENTS.md").exists()


def test_a_rule_deleted_by_hand_is_not_brought_back_by_strengthening(desk):
    desk.put("- Use bun\n")
    id = desk.suggest(action="strengthen", old="Use bun")
    desk.put("# Shop\n")
    assert desk("accept", id).refused("no longer in") and desk.read() == "# Shop\n"


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        (".cursor/rules/team.mdc", "---\ndescription: Standing rules for this project\nalwaysApply: true\n---\n\n"),
        (".github/instructions/team.instructions.md", '---\napplyTo: "**"\n---\n\n'),
        (".github/copilot-instructions.md", ""),
        (".claude/rules/team.md", ""),
        ("GEMINI.md", ""),
    ],
)
def test_a_new_file_is_one_that_loads_and_undo_removes_it(desk, name, opening):
    result = desk("accept", desk.suggest(), "--to", name, "--json")
    assert desk.read(name) == opening + block(RULE) and result.json["accepted"][0]["notes"] == []
    desk("undo")
    assert files_in(desk.project) == {}


@pytest.mark.parametrize(("name", "line"), [("CLAUDE.md", "@AGENTS.md"), (".claude/CLAUDE.md", "@../AGENTS.md")])
def test_a_new_claude_file_keeps_agents_md_loading(desk, name, line):
    desk.put("# Shop\n")
    assert line in desk("accept", desk.suggest(), "--to", name).words
    assert desk.read(name) == f"{line}\n\n{block(RULE)}"


@pytest.mark.parametrize(("name", "content"), [("CLAUDE.md", ""), ("../CLAUDE.md", "# Everywhere\n")])
def test_agents_md_is_imported_beside_an_empty_or_outer_claude_file(desk, name, content):
    desk.put("# Shop\n")
    desk.put(content, name)
    desk("accept", desk.suggest(), "--to", "CLAUDE.md")
    assert desk.read("CLAUDE.md") == f"@AGENTS.md\n\n{block(RULE)}"


def test_a_new_override_file_is_warned_of(desk):
    desk.put("# Shop\n")
    assert "Codex no longer loads" in desk("accept", desk.suggest(), "--to", "AGENTS.override.md").err


def test_it_says_what_git_tracks_and_who_will_not_load_the_file(desk, home):
    assert "No agent" in desk("accept", desk.suggest("Ask first."), "--to", "notes.md").words
    claude_log(home, desk.project, "hello")
    desk("analyze")
    desk.put("# Shop\n", "GEMINI.md")
    commit(desk.project)
    words = desk("accept", desk.suggest(), "--to", "GEMINI.md").words
    assert "tracked by git" in words and "Claude Code will not load GEMINI.md" in words
    words = desk("accept", desk.suggest("Be brief.")).words
    assert "CLAUDE.md" in words and "tracked" not in words and "will not load" not in words


def test_the_size_warning_comes_before_the_write(desk, monkeypatch):
    desk.put("word " * 6500 + "\n")
    id = desk.suggest()
    assert "near the 32 KiB limit" in desk("accept", id, "--dry-run").err
    seen = []
    monkeypatch.setattr("sayonce.cli.options.warn", lambda message: seen.append((message, RULE in desk.read())))
    desk("accept", id)
    [(message, was_written)] = seen
    assert "32 KiB" in message and not was_written and RULE in desk.read()


def test_scope_and_the_target_setting_choose_the_file(desk, home):
    desk("accept", desk.suggest(), "--scope", "user")
    assert (home / ".claude/CLAUDE.md").read_text() == block(RULE) and files_in(desk.project) == {}
    put(home, "state/config.toml", 'target = "docs/agents.md"')
    desk("accept", desk.suggest("Be brief."))
    assert desk.read("docs/agents.md") == block("Be brief.")


def test_the_target_setting_may_name_an_outside_file_but_no_link_may_lead_there(desk, home):
    id = desk.suggest()
    (desk.project / "docs").symlink_to(home)
    put(home, "state/config.toml", 'target = "docs/agents.md"')
    assert desk("accept", id).refused("outside the project")
    put(home, "state/config.toml", 'target = "~/agents.md"')
    assert desk("accept", id).status == 0 and (home / "agents.md").read_text() == block(RULE)


def test_the_project_comes_from_the_suggestion(desk, tmp_path, monkeypatch):
    id = desk.suggest()
    monkeypatch.chdir(tmp_path)
    desk("accept", id)
    assert desk.read() == block(RULE)
    desk("undo")
    desk("accept", id, "--project", desk.project, "--to", "GEMINI.md")
    assert list(files_in(desk.project)) == ["GEMINI.md"]


def test_a_project_that_is_gone_is_not_made_again(desk, tmp_path):
    id = desk.suggest(project=str(tmp_path / "gone"))
    assert desk("accept", id).refused("--project") and not (tmp_path / "gone").exists()
    assert desk("accept", id, "--project", desk.project).status == 0 and desk.read() == block(RULE)


@pytest.mark.parametrize(("saves", "status"), [(1, 0), (99, 1)])
def test_an_edit_saved_during_the_write_is_never_lost(desk, monkeypatch, saves, status):
    file, id, saved = desk.put("# Shop\n"), desk.suggest(), []
    write_temporary = writer._write_new

    def while_an_editor_saves(*arguments, **options):
        write_temporary(*arguments, **options)
        if len(saved) < saves:
            saved.append(f"Note {len(saved)}\n")
            file.write_text(file.read_text() + saved[-1])

    monkeypatch.setattr(writer, "_write_new", while_an_editor_saves)
    assert desk("accept", id).status == status
    expected = "# Shop\n" + "".join(saved) + ("" if status else f"\n{block(RULE)}")
    assert files_in(desk.project) == {"AGENTS.md": expected.encode()}


def test_escape_codes_in_the_file_do_not_reach_the_terminal(desk):
    desk.put("\x1b]0;title\x07\n")
    assert "\x1b" not in desk("accept", desk.suggest()).out
