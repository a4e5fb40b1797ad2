"""Large inputs, made from real goldens and real systems' outputs.

Each copy of a treebank has its letters swapped in another way, in the golden and the outputs alike.
It keeps the real trees and mistakes, and repeats no word or sentence of another copy.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from string import ascii_lowercase
from xml.sax.saxutils import escape, quoteattr

EWT_WORDS = 25_094
SNIPS_UTTERANCES = 700
CRAFT_TREES = 845
CRANFIELD_HITS = 22_500

PARSES = {
    "gold": "ud/en_ewt-ud-test.conllu",
    "old": "parses/en_ewt.udpipe-v1.goldtok.conllu",
    "new": "parses/en_ewt.udpipe-v2.goldtok.conllu",
    "raw": "parses/en_ewt.udpipe-v2.raw.conllu",
}
"""UD English EWT's test set, two UDPipe models' parses of its tokens, and one of its raw text."""

_SPELLED = re.compile(r"^(# text = |[\d.-]+\t)((?<=\t)[^\t]*\t[^\t]*|.*)", re.MULTILINE)
"""A sentence's text, or a row's form and lemma."""
_SCRIPTS = (ascii_lowercase, "абвгдежзиклмнопрстуфхцчшыэюя", "աբգդեզէըթժիլխծկհձղճմյնշոչպ")
_HEADING = re.compile(r"^(# sent_id = .*\n)((?:#.*\n)*?)(# text = .*\n)", re.MULTILINE)
_LEAF = re.compile(r"(?<= )([^()\s]+)(?=\))")


def _write(path: Path, pieces: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(pieces)
    return path


def _cipher(copy: int, script: str = ascii_lowercase) -> dict[int, int]:
    letters = "".join(Random(copy).sample(script, len(ascii_lowercase)))
    return str.maketrans(ascii_lowercase + ascii_lowercase.upper(), letters + letters.upper())


def _copies(
    data: Path, name: str, copies: int, scripts: Sequence[str] = (ascii_lowercase,)
) -> Iterator[str]:
    pieces = _SPELLED.split((data / PARSES[name]).read_text(encoding="utf-8"))
    spelled = "\0".join(pieces[2::3])
    for copy in range(copies):
        cipher = _cipher(copy, Random(copy).choice(scripts))
        pieces[2::3] = spelled.translate(cipher).split("\0")
        yield "".join(pieces).replace("# sent_id = ", f"# sent_id = {copy}-")


def treebank(data: Path, folder: Path, copies: int, name: str) -> Path:
    """One of `PARSES` in CoNLL-U."""
    return _write(folder / f"{name}.conllu", _copies(data, name, copies))


def first_sentences(path: Path, folder: Path, count: int) -> Path:
    blocks = path.read_text("utf-8").split("\n\n")[:count]
    return _write(folder / path.name, (f"{block}\n\n" for block in blocks))


def first_id(path: Path) -> str:
    with path.open(encoding="utf-8") as file:
        return next(line for line in file if line.startswith("# sent_id = ")).split()[-1]


def mixed_treebank(data: Path, folder: Path, copies: int, name: str) -> Path:
    """The same trees, with their scripts, and each one's `# text`, tags and notes, drawn by lot."""
    random = Random(0)

    def heading(found: re.Match[str]) -> str:
        id, others, text = found.groups()
        tags = random.choice(["", "# tags = web\n", "# tags = web, long\n"])
        note = random.choice(["", "# note = checked twice\n"])
        return id + others + random.choice(["", text]) + tags + note

    texts = _copies(data, name, copies, _SCRIPTS)
    return _write(folder / f"{name}.conllu", (_HEADING.sub(heading, text) for text in texts))


def phrase_trees(data: Path, folder: Path, copies: int, name: str) -> Path:
    """CRAFT's constituency trees, or the Berkeley parser's."""
    text = (data / "constituency" / name).read_text("utf-8")

    def respelled(copy: int) -> str:
        cipher = _cipher(copy)
        return _LEAF.sub(lambda word: word[0].translate(cipher), text)

    return _write(folder / name, map(respelled, range(copies)))


