"""Every editor of trees and utterances, on random goldens saved in random ways.

Each format has a writer here that owes nothing to the editors. After `accept`, the file must be,
byte for byte, what that writer gives for the golden with the accepted cases exchanged.
"""

import json
import re
import tempfile
from dataclasses import dataclass, replace
from itertools import cycle, groupby
from xml.sax.saxutils import escape

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from goldsuite import plugins
from goldsuite.workflows.accept import prune
from tests.support.command import Folder
from tests.support.goldens import Bench, lines

WORDS = st.sampled_from(["owl", "Ёж", "a&b", "x<y", "it's", "no", "1.10", "a,b"])


@dataclass(frozen=True)
class Word:
    form: str
    lemma: str
    pos: str
    head: int
    relation: str


@dataclass(frozen=True)
class Said:
    words: tuple
    intent: str
    tags: tuple

    @property
    def text(self):
        return " ".join(self.words)

    @property
    def slots(self):
        found, at = [], 0
        for word, tag in zip(self.words, self.tags, strict=True):
            if tag[0] == "B":
                found.append({"label": tag[2:], "start": at})
            if tag != "O":
                found[-1]["end"] = at + len(word)
            at += len(word) + 1
        return found

    def marked(self, mark):
        text = self.text
        for slot in reversed(self.slots):
            start, end = slot["start"], slot["end"]
            text = text[:start] + mark(text[start:end], slot["label"]) + text[end:]
        return text


@st.composite
def tree(draw, forms):
    order, heads = draw(st.permutations(range(len(forms)))), {}
    for place, word in enumerate(order):
        heads[word] = draw(st.sampled_from(order[:place])) + 1 if place else 0
    return [
        Word(
            form,
            draw(st.sampled_from([form, "ЁЖ", "a&b"])),
            draw(st.sampled_from(["S", "V"])),
            heads[word],
            draw(st.sampled_from(["obj", "обст"])) if heads[word] else "root",
        )
        for word, form in enumerate(forms)
    ]


@st.composite
def said(draw, words):
    tags = []
    for _ in words:
        inside = [f"I-{tags[-1][2:]}"] if tags and tags[-1] != "O" else []
        tags.append(draw(st.sampled_from(["O", "B-city", "B-день", *inside])))
    return Said(tuple(words), draw(st.sampled_from(["book", "играть"])), tuple(tags))


def conllu(trees, notes=True):
    def row(n, w):
        rest = f"{n - 1}:dep\tGloss=g{n}" if notes else "_\t_"
        xpos = "NN" if notes else "_"
        return f"{n}\t{w.form}\t{w.lemma}\t{w.pos}\t{xpos}\t_\t{w.head}\t{w.relation}\t{rest}\n"

    return "".join(
        f"# sent_id = s{id}\n"
        + "# checked by two people\n" * notes
        + "".join(row(n, word) for n, word in enumerate(words, 1))
        + "\n"
        for id, words in enumerate(trees)
    )


def etap(trees):
    def node(n, w):
        link = f" LINK='{w.relation}'" if w.head else ""
        return (
            f"  <W DOM='{w.head or '_root'}' FEAT = '{w.pos}' HYPOT=\"&#1104;\" ID='{n}'"
            f' LEMMA="{escape(w.lemma)}"{link} MSNAME="m">{escape(w.form)}</W> \n'
        )

    sentences = (
        f'<!-- <S ID="old"/> -->\n<S ID="s{id}" DATE="1 > 0">\n'
        + "".join(node(n, word) for n, word in enumerate(words, 1))
        + '<LF LFARG="1"   LFVAL="1" />\n</S>\n'
        for id, words in enumerate(trees)
    )
    return f"<text>\n<body>\n{''.join(sentences)}</body>\n</text>\n"


def jsonl(cases):
    return lines(
        *({"text": c.text, "by": 1.50, "intent": c.intent, "slots": c.slots} for c in cases)
    )


def massive(cases):
    return lines(
        *(
            {"intent": c.intent, "utt": c.text, "annot_utt": c.marked("[{1} : {0}]".format), "w": 8}
            for c in cases
        )
    )


