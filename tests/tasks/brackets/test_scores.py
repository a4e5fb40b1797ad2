"""The figures and the divergences of constituency trees."""

import json
import random

import pytest

import goldsuite
from goldsuite.model import task as tasks
from goldsuite.model.cases import Case
from goldsuite.tasks.brackets.task import BracketsTask

GOLD = "( (S (NP-SBJ (DT The) (NN owl)) (VP (VBZ hunts) (NP (NNS mice))) (. .)) )"


def compared(test, gold=GOLD, snapshot=False):
    task = BracketsTask().bind(snapshot=snapshot)
    (comparison,) = tasks.compared(task, [Case("1", "", golden=gold)], test, frozenset())
    return comparison


def found(*trees, **options):
    return [(d.kind, d.at, d.gold, d.test) for d in compared(*trees, **options).divergences]


def counts(metric):
    return [metric.correct, metric.gold, metric.system]


@pytest.mark.parametrize(
    ("golden", "output"),
    [("gold.ptb", "berkeley-sm1.ptb"), ("gold.multiline.mrg", "berkeley-sm3.ptb")],
)
def test_the_counts_on_craft_equal_evalbs(shared, golden, output):
    expected = json.loads((shared / "expected" / "constituency.json").read_bytes())
    wanted = expected["outputs"][f"constituency/{output}"]
    data = shared / "data" / "constituency"
    (suite,) = goldsuite.score(data / golden, data / output).suites
    sentences = (data / "sentences.txt").read_text("utf-8").split("\n")[:-1]
    assert [case.text for case in suite.cases] == sentences
    each = [suite.only([case]).metrics for case in suite.cases]
    for name, method in [("Brackets", "golden_punctuation"), ("Evalb", "standard")]:
        ours = [None if getattr(m[name], "left_out", 0) else counts(m[name]) for m in each]
        assert ours == wanted[method]["per_sentence"]
        for share in ("precision", "recall", "f1"):
            assert (
                round(100 * getattr(suite.metrics[name], share), 2) == wanted[method]["all"][share]
            )
    totals = wanted["golden_punctuation"]["all"]
    assert counts(suite.metrics["Tags"])[:2] == [totals["correct_tags"], totals["words"]]
    assert suite.metrics["Exact"].correct == totals["complete_matches"]
    assert suite.metrics["Brackets"].crossing == totals["crossing"]
    (table,) = suite.task.tables([suite.cases])
    left_out = [error["sentence"] for error in wanted["standard"]["error_sentences"]]
    assert [row[1] for row in table.rows] == left_out


def test_each_kind():
    assert found("(S (DT The) (NP (NN owl) (ADJP (NNS hunts))) (PP (NNS mice)) (. .))") == [
        ("bracket-label", "mice", "NP", "PP"),
        ("bracket-missing", "The owl", "NP", None),
        ("bracket-missing", "hunts mice", "VP", None),
        ("bracket-extra", "owl hunts", None, "NP"),
        ("bracket-extra", "hunts", None, "ADJP"),
        ("tag", "hunts", "VBZ", "NNS"),
    ]


UNSCORED = [
    GOLD.replace("( (S", "(ROOT (S"),
    GOLD[2:-2],
    GOLD.replace("NP-SBJ", "NP=2"),
    GOLD.replace("(VBZ hunts)", "(VBZ hunts) (NP (-NONE- *T*-1))"),
    GOLD.replace("mice))) (. .))", "mice) (. .))))"),
    GOLD.replace("(. .)", "(: .)"),
]


@pytest.mark.parametrize("test", UNSCORED)
def test_what_evalb_passes_over_matters_only_to_a_snapshot(test):
    assert not found(test)
    assert compared(test).counts["evalb matched"] == 4
    assert [kind for kind, *_ in found(test, snapshot=True)] == ["other"]


def test_a_snapshot_minds_no_layout():
    assert not found(GOLD.replace(" (", "\n  ("), snapshot=True)


def test_a_particle_is_an_adverb_phrase():
    comparison = compared("(VP (VB go) (ADVP (RP up)))", "(VP (VB go) (PRT (RP up)))")
    assert (comparison.counts["matched"], comparison.counts["evalb matched"]) == (2, 2)


def test_a_doubled_bracket_is_needed_twice():
    assert found("(NP (NN x))", "(NP (NP (NN x)))") == [("bracket-missing", "x", "NP", None)]


