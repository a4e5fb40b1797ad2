"""What is ticked is what is written."""

import shlex

from playwright.sync_api import expect

from tests.support import reported
from tests.support.trees import chain, toy_project


def recorded(folder, gold, output):
    folder.write("gold.conllu", gold)
    folder.write("out.conllu", output)
    folder.write("goldsuite.toml", '[suites.main]\ntask = "parse"\ngolden = "gold.conllu"\n')
    folder.run("run", "--as", "v1", "--from", "out.conllu", "--output", "run.html")
    return folder / "run.html"


def test_the_patch_that_is_shown_is_the_one_that_is_written(folder, visit):
    gold = (chain("Owls hunt", "1") + chain("Rain fell", "2")).replace("X\t_", "X\tNN")
    output = gold.replace("owls\tX\tNN\t_", "owl\tX\tNNS\tNumber=Plur")
    output = output.replace("fell\tX", "fell\tY")
    page = visit(recorded(folder, gold, output))
    page.get_by_label("Accept case 1").check()
    patch = page.locator("[data-id='1'] .patch")
    expect(patch).to_contain_text("NNS")
    gone, come = (
        [line[2:] for line in patch.locator(t).all_text_contents()] for t in ("del", "ins")
    )
    folder.run(*shlex.split(page.locator("#command").text_content())[1:])
    before, after = gold.split("\n"), folder.read("gold.conllu").split("\n")
    assert gone == [line for line in before if line not in after]
    assert come == [line for line in after if line not in before]


def refusal(page, row):
    expect(row.get_by_role("checkbox")).to_be_disabled()
    if not row.locator("[open]").count():
        row.locator(".text").click()
    page.keyboard.press("x")
    expect(page.locator("#accept")).to_be_hidden()
    return row.locator(".refusal").text_content()


def test_a_merged_case_cannot_be_ticked(folder, visit):
    gold = chain("Owls hunt", "1") + chain("Rain fell", "2")
    page = visit(recorded(folder, gold, chain("Owls hunt Rain fell")))
    assert "merged it with its neighbour" in refusal(page, page.locator(".case").first)


def test_an_unstable_case_cannot_be_ticked_and_says_in_how_many_runs_it_failed(folder, visit):
    reported.project(folder, "nlu")
    folder.write("state.json", '{"task": "nlu", "spoiled": [{}, {"Owls1 hunt": 0}, {}]}')
    folder.run("run", "--repeat", 3, "--output", "run.html")
    page = visit(folder / "run.html")
    row = page.locator(".case").first
    assert "unstable" in refusal(page, row)
    expect(row.locator(".notes")).to_contain_text("wrong in 1 of 3 runs")
    expect(row.locator(".penalty")).to_have_text("0.3")


def test_judged_search_cannot_be_ticked(folder, visit):
    folder.write("qrels.txt", "1 0 a 1\n")
    folder.write("run.txt", "1 Q0 b 1 2 run\n1 Q0 a 2 1 run\n")
    folder.write("goldsuite.toml", '[suites.main]\ntask = "search"\ngolden = "qrels.txt"\n')
    folder.run("run", "--as", "v1", "--from", "run.txt", "--output", "run.html")
    page = visit(folder / "run.html")
    assert "holds grades" in refusal(page, page.locator(".case").first)


def test_ticks_outlast_a_reload_but_not_another_output(folder, visit):
    toy_project(folder).write("faults.txt", "wrong mice\nwrong night")
    folder.run("run", "--output", "run.html")
    page = visit(folder / "run.html")
    for id in "12":
        page.get_by_label(f"Accept case {id}").check()
    command = page.locator("#command").text_content()
    page.reload()
    expect(page.locator("#command")).to_have_text(command)
    folder.write("faults.txt", "wrong hunt\nwrong night")
    folder.run("run", "--output", "run.html")
    page.reload()
    expect(page.get_by_label("Accept case 2")).to_be_checked()
    expect(page.get_by_label("Accept case 1")).not_to_be_checked()
