"""A file with a token a line is read in even runs as it is line by line."""

from pathlib import Path
from random import Random

import pytest

from goldsuite.files.source import Source
from goldsuite.tasks.nlu.formats.bio import Bio
from goldsuite.tasks.nlu.formats.tokens import runs

ROWS = ["{word}\t{tag}", "{word}  NN {tag} ", "{number}\t{word}\tplay\t{tag}", "{word},{tag}"]
HEADINGS = ["", "# id = {n}\n# intent = play\n", "# note: {n}\n# text = Играй it\n"]
ODD = ["\n", " \n", "# id = x\n", "# id = y\n\n", "#\tO\n", "a b\tO\n", "-DOCSTART- O\n\n", "x\n"]
TAGS = ["O"] * 20 + ["B-song", "I-song"] * 5 + ["B-a|B-b"]


def sample(random, row, heading):
    text = ""
    for n in range(60):
        words = random.choices(["играй", "it", "7"], k=random.randint(1, 4))
        cells = (
            {"number": i, "word": w, "tag": random.choice(TAGS)} for i, w in enumerate(words, 1)
        )
        lines = [heading.format(n=n), *(row.format(**own) + "\n" for own in cells), "\n"]
        if random.random() < 0.2:
            lines.insert(random.randrange(len(lines)), random.choice(ODD))
        text += "".join(lines)
    return text.encode()


def read(content):
    source = Source(Path("tokens"), content=content)
    records = [(r.id, r.text, r.body, r.line, str(r.error)) for r in Bio().read(source)]
    return Bio().layout(source), records


@pytest.mark.parametrize("row", ROWS)
@pytest.mark.parametrize("heading", HEADINGS)
def test_the_layout_and_the_records_are_the_same(monkeypatch, row, heading):
    samples = [sample(Random(seed), row, heading) for seed in range(5)]
    source = Source(Path("tokens"), content=samples[0])
    assert any(isinstance(run, runs.EvenRun) for run in Bio().runs(source))
    quick = list(map(read, samples))
    monkeypatch.setattr(runs, "_even", lambda lines, is_token: None)
    assert quick == list(map(read, samples))
