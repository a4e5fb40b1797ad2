"""Every figure shows a change in the same way, folds to it and opens at it."""

import json
from typing import get_args

import pytest
from playwright.sync_api import expect

from goldsuite.model.views import Figure
from tests.support import reported
from tests.support.command import Folder
from tests.support.trees import chain

WORDS = [f"w{number}" for number in range(90)]
MENDED, KNOWN, NEW = "w20", "w50", "w80"


def tree(wrong, split=""):
    rows = [
        row.split("\t")
        for row in chain(" ".join(WORDS).replace(split, " ".join(split), 1), "1").split("\n")
    ]
    for row in rows:
        if row[1:2] and row[1] in wrong:
            row[7] = "obj"
    rows[1] = ["# text = " + " ".join(WORDS)]
    return "\n".join(map("\t".join, rows))


def retokenised(wrong):
    """The new version also cuts an early word in two."""
    return tree(wrong, "w1" * (NEW in wrong))


def phrases(wrong):
    return "( (S " + " ".join(f"({'VP' if w in wrong else 'NP'} (NN {w}))" for w in WORDS) + "))\n"


def slots(wrong):
    text = " ".join(WORDS)
    spans = [
        {"label": "bad" if w in wrong else w, "start": text.index(w), "end": text.index(w) + 3}
        for w in (MENDED, KNOWN, NEW)
    ]
    return json.dumps({"id": "1", "text": text, "intent": "say", "slots": spans}) + "\n"


def calls(wrong):
    arguments = {word: "bad" if word in wrong else "ok" for word in WORDS}
    return json.dumps({"id": "1", "text": "Go", "calls": [{"name": "f", "arguments": arguments}]})


def text(wrong):
    return "> Go\n" + "".join(f"| {word}{'x' * (word in wrong)}\n" for word in WORDS) + "\n"


def readings(wrong):
    return (
        "> Go\n| " + " ".join(f"^{w}/{w}<{'adj' if w in wrong else 'n'}>$" for w in WORDS) + "\n\n"
    )


def hits(wrong):
    if not wrong:
        return "".join(f"1 0 {id} 2\n" for id in (MENDED, KNOWN, NEW))
    found = [id for id in (NEW, "w1", MENDED, KNOWN) if id not in wrong]
    return "".join(f"1 Q0 {id} {rank} {9 - rank} run\n" for rank, id in enumerate(found, 1))


