import re
import time
from importlib.resources import files
from pathlib import Path

import pytest

from conversations import DAY, START, claude_log, shell
from sayonce.model.checks import Period, RuleReport, SessionTally
from sayonce.model.decisions import Decision
from sayonce.model.events import Evidence
from sayonce.model.signals import Kind
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.model.topics import Pattern, PatternKind
from sayonce.report.contents import Contents, ProjectRule, SessionCount
from sayonce.report.page import render

PHONE = 320
MARKUP = """</q></title></svg>"'><img src="missing.png"><script>document.title='run'</script>&amp;{{7*7}}"""
HOSTILE = f"{MARKUP} [a](missing.html) `<b>` \u202eleft\u2066 \x1b[31m\x00\ud800 {'W' * 300}"
STICKING_OUT = """[...document.querySelectorAll('body *:not(.spoken *, title)')]
    .filter(node => { const box = node.getBoundingClientRect(); return box.left < 0 || box.right > innerWidth })
    .map(node => node.outerHTML.slice(0, 80))"""
BRIGHTNESS = """['backgroundColor', 'color'].map(name =>
    getComputedStyle(document.documentElement)[name].match(/\\d+/g).slice(0, 3).reduce((sum, one) => sum + +one, 0))"""


def assert_sound(page, file):
    """It asks for nothing, fits a phone, and follows the colour scheme."""
    assert page.requests == [file.as_uri()]
    assert page.complaints == []
    assert page.locator("script, img, iframe, object, form, [src], [style], a:not([href^='#'])").count() == 0
    for link in page.locator("a").all():
        assert page.locator(link.get_attribute("href")).count() == 1
    for width in (PHONE, 760):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(STICKING_OUT) == []
    paper, ink = page.evaluate(BRIGHTNESS)
    page.emulate_media(color_scheme="dark")
    dark_paper, dark_ink = page.evaluate(BRIGHTNESS)
    assert min(paper, dark_ink) > 600 and max(ink, dark_paper) < 150


