"""A TREC run is read by the column as it is line by line."""

from pathlib import Path
from random import Random

import pytest

from goldsuite.files.source import Source
from goldsuite.model.errors import InputError
from goldsuite.tasks.search import transcript
from goldsuite.tasks.search.formats import _trec_bulk, trec
from goldsuite.tasks.search.formats._runs import RunFormat

ODD_LINES = [
    "q1\tQ0\t#new 1   2e3 run ",
    "q1 Q0 d1 1 2.5 run",
    "q1 Q0 new 1 nan run",
    "q1 Q0 new 1 -inf run",
    "q1 Q0 new 1 high run",
    "q1 Q0 new 1 2,5 run",
    "q1 Q0 new 1 .5 run",
    "q1 Q0 new 1 1e999 run",
    "q1 Q0 new 1 2.5 a run",
    "q1 Q0 new 1 2.5\nq1 q1 Q0 newer 1 2.5 run",
    "q1 Q0 new 1 2.5 run q1 q1 Q0 newer 1 2.5 run",
    "#q1 Q0 new 1 2.5 run",
    "q1 Q0 new\xa0one 1 2.5 run",
    "q1 Q0 new\x1f1 2.5 run",
    "q1 Q0 new one 1 2.5 run",
    "",
]


def run_file(*odd):
    random = Random(0)
    lines = [f"q{n // 70} Q0 d{n} {n} {random.randint(0, 50) / 4} run" for n in range(6000)]
    lines += [f"falling Q0 d{n} {n} {-n} run" for n in range(50)]
    lines += ["q1 Q0 d1 1 0 run", *odd, "q0 Q0 late 1 3 run"]
    return Source(Path("run"), content="".join(f"{line}\n" for line in lines).encode())


def read_or_refused(read, source):
    try:
        return read(trec.PLUGIN, source)
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("usual", ["", "# a note", "q1 Q0 д1 7 2.5 a run", " q9\tQ0 d 1 -2E-3 run"])
def test_an_ordinary_run_is_read_by_the_column(usual):
    plainly = RunFormat.rankings(trec.PLUGIN, run_file(usual))
    assert _trec_bulk.rankings(run_file(usual)) == plainly


@pytest.mark.parametrize("odd", ODD_LINES)
def test_an_odd_line_gives_the_same_hits_or_the_same_error(odd):
    quick = read_or_refused(trec.TrecRun.rankings, run_file(odd))
    assert quick == read_or_refused(RunFormat.rankings, run_file(odd))


@pytest.mark.parametrize("ids", [[], ["d2", "д1"]])
def test_a_ranking_is_written_as_any_transcript_is(ids):
    line = transcript.of_ranking("q1", ids)
    assert transcript.read(line).ranking().ids == ids
    assert transcript.ranking_in(line) == ids
    assert transcript.write(transcript.read(line)) == line
