"""Training real pipelines on a few sentences, in the current folder: `python -m ... LIBRARY`."""

import json
import sys
from pathlib import Path

from tests.support.trees import TEXTS, treebank

SENTENCES = [f"{text} ." for text in TEXTS]


def spacy():
    from spacy import blank, util
    from spacy.training import Example

    util.fix_random_seed(0)
    nlp = blank("en")
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    examples = []
    for text in SENTENCES:
        heads = [0, *range(len(text.split()) - 1)]
        tree = {"heads": heads, "deps": ["ROOT"] + ["dep"] * (len(heads) - 1)}
        examples.append(Example.from_dict(nlp.make_doc(text), tree))
    nlp.initialize(lambda: examples)
    for _ in range(30):
        nlp.update(examples)
    nlp.to_disk("model")


def stanza():
    from stanza.models import lemmatizer, parser, tagger, tokenizer

    texts = SENTENCES * 3
    # For each character: 1 ends a token, 2 a sentence.
    ends = ("0".join("1".zfill(len(word)) for word in text.split())[:-1] + "2" for text in texts)
    Path("train.conllu").write_text(treebank(*texts))
    Path("train.txt").write_text("\n\n".join(texts) + "\n\n")
    Path("train.labels").write_text("\n\n".join(ends) + "\n\n")
    Path("mwt.json").write_text("[]")
    trees = "--train_file train.conllu --eval_file train.conllu --output_file dev.conllu"
    small = (
        f"{trees} --no_pretrain --no_char --max_steps 2 --eval_interval 1 --num_layers 1 "
        "--hidden_dim 8 --deep_biaff_hidden_dim 8"
    )
    characters = (
        "--lang en --txt_file train.txt --label_file train.labels --dev_txt_file train.txt "
        "--dev_label_file train.labels --dev_conll_gold train.conllu --mwt_json_file mwt.json "
        "--conll_file dev.conllu --steps 60 --eval_steps 60 --lr0 0.02 --batch_size 4 "
        "--max_seqlen 30"
    )
    steps = {
        "tokenize": (tokenizer, characters),
        "pos": (tagger, small),
        "lemma": (lemmatizer, f"{trees} --dict_only"),
        "depparse": (parser, small),
    }
    for name, (trainer, flags) in steps.items():
        place = f"--save_dir model/en/{name} --save_name tiny.pt"
        trainer.main(f"--shorthand en_tiny --cpu {place} {flags}".split())
    package = {"packages": {"default": dict.fromkeys(steps, "tiny")}, "lang_name": "English"}
    listed = {name: {"tiny": {}} for name in steps}
    Path("model/resources.json").write_text(json.dumps({"en": listed | package}))


def udpipe():
    from ufal.udpipe import InputFormat, Sentence, Sentences, Trainer

    reader, trees = InputFormat.newConlluInputFormat(), Sentences()
    reader.setText(treebank(*SENTENCES * 10))
    while reader.nextSentence(sentence := Sentence()):
        trees.push_back(sentence)
    options = (
        "epochs=1;dimension=16;segment_size=20",
        "iterations=2",
        "iterations=5;hidden_layer=20",
    )
    Path("model").write_bytes(Trainer.train("morphodita_parsito", trees, Sentences(), *options))


if __name__ == "__main__":
    {"spacy": spacy, "stanza": stanza, "udpipe": udpipe}[sys.argv[1]]()
