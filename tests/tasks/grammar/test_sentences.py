"""The task `grammar`: its list of sentences, its systems, and what a diff says of ambiguity."""

import json
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldsuite.files.source import Source
from goldsuite.formats.lookup import format_named
from goldsuite.model.cases import Record
from goldsuite.tasks.grammar.judgement import Judgement
from tests.support.faulty import answers

FORMAT = format_named("sentences")
BATCH = """\
!batch
!limit=1000

% *A starred comment
# Another comment
Prices rose 5%\x20\x20
  * Prices rises
% tags: number, verbs
:Owls hunt
% id: odd
#1 owls hunt

\\% is a sign
"""
TEXTS = st.lists(st.sampled_from([*"a *:%!#\\\u2028", "% tags: x", "% readings: 1"]), min_size=1)
READINGS = """
import json
def answer(texts):
    return [json.load(open("readings.json"))[text] for text in texts]
"""


def read(content):
    return list(FORMAT.read(Source(Path("saved"), content=content)))


def project(folder, golden, system='python = "table:answer"', settings=""):
    folder.write("table.py", READINGS)
    folder.write("golden.txt", golden)
    folder.write(
        "goldsuite.toml",
        f"[systems.it]\n{system}\n"
        f'[suites.main]\ntask = "grammar"\nsystem = "it"\ngolden = "golden.txt"\n{settings}\n',
    )


def run(folder, readings, *arguments):
    folder.write("readings.json", json.dumps(readings))
    return folder.run("run", *arguments, "--format", "json").suite


