import pytest

from memory_desk import RULE, Desk, block, files_in


def test_undo_goes_back_one_write_at_a_time(desk):
    first, second = desk.suggest(), desk.suggest("Be brief.")
    desk("accept", first, second)
    assert "Would undo" in desk("undo", "--dry-run").out and desk.read() == block(RULE, "Be brief.")
    undone = desk("undo", "--json").json["undone"]
    assert (undone["id"], undone["pending"]) == (second, True) and "-- Be brief." in undone["diff"]
    assert desk.read() == block(RULE) and (desk.status(first), desk.status(second)) == ("accepted", "pending")
    desk("undo")
    assert files_in(desk.project) == {}
    result = desk("undo")
    assert result.status == 0 and "Nothing to undo" in result.out


def test_later_edits_by_hand_survive(desk):
    desk.put("# Shop\n- Use npm\n")
    desk("accept", desk.suggest(action="replace", old="Use npm"), desk.suggest("Be brief."), desk.suggest("Ask first."))
    desk.put("Above\n" + desk.read() + "Below\n")
    desk("undo")
    assert desk.read() == f"Above\n# Shop\n- {RULE}\n\n{block('Be brief.')}Below\n"
    desk("undo")
    desk("undo")
    assert desk.read() == "Above\n# Shop\n- Use npm\nBelow\n"


def test_a_line_added_to_the_block_keeps_the_block_and_the_file(desk):
    desk("accept", desk.suggest())
    desk.put(block(RULE, "Mine."))
    desk("undo")
    assert desk.read() == block("Mine.")


def test_the_persons_own_copy_of_the_entry_is_not_taken(desk):
    desk("accept", desk.suggest())
    desk.put(f"- {RULE}\n\n{block(RULE)}")
    desk("undo")
    assert desk.read() == f"- {RULE}\n"


@pytest.mark.parametrize("edited", [f"{RULE} Except in CI.", "Use pnpm."])
def test_an_edited_entry_is_left_alone_and_can_be_passed_over(desk, edited):
    first, second = desk.suggest("Be brief."), desk.suggest()
    desk("accept", first, second)
    desk.put(block("Be brief.", edited))
    assert desk("undo").refused("--skip")
    assert desk("undo", "--skip").status == 0 and desk.read() == block("Be brief.", edited)
    desk("undo")
    assert desk.read() == block(edited) and (desk.status(first), desk.status(second)) == ("pending", "accepted")


@pytest.mark.parametrize("revert", [lambda file: file.write_text("# Shop\n"), lambda file: file.unlink()])
def test_a_write_that_was_reverted_by_hand_needs_no_change(desk, revert):
    file, id = desk.put("# Shop\n"), desk.suggest()
    desk("accept", id)
    revert(file)
    before = files_in(desk.project)
    assert "already gone" in desk("undo").out
    assert files_in(desk.project) == before and desk.status(id) == "pending"


def test_a_refused_undo_can_be_repeated(desk):
    file = desk.put("# Shop\n")
    desk("accept", desk.suggest())
    file.chmod(0o444)
    assert desk("undo").refused("read-only")
    file.chmod(0o644)
    assert desk("undo").status == 0 and desk.read() == "# Shop\n"


def test_undo_stays_in_its_project(desk, tmp_path, capsys):
    (tmp_path / "other").mkdir()
    other = Desk(tmp_path.resolve() / "other", capsys)
    desk("accept", desk.suggest())
    other("accept", other.suggest("Be brief."), "--project", other.project)
    desk("undo")
    assert "Nothing to undo" in desk("undo").out
    assert files_in(desk.project) == {} and other.read() == block("Be brief.")


def test_reject_is_all_or_nothing_and_can_be_overruled(desk):
    id = desk.suggest()
    assert desk("reject", id, "ffffff").refused("no suggestion") and desk.status(id) == "pending"
    assert desk("reject", id, "--json").json == {"rejected": [{"id": id, "text": RULE}]}
    assert desk.status(id) == "rejected"
    desk("accept", id)
    assert desk.read() == block(RULE)


def test_a_written_rule_is_not_rejected_while_it_stands(desk):
    other, id = desk.suggest("Be brief."), desk.suggest()
    desk("accept", id)
    assert desk("reject", other, id).refused("sayonce undo") and desk.status(other) == "pending"
    desk.put(block())
    assert desk("reject", id).status == 0