def rasa_json(cases):
    def example(case):
        entities = [
            {"start": a, "end": b, "value": case.text[a:b], "entity": label}
            for label, a, b in map(dict.values, case.slots)
        ]
        fields = {"text": case.text, "intent": case.intent, "entities": entities, "by": "x"}
        return "    " + json.dumps(fields, ensure_ascii=False)

    examples = ",\n".join(map(example, cases))
    return '{"rasa_nlu_data": {"regex_features": [], "common_examples": [\n' + examples + "\n]}}\n"


def bio(cases):
    return "".join(
        f"# intent = {c.intent}\n# source = forum\n"
        + "".join(f"{n + 1}\t{w}\t{c.intent}\t{c.tags[n]}\n" for n, w in enumerate(c.words))
        + "\n"
        for c in cases
    )


def csv(cases):
    def row(case):
        slots = ",".join("{start}:{end}:{label}".format(**slot) for slot in case.slots)
        return f'"{case.text}"; {case.intent} ;"{slots}";"said ""so"";\nonce"\n'

    return "Our cases\n\nUtterance;Intent;Slots;Remark\n" + "".join(map(row, cases))


def tsv(cases):
    return "intent\ttext\ttags\tby\n" + "".join(
        f'{case.intent}\t{case.text}\t{" ".join(case.tags)}\t5" disk\n' for case in cases
    )


def seq(cases):
    return {
        "seq.in": "".join(f"{case.text}\n" for case in cases),
        "seq.out": "".join(f"{'  '.join(case.tags)} \n" for case in cases),
        "label": "".join(f"{case.intent}\n" for case in cases),
    }


def rasa(cases):
    blocks = (
        f"- intent: {intent}  # ours\n  examples: |\n"
        + "".join(f"    - {case.marked('[{}]({})'.format)}\n" for case in same)
        for intent, same in groupby(cases, lambda case: case.intent)
    )
    return f"version: '3.1'\nnlu:\n{''.join(blocks)}- regex: zip\n  examples: |\n    - \\d+\n"


WRITERS = {
    "conllu": (conllu, "g.conllu"),
    "etap": (etap, "g.tgt"),
    "jsonl": (jsonl, "g.jsonl"),
    "massive": (massive, "g.jsonl"),
    "rasa-json": (rasa_json, "g.json"),
    "bio": (bio, "g.conll"),
    "csv": (csv, "g.csv"),
    "tsv": (tsv, "g.tsv"),
    "seq": (seq, "g"),
    "rasa": (rasa, "g.yml"),
}
# Other tasks' editors are held by `tests/tasks/test_contract.py`.
EDITORS = sorted({*plugins.names("editors", "parse"), *plugins.names("editors", "nlu")})


@st.composite
def saving(draw):
    """A way to turn text into bytes, and the setting that names its encoding."""
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1251"]))
    ends = draw(st.lists(st.sampled_from(["\n", "\r\n"]), min_size=1, max_size=3))
    finished = draw(st.booleans())

    def save(text):
        if isinstance(text, dict):
            return {name: save(part) for name, part in text.items()}
        whole = "".join(map(str.__add__, text.split("\n")[:-1], cycle(ends)))
        return (whole if finished else whole.rstrip("\r\n")).encode(encoding)

    return save, encoding


