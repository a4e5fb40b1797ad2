"""Large inputs, made by repeating real goldens and real systems' outputs under new ids."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

EWT_WORDS = 25_094
SNIPS_UTTERANCES = 700

_PARSES = {
    "gold": "ud/en_ewt-ud-test.conllu",
    "old": "parses/en_ewt.udpipe-v1.goldtok.conllu",
    "new": "parses/en_ewt.udpipe-v2.goldtok.conllu",
}


def _write(path: Path, pieces: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(pieces)
    return path


def treebanks(data: Path, folder: Path, copies: int, *names: str) -> list[Path]:
    """UD English EWT's test set (`gold`), and two UDPipe models' parses of it (`old`, `new`)."""
    made = []
    for name in names:
        text = (data / _PARSES[name]).read_text(encoding="utf-8")
        renamed = (text.replace("# sent_id = ", f"# sent_id = {n}-") for n in range(copies))
        made.append(_write(folder / f"{name}.conllu", renamed))
    return made


def xml_treebanks(data: Path, folder: Path, copies: int, *names: str) -> list[Path]:
    """The same trees in ETAP XML."""
    made = []
    for name in names:
        blocks = (data / _PARSES[name]).read_text(encoding="utf-8").strip().split("\n\n")
        text = "".join(f'<S ID="{n}">\n{_words(block)}</S>\n' for n, block in enumerate(blocks))
        renamed = (text.replace('<S ID="', f'<S ID="{n}-') for n in range(copies))
        made.append(
            _write(folder / f"{name}.tgt", ["<text><body>\n", *renamed, "</body></text>\n"])
        )
    return made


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
    (folder / "gold").mkdir()
    for name in ("seq.in", "seq.out", "label"):
        _write(folder / "gold" / name, [(data / "snips/test" / name).read_text("utf-8")] * copies)
    lines = (data / "nlu-runs/snips.v2.jsonl").read_text(encoding="utf-8").strip().split("\n")
    answers = [json.loads(line) for line in lines]
    renamed = (
        json.dumps({**a, "id": f"{n}-{a['id']}"}) + "\n" for n in range(copies) for a in answers
    )
    return [folder / "gold", _write(folder / "answers.jsonl", renamed)]
