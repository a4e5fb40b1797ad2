"""Cases that are in the training data."""

from tests.support.goldens import lines

SETTINGS = '[suites.main]\ntask = "nlu"\ngolden = "{golden}"\ntraining = "{training}"\n'


def test_a_seen_case_is_tagged_counted_and_left_out_of_a_second_figure(folder):
    texts = ["Pay my bill!", "stop it", "what’s  left", "pay 5"]
    folder.write("g.jsonl", lines(*({"text": text, "intent": "a"} for text in texts)))
    folder.write(
        "train.jsonl", lines(*({"text": t, "intent": "a"} for t in ("pay my bill", "pay")))
    )
    folder.write("goldsuite.toml", SETTINGS.format(golden="g.jsonl", training="train.jsonl"))
    assert "4 cases, 1 seen in training" in folder.run("check").out
    for version, intents in (("v1", "aabb"), ("v2", "aaab")):
        answers = ({"text": t, "intent": i} for t, i in zip(texts, intents, strict=True))
        folder.write("out.jsonl", lines(*answers))
        score = folder.run("run", "--as", version, "--from", "out.jsonl", "--format", "json").suite
    assert [case["tags"] for case in score["cases"]] == [["seen"], [], [], []]
    assert (score["seen"], round(score["without_seen"]["value"], 3)) == (1, 0.667)
    assert "on the other 3 is 33.33% → 66.67%" in folder.run("diff", "v1", "v2").out
    folder.run("diff", "v1", "v2", "--output", "train.jsonl", code=2)


def test_training_data_that_is_missing_is_an_error(folder):
    folder.write("g.jsonl", lines({"text": "hi", "intent": "a"}))
    folder.write("goldsuite.toml", SETTINGS.format(golden="g.jsonl", training="gone.txt"))
    assert "goldsuite.toml:4: the training data gone.txt" in folder.run("check", code=2).err


def test_snips_has_26_test_texts_in_its_training_split(folder, shared):
    snips = shared / "data/snips"
    folder.write("goldsuite.toml", SETTINGS.format(golden=snips / "test", training=snips / "train"))
    assert "700 cases, 26 seen in training" in folder.run("check").out
