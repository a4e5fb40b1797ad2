"""`accept --prune` removes what a snapshot's corpus lacks, and nothing else."""

import json
import tempfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldsuite.formats.editing import sections
from goldsuite.model.errors import InputError
from goldsuite.scoring.suites import open_suite
from goldsuite.suites import config
from goldsuite.workflows.accept import prune
from tests.support.command import Folder
from tests.support.goldens import lines, rows

SUITE = '[suites.{}]\ntask = "{}"\nmode = "snapshot"\ngolden = "{}"\ncorpus = "{}"\n'


def snapshot(folder, task, name, golden, texts):
    for file, content in (golden if isinstance(golden, dict) else {"": golden}).items():
        folder.write(f"{name}/{file}", content.encode())
    folder.write("corpus.txt", "".join(f"{text}\n" for text in texts))
    folder.write("goldsuite.toml", SUITE.format("main", task, name, "corpus.txt"))
    return config.load(folder.root)


def calls(*texts):
    return [{"text": text, "calls": []} for text in texts]


@pytest.mark.parametrize(
    ("task", "name", "before", "texts", "after"),
    [
        (
            "text",
            "g.snap",
            "# Ours\n\n# id: 1\n> a\n| A\n\n> b\n| B\n\n# Why\n# tags: x\n> c\n| C\n\n> d\n| D\n",
            "b",
            "# Ours\n\n> b\n| B\n\n# Why\n",
        ),
        (
            "grammar",
            "g.batch",
            "% tags: x\n% id: 1\na\n*b\n\n% tags: y\n% readings: 2\nc\nd\n\ne\n",
            "be",
            "% tags: x\n*b\n\ne\n",
        ),
        (
            "brackets",
            "g.ptb",
            "# id: 1\n# text: a\n(S\n  (X A))\n(S (X b))\n(S (X c))\n",
            "b",
            "(S (X b))\n",
        ),
        ("calls", "g.jsonl", lines(*calls(*"abcd")), "b", lines(*calls("b"))),
        ("calls", "g.json", json.dumps(calls(*"abcde")), "bd", json.dumps(calls(*"bd"))),
        (
            "nlu",
            "g.json",
            json.dumps([{"text": text, "intent": "i"} for text in "abcd"], indent=2),
            "b",
            json.dumps([{"text": "b", "intent": "i"}], indent=2),
        ),
        (
            "nlu",
            "g.conll",
            "# licence: ours\n\n# intent = x\na\tB-y\n\n# intent = z\nb\tB-y\n",
            "b",
            "# licence: ours\n\n# intent = z\nb\tB-y\n",
        ),
        (
            "nlu",
            "g.yml",
            "nlu:\n- intent: x\n  examples: |\n    - a\n\n- intent: y\n  examples: |\n    - b\n",
            "b",
            "nlu:\n\n- intent: y\n  examples: |\n    - b\n",
        ),
    ],
)
def test_a_case_leaves_with_what_is_its_own(folder, task, name, before, texts, after):
    prune(snapshot(folder, task, name, before, texts))
    assert folder.read(name) == after


@given(
    st.lists(st.sampled_from(["", "\n", "% tags: x\n", "\n% tags: y\n", "% Why\n"]), min_size=6),
    st.sets(st.sampled_from("abcdef"), min_size=1),
)
def test_the_sentences_that_stay_keep_their_groups_tags(above, kept):
    golden = "".join(f"{comment}{text}\n" for comment, text in zip(above, "abcdef", strict=False))
    with tempfile.TemporaryDirectory() as root:
        project = snapshot(Folder(root), "grammar", "g.batch", golden, sorted(kept))
        before = list(open_suite(project, project.one("main")).cases)
        prune(project)
        after = open_suite(project, project.one("main"))
        assert (list(after.cases), after.mismatches()) == (before, [])


def test_it_names_the_cases_needs_no_run_and_accepts_nothing(folder):
    golden = "> a\n| A\n\n# id: gone\n> b\n| B\n"
    snapshot(folder, "text", "g.snap", golden, "a")
    dry = folder.run("accept", "--prune", "--dry-run")
    assert "-> b" in dry.out and "would remove 1 case" in dry.err and "gone: b" in dry.err
    folder.run("run", "--from", folder.write("out.snap", "> a\n| A\n"))
    folder.run("accept")
    assert folder.read("g.snap") == golden
    folder.run("run", "--from", folder.write("out.snap", "> a\n| worse\n"))
    assert "gone: b" in folder.run("accept", "main", "--prune").out
    assert folder.read("g.snap") == "> a\n| A\n"
    assert "nothing to remove" in folder.run("accept", "--prune").out
    assert "accepts no output" in folder.run("accept", "--prune", "--case", "a", code=2).err


def test_a_file_that_loses_every_case_is_deleted(folder):
    files = {"one.snap": "> a\n| A\n", "deep/two.snap": "> b\n| B\n"}
    (result,) = prune(snapshot(folder, "text", "golden", files, "a"))
    assert "+++ /dev/null" in result.files[0].diff("two.snap")
    assert list(map(str, folder.snapshot("golden"))) == ["one.snap"]
    folder.run("run", "--from", "golden")


def test_a_treebank_is_pruned_across_its_sections(folder, monkeypatch):
    def treebank(texts):
        return "".join(rows(f"# text = {text}\n1 {text} _ X _ _ 0 root") for text in texts)

    monkeypatch.setattr(sections, "SECTION_BYTES", 50)
    prune(snapshot(folder, "parse", "g.conllu", treebank("abcdefghij"), "bfg"))
    assert folder.read("g.conllu") == treebank("bfg")


def refusal(folder):
    before = folder.snapshot("golden")
    with pytest.raises(InputError) as raised:
        prune(config.load(folder.root), "main")
    assert folder.snapshot("golden") == before
    return str(raised.value)


def test_a_wrong_corpus_does_not_empty_the_golden(folder):
    snapshot(folder, "text", "golden", {"g.snap": "> a\n| A\n"}, "z")
    assert "has no case of its golden" in refusal(folder)


def test_a_file_that_holds_more_than_cases_is_not_deleted(folder):
    intent = "nlu:\n- intent: x\n  examples: |\n    - {}\n".format
    files = {"a.yml": intent("a"), "b.yml": intent("b") + "- regex: r\n  examples: |\n    - x+\n"}
    snapshot(folder, "nlu", "golden", files, "a")
    assert "it also holds" in refusal(folder)


def test_the_cases_of_a_suite_that_shares_the_golden_stay(folder):
    snapshot(folder, "text", "golden", {"g.snap": "> a\n| A\n\n> b\n| B\n"}, "a")
    folder.write("other.txt", "b\n")
    other = SUITE.format("other", "text", "golden", "other.txt")
    folder.write("goldsuite.toml", folder.read("goldsuite.toml") + other)
    assert "other shares this golden" in refusal(folder)


def test_a_reference_is_never_pruned(folder):
    snapshot(folder, "text", "golden", {"g.snap": "> a\n| A\n\n> b\n| B\n"}, "a")
    folder.write("goldsuite.toml", folder.read("goldsuite.toml").replace("snapshot", "regression"))
    assert "not a snapshot suite" in refusal(folder)
