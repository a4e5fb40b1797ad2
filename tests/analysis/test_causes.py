"""Findings name the word, the tag, the rule or the stage, and nothing where all fell alike."""

import json
import random

import pytest

from benchmarks import findings as benchmark
from goldsuite.analysis.findings import findings
from goldsuite.analysis.summary import Summary
from goldsuite.tasks.parse import arc_shapes
from goldsuite.tasks.parse.formats.forests import golden_forest
from tests.analysis.test_findings import diff_of
from tests.support import planted
from tests.support.shrinkable import STORY, block

WORDS = ("of", "the", "owl", "ran", "to", "and", "it", "was")


def write(folder, name, *faults, noise=None, rules=True):
    """The made-up treebank, with common words, and with a rule for each of an output's."""
    lines = [line.split("\t") for line in planted.conllu(noise=noise).split("\n")]
    for cells in (cells for cells in lines if len(cells) == 10):
        chance = random.Random(cells[1])
        cells[1] = cells[2] = chance.choice(WORDS)
        cells[9] = f"Rule=R{chance.randrange(9)}" if noise and rules else "_"
        for fault in faults:
            fault(cells, chance)
    folder.write(f"{name}.conllu", "\n".join(map("\t".join, lines)))


def names(folder, *faults, old_has_rules=True):
    write(folder, "gold")
    write(folder, "old", noise=1, rules=old_has_rules)
    write(folder, "new", *faults, noise=2)
    return [finding.name for finding in findings.of(diff_of(folder))]


def rehang_where(column, value):
    def fault(cells, chance):
        if cells[column] == value and int(cells[0]) > 2:
            cells[6] = "1" if cells[6] != "1" else "2"

    return fault


def retag(cells, chance):
    cells[3] = "NOUN" if cells[3] == "ADJ" and chance.random() < 0.3 else cells[3]


def retag_of(cells, chance):
    cells[3] = "SYM" if cells[1] == "of" and cells[3] == "ADJ" else cells[3]


@pytest.mark.parametrize(
    ("fault", "name"),
    [
        (rehang_where(1, "of"), "head errors in word of"),
        (rehang_where(9, "Rule=R3"), "head errors in grammar-rule R3"),
        (retag, "ADJ taken for NOUN"),
        (retag_of, "ADJ taken for SYM in word of"),
    ],
)
def test_the_cause_is_named(folder, fault, name):
    assert names(folder, fault) == [name]


def test_rules_that_only_the_new_version_names_are_not_to_blame_for_noise(folder):
    assert names(folder, old_has_rules=False) == []
    found = names(folder, rehang_where(9, "Rule=R3"), old_has_rules=False)
    assert found == ["grammar-rule R3"]


def test_a_rule_is_a_slice_and_a_row_in_either_format(folder):
    names(folder, rehang_where(9, "Rule=R3"))
    folder.write("new.conllu", folder.read("new.conllu").replace("Rule=", "HYPOT="))
    folder.run("convert", "new.conllu", "new.tgt")
    command = "diff", "--gold", "gold.conllu", "old.conllu", "new.tgt", "--format", "json"
    suite = folder.run(*command, "--by", "grammar-rule", "--list", "grammar-rule=R3").suite
    worst = suite["slices"]["grammar-rule"][0]
    assert (worst["name"], worst["delta"] > 100) == ("R3", True)
    assert 50 < len(suite["cases"]) < 200


def test_where_all_fell_alike_that_is_said_in_one_line(folder):
    def slip(word):
        chance = random.Random(f"{word.case} {word.id}")
        if chance.random() < 0.2:
            planted._slip(word, chance)

    command = planted.write(folder, slip)
    summary = Summary(diff_of(folder))
    assert (summary.findings, summary.is_general) == ([], True)
    assert "No findings: all got worse alike." in folder.run(*command).out


def test_two_words_that_spoil_any_intent_are_two_findings(folder):
    chance = random.Random(0)
    vocabulary = [f"w{n}" for n in range(60)] + ["not", "off"]
    texts = [" ".join(chance.sample(vocabulary, 5)) for _ in range(600)]
    intents = [chance.choice("abcdefghijkl") for _ in texts]

    def answers(spoiling):
        for text, intent in zip(texts, intents, strict=True):
            is_wrong = spoiling is not None and (
                chance.random() < 0.1 or spoiling & {*text.split()}
            )
            yield json.dumps(
                {"text": text, "intent": chance.choice("abcdef") if is_wrong else intent}
            )

    for name, spoiling in (("gold", None), ("old", set()), ("new", {"not", "off"})):
        folder.write(f"{name}.jsonl", "\n".join(answers(spoiling)) + "\n")
    ran = folder.run("diff", "--gold", "gold.jsonl", "old.jsonl", "new.jsonl", "--format", "json")
    assert {finding["name"] for finding in ran.suite["findings"]} == {"word not", "word off"}


