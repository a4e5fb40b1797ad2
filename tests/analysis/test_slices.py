"""`--by` breaks the figures down, and `--list` gives the cases behind a row."""

import json

import pytest

from tests.support import planted
from tests.support.command import DATA
from tests.support.nlu import lines, slot
from tests.support.recording import intent_project, record_intents
from tests.support.trees import chain


def by(folder, *command, names):
    """Each slice's rows by name."""
    flags = (word for name in names.split() for word in ("--by", name))
    slices = folder.run(*command, *flags, "--format", "json").suite["slices"]
    return {name: {row["name"]: row for row in rows} for name, rows in slices.items()}


def listed(folder, *command, rows):
    flags = (word for row in rows for word in ("--list", row))
    return [case["id"] for case in folder.run(*command, *flags, "--format", "json").suite["cases"]]


@pytest.mark.parametrize("version", ["v1", "v2", "v2b"])
def test_the_counts_equal_an_independent_count(shared, folder, version):
    figures = json.loads((shared / "expected/slices.json").read_text())
    output = f"parses/en_ewt.udpipe-{version}.goldtok.conllu"
    files = shared / "data" / figures["gold"], shared / "data" / output
    slices = by(folder, "score", *files, names="length distance upos relation feature")
    keys = {"relation": "relations", "feature": "features"}
    for name, rows in slices.items():
        expected = figures["outputs"][output][keys.get(name, name)]
        metric = "UFeats" if name == "feature" else "LAS"
        counts = {
            row: {count: own["metrics"][metric][count] for count in expected[row]}
            for row, own in rows.items()
        }
        assert counts == expected
    assert len(slices) == 5
    assert {n: row["cases"] for n, row in slices["length"].items()} == figures[
        "sentences_by_length"
    ]


def test_rows_add_up_to_the_whole_though_words_are_split_and_merged(folder):
    command = ("score", DATA / "etap/gold.tgt", DATA / "etap/old.tgt")
    whole = folder.run(*command, "--format", "json").suite
    slices = by(folder, *command, names="length distance upos relation")
    for rows in slices.values():
        for count in ("correct", "gold"):
            parts = (row["metrics"]["LAS"][count] for row in rows.values())
            assert sum(parts) == whole["metrics"]["LAS"][count]
    assert sum(row["penalty"] for row in slices["length"].values()) == whole["penalty"]


def test_a_diffs_row_has_both_sides_and_a_test(folder):
    command = planted.write(folder, planted.flatten_emails)
    rows = by(folder, *command, names="genre")["genre"]
    alone = by(folder, "score", "gold.conllu", "new.conllu", names="meta::genre")["meta::genre"]
    email = rows.pop("email")
    assert {"name": "email", **email["new"]} == alone["email"]
    assert email["delta"] == email["new"]["penalty"] - email["old"]["penalty"] > 0
    assert email["p_value"] < 0.001 < min(row["p_value"] for row in rows.values())
    assert "By genre\n  genre" in folder.run(*command, "--by", "genre").out


def test_metadata_at_the_start_of_a_document_holds_to_its_end(folder):
    heads = ["# newdoc\n# meta::genre = law\n# speaker = A\n", "", "# newdoc id = 2\n"]
    folder.write("gold", "".join(head + chain(f"word {n}") for n, head in enumerate(heads)))
    slices = by(folder, "score", "gold", "gold", names="genre speaker")
    sizes = {name: {r: own["cases"] for r, own in rows.items()} for name, rows in slices.items()}
    assert sizes == {"genre": {"law": 2, "(none)": 1}, "speaker": {"A": 1, "(none)": 2}}


def test_a_sub_folders_name_is_a_tag(folder):
    for name in ("web/a", "web/b", "print/c"):
        folder.write(f"gold/{name}.conllu", chain(f"from {name}"))
    rows = by(folder, "score", "gold", "gold", names="tag")["tag"]
    assert (rows["web"]["cases"], rows["print"]["cases"]) == (2, 1)


