import pytest
import tokenizers
import torch
import transformers

from goldsuite.model.cases import Case, Status
from goldsuite.model.errors import InputError
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.systems.huggingface import HuggingFaceSettings, HuggingFaceSystem
from goldsuite.tasks.nlu.task import NluTask
from goldsuite.tasks.nlu.utterance import Slot
from tests.support.tools import lacking

PIECES = "[PAD] [UNK] [CLS] [SEP] [MASK] fly to new york ##shire play ?".split()


SENTENCE_PIECES = "<s> <pad> </s> <unk> ▁ ▁fly ▁to ▁new ▁york shire ? , 飞 到 北京 吧".split()


def sentence_piece():
    """As XLM-R's: words part at spaces alone, and a piece's offsets take in the space before it."""
    inner = tokenizers.Tokenizer(tokenizers.models.Unigram([(p, -1) for p in SENTENCE_PIECES], 3))
    inner.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    return transformers.PreTrainedTokenizerFast(tokenizer_object=inner, pad_token="<pad>")


def save(folder, kind, labels, examples, tokenizer=None):
    """A real BERT of one small layer, fitted to the examples."""
    torch.manual_seed(0)
    tokenizer = tokenizer or transformers.BertTokenizer(
        {piece: n for n, piece in enumerate(PIECES)}
    )
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 16}
    config = transformers.BertConfig(
        vocab_size=len(tokenizer),
        num_hidden_layers=1,
        num_attention_heads=1,
        id2label=dict(enumerate(labels)),
        **sizes,
    )
    model = kind(config).eval()
    optimizer = torch.optim.Adam(model.parameters(), 0.02)
    for text, wanted in examples * 30:
        optimizer.zero_grad()
        model(**tokenizer(text, return_tensors="pt"), labels=torch.tensor([wanted])).loss.backward()
        optimizer.step()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    flight = "fly to new yorkshire?"
    intents, slots = (
        transformers.BertForSequenceClassification,
        transformers.BertForTokenClassification,
    )
    save(root / "intents", intents, ["fly", "play"], [(flight, 0), ("play", 1)])
    # Only a word's first piece counts, so the O on `##shire` must not cut the slot short.
    save(root / "slots", slots, ["O", "B-city", "I-city"], [(flight, [0, 0, 0, 1, 2, 0, 0, 0])])
    save(root / "bare", slots, ["O", "city"], [(flight, [0, 0, 0, 1, 1, 0, 0, 0])])
    save(root / "masked", transformers.BertForMaskedLM, ["a", "b"], [])
    return root


def outcomes(root, names, *texts):
    system = HuggingFaceSystem(HuggingFaceSettings(huggingface=names), NluTask(), root)
    return list(system.answer([Case(text, text) for text in texts]))


def answer(root, names, text):
    return jsonl.utterance(outcomes(root, names, text)[0].output)


@pytest.mark.parametrize("slots", ["slots", "bare"])
def test_two_models_give_the_intent_and_whole_word_slots(root, slots):
    found = answer(root, [slots, "intents"], "Fly to  New Yorkshire?")
    assert (found.intent, found.slots) == ("fly", [Slot("city", 8, 21)])
    assert found.intent_probs["fly"] > 0.9
    assert found.tokens == ["Fly", "to", "New", "Yorkshire", "?"]
    assert len(found.tag_probs) == 5


@pytest.mark.parametrize(
    ("text", "tags", "city"),
    [
        ("fly to new yorkshire?", [0, 0, 1, 2, 0, 0], "new yorkshire"),
        ("飞到北京吧", [0, 0, 0, 1, 0], "北京"),
        ("北京吧", [1, 1, 0], "北京"),
    ],
    ids=["a sign after the slot", "Chinese", "a lone space mark"],
)
def test_sentence_piece_slots_follow_the_offsets(tmp_path, text, tags, city):
    kind = transformers.BertForTokenClassification
    save(tmp_path / "model", kind, ["O", "B-city", "I-city"], [(text, tags)], sentence_piece())
    (found,) = answer(tmp_path, "model", text).slots
    assert text[found.start : found.end] == city


def test_a_text_too_long_for_the_model_costs_only_its_case(root):
    long, short = outcomes(root, "intents", "fly " * 20, "play")
    assert (long.status, short.status) == (Status.FAILED, Status.ANSWERED)
    assert "22 tokens" in long.reason


@pytest.mark.parametrize(
    ("names", "message"),
    [("masked", "BertForMaskedLM"), (["slots", "bare"], "a second"), (".", "cannot load")],
)
def test_the_wrong_kind_of_model_is_refused(root, names, message):
    with pytest.raises(InputError, match=message):
        outcomes(root, names, "play")


def test_a_revision_is_run_only_with_a_model_of_the_project(root, tmp_path):
    def check(name):
        settings = HuggingFaceSettings(huggingface=name)
        HuggingFaceSystem(settings, NluTask(), tmp_path).check_isolated(root)

    check("intents")
    for name in ("org/model", str(root / "intents")):
        with pytest.raises(InputError, match="no revision changes them"):
            check(name)


@pytest.mark.slow
def test_models_of_the_hub_run_by_name(tmp_path):
    names = ["dslim/bert-base-NER", "distilbert/distilbert-base-uncased-finetuned-sst-2-english"]
    try:
        found = answer(tmp_path, names, "I love flying to San Francisco")
    except InputError as error:
        lacking(f"a resource: {error.cause}")
    assert (found.intent, found.slots) == ("POSITIVE", [Slot("LOC", 17, 30)])


def test_a_multi_label_model_gives_the_set_that_the_pipeline_finds_likely(tmp_path):
    examples = [("fly play", [1.0, 1.0, 0.0]), ("new", [0.0, 0.0, 0.0])]
    save(tmp_path / "m", transformers.BertForSequenceClassification, ["a", "b", "c"], examples)
    pipeline = transformers.pipeline("text-classification", str(tmp_path / "m"), top_k=None)
    both = answer(tmp_path, "m", "fly play")
    assert (both.intents(), answer(tmp_path, "m", "new").intent) == (["a", "b"], "")
    official = {one["label"]: one["score"] for one in pipeline(["fly play"])[0]}
    assert both.intent_probs == pytest.approx(official, abs=1e-4)