def test_knock_on_counts_new_wrong_arcs_at_words_whose_tag_or_tokens_changed(folder):
    old = STORY.replace("often/ADV/hunt", "often/X/hunt").replace("old/ADJ/farmer", "old/ADJ/said")
    new = old.replace("often/X/hunt", "often/X/said")  # The tag was as wrong before.
    new = new.replace("old/ADJ/said", "old/X/the")  # So was the arc.
    new = new.replace("hungry/ADJ/owls", "hungry/X/hunt").replace("small/ADJ/mice", "small/X/hunt")
    new = new.replace("Yesterday/", "Yester/ADV/said/advmod day/")
    folder.write("gold.conllu", block(STORY))
    folder.write("old.conllu", block(old))
    folder.write("new.conllu", block(new).replace("small\tsmall", "small\tsmell"))
    assert Summary(diff_of(folder)).knock_on == (4, 3)
    shown = folder.run("diff", "--gold", "gold.conllu", "old.conllu", "new.conllu").out
    assert "75% of the 4 new attachment errors" in shown


def test_the_shapes_of_arcs_are_those_of_their_definitions():
    chance = random.Random(0)
    goldens, expected = [], []
    for _ in range(200):
        order = chance.sample(range(1, (size := chance.randrange(1, 12)) + 1), size)
        heads = {word: chance.choice(order[:n] or [0]) for n, word in enumerate(order)}
        above = {0: []}
        for word in order:
            above[word] = [heads[word], *above[heads[word]]]
        for word, head in sorted(heads.items()):
            between = range(min(word, head) + 1, max(word, head))
            is_projective = all(head in above[other] for other in between)
            side = "root" if not head else "left" if head < word else "right"
            depth = arc_shapes.DEPTHS[min(len(above[word]) - 1, 7)]
            expected.append((side, depth, "projective" if is_projective else "non-projective"))
        rows = (f"{w}\tw\t_\t_\t_\t_\t{head}\tdep\t_\t_\n" for w, head in sorted(heads.items()))
        goldens.append("".join(rows) + "\n")
    forest = golden_forest(goldens)
    shapes = arc_shapes.directions, arc_shapes.depths, arc_shapes.projectivities
    assert list(zip(*(shape(forest).tolist() for shape in shapes), strict=True)) == expected


@pytest.mark.parametrize("culprit", ["first", "last"])
def test_the_stage_that_broke_is_named_though_an_earlier_one_changed_too(folder, culprit):
    stage = (
        "import os, sys\n"
        "for line in sys.stdin:\n"
        "    number = int(line.split()[0])\n"
        "    if sys.argv[1] == os.environ.get('BROKEN') and number % 3 == 0:\n"
        "        line = f'{number} wrong'\n"
        "    if sys.argv[1] == 'first' and 'BROKEN' in os.environ and number % 2:\n"
        "        line = line.replace(' ', '  ')\n"
        "    print(' '.join(line.split()) if sys.argv[1] == 'last' else line.strip(), flush=True)\n"
    )
    folder.write("stage.py", stage)
    folder.write("inputs.txt", "".join(f"{n} right\n" for n in range(120)))
    listed = (
        f'{{ name = "{n}", command = ["python", "stage.py", "{n}"] }}' for n in ("first", "last")
    )
    suite = (
        'task = "text"\nsystem = "it"\nmode = "snapshot"\ncorpus = "inputs.txt"\ngolden = "a.snap"'
    )
    system = f'split = "line"\nstages = [{", ".join(listed)}]'
    folder.write("goldsuite.toml", f"[systems.it]\n{system}\n[suites.main]\n{suite}\n")
    folder.run("run", "--as", "v1")
    folder.run("accept", "--version", "v1")
    folder.run("run", "--as", "v2", env={"BROKEN": culprit})
    found = folder.run("diff", "v1", "v2", "--format", "json").suite["findings"]
    assert [finding["name"] for finding in found] == [f"output errors in stage {culprit}"]


@pytest.mark.slow
def test_causes_planted_in_real_outputs_are_named(shared, tmp_path):
    data = benchmark.Data(shared / "data", tmp_path)
    assert all(is_named for _, _, is_named in benchmark.planted_causes(data, seed=2))