def kinds(suite):
    return [" ".join(d["kind"] for d in case["divergences"]) for case in suite["cases"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_batch_file_reads_as_it_is(encoding):
    records = read(BATCH.replace("\n", "\r\n").encode(encoding))
    assert [(r.line, r.id, r.text, Judgement.of(r.body).is_accepted, r.tags) for r in records] == [
        (6, None, "Prices rose 5%", True, ()),
        (7, None, "Prices rises", False, ()),
        (9, None, "Owls hunt", True, ("number", "verbs")),
        (11, "odd", "#1 owls hunt", True, ("number", "verbs")),
        (13, None, "% is a sign", True, ()),
    ]


@given(
    st.lists(
        st.tuples(
            TEXTS.map("".join).map(str.strip).filter(bool),
            st.sampled_from([(True, None), (True, 2), (False, None)]),
            st.sampled_from([(), ("a",), ("a b",), ("a", "b")]),
        ),
        min_size=1,
    )
)
def test_any_sentence_reads_back_with_its_verdict_and_tags(drawn):
    cases = [(Judgement(text, *verdict), tags) for text, verdict, tags in drawn]
    written = FORMAT.write([Record(None, j.text, j.body, tags=tags) for j, tags in cases])
    assert [(Judgement.of(r.body), r.tags) for r in read(written.contents[""])] == cases


@pytest.mark.parametrize("golden", ["Owls hunt\nMice run\n", "Yes, owls hunt\nNo, mice run\n"])
def test_a_list_with_no_star_is_not_taken_for_another_format(folder, golden):
    project(folder, golden)
    assert run(folder, dict.fromkeys(golden.splitlines(), 1))["metrics"]["Coverage"]["gold"] == 2


@pytest.mark.parametrize(
    ("golden", "settings", "message"),
    [
        ("Owls hunt\n*\n", "", "golden.txt:2: '*' has no sentence after it"),
        ('{"text": "Owls hunt", "intent": "x"}\n', "", "a format of the nlu task"),
        ("Owls hunt\n", "readings = '(\\d'", "goldsuite.toml:7: '(\\d' is not a regular"),
        ("Owls hunt\n", "readings = '\\d'", "goldsuite.toml:7: '\\d' has no group"),
        ("Owls hunt\n", "rejected = 'none|'", "goldsuite.toml:7: 'none|' matches any output"),
    ],
)
def test_bad_input_is_named(folder, golden, settings, message):
    project(folder, golden, settings=settings)
    assert message in folder.run("check", code=2).err


def test_a_sentence_with_and_without_a_star_gets_a_warning(folder):
    project(folder, "Owls hunt\n*Owls  hunt\nI do it every day\n*I do it everyday\n")
    assert folder.run("check").err.count("only one has a star") == 1


def test_a_verdict_is_not_lent_to_a_sentence_with_other_spaces(folder):
    folder.write("golden.batch", "*I do it everyday\nOwls hunt\n")
    folder.write("verdicts.batch", "*I do it every day\nOwls hunt\n")
    suite = folder.run("score", "golden.batch", "verdicts.batch", "--format", "json").suite
    assert kinds(suite) == ["no-output", ""]


def test_a_function_gives_a_count_or_a_boolean_and_nothing_else_is_a_rejection(folder):
    given = {"a": 2, "b": True, "c": 0, "d": False, "e": 1.0, "f": None, "g": "0", "h": -1, "i": []}
    project(folder, "a\n*b\nc\n*d\ne\n*f\n*g\n*h\n*i\n")
    suite = run(folder, given)
    assert kinds(suite) == ["", "overgenerated", "rejected", "", "", *["no-output"] * 4]
    shares = {name: m for name, m in suite["metrics"].items() if name != "Ambiguity"}
    counts = {name: (m["correct"], m["gold"]) for name, m in shares.items()}
    assert counts == {"Coverage": (2, 3), "Rejection": (1, 6)}


@pytest.mark.parametrize("split", ["line", "process"])
def test_a_commands_verdict_is_found_by_two_expressions(folder, split):
    said = ["1,024 parses", "0 parses", "no parse; 3 parses in part", "Segmentation fault"]
    command = json.dumps([sys.executable, "-S", "-c", "print(open(0).read(), end='')"])
    settings = "readings = '([\\d,]+) parses'\nrejected = '^no parse'"
    project(folder, "\n".join(said), f'command = {command}\nsplit = "{split}"', settings)
    assert [outcome.output or outcome.reason for outcome in answers(folder)] == [
        "% readings: 1024\n1,024 parses\n",
        "*0 parses\n",
        "*no parse; 3 parses in part\n",
        "malformed output: neither `readings` nor `rejected` matches 'Segmentation fault'",
    ]


def test_a_diff_shows_where_ambiguity_grew(folder):
    project(folder, "a\nb\nc\nd\ne\n")
    run(folder, {"a": 100, "b": 1, "c": 3, "d": 2, "e": 0}, "--as", "old")
    run(folder, {"a": 150, "b": 4, "c": 1, "d": 2, "e": 9}, "--as", "new")
    assert "Ambiguity grew in 2 sentences and fell in 1" in folder.run("diff", "old", "new").out
    rows = folder.run("diff", "old", "new", "--format", "json").suite["tables"]["ambiguity"]
    assert [(row["text"], row["change"]) for row in rows] == [("b", 3), ("a", 50), ("c", -2)]


def test_accept_moves_a_star_and_nothing_else(folder):
    project(folder, "!echo\n:a \n% tags: x\n*b\nc\n")
    cases = run(folder, {"a": 2, "b": 3, "c": 0})["cases"]
    folder.run("accept", *(f"--case={case['id']}" for case in cases))
    assert folder.read("golden.txt") == "!echo\n:a \n% tags: x\nb\n*c\n"


def test_a_snapshot_holds_the_number_of_readings(folder):
    project(folder, "", settings='mode = "snapshot"\ncorpus = "corpus.txt"')
    (folder / "golden.txt").unlink()
    folder.write("corpus.txt", "a\nb\n")
    run(folder, {"a": 2, "b": 0})
    folder.run("accept")
    assert folder.read("golden.txt") == "% readings: 2\na\n*b\n"
    assert kinds(run(folder, {"a": 3, "b": 0})) == ["other", ""]
    folder.run("accept")
    assert folder.read("golden.txt") == "% readings: 3\na\n*b\n"
    run(folder, {"a": 0, "b": 2, "c": 4})
    folder.run("accept")
    folder.run("add", "main", "c", "--yes")
    assert folder.read("golden.txt") == "*a\n% readings: 2\nb\n% readings: 4\nc\n"


def test_added_sentences_keep_their_stars_and_take_no_tags_from_above(folder):
    project(folder, "% tags: x\na")
    folder.write("readings.json", json.dumps({"b": 1, "c": 0}))
    folder.run("add", "main", "*b", "--yes")
    folder.run("add", "main", "c", "--tag", "y", "--yes")
    assert folder.read("golden.txt") == "% tags: x\na\n\n*b\n\n% tags: y\nc\n"


def test_an_nltk_grammar_is_read_afresh_and_names_what_it_lacks(folder):
    project(folder, "owls hunt\n*hunt owls\nmice hunt\n*mice hunts\n", 'nltk = "g.cfg"')
    folder.write("g.cfg", "S -> 'owls' 'hunt'\n")
    ran = folder.run("run")
    assert "rejected, no rule for: mice" in ran.out
    assert "rejected only for a word that the grammar lacks in 1 case" in ran.err
    folder.write("g.cfg", "S -> 'owls' 'hunt'\nS -> 'mice\n")
    assert "g.cfg:2: Unterminated string" in folder.run("run", code=3).err


def test_a_sentence_is_found_with_its_star(folder):
    project(folder, "*owls hunts")
    assert "rejected" in folder.run("show", "*owls hunts").out


@pytest.mark.parametrize(
    ("of_system", "of_suite", "cure"),
    [("rejected = 'no'", "", "[suites.NAME]"), ("", "split = 'echo'", "Move it to [systems.")],
)
def test_a_setting_in_the_wrong_table_is_told_where_it_belongs(folder, of_system, of_suite, cure):
    project(folder, "owls hunt", f'command = ["cat"]\n{of_system}', of_suite)
    assert cure in folder.run("check", code=2).err
