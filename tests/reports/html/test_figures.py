"""Slots, confusions, result lists and box plots, in a project of two suites."""

import json

import pytest
from playwright.sync_api import expect

from goldsuite.model.views import Table
from goldsuite.reports.html.cards import Histogram, boxes, matrix
from goldsuite.reports.html.facets import Filters
from goldsuite.reports.html.page import MOST_CASES
from tests.support.command import Folder

NO_FACETS = Filters([], {}, Histogram([]).bar)
SETTINGS = """
    [systems.library]
    python = "library:search"

    [suites.bot]
    task = "nlu"
    golden = "golden.jsonl"

    [suites.papers]
    task = "search"
    system = "library"
    corpus = "queries.txt"
    relations = ["mp-title"]
    batch = 2
"""
LIBRARY = """
    import os

    def search(text, *, fields, filters, limit):
        word = text or fields["title"].split()[0]
        hits = [{"id": f"{word}{n}", "title": f"{word} <b>study</b> {n}"} for n in (1, 2, 3)]
        return hits[1:] if fields and word in ("bread", os.environ["LOSES"]) else hits
"""


def record(text, intent, *slots):
    spans = [{"label": k, "start": text.index(v), "end": text.index(v) + len(v)} for k, v in slots]
    return json.dumps({"text": text, "intent": intent, "slots": spans}) + "\n"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("figures"))
    play, trip = "🎷 play cool jazz", "fly to New York"
    flight = record(trip, "fly", ("city", "New York"), ("word", "York"))
    golden = record(play, "music", ("genre", "cool jazz")) + flight
    folder.write("goldsuite.toml", SETTINGS)
    folder.write("library.py", LIBRARY)
    folder.write("queries.txt", "owls\nrain\nships\nbread\n")
    folder.write("golden.jsonl", golden)
    answers = record(play, "music", ("genre", "jazz")) + flight.replace('"fly"', '"<s>music"')
    folder.write("answers.jsonl", answers)
    for version, file, lost in (("v1", "golden.jsonl", ""), ("v2", "answers.jsonl", "rain")):
        folder.run("run", "bot", "--as", version, "--from", file)
        folder.run("run", "papers", "--as", version, env={"LOSES": lost})
    folder.run("diff", "v1", "v2", "--output", "diff.html")
    return folder / "diff.html"


def test_slots_stand_in_the_text_by_code_points(report, visit):
    marks = visit(report).locator("mark")
    assert marks.all_text_contents() == ["cool jazz● genre", "cool jazzgenre", "jazz✗ genre"]


def test_a_square_of_the_matrix_leads_to_its_cases_and_overlapping_slots_all_show(report, visit):
    page = visit(report)
    expect(page.locator(".matrix tbody th bdi")).to_have_text(["<s>music", "fly", "music"])
    page.get_by_label("fly → <s>music").click()
    expect(page.locator(".whole")).to_have_text(["● fly", "fly", "✗ <s>music"])
    golden = page.locator("figure").first
    assert golden.locator("mark").all_text_contents() == ["New Yorkcity", "Yorkword"]


def test_a_search_suite_has_result_lists_and_box_plots_and_nothing_to_accept(report, visit):
    page = visit(report)
    page.keyboard.press("]")
    papers = page.get_by_role("article", name="papers")
    expect(papers.locator(".box .name")).to_have_text(["mp-title, v1", "mp-title, v2"])
    expect(papers.locator(".box title").last).to_have_text("rocof: median 0.5, 2 observations")
    follow_up, source = papers.locator("figure").last.locator(".listings ol").all()
    expect(source.locator("li").first).to_contain_text("rain <b>study</b> 1")
    expect(follow_up.locator("li").first).to_contain_text("rain <b>study</b> 2")
    demand = papers.locator("figure").last.locator(".listings section").first.locator(".demand")
    expect(demand).to_have_text("✗ Demands: first hit found again. Here: rain1 is not found.")
    assert papers.get_by_role("checkbox").count() == 0
    expect(page.get_by_role("article", name="bot")).to_be_hidden()


