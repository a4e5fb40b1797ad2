"""Findings, slices and the table of suites lead to what they count."""

import pytest

from tests.reports.html.test_counts import PRESS_ALL
from tests.support import planted
from tests.support.command import REPOSITORY, Folder

MARKUP = "<img src=x>|&"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("findings"))
    command = planted.write(folder, planted.lose_passives, planted.flatten_emails, size=80)
    folder.write("gold.conllu", folder.read("gold.conllu").replace("= email", f"= {MARKUP}"))
    folder.run(*command, "--by", "genre", "--by", "distance", "--output", "diff.html")
    folder.run("score", "gold.conllu", "new.conllu", "--output", "score.html")
    return folder


@pytest.mark.parametrize(
    ("report", "sorts"),
    [("diff", {"finding", "by genre", "by distance"}), ("score", {"by distance", "by length"})],
)
def test_a_count_and_its_list_agree(files, visit, report, sorts):
    buttons = visit(files / f"{report}.html").locator(
        ":is(.finding, .slices .number) [data-filter]"
    )
    pressed = buttons.evaluate_all(PRESS_ALL)
    assert {key.split("|")[0] for key, _, _ in pressed} >= sorts
    assert [row for row in pressed if row[1] != row[2]] == []


def test_an_example_opens_its_case_with_the_arc_in_question_marked(files, visit):
    page = visit(files / "diff.html")
    assert f"head errors in genre {MARKUP}" in page.locator(".findings").inner_text()
    example = page.locator(".finding", has_text="nsubj:pass taken for nsubj").locator("a").first
    example.click()
    opened = page.locator(f".case.current[data-id='{example.get_attribute('data-case')}']")
    opened.wait_for()
    page.reload()
    labels = opened.locator(".tree .focus.label").all_text_contents()
    assert {label.split()[-1] for label in labels} == {"nsubj:pass", "nsubj"}
    assert "nsubj:pass taken for nsubj" in page.locator(".filters").inner_text()


def test_noise_alone_is_called_diffuse(folder, visit):
    folder.run(*planted.write(folder, size=30), "--output", "diff.html")
    assert "diffuse" in visit(folder / "diff.html").locator(".findings").inner_text()


def test_the_table_of_suites_leads_to_each_and_fits_a_phone(folder, visit):
    Folder(REPOSITORY).run("diff", "v54_1", "v54_2", "--output", folder / "diff.html")
    page = visit(folder / "diff.html")
    page.set_viewport_size({"width": 360, "height": 700})
    assert "macro average" not in page.locator("#overview").inner_text()
    page.locator("#overview a", has_text="assistant").click()
    page.locator(".suite[aria-label=assistant]").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
