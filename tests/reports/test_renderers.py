import json
import re

import pytest
from lxml import etree
from markdown_it import MarkdownIt

import goldsuite
from goldsuite import plugins
from goldsuite.model.views import Annotated, DrawnWord, Span, Tree
from goldsuite.reports.document.drawing import draw, inline
from goldsuite.reports.style import Style, renderer_named
from tests.support.command import DATA, REPOSITORY, Folder
from tests.support.trees import chain, treebank

ETAP = [DATA / "etap" / name for name in ("gold.tgt", "old.tgt", "new.tgt")]
HOSTILE = [
    "<script>",
    "a|b",
    "[x](y)",
    "*x*",
    "`x`",
    "1.10",
    "]]>",
    "&amp;",
    "www.example.org",
    "\x1b[2J",
]


def rendered(result, format, **style):
    return "".join(renderer_named(format)(result, Style(**style)))


@pytest.fixture(scope="module")
def etap_diff():
    return goldsuite.diff(*ETAP[1:], gold=ETAP[0])


@pytest.fixture
def hostile_diff(folder):
    text = " ".join(HOSTILE)
    gold = folder.write("gold", chain(text, "# <b>", relation="1.10"))
    return goldsuite.diff(
        gold, folder.write("new", chain(text, "# <b>", relation="a|b")), gold=gold
    )


@pytest.mark.parametrize("format", plugins.names("reports"))
@pytest.mark.parametrize(
    "command", [["diff", "v54_1", "v54_2"], ["gate", "v54_2"], ["show", "35", "v54_1", "v54_2"]]
)
def test_every_renderer_takes_every_result(format, command):
    assert "news" in Folder(REPOSITORY).run(*command, "--format", format).out


def test_a_diff_reads_from_the_total_down_to_the_words(etap_diff):
    text = rendered(etap_diff, "text")
    parts = [
        "Penalty 26 → 8 (-18), standard deviation 2.43",
        "7 better, 3 worse, 2 same",
        "Not significant: p = 0.08",
        "By kind",
        "By relation",
        "Брат отдал сестре книгу.",
    ]
    assert sorted(map(text.index, parts)) == list(map(text.index, parts))
    assert re.search(r"старую +опред of лодку +✓ +опред of чинил +head", text)


def test_a_word_that_each_version_misses_in_its_own_way_shows_both_expectations(folder):
    gold = chain("Owls hunt")
    old, new = gold.replace("owls", "owl"), gold.replace("owls\tX", "owls\tNOUN")
    files = folder.write("old", old), folder.write("new", new)
    text = rendered(goldsuite.diff(*files, gold=folder.write("gold", gold)), "text")
    assert re.search(r"Owls +owls / X +owl +NOUN +lexeme, features", text)


def test_long_lists_are_cut_unless_all_is_asked_for(folder):
    texts = [f"word {n}" for n in range(30)]
    gold = folder.write("gold", treebank(*texts))
    score = goldsuite.score(gold, folder.write("test", treebank(*texts).replace("dep", "obj")))
    assert "… and 20 more; --all shows them" in rendered(score, "text")
    assert "word 29" in rendered(score, "text", everything=True)


def test_ignored_divergences_can_be_listed():
    score = goldsuite.score(*ETAP[:2], rules="etap")
    assert "(ignored: close-relations)" not in rendered(score, "text")
    assert "(ignored: close-relations)" in rendered(score, "text", ignored=True)


def test_json_has_the_fields_of_the_contract(etap_diff):
    (suite,) = json.loads(rendered(etap_diff, "json"))["suites"]
    assert (suite["old"]["penalty"], suite["stdev"]) == (26, 2.4324)
    assert [case["id"] for case in suite["cases"]][:3] == ["7", "12", "1"]
    assert "2" not in [case["id"] for case in suite["cases"]]
    (suite,) = json.loads(rendered(goldsuite.score(*ETAP[:2]), "json"))["suites"]
    assert suite["metrics"]["LAS"] == {"correct": 32, "gold": 47, "system": 44, "f1": 64 / 91}
    expected = {"kind": "head", "penalty": 1, "at": "Вечером", "gold": "читать", "test": "хочет"}
    assert suite["cases"][1]["divergences"] == [
        {**expected, "word": 1, "rule": None, "ignored": False}
    ]


def test_enhanced_metrics_are_shown_only_where_both_files_have_deps(folder):
    plain = folder.write("plain", chain("Owls hunt"))
    enhanced = folder.write("enhanced", chain("Owls hunt").replace("root\t_", "root\t0:root"))
    assert "ELAS" not in rendered(goldsuite.score(enhanced, plain), "text")
    assert "ELAS" in rendered(goldsuite.score(enhanced, plain), "json")
    assert "ELAS" in rendered(goldsuite.score(enhanced, enhanced), "text")


def test_junit_fails_the_cases_that_got_worse(etap_diff):
    root = etree.fromstring(rendered(etap_diff, "junit").encode())
    assert (root.get("tests"), root.get("failures")) == ("12", "3")
    assert root.xpath("//testcase[failure]/@name") == ["1", "7", "12"]


def test_junit_fails_exactly_when_the_gate_does():
    for judged, baseline in (("v54_1", "v54_2"), ("v54_2", "v54_1")):
        verdict = goldsuite.gate(judged, baseline=baseline, project=REPOSITORY, suites="news")
        root = etree.fromstring(rendered(verdict, "junit").encode())
        assert (root.get("failures") == "0") == verdict.passed == (judged == "v54_2")


def test_junit_has_each_message_in_the_content_which_gitlab_shows():
    verdict = goldsuite.gate("v54_1", baseline="v54_2", project=REPOSITORY, suites="news")
    failures = etree.fromstring(rendered(verdict, "junit").encode()).findall(".//failure")
    assert failures[-1].getparent().get("name") == "gate"
    assert all(failure.get("message") in failure.text for failure in failures)


def test_text_cannot_steer_the_terminal(hostile_diff):
    text = rendered(hostile_diff, "text")
    assert "\x1b" not in text
    assert all(word in text for word in [*HOSTILE[:-1], r"\x1b[2J"])


def test_text_stays_text_in_junit(hostile_diff):
    failure = etree.fromstring(rendered(hostile_diff, "junit").encode()).find(".//failure")
    assert " ".join(HOSTILE[:-1]) in failure.text


def test_text_stays_text_in_markdown(hostile_diff):
    html = MarkdownIt("commonmark").enable("table").render(rendered(hostile_diff, "markdown"))
    page = etree.HTML(html)
    assert not page.xpath("//script | //a | //em | //code | //b")
    assert " ".join(HOSTILE[:-1]) in "".join(page.itertext())
    cells = [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]
    assert ["a|b", "1.10", "✓", "a|b", "relation"] in cells


def tree(*heads):
    return [line for line, _ in draw(Tree([DrawnWord("w", "", "", head, "r") for head in heads]))]


def test_a_tree_is_drawn_with_an_arrow_at_each_dependent():
    assert tree(2, 0, 4, 2) == [" ╭>── w  r", "─┼─── w  r", " │ ╭> w  r", " ╰>┴─ w  r"]


def test_a_cycle_is_drawn_and_a_very_deep_tree_is_numbered():
    assert [line.count(">") for line in tree(2, 1, 0)] == [1, 1, 0]
    assert tree(*range(500))[7].split()[:3] == ["8", "←", "7"]


def test_overlapping_slots_nest():
    figure = Annotated("at Lake Road School", "meet", [Span(3, 19, "place"), Span(3, 12, "street")])
    assert inline(figure) == "at [[Lake Road](street) School](place) → meet"
