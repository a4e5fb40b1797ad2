"""The page as a whole, on a parser's diff and gate."""

import shlex
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.command import Folder
from tests.support.trees import chain, toy_project

MARKUP = "</script> <script>alert(1)</script> <!-- <img/src=x/onerror=alert(2)> {{7*7}} &amp; bad"
ODD_ID = "it's/$(touch owned) <b>#1"
HEBREW = "הילד אכל תפוח"
GOLDEN = [
    ("1", "Owls hunt mice", "birds"),
    ("2", "Rain fell all night", "weather"),
    ("3", "Ships sail west", "sea"),
    ("4", "Bread needs salt", None),
    (ODD_ID, MARKUP, "<i>tag</i>"),
    ("6", HEBREW, None),
]
FAULTS = {
    "v1": ["wrong night", "wrong hunt", "wrong salt"],
    "v2": ["wrong hunt", "wrong mice", "wrong salt", "drop west", "wrong bad", "wrong תפוח"],
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    waiver = '[[suites.main.waive]]\ncase = "6"\nreason = "a <u>new</u> lexicon"\n'
    folder = toy_project(Folder(tmp_path_factory.mktemp("trees")), 'mode = "regression"\n' + waiver)
    golden = "".join(chain(text, id, tags) for id, text, tags in GOLDEN)
    folder.write("golden/main.conllu", golden)
    for version, faults in FAULTS.items():
        folder.write("faults.txt", "\n".join(faults))
        folder.run("run", "--as", version)
    folder.write("golden/main.conllu", "# note = checked\n" + golden)
    folder.run("diff", "v1", "v2", "--output", "diff.html")
    return folder


@pytest.fixture
def page(project, visit):
    return visit(project / "diff.html")


def listed(page):
    return page.locator(".case").evaluate_all("rows => rows.map(row => row.dataset.id)")


def opened(page, id):
    row = page.locator(".case").nth(listed(page).index(id))
    if not row.locator("[open]").count():
        row.locator(".text").click()
    expect(row.locator(".inside")).to_be_visible()
    return row


def test_it_sums_up_the_change_and_lists_the_worst_first(page):
    assert page.locator(".tiles .figures").all_text_contents()[:3] == [
        "3 → 11+8",
        "1 better4 worse",
        "1 fixed3 broken",
    ]
    assert listed(page) == ["3", "1", ODD_ID, "6", "2"]
    expect(page.locator(".warning").first).to_contain_text("the golden has changed since v1")
    expect(page.locator("main")).to_contain_text("Case 6 waived (a <u>new</u> lexicon)")
    expect(page.locator(".point .value")).to_have_text(["3", "11"])
    page.get_by_label("What the trend shows").select_option("UAS, %")
    expect(page.locator(".point .value").first).to_have_text("100")


def test_arcs_tell_new_old_and_corrected_faults_apart_without_colour(page):
    golden, old, new = opened(page, "1").locator("figure").all()
    assert golden.locator(".label").all_text_contents() == ["root", "dep", "● dep"]
    assert old.locator(".label").all_text_contents() == ["root", "≠ wrong", "dep"]
    assert new.locator(".label").all_text_contents() == ["root", "≠ wrong", "✗ wrong"]
    expect(new.locator(".wrong path")).to_have_css("stroke-dasharray", "5px, 3px")
    assert opened(page, "2").locator(".label").last.text_content() == "✓ dep"
    expect(page.locator(".remark")).to_contain_text("no output")


def test_markup_in_a_sentence_an_id_or_a_tag_stays_text(page):
    row = opened(page, ODD_ID)
    assert row.locator(".text").text_content() == MARKUP
    words = row.locator(".tree").last.locator(".word text:not(.tag)").all_text_contents()
    assert words == MARKUP.split()
    expect(page.locator("aside")).to_contain_text("<i>tag</i>")
    assert (page.locator("script").count(), page.locator("img, i, u").count()) == (2, 0)


def test_right_to_left_words_are_drawn_from_the_right(page):
    def places(id):
        words = opened(page, id).locator(".tree").first.locator(".word").all()
        return [word.bounding_box()["x"] for word in words]

    english, hebrew = places("1"), places("6")
    assert (english, hebrew) == (sorted(english), sorted(hebrew, reverse=True))


def test_breakdowns_the_histogram_and_search_narrow_the_list(page):
    page.get_by_role("button", name="relation", exact=True).click()
    assert listed(page) == ["1", ODD_ID, "6"]
    page.get_by_label("change +1").click()
    assert listed(page) == ["1", ODD_ID, "6"]
    page.get_by_label("Search").fill("MICE owls")
    assert listed(page) == ["1"]
    expect(page.locator(".count")).to_have_text("1 case")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="weather", exact=True).click()
    assert listed(page) == ["2"]
    page.get_by_role("button", name="weather: better ×").click()
    assert len(listed(page)) == 5