def made_up(text, sessions=3, items=2, dated=True):
    """Contents with `text` in every place that a log or a file can fill."""
    times = [START + n * DAY / 3 if dated else None for n in range(sessions)]
    said = tuple(Evidence(text, 1, text, text, "claude", moment, "turn") for moment in times[:20])
    ran = tuple(Evidence(text, 1, text, text, "claude", moment) for moment in times[:2])
    project = Path("/srv", text.replace("/", ""))
    rule = MemoryRule("1", text, project / project.name, 1, "project", written=times[sessions // 2])
    period = Period(tuple(SessionTally(text, "claude", text, moment, ran, said[:1], 3) for moment in times))
    reports = [
        RuleReport(rule, True, text, "broken", period, period, True, (rule,), (rule,), (text,)),
        RuleReport(rule, False, text, "uncheckable", Period(), Period()),
    ]
    place = {"project": str(project), "target": str(rule.file)}
    rising = tuple(n / len(said) for n in range(len(said)))
    return Contents(
        [project],
        Path("/home/someone"),
        time.time(),
        [SessionCount(text, "claude", at, at, 9, {Kind.CORRECTION: n % 4}) for n, at in enumerate(times)],
        [Suggestion("a1", text, 0.9, said + ran, (), "replace", replaces=text, **place)] * items,
        [ProjectRule(report, project) for report in reports] * items,
        [Pattern(kind, text, text, said, 0.9, ("key",), rising) for kind in PatternKind] * items,
        [Decision("d1", text, text, (text, text), text, "high", (), "typed", said, times[0])] * items,
        narrowed=[text],
    )


def written(contents, folder):
    file = folder / "report.html"
    file.write_bytes(render(contents).encode())
    return file


@pytest.mark.slow
def test_the_demo_fills_every_section(sayonce, visit, tmp_path, home):
    file = tmp_path / "demo.html"
    document = sayonce("report", "--demo", "--out", file, "--json")
    page = visit(file)
    assert page.locator(".empty").count() == 0
    pnpm = next(one for one in document["suggestions"] if one["text"].startswith("Use `pnpm`"))
    card = page.locator("#suggestions article", has_text=f"sayonce accept {pnpm['id']}")
    assert "I already told you to use pnpm, not npm!" in card.inner_text()
    assert page.locator("#corrections svg > g:not(.mark)").count() == document["read"]["sessions"]
    assert page.locator("#escalations article", has_text="pnpm").locator(".timeline li").count() >= 3
    before, since = page.locator("[data-verdict=kept]", has_text="git push --force").locator(".period").all()
    assert "Broken on 5 of 6" in before.inner_text() and "Broken on 0 of 7" in since.inner_text()
    assert "sayonce guard" in page.locator("[data-verdict=broken]").inner_text()
    assert page.locator(".chain").first.locator("li").all_inner_texts() == ["edit", "test", "commit", "push"]
    assert "SQLite" in page.locator("#decisions h3").all_inner_texts()
    assert str(home) not in file.read_text(encoding="utf-8")
    assert_sound(page, file)


@pytest.mark.parametrize("width", [1200, PHONE])
@pytest.mark.slow
def test_every_kind_says_what_it_is_and_only_typed_words_are_quoted(width, sayonce, visit, tmp_path):
    file = tmp_path / "demo.html"
    document = sayonce("report", "--demo", "--sensitivity", "high", "--out", file, "--json")
    page = visit(file, width)
    cards = page.locator("#suggestions article")
    assert [card.get_attribute("data-kind") for card in cards.all()] == [one["kind"] for one in document["suggestions"]]
    expected = {
        "stated": ("Your rule", "Why: you said it", "sayonce accept"),
        "decided": ("Your decision", "Why: settles", "sayonce accept"),
        "failing": ("Failing rule", "the agent broke it twice", "sayonce guard"),
        "lesson": ("Lesson from failures", "python: command not found", "sayonce accept"),
        "stale": ("Stale line", "Remove from AGENTS.md:6", "is gone", "sayonce accept"),
    }
    for kind, parts in expected.items():
        card = page.locator(f"[data-kind={kind}]").first
        shown = " ".join(card.text_content().split())
        assert card.is_visible() and all(part in shown for part in parts)
        assert re.search("(high|medium) confidence", shown) and "IMPORTANT" not in shown
    script = files("sayonce.demo").joinpath("history.txt").read_text(encoding="utf-8")
    typed = [line for line in script.splitlines() if line.startswith("> ")]
    quotes = page.locator("q").all_inner_texts()
    assert quotes and all(any(quote in line for line in typed) for quote in quotes)
    assert page.evaluate(STICKING_OUT) == []


@pytest.mark.parametrize("name", ["vibereq", "houdoku-2"])
@pytest.mark.slow
def test_real_histories(name, corpus, project, sayonce, visit, tmp_path):
    (project / "AGENTS.md").write_text("- Never use `git add -A`.\n- Use pnpm, not npm.\n- Keep answers short.\n")
    file = tmp_path / "real.html"
    document = sayonce("report", corpus / name / "logs", "--project", project, "--out", file, "--json")
    page = visit(file)
    assert document["read"]["turns"] > 20
    assert f"{document['read']['turns']:,} typed turns" in page.locator("header").inner_text()
    assert page.locator("#suggestions article").count() == len(document["suggestions"])
    assert page.locator("[data-verdict]").count() == 3
    assert_sound(page, file)


@pytest.mark.slow
def test_typed_markup_stays_text(project, home, sayonce, visit, tmp_path):
    (project / "AGENTS.md").write_text("- Use pnpm, not npm.\n")
    command = "npm install '<img src=missing.png>\u202e\x1b[2J'"
    claude_log(home, project, "Never use `<marquee onstart=alert(1)>` in this project.", shell(command))
    file = tmp_path / "typed.html"
    sayonce("report", "--out", file)
    page = visit(file)
    assert "<marquee onstart=alert(1)>" in page.locator("#suggestions q").first.inner_text()
    assert "<img src=missing.png>" in page.locator("#rules samp").inner_text()
    assert page.locator("marquee").count() == 0
    assert_sound(page, file)


@pytest.mark.slow
def test_hostile_text_in_every_field_makes_the_same_elements_as_plain_text(visit, tmp_path):
    elements = "[...document.querySelectorAll('*:not(code)')].map(node => [node.tagName, node.getAttributeNames()])"
    plain = visit(written(made_up("plain words"), tmp_path)).evaluate(elements)
    file = written(made_up(HOSTILE), tmp_path)
    page = visit(file)
    assert page.evaluate(elements) == plain
    assert page.locator("#suggestions q").first.inner_text().startswith(MARKUP)
    assert set(file.read_text(encoding="utf-8")).isdisjoint("\u202e\u2066\x1b\x00")
    assert_sound(page, file)


def test_the_policy_stops_what_escaping_might_miss(visit, tmp_path):
    file = written(made_up("plain words"), tmp_path)
    (tmp_path / "beside.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="5" height="5"/>')
    slipped = "<script>document.title = 'run'</script><img src='beside.svg'><main>"
    file.write_bytes(file.read_bytes().replace(b"<main>", slipped.encode()))
    page = visit(file)
    assert page.title() != "run"
    assert page.evaluate("document.images[0].naturalWidth") == 0


@pytest.mark.slow
def test_years_of_history_stay_a_small_page(visit, tmp_path):
    file = written(made_up("Some words of a usual length, as a person would type them.", 3000, 300), tmp_path)
    assert file.stat().st_size < 1_500_000
    page = visit(file)
    assert page.locator("#corrections svg > g:not(.mark)").count() == 60
    assert "mean of up to 50 sessions" in page.locator("#corrections").inner_text()
    assert "Another 240 did not fit" in page.locator("#suggestions").inner_text()
    assert_sound(page, file)


@pytest.mark.slow
def test_pages_without_dates_or_without_anything(project, sayonce, visit, tmp_path):
    file = written(made_up("plain words", dated=False), tmp_path)
    assert_sound(visit(file), file)
    sayonce("report", "--out", file)
    page = visit(file)
    assert "No typed turns yet" in page.inner_text("main")
    assert_sound(page, file)
