"""One long case stays within a report's two screens."""

import json

import pytest

import goldsuite
from goldsuite.reports.style import Style, renderer_named
from goldsuite.tasks.text.task import TextTask

SIZE = 1500


def tall(is_wrong):
    return "> x\n" + "".join(f"| line{i} {is_wrong and i >= 700}\n" for i in range(SIZE))


def wide(is_wrong):
    return "> x\n| " + " ".join(f"w{i}" + "!" * (is_wrong and i == 700) for i in range(SIZE * 9))


def calls(is_wrong):
    made = [{"name": "f", "arguments": {"a": i}} for i in range(SIZE if is_wrong else 2)]
    return json.dumps({"text": "x", "calls": made})


def slots(is_wrong):
    label = "b" * 30_000 if is_wrong else "a"
    spans = [{"start": 0, "end": 3 * SIZE * 9 - 1, "label": label}]
    return json.dumps({"text": "ab " * SIZE * 9, "intent": "x", "slots": spans})


def written(folder, make):
    suffix = ".snap" if make in (tall, wide) else ".jsonl"
    return folder.write(f"gold{suffix}", make(False)), folder.write(f"test{suffix}", make(True))


@pytest.mark.parametrize("format", ["text", "markdown"])
@pytest.mark.parametrize("make", [tall, wide, calls, slots])
def test_a_long_case_is_cut_unless_all_is_asked_for(folder, make, format):
    gold, test = written(folder, make)
    for command in (("score", gold, test), ("diff", "--gold", gold, gold, test)):
        report = folder.run(*command, "--format", format).out
        assert report.count("\n") <= 96
        assert len(report) < 15_000
        assert len(folder.run(*command, "--format", format, "--all").out) > 20_000


def test_what_is_kept_is_the_first_divergence(folder):
    report = folder.run("score", *written(folder, tall)).out
    assert "line700 True" in report
    assert "more lines; --all shows them" in report
    assert "w699 w700! w701" in folder.run("score", *written(folder, wide)).out


def test_a_case_is_drawn_once_for_all_tries_at_fitting(folder, monkeypatch):
    score = goldsuite.score(*written(folder, tall))
    figures = TextTask.figures
    drawn = []

    def counting(task, cases, *rest):
        drawn.append(cases[0].text)
        return figures(task, cases, *rest)

    monkeypatch.setattr(TextTask, "figures", counting)
    assert "more lines" in "".join(renderer_named("text")(score, Style()))
    assert drawn == ["x"]