def test_the_golden_decides_what_is_punctuation():
    comparison = compared(GOLD.replace("(. .)", "(NN .)").replace("(DT The)", "(, The)"))
    assert [d.at for d in comparison.divergences] == ["The"]
    assert comparison.counts["matched"] == 4
    assert comparison.facts == "other words are tagged as punctuation"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("(VBZ hunts)", "(VB hunt) (POS s)", ["hunts"]),
        ("(NNS mice))) (. .)", "(NNS mice.)))", ["mice"]),
        ("(NN owl)", "(NN cat)", ["owl"]),
        ("(DT The) ", "", ["The"]),
        ("(NN owl)", "(JJ big) (NN owl)", ["big"]),
    ],
)
def test_other_words_cost_their_tags_and_no_bracket(old, new, words):
    comparison = compared(GOLD.replace(old, new))
    assert [(d.kind, d.at) for d in comparison.divergences] == [("tag", word) for word in words]
    assert comparison.notes
    assert comparison.facts == "the words differ"


def test_a_word_is_the_same_however_it_is_escaped():
    assert not found("(X (-LRB- -LSB-) (CD 1\\/2) (NN e\u0301))", "(X (-LRB- [) (CD 1/2) (NN é))")


def test_words_may_stand_bare():
    assert found("(PP with (N it))", "(PP (P with) (N it))") == [("tag", "with", "P", None)]


def random_tree(chance, words):
    if len(words) == 1 and chance.random() < 0.7:
        return f"({chance.choice('NNV,')} {words[0]})"
    cut = chance.randint(1, len(words))
    children = (random_tree(chance, part) for part in (words[:cut], words[cut:]) if part)
    return f"({chance.choice(['A', 'B-X'])} {' '.join(children)})"


def test_the_divergences_account_for_the_counts():
    chance = random.Random(1)
    for _ in range(300):
        words = chance.choices(["a", "b", "ab"], k=chance.randint(1, 6))
        others = chance.choice([words, chance.choices(["a", "b", "c"], k=chance.randint(1, 6))])
        gold = random_tree(chance, words)
        test = random_tree(chance, others)
        n = compared(test, gold).counts
        kinds = [kind for kind, *_ in found(test, gold)]
        assert n["gold"] - n["matched"] == sum(
            map(kinds.count, ["bracket-missing", "bracket-label"])
        )
        assert n["test"] - n["matched"] == sum(map(kinds.count, ["bracket-extra", "bracket-label"]))
        assert bool(found(test, gold, snapshot=True)) == (test != gold)


def scored(folder, test, *options):
    files = folder.write("gold.ptb", f"{GOLD}\n(NP (NN End))\n"), folder.write("test.ptb", test)
    return folder.run("score", *files, "--format", "json", *options).suite


def test_a_failed_parse_costs_its_brackets(folder):
    suite = scored(folder, "(())\n(NP (NN End))\n")
    assert (suite["penalty"], suite["kinds"]) == (4, {"no-output": 1})
    metrics = suite["metrics"]
    assert (metrics["Brackets"]["recall"], metrics["Tags"]["f1"]) == (0.2, 0.2)
    assert (metrics["Evalb"]["f1"], metrics["Evalb"]["left_out"]) == (1, 1)


def test_rules_match_labels_function_tags_and_parents(folder):
    rules = """
        [[rule]]
        name = "subjects"
        kind = "bracket-label"
        gold = { function = "SBJ", parent = "S" }
        test = { label = "NX" }
        ignore = true
    """
    folder.write("rules.toml", rules)
    suite = scored(folder, f"{GOLD.replace('NP', 'NX')}\n(NP (NN End))", "--rules", "rules.toml")
    assert (suite["ignored"], suite["kinds"]) == ({"subjects": 1}, {"bracket-label": 1})


def test_slices_count_each_label_and_tag(folder):
    test = f"{GOLD.replace('NP-SBJ', 'NX').replace('NN owl', 'JJ owl')}\n(NP (NN End))"
    files = folder.write("gold.ptb", f"{GOLD}\n(NP (NN End))"), folder.write("test.ptb", test)
    report = folder.run("score", *files, "--by", "phrase", "--by", "pos").out
    rows = [line.split() for line in report.splitlines()]
    assert ["NP", "3", "1", "100.00", "66.67", "80.00"] in rows
    assert ["NN", "2", "1", "50.00"] in rows


def test_a_tree_illustrates_its_labels_and_its_rules():
    shown = set(BracketsTask().illustrated(Case("1", "", golden="( (PP-LOC in (NP (N May))) )")))
    assert shown == {"PP", "NP", "N", "PP -> 'in' NP", "NP -> N"}
