"""The formats of tokens and tags: `seq` folders and `bio`."""

import pytest

from goldsuite.model.errors import InputError
from tests.support.nlu import read, records
from tests.support.trees import treebank

SEQ = {"seq.in": "to  New York \nhi\n", "seq.out": "O B-city I-city \nO\n", "label": "go\ngreet\n"}
GIST = [("to New York", "go", [("city", "New York")]), ("hi", "greet", [])]


def seq(folder, changes=(), name="test"):
    for file, content in (SEQ | dict(changes)).items():
        if content is not None:
            folder.write(f"{name}/{file}", content)
    return folder / name


@pytest.mark.parametrize(
    "changes",
    [{}, {"label": "go\n\ngreet\n\n"}, {"label": None, "label.txt": "go\ngreet"}, {"README": "x"}],
)
def test_a_seq_folder_is_read_as_one(folder, changes):
    assert read(seq(folder, changes)) == GIST


def test_a_missing_file_leaves_its_part_unscored(folder):
    assert read(seq(folder, {"seq.out": None}, "a"))[1] == ("hi", "greet", None)
    assert read(seq(folder, {"label": None}, "b"))[1] == ("hi", None, [])


def test_a_no_break_space_may_be_inside_a_token(folder):
    found = read(seq(folder, {"seq.in": "to New\xa0York City\nhi\n"}))
    assert found[0][2] == [("city", "New\xa0York City")]


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"seq.out": "O O O\nO O\n"}, "seq.out:2: there are 1 tokens but 2 tags"),
        ({"seq.out": "O O O\ncity\n"}, "seq.out:2: the tag 'city'"),
        ({"label": "go\n"}, "label:2: there .* 1 line here but 2"),
        ({"seq.in": None}, "not a folder with seq.in"),
    ],
)
def test_files_that_do_not_line_up_are_refused(folder, changes, says):
    with pytest.raises(InputError, match=says):
        read(seq(folder, changes))


def test_one_file_of_a_seq_folder_points_to_the_folder(folder):
    with pytest.raises(InputError, match="Give the folder"):
        read(seq(folder) / "seq.in")


def test_a_folder_of_splits_is_read_whole(folder):
    seq(folder, name="all/dev"), seq(folder, name="all/test")
    assert read(folder / "all") == GIST * 2


def test_a_stray_json_file_among_treebanks_is_left_alone(folder):
    folder.write("trees/a.conllu", treebank("Owls hunt"))
    folder.write("trees/counts.csv", "1,2\n")
    assert [record.text for record in records(folder / "trees")] == ["Owls hunt"]


@pytest.mark.parametrize(
    "content",
    [
        "# intent = go\nto O\nNew B-city\nYork I-city\n\n# intent: greet\nhi O\n",
        "# Intent=go\n\nto\tO\t\nNew York\tB-city\n# intent = greet\nhi\tO\n",
        "1\tto\tgo\tO\n2\tNew\tgo\tB-city\n3\tYork\tgo\tI-city\n\n\n1\thi\tgreet\tO\n",
        "# intent: go\n1 to ADP O\n2 New N B-city\n3 York N I-city\n\n# intent: greet\n1 hi X O\n",
    ],
)
def test_bio_comes_in_many_layouts(folder, content):
    assert read(folder.write("a.conll", content)) == GIST


def test_bio_tells_a_hash_token_from_a_comment(folder):
    path = folder.write("a.txt", "# id = 7\n# text = Dial #1\n# intent = O\ndial O\n# O\n1 B-key\n")
    assert (records(path)[0].id, read(path)) == ("7", [("Dial #1", "O", [("key", "1")])])


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("# intent = go\nto\tO\nRiga\n", ":3: the row ends in 'Riga'"),
        ("# intent = go\n1\tto\tstop\tO\n2\tRiga\tstop\tO\n", "'go' in the comment but 'stop'"),
        ("# intent = go\nto\tO\n\n# intent = stop\n", ":4: the utterance has no tokens"),
    ],
)
def test_bio_that_is_broken_or_ambiguous_is_refused(folder, content, says):
    with pytest.raises(InputError, match=says):
        read(folder.write("a.conll", content))