def trec_files(data: Path, folder: Path, copies: int) -> list[Path]:
    """Cranfield's judgements and a run, with the queries numbered anew in each copy."""
    paths = []
    for name in ("qrels.txt", "run.plain.txt"):
        lines = (data / "judged" / name).read_text("utf-8").splitlines(keepends=True)
        numbered = (f"{copy}-{line}" for copy in range(copies) for line in lines)
        paths.append(_write(folder / name, numbered))
    return paths


def versions(old: Path, new: Path, count: int) -> Iterator[Path]:
    """Parses of which each differs from the last in 1% of the sentences. They share one path."""
    blocks, others = (path.read_text(encoding="utf-8").split("\n\n") for path in (new, old))
    differing = [number for number, block in enumerate(blocks) if block != others[number]]
    Random(0).shuffle(differing)
    for _ in range(count):
        yield _write(new.with_stem("version"), ["\n\n".join(blocks)])
        for _ in range(len(blocks) // 100):
            number = differing.pop()
            blocks[number] = others[number]


def xml_treebank(data: Path, folder: Path, copies: int, name: str) -> Path:
    """The same trees in ETAP XML."""
    blocks = (block for text in _copies(data, name, copies) for block in text.split("\n\n")[:-1])
    body = (f'<S ID="{number}">\n{_words(block)}</S>\n' for number, block in enumerate(blocks, 1))
    return _write(folder / f"{name}.tgt", ["<text><body>\n", *body, "</body></text>\n"])


def _words(block: str) -> str:
    words = []
    for row in re.findall(r"^\d+\t.*", block, re.MULTILINE):
        id, form, lemma, pos, _, features, head, relation, *_ = row.split("\t")
        feat = " ".join([pos, *features.strip("_").split("|")]).strip()
        link = f'DOM="{head}" LINK="{relation}"' if head != "0" else 'DOM="_root"'
        words.append(
            f'<W ID="{id}" {link} LEMMA={quoteattr(lemma)} FEAT="{feat}">{escape(form)}</W>\n'
        )
    return "".join(words)


def utterances(data: Path, folder: Path, copies: int) -> list[Path]:
    """The SNIPS test set, and a BiLSTM's answers to it, probabilities included."""
    gold = folder / "snips"
    gold.mkdir()
    for name in ("seq.out", "label"):
        _write(gold / name, [(data / "snips/test" / name).read_text("utf-8")] * copies)
    texts = (data / "snips/test/seq.in").read_text("utf-8")
    _write(gold / "seq.in", (texts.translate(_cipher(copy)) for copy in range(copies)))
    lines = (data / "nlu-runs/snips.v2.jsonl").read_text(encoding="utf-8").strip().split("\n")
    answers = [json.loads(line) for line in lines]
    respelled = (line for copy in range(copies) for line in _answers(answers, copy))
    return [gold, _write(folder / "answers.jsonl", respelled)]


def _answers(answers: Iterable[dict], copy: int) -> Iterator[str]:
    cipher = _cipher(copy)
    for answer in answers:
        own = {"id": f"{copy}-{answer['id']}", "text": answer["text"].translate(cipher)}
        own["tokens"] = [token.translate(cipher) for token in answer["tokens"]]
        yield json.dumps(answer | own) + "\n"


def bio_files(data: Path, folder: Path, copies: int) -> list[Path]:
    """The tokens and tags of `utterances`, a token a line."""
    lines = (data / "nlu-runs/snips.v2.jsonl").read_text("utf-8").splitlines()
    answers = [json.loads(line) for line in lines]
    right = (data / "snips/test/seq.out").read_text("utf-8").splitlines()

    def rows(tags: Sequence[Sequence[str]]) -> Iterator[str]:
        for copy in range(copies):
            for answer, own in zip(_answers(answers, copy), tags, strict=True):
                for token, tag in zip(json.loads(answer)["tokens"], own, strict=True):
                    yield f"{token}\t{tag}\n"
                yield "\n"

    return [
        _write(folder / "gold.bio", rows([line.split() for line in right])),
        _write(folder / "answers.bio", rows([answer["tags"] for answer in answers])),
    ]
