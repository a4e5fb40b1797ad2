import pytest

import goldsuite
from goldsuite.suites.spool import Spool
from tests.support.command import DATA
from tests.support.trees import chain, treebank


def ids(path, **options):
    return [case.id for case in goldsuite.score(path, path, **options).suites[0].cases]


def test_inserting_a_sentence_leaves_the_other_ids_alone(folder):
    before = ids(folder.write("a.conllu", chain("one") + chain("hi") + chain("hi")))
    after = ids(folder.write("a.conllu", chain("new") + chain("one") + chain("hi") + chain("hi")))
    assert after[1:] == before
    assert before[2] == before[1] + "~2"


def test_repeated_ids_are_told_apart(folder):
    assert ids(folder.write("a.conllu", chain("one", 7) + chain("two", 7))) == ["7", "7~2"]


def test_in_a_folder_the_file_names_the_case_and_tags_it(folder):
    folder.write("gold/ellipsis.conllu", treebank("one"))
    folder.write("gold/more/passive.conllu", chain("two", 1, tags="voice, agent"))
    folder.write("gold/README.md", "Notes")
    assert ids(folder / "gold") == ["ellipsis.conllu:1", "more/passive.conllu:1"]
    assert ids(folder / "gold", tags="ellipsis") == ["ellipsis.conllu:1"]
    assert ids(folder / "gold", tags=["agent"]) == ["more/passive.conllu:1"]


def test_a_golden_may_be_named_like_a_licence(folder):
    folder.write("gold/licence_renewal.conllu", treebank("one"))
    folder.write("gold/LICENSE.txt", treebank("two"))
    assert ids(folder / "gold") == ["licence_renewal.conllu:1"]


def test_a_named_format_spares_the_file_that_is_plainly_in_another():
    files = DATA / "inputs/intents.csv", DATA / "inputs/answers.jsonl"
    assert goldsuite.score(*files, input_format="csv").penalty == 0
    with pytest.raises(goldsuite.InputError, match="XML"):
        goldsuite.score(*files, input_format="etap")


def test_one_output_file_answers_a_folder(folder):
    folder.write("gold/a.conllu", treebank("one", "two"))
    folder.write("gold/b.conllu", treebank("two", "four"))
    test = folder.write("test.conllu", treebank("one", "two", "two", "four"))
    assert goldsuite.score(folder / "gold", test).penalty == 0


def test_a_damaged_file_does_not_vanish_from_a_folder(folder):
    folder.write("gold/a.conllu", treebank("one"))
    folder.write("gold/b.conllu", "")
    with pytest.raises(goldsuite.InputError, match=r"b\.conllu"):
        ids(folder / "gold")


def test_a_tag_that_matches_nothing_is_an_error(folder):
    with pytest.raises(goldsuite.InputError, match="'voice'"):
        ids(folder.write("a.conllu", chain("two", tags="voice")), tags=["voise"])


def test_output_that_the_golden_lacks_is_counted_in_a_warning(folder):
    files = folder.write("g", treebank("one")), folder.write("t", treebank("one", "two", "three"))
    ran = folder.run("score", *files)
    assert "2 cases that the golden lacks" in ran.err


def test_files_of_different_tasks_are_refused():
    with pytest.raises(goldsuite.InputError, match="nlu task"):
        goldsuite.score(DATA / "inputs/gold.conllu", DATA / "inputs/answers.jsonl")


def test_a_spool_gives_back_what_went_to_disk_and_what_did_not():
    spool, pieces = Spool(), [f"{n}ж" * 100_000 for n in range(30)]
    for piece in pieces:
        spool.add(piece)
    assert [spool.read(n, n + 1) for n in range(30)] == pieces
    assert spool.read(0, 30) == "".join(pieces)


def test_a_suite_large_enough_for_several_processes_scores_the_same(folder):
    texts = [f"sentence number {n}" for n in range(9000)]
    folder.write("gold.conllu", treebank(*texts))
    folder.write(
        "test.conllu", treebank(*texts).replace("7\tX\t_\t_\t2\tdep", "7\tX\t_\t_\t1\tdep")
    )
    cases = folder.run("score", "gold.conllu", "test.conllu", "--format", "json").suite["cases"]
    assert [(c["text"], c["penalty"]) for c in cases] == [(t, t.endswith("7")) for t in texts]

    folder.write("gold.conllu", treebank(*texts).replace("8500\tX\t_\t_\t2", "8500\tX\t_\t_\t9"))
    assert (
        f"gold.conllu:{8500 * 6 + 5}:"
        in folder.run("score", "gold.conllu", "test.conllu", code=2).err
    )