def test_keys_tick_cases_into_a_command_that_a_shell_reads_back(page):
    for key in "jxjxjxc":  # The first case has no output to accept.
        page.keyboard.press(key)
    expect(page.locator("#copy")).to_have_text("Copied")
    words = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    assert words[:6] == ["goldsuite", "accept", "main", "--version", "v2", "--digest"]
    assert words[7:] == ["--case", "1", "--case", ODD_ID]
    page.get_by_label("Accept case 1").uncheck()
    assert shlex.split(page.locator("#command").text_content())[7:] == ["--case", ODD_ID]
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#accept")).to_be_hidden()


def test_the_command_accepts_what_was_ticked(project, page):
    page.get_by_label("Accept case 1").check()
    _, *arguments = shlex.split(page.locator("#command").text_content())
    patch = project.run(*arguments, "--dry-run").out.splitlines()
    assert [line.split("\t")[1] for line in patch if line.startswith(("+2", "+3"))] == [
        "hunt",
        "mice",
    ]


def test_the_command_accepts_exactly_what_was_shown_or_refuses(folder, visit):
    toy_project(folder).write("faults.txt", "wrong mice\nwrong night")
    folder.run("run", "--output", "run.html")
    page = visit(folder / "run.html")
    for id in "21":
        page.get_by_label(f"Accept case {id}").check()
    _, *arguments = shlex.split(page.locator("#command").text_content())
    golden = folder.read("golden/main.conllu")
    folder.write("faults.txt", "wrong hunt\nwrong night")
    folder.run("run")
    assert "not those that the report showed" in folder.run(*arguments, code=2).err
    assert folder.read("golden/main.conllu") == golden
    folder.write("faults.txt", "wrong mice\nwrong night\nwrong salt")  # `salt` is not ticked.
    folder.run("run")
    folder.run(*arguments)
    lines = folder.read("golden/main.conllu").splitlines()
    assert [line.split("\t")[1] for line in lines if "wrong" in line] == ["mice", "night"]


def test_the_command_spares_a_correction_made_since_the_report(folder, visit):
    toy_project(folder).write("faults.txt", "wrong mice")
    folder.run("run", "--output", "run.html")
    page = visit(folder / "run.html")
    page.get_by_label("Accept case 1").check()
    _, *arguments = shlex.split(page.locator("#command").text_content())
    corrected = folder.read("golden/main.conllu").replace("\tmice\tmice\t", "\tmice\tmouse\t")
    assert "mouse" in corrected
    folder.write("golden/main.conllu", corrected)
    assert "not those that the report showed" in folder.run(*arguments, code=2).err
    assert folder.read("golden/main.conllu") == corrected


def test_a_link_opens_its_case(project, page, visit):
    link = opened(page, ODD_ID).locator(".id").get_attribute("href")
    assert link.startswith("#main/") and quote("#") in link
    focused = visit(project / "diff.html", link).locator("[open] > summary:focus .text")
    expect(focused).to_have_text(MARKUP)
    assert len(listed(visit(project / "diff.html", "#main/%"))) == 5


def test_a_reload_keeps_the_filters_the_search_and_the_open_case(page):
    page.get_by_role("button", name="worse 4").click()
    page.get_by_label("dep: 3 worse").click()
    page.get_by_label("Search").fill("<b>#1 &amp;")
    opened(page, ODD_ID).locator("summary").focus()
    page.reload()
    expect(page.get_by_label("Search")).to_have_value("<b>#1 &amp;")
    expect(page.locator(".chip[aria-pressed=true]")).to_have_text(["worse 4", "dep: worse ×"])
    expect(page.locator(".current [open] .text")).to_have_text(MARKUP)
    page.get_by_label("Search").fill("")
    opened(page, "6")
    page.reload()
    assert listed(page) == ["1", ODD_ID, "6"]
    expect(page.locator("[open] .text")).to_have_text(HEBREW)


