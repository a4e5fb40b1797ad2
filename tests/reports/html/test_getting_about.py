"""The first screen, links, Back and search, on the demo's failed gate."""

import pytest
from playwright.sync_api import expect

from tests.support.command import Folder
from tests.support.trees import chain

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 375, "height": 740}
SUITE = ".suite:not([hidden])"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("about"))
    folder.run("init", "--demo")
    suites = [word for name in ("news", "assistant", "agent") for word in ("--suite", name)]
    folder.run("gate", "v54_1", "--baseline", "v54_2", *suites, "--output", "gate.html", code=1)
    return folder / "gate.html"


def sized(page, size):
    page.set_viewport_size(size)
    page.reload()
    return page


def to_the_end(page):
    page.evaluate("scrollTo(0, document.body.scrollHeight)")


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_the_first_screen_has_a_reason_a_suite_the_findings_and_a_sentence(report, visit, size):
    page = sized(visit(report), size)
    expect(page.locator(".reason")).to_have_count(3)
    firsts = [page.locator(f"{SUITE} {part}").first for part in (".finding > p", ".case .text")]
    for part in (*page.locator(".reason").all(), *firsts):
        expect(part).to_be_in_viewport(ratio=1, timeout=5000)


def test_a_link_with_a_filter_scrolls_to_its_cases(report, visit):
    page = visit(report, "#news?filter=state|fixed")
    sized(page, {"width": 375, "height": 400})
    expect(page.locator(f"{SUITE} .case .text").first).to_be_in_viewport(timeout=5000)


def test_a_suites_link_and_an_example_scroll_to_what_they_open_every_time(report, visit):
    page = sized(visit(report), LAPTOP)
    for _ in range(2):
        page.locator("#overview a", has_text="assistant").click()
        expect(page.locator(f"{SUITE} .case .text").first).to_be_in_viewport(timeout=5000)
    for _ in range(2):
        to_the_end(page)
        page.locator(f"{SUITE} .finding a").first.dispatch_event("click")
        expect(page.locator(f"{SUITE} .current .text")).to_be_in_viewport(timeout=5000)


def test_back_undoes_a_filter_and_a_search(report, visit):
    page = visit(report)
    count = page.locator(f"{SUITE} .count")
    whole = count.text_content()
    page.get_by_role("button", name="broken").click()
    broken = count.text_content()
    page.get_by_label("Search").locator("visible=true").press_sequentially("library")
    assert len({whole, broken, count.text_content()}) == 3
    for expected in (broken, whole):
        page.go_back()
        expect(count).to_have_text(expected, timeout=5000)


@pytest.mark.parametrize("size", [LAPTOP, PHONE])
def test_the_suites_name_stays_in_view_and_no_number_is_cut(report, visit, size):
    page = sized(visit(report), size)
    page.locator(f"{SUITE} .slices").scroll_into_view_if_needed()
    expect(page.locator(f"{SUITE} > h2")).to_be_in_viewport(ratio=1, timeout=5000)
    cut = "parts => parts.filter(p => p.scrollWidth > p.clientWidth).map(p => p.textContent)"
    assert page.locator("html, aside, .fitted, .fitted td, .totals dd").evaluate_all(cut) == []


def test_search_finds_labels_and_either_apostrophe(folder, visit):
    gold = chain("It\u2019s late", "1") + chain("We can't", "2")
    folder.write("gold.conllu", gold)
    folder.write("test.conllu", gold.replace("dep", "xcomp", 1))
    folder.run("score", "gold.conllu", "test.conllu", "--output", "score.html")
    page = visit(folder / "score.html")
    for typed, id in (("it's", "1"), ("can\u2019t", "2"), ("xcomp", "1")):
        page.get_by_label("Search").fill(typed)
        assert page.locator(".case").evaluate_all("r => r.map(c => c.dataset.id)") == [id]
