"""`goldsuite accept`, as users run it."""

import pytest

from goldsuite.model.errors import InputError
from goldsuite.workflows.accept import accept
from tests.support.goldens import Bench
from tests.support.trees import TEXTS, chain, toy_project, treebank

GOLDEN = "golden/main.conllu"


def faulty(folder, faults, settings=""):
    toy_project(folder, settings).write("faults.txt", faults)
    folder.run("run")
    return folder


def test_accepting_one_change_is_a_one_line_git_diff_and_a_dry_run_shows_it(folder):
    faulty(folder, "wrong mice\nwrong salt")
    folder.git("init")
    folder.git("add", GOLDEN)
    before = folder.snapshot("golden")
    dry = folder.run("accept", "--case", "1", "--dry-run")
    assert folder.snapshot("golden") == before
    assert "would accept 1 case" in dry.err

    assert folder.run("accept", "--case", "1").out == f"main: accepted 1 case into {GOLDEN}\n"
    assert folder.git("diff", "--numstat") == f"1\t1\t{GOLDEN}"
    folder.write("change.patch", dry.out.encode())
    folder.git("apply", "--reverse", "change.patch")
    assert folder.snapshot("golden") == before


def test_without_cases_only_snapshot_suites_change(folder):
    other = '\n[suites.copy]\ntask = "parse"\nsystem = "toy"\ngolden = "golden/copy.conllu"\n'
    folder.write("golden/copy.conllu", treebank(*TEXTS))
    faulty(folder, "wrong mice", 'mode = "snapshot"\n' + other)
    assert "copy is not a snapshot suite" in folder.run("accept", "copy", code=2).err
    assert "accept SUITE --case" in folder.run("accept", "--case", "1", code=2).err
    folder.run("accept")
    assert folder.read("golden/copy.conllu") == treebank(*TEXTS)
    folder.run("gate", "latest", "--suite", "main")


def test_a_failed_case_is_named_and_keeps_its_golden(folder):
    faulty(folder, "wrong mice\ndrop Ships", 'mode = "snapshot"')
    assert "skipped case 3: the system failed on it" in folder.run("accept").err
    assert folder.read(GOLDEN) == treebank(*TEXTS).replace("2\tdep", "2\twrong", 1)


def test_a_new_snapshot_gets_its_first_golden_and_then_passes(folder):
    toy_project(folder, 'mode = "snapshot"\ncorpus = "corpus.txt"')
    (folder / GOLDEN).unlink()
    folder.write("corpus.txt", "Owls hunt\nRain fell\nOwls hunt\n")
    folder.run("run", "--as", "v1")
    assert "accepted 3 cases" in folder.run("accept", "--version", "v1").out
    folder.run("gate")


def snapshot(folder, settings="", relation="obj"):
    output = "".join(chain(text, relation=relation) for text in TEXTS)
    return Bench(folder, "g.conllu", treebank(*TEXTS), output, "snapshot", settings)


def test_output_that_was_recorded_on_other_text_is_refused(folder):
    bench = snapshot(folder)
    edited = folder.write("g.conllu", treebank("Owls hunt rats", *TEXTS[1:])).read_text()
    for places in ((), (0,)):
        with pytest.raises(InputError, match="recorded on other text"):
            bench.accept(*places)
    assert bench.text == edited
    assert len(bench.accept(1).patch.done) == 1


def test_cases_that_were_not_run_keep_their_golden(folder):
    bench = snapshot(folder)
    folder.write("g.conllu", treebank(*TEXTS, "Added just now"))
    assert bench.accept().skipped == [("5", "latest was recorded without it")]
    assert bench.text.endswith(chain("Added just now", 5))


def test_golden_cases_that_the_corpus_lacks_stay(folder):
    folder.write("corpus.txt", TEXTS[1])
    bench = snapshot(folder, 'corpus = "corpus.txt"')
    bench.accept()
    changed = chain(TEXTS[1], 2, relation="obj")
    assert bench.text == treebank(*TEXTS).replace(chain(TEXTS[1], 2), changed)


def test_a_waived_case_is_accepted_only_by_name(folder):
    bench = snapshot(folder, '[[suites.main.waive]]\ncase = "2"\nreason = "a known bug"')
    assert [id for id, _ in bench.accept().skipped] == ["2"]
    assert bench.penalties() == [0, 3, 0, 0]
    bench.accept(1)
    assert bench.penalties() == [0, 0, 0, 0]


def test_named_cases_are_accepted_all_or_none(folder):
    output = chain(TEXTS[0], relation="obj") + chain(f"{TEXTS[1]} {TEXTS[2]}") + chain(TEXTS[3])
    bench = Bench(folder, "g.conllu", treebank(*TEXTS), output)
    with pytest.raises(InputError, match="case 2: the system merged"):
        bench.accept(0, 1)
    assert bench.text == treebank(*TEXTS)


def test_a_corpus_folder_gives_a_golden_folder_with_the_same_names(folder):
    folder.write("corpus/birds.txt", TEXTS[0])
    folder.write("corpus/weather.txt", TEXTS[1])
    bench = Bench(folder, "g", None, treebank(*TEXTS[:2]), "snapshot", 'corpus = "corpus"')
    accept(bench.project)
    assert sorted(map(str, folder.snapshot("g"))) == ["birds.conllu", "weather.conllu"]
    assert bench.penalties() == [0, 0]


def test_git_applies_the_dry_runs_patch_to_the_same_effect(folder):
    texts = [f"Item {number} ends-here" for number in range(12)]
    parsed = (text.replace("-", " - ") if n % 5 == 0 else text for n, text in enumerate(texts))
    output = "".join(chain(text, relation="obj" if "1" in text else "dep") for text in parsed)
    folder.write("corpus.txt", "\n".join(texts))
    bench = Bench(
        folder, "g.conllu", treebank(*texts[:10]), output, "snapshot", 'corpus = "corpus.txt"'
    )
    (change,) = accept(bench.project, dry_run=True)[0].patch.files
    folder.write("change.patch", "\n".join([*change.diff("g.conllu"), ""]).encode())
    folder.git("apply", "change.patch")
    assert bench.text.encode() == change.after != change.before
