import pickle
import sys
from contextlib import closing
from itertools import product

import pytest
import torch

from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.suites import config
from goldsuite.tasks.nlu.neural import storage, tagging
from goldsuite.tasks.nlu.neural.crf import Crf
from goldsuite.tasks.nlu.neural.prediction import Predictor
from goldsuite.tasks.nlu.neural.recipe import WEIGHTS, Architecture, TrainingRecipe
from goldsuite.tasks.nlu.neural.training import train
from goldsuite.tasks.nlu.utterance import Slot, Utterance
from tests.support.command import Folder
from tests.support.dialtest import project, records, requests


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("trained"))
    project(folder, 'model = "model"')
    folder.run("train", "golden.jsonl", "--output", "model", "--epochs", 25)
    return folder


def utterances():
    return [Utterance(text=w.text, intent=w.intent, slots=list(w.slots)) for w in requests()]


def test_a_trained_model_runs_as_a_system_and_gives_probabilities(trained):
    assert trained.run("run", "--as", "v1", "--format", "json").json["penalty"] == 0
    (outputs,) = (trained / "reports" / "v1").glob("bot*.jsonl")
    assert '"intent_probs"' in outputs.read_text()
    assert '"sha256"' in trained.read("reports/v1/manifest.json")
    (answer,) = Predictor(storage.load(trained / "model"))(["will it rain in  Tromsø"])
    assert (answer.intent, answer.slots) == ("GetWeather", [Slot("city", 17, 23)])
    assert len(answer.tokens) == len(answer.tag_probs) == 5
    for table in (answer.intent_probs, *answer.tag_probs):
        assert sum(table.values()) == pytest.approx(1, abs=0.001)


def test_answers_are_the_same_bytes_however_they_are_batched(trained):
    texts = [record["text"] for record in records(trained, "golden.jsonl")]
    texts += ["", " ", "東京の天気", "a " * 300]
    cases = [Case(str(number), text) for number, text in enumerate(texts)]
    suite = config.load(trained.root).suites["bot"]
    with closing(suite.system.create(suite.task, trained.root)) as system:
        assert list(system.answer(cases)) == [o for case in cases for o in system.answer([case])]


@pytest.mark.parametrize("architecture", Architecture)
def test_the_seed_fixes_the_weights(tmp_path, architecture):
    def weights(seed):
        storage.save(train(utterances(), TrainingRecipe(architecture, seed, epochs=1)), tmp_path)
        return (tmp_path / WEIGHTS).read_bytes()

    assert weights(1) == weights(1) != weights(2)


def test_a_case_without_slots_or_an_intent_teaches_nothing_about_them():
    slot = Slot("city", 3, 7, role="goal")
    cases = [
        Utterance(text="to oslo", intent="fly", slots=[slot]),
        Utterance(text="hi", intent="greet"),
    ]
    cases += [Utterance(text="to oslo", intent="fly")] * 8 + [Utterance(text="hi", slots=[])] * 8
    flight, greeting = Predictor(train(cases, TrainingRecipe(epochs=25)))(["to oslo", "hi"])
    assert (flight.slots, greeting.intent) == ([slot], "greet")


def test_the_crf_agrees_with_counting_every_path():
    torch.manual_seed(0)
    crf, scores = Crf(5).requires_grad_(False), 3 * torch.randn(1, 3, 5)
    crf.transitions.normal_()
    proper = [
        path
        for path in product(range(5), repeat=3)
        if all(b not in (2, 4) or a in (b - 1, b) for a, b in zip((0, *path), path, strict=False))
    ]
    paths = torch.tensor(proper)
    chances = (-crf.loss(scores.expand(len(paths), -1, -1), paths)).exp()
    assert chances.sum() == pytest.approx(1, abs=1e-4)
    assert crf.best(scores)[0].tolist() == paths[chances.argmax()].tolist()
    counted = (torch.nn.functional.one_hot(paths) * chances[:, None, None]).sum(0)
    assert torch.allclose(crf.marginals(scores)[0], counted, atol=1e-4)


def test_tokens_follow_scripts_and_slot_edges():
    text = "नमस्ते cafe\u0301, 5pm 東京"
    tokens = [text[a:b] for a, b in tagging.tokenize(text, [text.index("pm")])]
    assert tokens == ["नमस्ते", "cafe\u0301", ",", "5", "pm", "東", "京"]


class Trap:
    def __reduce__(self):
        return sys.exit, ("the pickle ran",)


def test_a_pickle_a_cut_file_and_a_newer_format_are_refused(trained, folder):
    whole = (trained / "model" / WEIGHTS).read_bytes()
    newer = whole.replace(rb"\"format\":1", rb"\"format\":2")
    for content, message in (
        (pickle.dumps(Trap()), "damaged"),
        (whole[:-9], "damaged"),
        (newer, "Upgrade goldsuite"),
    ):
        folder.write(WEIGHTS, content)
        with pytest.raises(InputError, match=message):
            storage.load(folder.root)
    with pytest.raises(InputError, match="goldsuite train"):
        storage.load(folder / "nowhere")


def test_a_malformed_golden_is_named_before_any_training(folder):
    folder.write("bad.jsonl", '{"text": "a", "intent": "x"}\n{"text": "a b", "tags": ["O"]}\n')
    assert "bad.jsonl:2" in folder.run("train", "bad.jsonl", "--output", "model", code=2).err


def test_without_the_extras_the_rest_works_and_each_names_its_install_command(folder):
    folder.write(
        "bare/sitecustomize.py",
        "import sys\nsys.modules.update(dict.fromkeys(['torch', 'transformers', 'nltk']))\n",
    )
    bare = {"PYTHONPATH": str(folder / "bare")}

    def refused(*arguments):
        return folder.run(*arguments, code=2, env=bare).err

    project(folder)
    generate = ("generate", "bot", "--budget", 30, "--output", "out.jsonl")
    folder.run(*generate, env=bare)
    assert 'pip install ".[generate]"' in refused(*generate, "--operators", "synonym")
    assert 'pip install ".[torch]"' in refused("train", "golden.jsonl", "--output", "model")
    project(folder, 'model = "model"')
    assert 'pip install ".[torch]"' in refused("run")
    project(folder, 'huggingface = "model"')
    assert 'pip install ".[huggingface]"' in refused("run")


@pytest.mark.slow
def test_the_bilstm_learns_snips(folder, shared):
    snips = shared / "data" / "snips"
    folder.run("train", snips / "train", "--output", "model", timeout=3600)
    project(folder, 'model = "model"')
    folder.write(
        "goldsuite.toml", folder.read("goldsuite.toml").replace("golden.jsonl", str(snips / "test"))
    )
    metrics = folder.run("run", "--format", "json").suite["metrics"]
    assert metrics["Intent"]["f1"] >= 0.96
    assert metrics["Slots"]["f1"] >= 0.92