def test_a_relation_lists_the_cases_that_it_counts_and_highlights_their_arcs(page):
    page.get_by_label("dep: 1 better").click()
    assert listed(page) == ["2"]
    page.get_by_role("button", name="dep", exact=True).click()
    assert listed(page) == ["1", ODD_ID, "6"]
    # `hunt` is a wrong `dep` too, but it was so before.
    expect(page.locator(".word.focus text:not(.tag)")).to_have_text(["mice"] * 3)
    expect(page.locator(".label.focus")).to_have_text(["● dep", "dep", "✗ wrong"])


def test_x_ticks_the_case_in_view_or_none(page):
    def ticked():
        page.keyboard.press("x")
        return page.locator(".case:has(:checked)").evaluate_all("r => r.map(c => c.dataset.id)")

    page.set_viewport_size({"width": 1280, "height": 300})
    opened(page, "6")
    opened(page, "1")
    page.evaluate("scrollTo(0, 0)")
    assert ticked() == []
    page.locator("[data-id='6']").evaluate("row => row.scrollIntoView()")
    assert ticked() == ["6"]
    page.get_by_role("button", name="birds", exact=True).click()
    page.locator(".case").evaluate("row => row.scrollIntoView()")
    assert ticked() == ["1"]


def test_it_follows_the_systems_theme_until_told_otherwise(page):
    light, dark = "rgb(246, 245, 241)", "rgb(19, 20, 22)"
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)
    page.keyboard.press("t")
    expect(page.locator("body")).to_have_css("background-color", light)


def test_a_verdict_lists_what_fails_even_where_nothing_changed(project, visit):
    project.run("gate", "v2", "--baseline", "v1", "--output", "gate.html", code=1)
    page = visit(project / "gate.html")
    expect(page.locator("#headline")).to_have_text("✗ Gate failed")
    expect(page.locator(".reason").first).to_contain_text("1 case with no output: 3")
    page.get_by_role("button", name="fails the gate").click()
    assert listed(page) == ["3", "1", ODD_ID, "4"]


def test_show_and_history_have_pages_too(project, visit):
    project.run("show", "2", "v1", "v2", "--output", "show.html")
    captions = visit(project / "show.html").locator("figcaption")
    expect(captions).to_have_text(["golden", "v1penalty 1", "v2penalty 0"])
    project.run("history", "--output", "history.html")
    expect(visit(project / "history.html").locator(".point .value")).to_have_text(["3", "11"])


def test_a_damaged_old_version_costs_only_the_trend(project, visit):
    manifest = project.write("reports/v0/manifest.json", "{")
    try:
        project.run("diff", "v1", "v2", "--output", "damaged.html")
    finally:
        manifest.unlink()
    page = visit(project / "damaged.html")
    expect(page.locator(".warning").last).to_contain_text("there is no trend: reports/v0")
    assert len(listed(page)) == 5


def test_two_real_parsers_make_a_small_page_that_draws_only_what_is_seen(folder, shared, visit):
    data = shared / "data"
    outputs = (data / "parses" / f"en_ewt.udpipe-{v}.goldtok.conllu" for v in ("v1", "v2"))
    gold = data / "ud" / "en_ewt-ud-test.conllu"
    folder.run("diff", "--gold", gold, *outputs, "--output", "ewt.html")
    assert (folder / "ewt.html").stat().st_size < 5_000_000
    page = visit(folder / "ewt.html")
    expect(page.locator(".count")).to_have_text("1,744 cases")
    assert page.locator("*").count() < 5000
    assert page.get_by_role("checkbox").count() == 0  # There is no project to accept into.
    page.locator(".more").click()
    expect(page.locator(".case").nth(100)).to_be_attached()
    page.get_by_label("Search").fill("morphed googleOS")
    expect(page.locator(".case .text")).to_have_text(["What if Google Morphed Into GoogleOS?"])
    far_down = visit(folder / "ewt.html", page.locator(".case .id").get_attribute("href"))
    expect(far_down.locator("summary:focus + .inside .tree").first).to_be_in_viewport()
