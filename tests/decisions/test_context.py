"""A record tells what the person was after, where its own words do not."""

from conversations import agent
from deciding import REPLY, pick, shown
from sayonce.findings.decisions.madr import render

ASKED = "Why does the invoice export skip refunded orders?"
OFFER = agent("The invoice export filters refunded orders out by mistake.\n\nFix it now, or track it as a follow-up?")


def record(*steps):
    (decision,) = shown(*steps, score=0.9)
    return decision


def test_the_request_that_led_to_the_choice_is_quoted():
    decision = record(f"Morning. {ASKED} The logo is fine.", OFFER, "track it as a follow-up")
    assert (decision.context, decision.chosen) == (ASKED, "track it as a follow-up")
    assert f"## Context and Problem Statement\n\n> {ASKED}\n\nFix it now" in render(decision, {})


def test_an_unrelated_turn_is_not_quoted():
    assert record("make the footer logo smaller", OFFER, "track it as a follow-up").context == ""


def test_an_older_turn_counts_if_it_shares_the_records_words():
    offer = agent("Should the invoice export list refunded orders, or net them off?")
    assert record(ASKED, REPLY, "go on", offer, "the latter").context == ASKED
    assert record(ASKED, REPLY, "go on", OFFER, "track it as a follow-up").context == ""


def test_the_persons_own_question_needs_none():
    assert record("Postgres or MySQL for invoices?", REPLY, "let's go with Postgres").context == ""


def test_options_do_not_stand_under_a_question_that_takes_yes_or_no():
    options = agent("Options:\n1. Retry the upload\n2. Queue the upload")
    decision = record("does the upload survive a restart?", options, "2")
    assert decision.question == "Retry the upload or Queue the upload?"
    assert record("how can the upload survive a restart?", options, "2").question.startswith("how can")


def test_a_question_about_labels_gives_way_to_the_options():
    options = agent("Options:\nA) Poll\nB) Push")
    assert record("pros and cons of a and b", options, "a").question == "Poll or Push?"


def test_shorthand_is_explained_by_the_agents_sentence():
    source = "A single-pass rewrite would read each invoice once and halve the memory."
    decision = record(ASKED, agent(f"Each invoice is read twice. {source}"), "let's go with the single-pass rewrite")
    assert (decision.context, decision.chosen) == (source, "the single-pass rewrite")


def test_neither_of_two_items_with_the_same_words_explains_shorthand():
    findings = agent(
        "Seen so far:\n1. A single-pass rewrite plus sharding needs new hardware\n"
        "2. A single-pass rewrite in place locks the ledger table for hours"
    )
    assert record("hello", findings, "let's go with the single-pass rewrite").context == ""


def test_bare_options_get_the_agents_sentence_about_them():
    problem = "The invoice export crashes because two parser versions are installed."
    options = agent(f"{problem}\n\nOptions:\n1. Pin the parser\n2. Vendor the export")
    assert record("hello", options, "1").context == problem


def test_a_pasted_log_line_is_not_quoted():
    assert record("[export] the invoice export skipped refunded orders", OFFER, "track it as a follow-up").context == ""


def test_a_pick_in_a_dialog_quotes_the_request_before_it():
    dialog = pick("How should refunded orders appear?", "As negative rows", "As negative rows", "Not at all")
    assert record(ASKED, dialog).context == ASKED
    assert record("Why is the footer logo so big?", dialog).context == ""
    assert record(dialog, ASKED).context == ""