# A figure's kind, its task, a suffix, what writes it, and whether it is long enough to fold.
DRAWN = {
    "tree": ("tree", "parse", "conllu", tree, True),
    "other tokens": ("tree", "parse", "conllu", retokenised, True),
    "phrases": ("phrases", "brackets", "ptb", phrases, True),
    "slots": ("annotated", "nlu", "jsonl", slots, False),
    "calls": ("plain", "calls", "jsonl", calls, False),
    "text": ("plain", "text", "snap", text, True),
    "readings": ("plain", "readings", "snap", readings, True),
    "hits": ("listings", "search", "txt", hits, False),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    made = {}

    def report(name):
        if name not in made:
            _, task, suffix, write, _ = DRAWN[name]
            folder = Folder(tmp_path_factory.mktemp("marks"))
            folder.write(f"gold.{suffix}", write(()))
            folder.write(
                "goldsuite.toml", f'[suites.main]\ntask = "{task}"\ngolden = "gold.{suffix}"\n'
            )
            for version, wrong in (("v1", (MENDED, KNOWN)), ("v2", (KNOWN, NEW))):
                folder.write(f"{version}.{suffix}", write(wrong))
                folder.run("run", "--as", version, "--from", f"{version}.{suffix}")
            folder.run("diff", "v1", "v2", "--output", "diff.html")
            made[name] = folder / "diff.html"
        return made[name]

    return report


# The words of the sentence that the marks of one tone stand at, in each figure.
MARKED = """(figures, tone) => figures.map((figure) => {
    const words = [...figure.querySelectorAll(".word, .phrase .form")];
    const under = (mark) => {
        const box = (mark.querySelector("polygon, text") ?? mark).getBoundingClientRect();
        const distance = (word) => {
            const { left, right } = word.getBoundingClientRect();
            return Math.abs(left + right - box.left - box.right);
        };
        return words.toSorted((a, b) => distance(a) - distance(b))[0] ?? mark;
    };
    const marks = [...figure.querySelectorAll(`.${tone}:not(.label)`)];
    return [...new Set(marks.flatMap((mark) => under(mark).textContent.match(/w\\d\\d/g) ?? []))];
})"""


def test_every_kind_of_figure_is_drawn_and_has_its_marks_tested(reports, visit):
    registered = {kind.__struct_config__.tag for kind in get_args(Figure)}
    assert set(visit(reports("tree")).evaluate("Object.keys(FIGURES)")) == registered
    assert {kind for kind, *_ in DRAWN.values()} == registered - {"remark"}


@pytest.mark.parametrize("name", DRAWN)
def test_a_figure_tells_new_old_and_corrected_faults_apart(reports, visit, name):
    kind, *_, folds = DRAWN[name]
    page = visit(reports(name))
    assert page.evaluate("suites[0].cases[0].outputs[1].kind") == kind
    assert page.locator(".fold").count() == folds
    if folds:
        page.locator(".fold").click()

    def marked(tone):
        return page.locator("figure").evaluate_all(MARKED, tone)

    assert sorted(marked("wanted")[0]) == [MENDED, NEW]
    assert marked("mended") == [[], [], [MENDED]]
    if kind == "listings":  # A hit that is missed stands only in the golden.
        assert marked("known") == [[KNOWN], [], []]
    else:
        assert marked("wrong") == [[], [MENDED], [NEW]]
        assert marked("known")[1:] == [[KNOWN], [KNOWN]]


@pytest.mark.parametrize("name", DRAWN)
def test_a_figure_marks_what_a_filter_counts_and_opens_at_the_change(reports, visit, name):
    page = visit(reports(name))
    page.set_viewport_size({"width": 500, "height": 4000})
    page.reload()
    last = page.locator("figure").last
    change = last.locator(":is(.wrong, .mended) > text, :is(mark, li):is(.wrong, .mended)")
    left, right = 0, page.viewport_size["width"]
    assert any(left <= mark.bounding_box()["x"] < right for mark in change.all())
    assert page.locator(".focus").count() == 0
    # The totals are the same, so the page has no row to press.
    counted = """() => {
        const [suite] = suites, [item] = suite.cases;
        const rows = item.faults.filter(([version]) => version === 1).flatMap((f) => f.slice(3));
        const kinds = rows.map((row) => suite.words[row]).filter((row) => row.startsWith("kind|"));
        const inside = drawCase(item, suite, kinds.map((row) => `${row}|worse`), 500, true);
        document.querySelector(".inside").replaceWith(inside);
    }"""
    page.evaluate(counted)
    in_focus = {
        w for figure in page.locator("figure").evaluate_all(MARKED, "focus") for w in figure
    }
    assert NEW in in_focus
    assert KNOWN not in in_focus or name in ("text", "hits")  # These have one fault a case.


def test_judged_hits_stand_side_by_side_with_grades_and_moves(folder, visit):
    folder.write("qrels.txt", "1 0 a 3\n1 0 b 2\n1 0 c 1\n1 0 d 1\n")
    for name, ids in (("old", "abc"), ("new", "cad")):
        lines = (f"1 Q0 {id} {rank} {9 - rank} run\n" for rank, id in enumerate(ids, 1))
        folder.write(f"{name}.txt", "".join(lines))
    folder.run("diff", "--gold", "qrels.txt", "old.txt", "new.txt", "--output", "diff.html")
    golden, old, new = lists = visit(folder / "diff.html").locator(".listings ol").all()
    boxes = [one.bounding_box() for one in lists]
    assert len({box["y"] for box in boxes}) == 1
    assert boxes[0]["x"] < boxes[1]["x"] < boxes[2]["x"]
    expect(golden.locator(".wanted")).to_have_text(["● b grade 2", "● d grade 1"])
    expect(old.locator("li")).to_have_text(["a grade 3", "b grade 2lost", "c grade 1"])
    expect(new.locator("li")).to_have_text(["c grade 1▲ 2", "a grade 3▼ 1", "✓ d grade 1new"])


def test_the_cells_of_a_text_show_its_difference(folder, visit):
    start = "x" * 50 + " and so on"
    for name, end in (("gold", "1 b 1 c 1 d 1"), ("test", "2 b 2 c 2 d 2")):
        folder.write(f"{name}.snap", f"> Go\n| {start} {end}\n\n> Stop\n| {'y' * 50}{end[0]}\n\n")
    printed = folder.run("score", "gold.snap", "test.snap").out
    folder.run("score", "gold.snap", "test.snap", "--output", "score.html")
    page = visit(folder / "score.html")
    page.locator(".case .text").last.click()
    for row in page.locator(".spots tbody tr").all():
        _, golden, output, _ = row.locator("td").all_text_contents()
        assert ("1" in golden, "2" in output) == (True, True)
        assert golden in printed and output in printed


def test_a_verdict_that_became_right_is_marked_as_corrected(folder, visit):
    reported.project(folder, "grammar")
    for version, spoiled in (("v1", {"Owls1 hunt": 0}), ("v2", {})):
        folder.write("state.json", json.dumps({"task": "grammar", "spoiled": spoiled}))
        folder.run("run", "--as", version)
    folder.run("diff", "v1", "v2", "--output", "diff.html")
    marks = visit(folder / "diff.html").locator("figure").last.locator(".mended")
    expect(marks).to_contain_text("accepted")