def test_utterances_go_by_intent_slot_and_any_key_or_column(folder):
    play = {"text": "play jazz", "intent": "play", "slots": [slot("genre", 5, 9)], "locale": "en"}
    stop = {"text": "stop", "intent": "stop", "slots": [], "locale": "de"}
    folder.write("gold.jsonl", lines(play, stop))
    folder.write("gold.csv", "text,intent,locale\nplay jazz,play,en\nstop,stop,de\n")
    folder.write("test.jsonl", lines({**play, "slots": [slot("artist", 5, 9)]}, stop))
    slices = by(folder, "score", "gold.jsonl", "test.jsonl", names="intent slot locale length")
    assert {
        name: {r: own["penalty"] for r, own in rows.items()} for name, rows in slices.items()
    } == {
        "intent": {"play": 1, "stop": 0},
        "slot": {"genre": 1, "artist": 0},
        "locale": {"en": 1, "de": 0},
        "length": {"1-10": 1},
    }
    assert by(folder, "score", "gold.csv", "test.jsonl", names="locale")["locale"].keys() == {
        "en",
        "de",
    }


def test_with_several_runs_a_row_holds_their_mean(folder):
    intent_project(folder, "aabb")
    record_intents(folder, "v1", "aabb")
    record_intents(folder, "v2", "bbbb", "abbb")
    row = by(folder, "diff", "v1", "v2", names="intent")["intent"]["a"]
    assert (row["delta"], row["new"]["metrics"]["Intent"]["correct"]) == (1.5, 0.5)


def test_a_divergence_knows_its_word(folder):
    folder.write("gold", chain("the cat saw the dog") + chain("no answer"))
    folder.write("test", chain("the cat saw the dog").replace("\t3\tdep", "\t3\tdet"))
    cases = folder.run("score", "gold", "test", "--format", "json").suite["cases"]
    assert [[d["word"] for d in case["divergences"]] for case in cases] == [[4], [None]]


def test_every_row_of_a_table_lists_the_cases_that_it_counts(folder):
    planted.write(folder, planted.lose_passives, size=40)
    command = ("score", "gold.conllu", "new.conllu")
    cases = folder.run(*command, "--format", "json").suite["cases"]

    def having(test):
        return [case["id"] for case in cases if any(map(test, case["divergences"]))]

    assert listed(folder, *command, rows=["kind=head"]) == having(lambda d: d["kind"] == "head")
    assert listed(
        folder,
        *command,
        rows=["genre=law", "confusion=nsubj:pass taken for nsubj", "kind=relation"],
    ) == [
        id
        for id in having(lambda d: (d["gold"], d["test"]) == ("nsubj:pass", "nsubj"))
        if int(id) % 4 == 3
    ]


def test_a_case_is_worse_in_a_row_whatever_its_whole_penalty_did(folder):
    gold = chain("a b c", "1")
    folder.write("gold", gold)
    folder.write("old", gold.replace("\tX\t", "\tY\t"))
    folder.write("new", gold.replace("2\tdep", "2\tobj"))
    command = ("diff", "--gold", "gold", "old", "new")
    assert listed(folder, *command, rows=["kind=relation", "worse"]) == ["1"]
    assert listed(folder, *command, rows=["worse"]) == []
    shown = folder.run(*command, "--list", "kind=relation").out
    assert "obj" in shown
    assert "features" not in shown


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--by lenght", "length"),
        ("--list head", "NAME=ROW"),
        ("--list knid=head", "kind"),
        ("--list worse", "needs two versions"),
        ("--list kind=head --format html", "a click on a row"),
    ],
)
def test_a_wrong_name_is_refused_with_a_cure(folder, flags, said):
    folder.write("gold", chain("Owls hunt"))
    ran = folder.run("score", "gold", "gold", *flags.split(), code=2)
    assert said in ran.err
    assert not ran.out
