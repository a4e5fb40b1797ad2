"""Text, JSON and page give the same counts, and each count is what its list adds up to."""

import re

import pytest

from tests.support import reported
from tests.support.drilled import DRILLED


def text_rows(text, title):
    table = text.split(f"\n{title}\n")[1].split("\n\n")[0]
    rows = (re.split(r" {2,}", line.strip()) for line in table.split("\n")[1:])
    return {name: [float(cell) for cell in cells[:2]] for name, *cells in rows}


def page_rows(page, dimension):
    """Each row's figures, and then the number of cases that it says are wrong."""
    lines = (line.split(" ¦ ") for line in reported.page_lines(page))
    return {
        name.split()[0]: [float(cell.split()[0]) for cell in cells[:3]]
        for name, *cells in lines
        if f" {dimension}|" in name
    }


@pytest.mark.parametrize("runs", [1, 2, 3])
@pytest.mark.parametrize("name", DRILLED)
def test_the_reports_agree_with_each_other_and_with_their_lists(folder, name, runs):
    reported.project(folder, name)
    reported.spoil(folder, name, seed=100 + runs, runs=runs)

    def report(format, *more):
        return folder.run("run", "--repeat", runs, "--all", "--format", format, *more)

    suite = report("json").suite
    page = report("html").out
    cases = reported.page_cases(page)
    in_text = text_rows(report("text").out, "By kind")
    in_page = page_rows(page, "kind")
    in_json = {row["kind"]: [row["count"], row["penalty"]] for row in suite["tables"]["by_kind"]}
    assert in_json.keys() == in_text.keys() == in_page.keys() == suite["kinds"].keys()
    assert sum(penalty for _, penalty in in_json.values()) == pytest.approx(suite["penalty"])
    for kind, figures in in_json.items():
        assert in_text[kind] == pytest.approx(figures, abs=0.05)
        assert in_page[kind][:2] == pytest.approx(figures, abs=0.05)
        facet = f"kind|{kind}|wrong"
        filtered = {c["id"]: c["runs"].get(facet, [runs]) for c in cases if facet in c["facets"]}
        listed = report("json", "--list", f"kind={kind}").suite["cases"]
        assert {case["id"]: case.get("in_runs", [1]) for case in listed} == filtered
        assert in_page[kind][2] == len(listed)
        in_runs = sum(own for (own,) in filtered.values())
        if runs == 1:
            kinds = [found["kind"] for case in listed for found in case["divergences"]]
            assert kinds.count(kind) == figures[0]
        else:  # A case may have a kind several times in one run.
            assert in_runs / runs <= figures[0] + 1e-6


@pytest.mark.parametrize("runs", [1, 5])
def test_each_square_of_the_matrix_is_what_its_cases_add_up_to(folder, runs):
    reported.project(folder, "nlu")
    reported.spoil(folder, "nlu", seed=7, runs=runs)
    page = folder.run("run", "--repeat", runs, "--format", "html").out
    squares = re.findall(r"([\d.]+) (square\|\S+)", "\n".join(reported.page_lines(page)))
    cases = reported.page_cases(page)
    assert squares
    for shown, facet in squares:
        in_runs = sum(c["runs"].get(facet, [runs])[0] for c in cases if facet in c["facets"])
        assert float(shown) == pytest.approx(in_runs / runs, abs=0.05)
