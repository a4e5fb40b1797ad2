"""A tag means the same in a column and in JSON."""

import pytest

import goldsuite
from tests.support.nlu import lines

TOKENS = ["to", "New", "York", "City", "or", "Riga"]


@pytest.mark.parametrize(
    "spelled",
    ["O B-city M-city E-city O S-city", "O B I I O B", "O city_B city_I city_I O city_B"],
)
def test_a_scheme_gives_the_same_slots_in_both(folder, spelled):
    tags = spelled.split()
    rows = "".join(f"{token}\t{tag}\n" for token, tag in zip(TOKENS, tags, strict=True))
    record = lines({"text": " ".join(TOKENS), "tokens": TOKENS, "tags": tags})
    files = folder.write("a.bio", rows), folder.write("a.jsonl", record)
    for gold, test in (files, files[::-1]):
        slots = goldsuite.score(gold, test).suites[0].metrics["Slots"]
        assert (slots.correct, slots.gold, slots.system) == (2, 2, 2)
