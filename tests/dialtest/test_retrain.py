import json
import re

import pytest

from goldsuite.dialtest.fresh import fresh_variants
from goldsuite.dialtest.held_out import HeldOut
from goldsuite.dialtest.reviewed import REJECTED
from goldsuite.dialtest.training import Reader
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.utterance import Utterance
from goldsuite.workflows.retrain import Sources, split
from tests.support.dialtest import golden, project, requests


def variant(text, seed, seed_text=None, **fields):
    origin = {"seed": seed} | ({"seed_text": seed_text} if seed_text else {})
    return json.dumps({"text": text, "intent": "play", "origin": origin, **fields}) + "\n"


@pytest.fixture
def sources(folder):
    def case(id, text):
        slots = [{"label": "genre", "start": 5, "end": len(text)}]
        return json.dumps({"id": id, "text": text, "intent": "play", "slots": slots}) + "\n"

    variants = [
        variant("paly jazz", "1", "play jazz", slots=[{"label": "genre", "start": 5, "end": 9}]),
        variant("some jazz music", "1", "play jazz"),
        variant("paly folk", "1", "play folk"),
        variant("paly soul", "2", "play soul"),
        variant("plaay anything", "1"),
        variant("Play folk!", "1", "play jazz"),
        variant("paly pop", "9", "play pop"),
        variant(
            "pay jazz", "1", origin={"seed": "1", "seed_text": "play jazz", "review": REJECTED}
        ),
    ]
    return Sources(
        folder.write("train.jsonl", case("1", "play jazz") + case("2", "play soul")),
        [folder.write("variants.jsonl", "".join(variants))],
        folder.write("test.jsonl", case("1", "play folk") + case("7", "Play  soul")),
        Reader(),
    )


def test_variants_of_test_seeds_never_reach_training(sources):
    data = split(sources)
    assert [case.text for case in data.added] == ["paly jazz", "some jazz music"]
    assert [case.text for case in data.transformed] == ["paly folk", "paly soul", "plaay anything"]


def test_a_variant_with_a_banned_pair_is_not_trained_on(folder, sources, monkeypatch):
    project(folder)
    folder.write("word-pairs.txt", "ban play -> pay\n")
    edited = (
        variant(f"{word} jazz", "1", origin={"seed": "2", "edits": [["play", word]]})
        for word in ("pay", "paly")
    )
    folder.write("variants.jsonl", "".join(edited))
    monkeypatch.chdir(folder.root)
    assert [case.text for case in split(sources).added] == ["paly jazz"]


def test_a_case_with_no_origin_is_refused(sources):
    with pytest.raises(InputError, match="no origin"):
        split(Sources(sources.golden, [sources.test], sources.test, Reader()))


def test_the_export_has_no_variant_that_would_teach_the_wrong_slots(folder, sources):
    command = "retrain train.jsonl variants.jsonl --test test.jsonl --to rasa --output more.yml"
    assert "1 variant whose slots are not known" in folder.run(*command.split()).err
    exported = Reader()(folder / "more.yml")
    assert [(case.text, len(case.spans())) for case in exported] == [
        ("play jazz", 1),
        ("play soul", 1),
        ("paly jazz", 1),
    ]
    folder.run(*command.split(), code=2)


def test_retraining_mends_errors_on_the_transformed_test_set(folder):
    # Each value and each template is in the training data, in other combinations.
    test = requests()[::7]
    training = [own for own in requests() if own not in test]
    for name, cases in (("train", training), ("test", test)):
        project(folder, wordings=cases)
        flags = "--operators filler,punctuation --guide random --depth 1 --budget 150".split()
        folder.run("generate", "bot", *flags, "--output", f"{name}-variants.jsonl")
        folder.write(f"{name}.jsonl", golden(cases))
    folder.run("train", "train.jsonl", "--output", "first", "--epochs", 15)
    files = ("train.jsonl", "train-variants.jsonl", "test-variants.jsonl")
    ran = folder.run(
        "retrain",
        *files,
        "--test",
        "test.jsonl",
        "--model",
        "first",
        "--output",
        "better",
        "--repeat",
        3,
    )
    rows = [line.split() for line in ran.out.split("\n") if line.startswith(("orig", "transf"))]
    errors = {(row[0], row[1]): float(row[-1]) for row in rows}
    assert errors["transformed", "after"] < errors["transformed", "before"] / 2
    assert errors["original", "after"] <= errors["original", "before"]
    assert re.search(r"On the fresh test set .* may be luck: better\.", ran.out)
    assert not re.search(r"On the original test set .*: worse\.", ran.out)
    assert (folder / "better" / "weights.safetensors").is_file()


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ((20, 24, 22), (10, 12, 11), "better"),
        ((20, 24, 22), (19, 23, 21), "no clear change"),
        ((20, 24, 22), (30, 34, 29), "worse"),
        ((20,), (10,), "no clear change"),
    ],
)
def test_only_a_change_beyond_the_gates_noise_counts(before, after, verdict):
    held_out = HeldOut("test", [Utterance(text=str(n), intent="a") for n in range(50)])
    for side, errors in (("before", before), ("after", after)):
        for wrong in errors:
            answers = [Utterance(text=str(n), intent="ab"[n < wrong]) for n in range(50)]
            held_out.record(side, lambda _, answers=answers: answers)
    assert held_out.effect().verdict == verdict
    assert held_out.always_right() == set(range(max(*before, *after), 50))


def test_fresh_variants_are_of_held_out_cases_and_were_not_trained_on():
    held_out = [Utterance(text="play jazz", intent="play")]
    added = [Utterance(text="play jazz please", intent="play", origin={"operators": ["filler"]})]
    texts = {own.text for own in fresh_variants(held_out, [], added, {("", "hey"): False})}
    assert "play jazz thanks" in texts
    assert not texts & {"play jazz please", "hey play jazz", "paly jazz"}
