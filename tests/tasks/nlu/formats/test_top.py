"""TOP's bracketed parses."""

import pytest

import goldsuite
from goldsuite.model.errors import InputError
from tests.support.nlu import lines, read, utterances

TEXT = "snow at Turku, today"
PARSE = "[IN:WEATHER snow at [SL:PLACE Turku ] , [SL:TIME today ] ]"
SLOTS = [("PLACE", "Turku"), ("TIME", "today")]
NESTED = "[IN:ROUTE way to [SL:GOAL [IN:EVENT the [SL:NAME fair ] ] ] ]"


@pytest.mark.parametrize(
    "content",
    [
        f"domain\tutterance\tsemantic_parse\nweather\t{TEXT}\t{PARSE}\n",
        f'Parses\n\nseqlogical;Text\n"{PARSE}";{TEXT}\n',
        f'text,target\n"{TEXT}","{PARSE}"\n',
        f"{TEXT}\t{TEXT}\t{PARSE}\n",
        f"7\tIN:WEATHER\t8:13:SL:PLACE\t{TEXT}\tweather\ten_XX\t"
        '[IN:WEATHER [SL:TIME today ] [SL:PLACE turku ] ]\t{"tokens":["snow"]}\n',
        lines({"utterance": TEXT, "semantic_parse": PARSE}),
    ],
)
def test_every_layout_reads_alike(folder, content):
    assert read(folder.write("a.txt", content)) == [(TEXT, "WEATHER", SLOTS)]


def test_a_wrong_inner_intent_costs(folder):
    golden = folder.write("gold.tsv", f"way to the fair\t{NESTED}\n")
    inner = [("GOAL", "the fair"), ("IN:EVENT", "the fair"), ("NAME", "fair")]
    assert read(golden) == [("way to the fair", "ROUTE", inner)]
    assert goldsuite.score(golden, folder.write("same.txt", NESTED)).penalty == 0
    other = folder.write("other.txt", NESTED.replace("EVENT", "PLACE"))
    assert goldsuite.score(golden, other).penalty == 1


def test_a_decoupled_slot_is_found_as_whole_words_or_keeps_its_value(folder):
    row = "what is at six\t[IN:ASK [SL:TIME at ] [SL:DAY monday ] ]\n"
    (found,) = utterances(folder.write("a.tsv", row))
    assert [(slot.start, slot.value) for slot in found.slots] == [(8, None), (-1, "monday")]


@pytest.mark.parametrize(
    ("parse", "cause"),
    [
        ("[IN:A [SL:B x ]", "do not balance"),
        ("[IN:A x ] ]", "do not balance"),
        ("[IN:A x ] [IN:B y ]", "do not balance"),
        ("x", "does not begin"),
        ("[IN:A " * 200, "beyond the limit"),
    ],
)
def test_a_broken_parse_gets_its_line(folder, parse, cause):
    with pytest.raises(InputError, match=f":2: .*{cause}"):
        read(folder.write("a.tsv", f"{TEXT}\t{PARSE}\nx\t{parse}\n"))


def test_answers_that_quote_the_golden_are_refused(folder):
    both = folder.write("a.tsv", f"text\tprediction\tparse\n{TEXT}\t[IN:OTHER ]\t{PARSE}\n")
    assert read(both) == [(TEXT, "WEATHER", SLOTS)]
    with pytest.raises(InputError, match="'parse', 'prediction'"):
        goldsuite.score(both, both)


def test_a_table_that_names_its_intents_is_read_by_them(folder):
    path = folder.write("a.tsv", f"text\tintent\tparse\n{TEXT}\tsnow\t{PARSE}\n")
    assert read(path) == [(TEXT, "snow", None)]
