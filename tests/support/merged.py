"""A writer for each format that `accept` writes, with notes in it that no reader looks at."""

import json
from dataclasses import dataclass

from goldsuite.tasks.readings import blocks
from tests.support import drilled
from tests.support.goldens import lines


@dataclass(frozen=True)
class Entry:
    """The case `WORD hunt`, whose id is its word, with the first or the second of two answers."""

    word: str
    answer: int

    @property
    def text(self):
        return f"{self.word} hunt"

    @property
    def intent(self):
        return ("find", "stop")[self.answer]

    @property
    def relation(self):
        return ("nsubj", "obj")[self.answer]

    @property
    def note(self):
        return f"checked {self.word}"


def each(record, head="", tail=""):
    return lambda cases: head + "".join(map(record, cases)) + tail


def array(fields, head="[", tail="]"):
    def write(cases):
        return f"{head}\n" + ",\n".join(f"  {json.dumps(fields(c))}" for c in cases) + f"\n{tail}\n"

    return write


def conllu(c):
    return f"# sent_id = {c.word}\n# {c.note}\n{drilled.tree(c.text, c.relation)}\n"


def etap(c):
    return (
        f'  <S ID="{c.word}" NOTE="{c.note}">\n'
        f'    <W DOM="2" FEAT="S" ID="1" LEMMA="owl" LINK="{c.relation}">{c.word}</W>\n'
        '    <W DOM="_root" FEAT="V" ID="2" LEMMA="hunt">hunt</W>\n  </S>\n'
    )


def utterance(c):
    return {"id": c.word, "text": c.text, "intent": c.intent, "note": c.note}


def massive(c):
    return {"id": c.word, "intent": c.intent, "utt": c.text, "annot_utt": f"[who : {c.word}] hunt"}


def bio(c):
    return f"# intent = {c.intent}\n# {c.note}\n{c.word}\tB-who\nhunt\tO\n\n"


def rasa(cases):
    def block(intent):
        examples = "".join(f"    - [{c.word}](who) hunt\n" for c in cases if c.intent == intent)
        return f"- intent: {intent}\n  examples: |\n{examples}" if examples else ""

    return f"version: '3.1'\nnlu:\n{block('find')}{block('stop')}"


def seq(cases):
    return {
        "g/seq.in": "".join(f"{c.text}\n" for c in cases),
        "g/seq.out": "".join("B-who O\n" for _ in cases),
        "g/label": "".join(f"{c.intent}\n" for c in cases),
    }


def calls(c):
    return {"id": c.word, "text": c.text, **drilled.calls(c.text, c.intent), "note": c.note}


def phrases(c):
    return f"# id: {c.word}\n{drilled.phrases(c.text, ('NP', 'PP')[c.answer])}\n"


def transcript(c):
    turns = [(c.text, c.intent), (f"{c.word} again", "Done")]
    messages = [
        {"role": role, "content": content}
        for turn in turns
        for role, content in zip(("user", "assistant"), turn, strict=True)
    ]
    return {"id": c.word, "messages": messages}


def cohorts(c):
    return f"^{c.word}/{c.word}<{c.intent}>$ ^hunt/hunt<vblex>$"


def regtest(cases):
    by_id = sorted((blocks.id_of(c.text), cohorts(c), c.answer) for c in cases)
    return {
        "test/tests.json": '{"owls": {"input": "owls-input.txt", "command": "cat"}}\n',
        "test/owls-input.txt": "".join(f"{c.text} # {c.note}\n" for c in cases),
        "test/owls-all-expected.txt": "".join(
            blocks.as_expected(id, said) for id, said, _ in by_id
        ),
        "test/owls-all-gold.txt": "".join(blocks.as_gold(id, [said]) for id, said, n in by_id if n),
    }


FORMATS = {
    "parse/conllu": ("g.conllu", each(conllu)),
    "parse/etap": ("g.tgt", each(etap, "<text>\n<body>\n", "</body>\n</text>\n")),
    "nlu/jsonl": ("g.jsonl", each(lambda c: lines(utterance(c)))),
    "nlu/jsonl array": ("g.json", array(utterance)),
    "nlu/massive": ("g.jsonl", each(lambda c: lines(massive(c)))),
    "nlu/rasa-json": (
        "g.json",
        array(
            lambda c: {"text": c.text, "intent": c.intent, "entities": [], "note": c.note},
            '{"rasa_nlu_data": {"common_examples": [',
            "]}}",
        ),
    ),
    "nlu/bio": ("g.conll", each(bio)),
    "nlu/csv": (
        "g.csv",
        each(
            lambda c: f'{c.word},{c.text},{c.intent},"{c.note},\nonce"\n', "id,text,intent,note\n"
        ),
    ),
    "nlu/tsv": ("g.tsv", each(lambda c: f"{c.text}\t{c.intent}\t\n", "text\tintent\tnote\n")),
    "nlu/seq": ("g", seq),
    "nlu/rasa": ("g.yml", rasa),
    "calls/jsonl": ("g.jsonl", each(lambda c: lines(calls(c)))),
    "calls/jsonl transcripts": ("g.jsonl", each(lambda c: lines(transcript(c)))),
    "readings/readings": ("g.snap", each(lambda c: f"> {c.text}\n| {cohorts(c)}\n\n")),
    "readings/regtest": ("test/tests.json", regtest),
    "brackets/brackets": ("g.ptb", each(phrases)),
    "grammar/sentences": ("g.batch", each(lambda c: f"% id: {c.word}\n{'*' * c.answer}{c.text}\n")),
    "text/text": ("g.snap", each(lambda c: f"# id: {c.word}\n> {c.text}\n| {c.intent}\n\n")),
}
"""By task and format: the golden's path, and from entries to its text, or to its files."""
