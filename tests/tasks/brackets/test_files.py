"""Reading files of trees, and changing them."""

from pathlib import Path

import pytest

import goldsuite
from goldsuite.model.errors import InputError
from goldsuite.suites import config
from goldsuite.workflows.accept import accept

OWLS = "(S (NP (NNS Owls)) (VP (VBP hunt)))"
SHIPS = "(S (NP (NNS Ships)) (VP (VBP sail)))"
END = "(NP (NN End))"
CLEAN = f"{OWLS}\n{SHIPS}\n{END}\n"
INDENTED = CLEAN.replace(" (", "\n  (")


def scored(folder, gold, test=CLEAN):
    return goldsuite.score(folder.write("gold.txt", gold), folder.write("test.txt", test)).suites[0]


@pytest.mark.parametrize(
    "gold",
    [
        INDENTED,
        INDENTED.replace("\n", "\n\n"),
        INDENTED.replace("  ", "\u00a0\u00a0"),
        CLEAN.replace(" (", "("),
        CLEAN.replace("(", "( ").replace(")", " )"),
        CLEAN.replace("\n", "\n "),
        f"*x*  Copyright  *x*\n\n<S ID=1>\n(\n\t{OWLS}\n)\n</S>\n; a note\n(TOP {SHIPS})\n{END}",
    ],
)
def test_the_layout_does_not_matter(folder, gold):
    suite = scored(folder, gold)
    assert [case.text for case in suite.cases] == ["Owls hunt", "Ships sail", "End"]
    assert suite.penalty == 0


def test_comments_give_an_id_tags_and_a_text(folder):
    gold = f"# id: first\n# tags: birds, plural\n# text: Owls  hunt\n{CLEAN}"
    first, second, _ = scored(folder, gold).cases
    assert (first.id, first.tags, first.text) == ("first", ("birds", "plural"), "Owls  hunt")
    assert (first.penalty, second.tags) == (0, ())


DAMAGED = [
    (SHIPS[:-1], "lacks 1"),
    (SHIPS + ")", "too many"),
    (SHIPS[1:], "too many"),
    (SHIPS.replace("Ships)", "Ships)))").replace(" (VP", "\n  (VP"), "too many"),
    ("(S (NP (NNS Ships))\n  (VP (VBP", "lacks 3"),
    (f"{SHIPS} {SHIPS} and so on", "follows the end"),
    (SHIPS.replace("NNS ", "NNS\u00a0"), "unusual space"),
    ("(())", "no words"),
    ("Parse failed.", "is no tree"),
    ("(X " * 2000 + SHIPS + ")" * 2000, "levels deep"),
]


@pytest.mark.parametrize(("tree", "cause"), DAMAGED, ids=range(len(DAMAGED)))
def test_a_malformed_tree_stops_a_golden_and_costs_an_output_only_its_case(folder, tree, cause):
    damaged = CLEAN.replace(SHIPS, tree)
    with pytest.raises(InputError, match=cause) as raised:
        scored(folder, damaged)
    assert (Path(raised.value.path).name, bool(raised.value.cure)) == ("gold.txt", True)
    assert 2 <= raised.value.line <= 2 + tree.count("\n")
    assert [case.penalty for case in scored(folder, CLEAN, damaged).cases] == [0, 3, 0]


def accepted(folder, golden, output, more=""):
    """The golden once all the output's trees are accepted, and the notes on that."""
    suite = '[suites.s]\ntask = "brackets"\ngolden = "gold.ptb"\n'
    folder.write("goldsuite.toml", suite + more)
    folder.write("gold.ptb", golden.encode())
    cases = folder.run("run", "--from", folder.write("out.ptb", output), "--format", "json")
    ran = folder.run("accept", "s", *(f"--case={case['id']}" for case in cases.suite["cases"]))
    assert goldsuite.score(folder / "gold.ptb", folder / "out.ptb").penalty == 0
    return (folder / "gold.ptb").read_bytes().decode(), ran.out + ran.err


def test_accepting_a_label_changes_no_other_byte(folder):
    golden = f"# mine\r\n( (S\r\n\t(NP-SBJ  (NNS Owls) )\r\n\t(VP (VBP hunt))))\r\n\r\n{END}"
    after, _ = accepted(folder, golden, f"{OWLS.replace('VBP', 'VB')}\n{END}")
    assert after == golden.replace("VBP", "VB")


def test_traces_and_function_tags_stay_with_the_phrases_that_stay(folder):
    golden = """\
( (S
    (NP-SBJ-1 (NNS Owls))
    (VP (VBP try)
      (S (NP-SBJ (-NONE- *-1))
        (VP (TO to) (VB see) (NP (-NONE- *?*))))
      (ADVP-TMP (RB now) (X (-NONE- *U*))))
    (. .)) )
"""
    output = "(TOP (S (NP (NNS Owls)) (VP (VBP try) (S (VP (TO to) (VB see)))) (RB now) (NN .)))"
    golden = golden.replace("(VP (VBP try)", "(VP-X (VBP try)")
    after, said = accepted(folder, golden, output)
    assert (
        after
        == """\
( (S
    (NP-SBJ-1 (NNS Owls))
    (VP
      (VBP try)
      (S
        (NP-SBJ (-NONE- *-1))
        (VP
          (TO to)
          (VB see)
          (NP (-NONE- *?*)))))
    (RB now)
    (. .)) )
"""
    )
    assert "loses the label VP-X, the label ADVP-TMP, the empty element *U*" in said


def test_a_snapshot_takes_the_output_as_it_is(folder):
    after, _ = accepted(folder, OWLS.replace("NP", "NP-SBJ"), f"(ROOT {OWLS})", 'mode = "snapshot"')
    assert after == f"(ROOT {OWLS})"


def test_a_case_keeps_its_text_when_its_words_are_cut_otherwise(folder):
    output = "(NP (NN En) (NN d))\n"
    assert accepted(folder, f"{END}\n", output)[0] == f"# text: End\n{output}"


def test_other_words_never_replace_a_references(folder):
    folder.write("goldsuite.toml", '[suites.s]\ntask = "brackets"\ngolden = "gold.ptb"')
    folder.write("gold.ptb", f"# id: 1\n{SHIPS}\n")
    folder.run("run", "--from", folder.write("out.ptb", SHIPS.replace("Ships", "Shops")))
    with pytest.raises(InputError, match="other words"):
        accept(config.find(folder.root), "s", ["1"], "latest")


def test_a_promoted_tree_takes_its_new_files_layout_and_keeps_its_function_tags(folder):
    suite = '[suites.{0}]\ntask = "brackets"\ngolden = "{0}.ptb"\nmode = "{0}"\n'
    folder.write("goldsuite.toml", suite.format("evaluation") + suite.format("regression"))
    folder.write("evaluation.ptb", f"# tags: birds\n{OWLS.replace('NP', 'NP-SBJ')}\n")
    folder.write("regression.ptb", "(NP\n  (NN End))")
    folder.run("run", "evaluation", "--from", folder.write("out.ptb", OWLS))
    folder.run("promote", "evaluation", "regression")
    added = "# tags: birds\n(S\n  (NP-SBJ (NNS Owls))\n  (VP (VBP hunt)))\n"
    assert folder.read("regression.ptb") == f"(NP\n  (NN End))\n\n{added}"


def test_convert_knows_each_usual_suffix(folder):
    folder.write("in.ptb", "(S (NNS Owls)\n  (VBP hunt))\n")
    folder.run("convert", "in.ptb", "out.mrg")
    assert folder.read("out.mrg") == "(S (NNS Owls) (VBP hunt))\n"
