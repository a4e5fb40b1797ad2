"""What is hard to read: long trees, long names and small screens."""

import pytest
from playwright.sync_api import expect

from tests.support.command import Folder
from tests.support.trees import chain, toy_project

LONG = " ".join(f"w{number}" for number in range(120))
IDS = [f"weblog-example.org_{site}_20040423000200_ENG-0001" for site in ("owls", "rain")]
VERSIONS = [f"nightly-large-model-{rate}-with-long-warmup" for rate in ("fast", "slow")]
FORMS = ".word text:not(.tag)"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = toy_project(Folder(tmp_path_factory.mktemp("reading")))
    folder.write("golden/main.conllu", chain(LONG, IDS[0]) + chain("Rain fell", IDS[1]))
    faults = ("wrong w10", "wrong w10\nwrong w90\nwrong fell")
    for version, wrong in zip(VERSIONS, faults, strict=True):
        folder.write("faults.txt", wrong)
        folder.run("run", "--as", version)
    folder.run("diff", *VERSIONS, "--output", "diff.html")
    return folder / "diff.html"


def test_a_long_tree_is_folded_to_what_differs_and_unfolds(report, visit):
    page = visit(report)
    new = page.locator(".tree").last
    expect(new.locator(FORMS)).to_have_text(["…", "w89", "w90", "w91", "…"])
    expect(new.locator(".label")).to_have_text(["✗ wrong", "dep"])
    expect(new.locator(".tag").first).to_have_text("+89")
    page.get_by_role("button", name="Show the whole sentence").click()
    expect(new.locator(FORMS)).to_have_text(LONG.split())


def test_a_merged_sentence_is_explained_and_a_multiword_token_is_drawn(folder, visit):
    def with_token(sentence, first):
        token = f"{first}-{first + 1}\tdidn't" + "\t_" * 8
        sentence = sentence.replace("did n't", "didn't")
        return sentence.replace(f"{first}\tdid\t", f"{token}\n{first}\tdid\t")

    folder.write("gold.conllu", chain("Rain fell") + with_token(chain("We did n't"), 2))
    folder.write("test.conllu", with_token(chain("Rain fell We did n't"), 4))
    folder.run("score", "gold.conllu", "test.conllu", "--output", "score.html")
    page = visit(folder / "score.html")
    expect(page.locator("figcaption em")).to_contain_text("merged this sentence with 1 neighbour")
    expect(page.locator(".token text")).to_have_text(["didn't"] * 2)
    for tree in page.locator(".tree").all():
        *_, did, negation = (word.bounding_box()["x"] for word in tree.locator(FORMS).all())
        assert did < tree.locator(".token text").bounding_box()["x"] < negation


def test_long_names_keep_the_part_in_which_they_differ(report, visit):
    page = visit(report)
    expect(page.locator(".point text:not(.value)")).to_have_text(["…fast…", "…slow…"])
    expect(page.locator(".id .short")).to_have_text(["…owls…", "…rain…"])
    expect(page.locator("[open] .id .full")).to_be_visible()
    expect(page.locator("figcaption bdi")).to_have_text(VERSIONS)


def test_on_a_phone_nothing_is_cut_off_or_wider_than_the_screen(report, visit):
    page = visit(report)
    page.set_viewport_size({"width": 360, "height": 640})
    page.reload()
    parts = page.locator("html, h1, .totals dd, figcaption, .id, .panels, .case:has([open])")
    cut = "parts => parts.filter(p => p.scrollWidth > p.clientWidth).map(p => p.outerHTML)"
    assert parts.evaluate_all(cut) == []
    assert page.locator("[open] .text").bounding_box()["width"] > 280