@pytest.mark.parametrize("name", EDITORS)
@settings(max_examples=25)
@given(data=st.data(), saved=saving())
def test_accepted_cases_score_0_and_every_other_byte_stays(name, data, saved):
    (write, file), (save, encoding) = WRITERS[name], saved
    parses = name in ("conllu", "etap")
    drawn = data.draw(st.lists(st.lists(WORDS, max_size=4), min_size=1, max_size=4))
    texts = [[f"w{number}", *words] for number, words in enumerate(drawn)]
    old, new = ([data.draw((tree if parses else said)(words)) for words in texts] for _ in "on")
    if name == "rasa":  # Another intent moves an example, which has tests of its own.
        new = [replace(now, intent=was.intent) for was, now in zip(old, new, strict=True)]
    if name in ("csv", "tsv"):  # Only a row that has a slot shows how the file writes them.
        assume(any(case.slots for case in old))
    chosen = data.draw(st.sets(st.sampled_from(range(len(texts))), min_size=1))
    expected = save(write([(new if i in chosen else old)[i] for i in range(len(texts))]))

    with tempfile.TemporaryDirectory() as root:
        folder, output = Folder(root), conllu(new, notes=False) if parses else jsonl(new)
        bench = Bench(folder, file, save(write(old)), output, settings=f'encoding = "{encoding}"')
        before = bench.penalties()
        bench.accept(*chosen)
        assert bench.penalties() == [0 if i in chosen else p for i, p in enumerate(before)]
        if isinstance(expected, dict):
            assert {str(path): data for path, data in folder.snapshot(file).items()} == expected
        else:
            assert (folder / file).read_bytes() == expected


@pytest.mark.parametrize("name", EDITORS)
@settings(max_examples=6)
@given(data=st.data(), saved=saving())
def test_a_snapshot_gains_the_corpus_cases_that_it_lacks(name, data, saved):
    (write, file), (save, encoding) = WRITERS[name], saved
    parses = name in ("conllu", "etap")
    texts = [[f"w{number}", *data.draw(st.lists(WORDS, max_size=3))] for number in range(4)]
    cases = [data.draw((tree if parses else said)(words)) for words in texts]
    known = data.draw(st.integers(0, 2))

    with tempfile.TemporaryDirectory() as root:
        folder = Folder(root)
        folder.write("corpus.txt", "".join(" ".join(t) + "\n" for t in texts).encode(encoding))
        named = f'encoding = "{encoding}"\ncorpus = "corpus.txt"\nformat = "{name}"'
        golden = save(write(cases[:known])) if known else None
        bench = Bench(folder, file, golden, (write if parses else jsonl)(cases), "snapshot", named)
        ids = bench.suite.cases.ids
        assert len(bench.accept().patch.done) == 4 - known
        assert bench.penalties() == [0] * 4
        assert bench.suite.cases.ids == ids
        assert bench.accept().patch.files == []


@pytest.mark.parametrize("name", EDITORS)
@settings(max_examples=20)
@given(data=st.data(), saved=saving())
def test_pruned_cases_leave_and_every_other_line_stays(name, data, saved):
    (write, file), (save, encoding) = WRITERS[name], saved
    parses = name in ("conllu", "etap")
    texts = [[f"w{number}", *data.draw(st.lists(WORDS, max_size=3))] for number in range(5)]
    cases = [data.draw((tree if parses else said)(words)) for words in texts]
    kept = sorted(data.draw(st.sets(st.sampled_from(range(5)), min_size=1, max_size=4)))

    def content(saved):
        """Its lines, less the ids that the writers count and what only frames records."""
        found = saved.decode(encoding).splitlines()
        lines = (re.sub(r'(sent_id = |ID=")s\d', "", line) for line in found if line)
        return [line for line in lines if not line.startswith(("<!--", "- intent", "  examples"))]

    with tempfile.TemporaryDirectory() as root:
        folder, output = Folder(root), (write if parses else jsonl)(cases)
        folder.write(
            "corpus.txt", "".join(" ".join(texts[i]) + "\n" for i in kept).encode(encoding)
        )
        named = f'encoding = "{encoding}"\ncorpus = "corpus.txt"\nformat = "{name}"'
        bench = Bench(folder, file, save(write(cases)), output, "snapshot", named)
        (result,) = prune(bench.project)
        assert len(result.cases) == 5 - len(kept)
        assert bench.suite.mismatches() == []
        assert bench.penalties() == [0] * len(kept)
        expected = save(write([cases[i] for i in kept]))
        for part, saved in (expected if isinstance(expected, dict) else {"": expected}).items():
            assert content((folder / file / part).read_bytes()) == content(saved)