def test_a_search_suite_explains_its_terms_and_opens_an_unchanged_violation(report, visit):
    papers = visit(report, "#papers").get_by_role("article", name="papers")
    expect(papers.locator(".glossary")).to_contain_text("ROCOF The rate of occurrence of failures")
    expect(papers.locator(".glossary")).to_contain_text("absent The follow-up query does not find")
    expect(papers.locator(".case .text")).to_have_text(["rain"])
    papers.get_by_role("button", name="unchanged 1").click()
    expect(papers.locator(".case .text")).to_have_text(["bread"])
    expect(papers.locator(".listings li.known").last).to_contain_text("bread <b>study</b> 1")


def test_a_gates_first_screen_has_every_suites_verdict_and_reasons(report, visit):
    folder = Folder(report.parent)
    folder.run("gate", "v2", "--baseline", "v1", "--output", "gate.html", code=1)
    page = visit(folder / "gate.html")
    page.set_viewport_size({"width": 375, "height": 667})
    expect(page.locator("#verdicts a")).to_have_text(["✗ failed bot", "✗ failed papers"])
    reasons = page.locator(".reason")
    expect(reasons).to_contain_text(["changed by +2", "changed by +1"])
    expect(reasons.last).to_be_in_viewport(ratio=1)


def test_whiskers_stop_short_of_an_outlier():
    rows = [("r", value) for value in (0.0, 0.1, 0.2, 0.3, 1.0)]
    (row,) = boxes([("v1", Table("t", "T", ("relation", "rocof"), rows, "samples"))])["rows"]
    assert row["box"] == pytest.approx([0, 0.1, 0.2, 0.3, 0.3])
    assert row["outliers"] == [1.0]


@pytest.mark.parametrize(
    "values", [[0], [0, 0.5, -0.1, 0.3], [1] * 100 + [-400, 900], list(range(-70, 300))]
)
def test_a_histogram_counts_each_case_once_and_on_its_own_side_of_zero(values):
    bars = Histogram(values).bars(NO_FACETS, signed=True)
    assert len(bars) <= 23
    for side in (-1, 0, 1):
        counted = sum(bar["count"] for bar in bars if bar["side"] == side)
        assert counted == sum((value > 0) - (value < 0) == side for value in values)


def test_a_large_matrix_keeps_the_labels_that_are_confused():
    rows = [(f"label{n}", f"label{n}", 50) for n in range(77)] + [("label76", "label75", 1)]
    table = Table("t", "T", ("golden", "answer", "cases"), rows, "matrix")
    drawn = matrix(table, "T", NO_FACETS)
    assert {"label75", "label76"} <= set(drawn.labels)
    assert len(drawn.labels) + drawn.more == 77 > len(drawn.labels)


def test_a_huge_diff_keeps_the_greatest_changes_either_way_and_says_so(folder, visit):
    texts = [f"call {n}" for n in range(MOST_CASES + 2)]
    right = [record(text, "call", ("verb", "call")) for text in texts]
    folder.write("gold.jsonl", "".join(right))
    folder.write("old.jsonl", "".join(right[:-1]) + record(texts[-1], "text"))
    folder.write("new.jsonl", "".join(record(text, "call") for text in texts[:-1]) + right[-1])
    folder.run("diff", "--gold", "gold.jsonl", "old.jsonl", "new.jsonl", "--output", "diff.html")
    page = visit(folder / "diff.html")
    expect(page.locator(".list > p")).to_contain_text("and 2 more")
    page.get_by_role("button", name="better 1").click()
    expect(page.locator(".case .text")).to_have_text([texts[-1]])
    page.get_by_role("button", name="worse 5,001").click()
    expect(page.locator(".count")).to_have_text("4,999 of 5,001 cases; --all includes the rest")
