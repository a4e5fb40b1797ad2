"""Any bytes give a result or an `InputError`: seeded mutations of a sample, for every reader.

make fuzz ARGS="--seconds 600 conllu etap"
"""

import argparse
import io
import re
import shutil
import sys
import time
import traceback
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import goldsuite
from goldsuite.dialtest import pairs
from goldsuite.formats import recognition
from goldsuite.formats.lookup import every_format, format_named
from goldsuite.model.errors import InputError, NoVerdictError
from goldsuite.reports.style import Style, renderer_named
from goldsuite.suites import config
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.utterance import Slot, Utterance
from goldsuite.workflows.check import check
from tests.support.command import DATA, REPOSITORY

PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"'#&,-.0123:;<=>[\\]_`{|}~*!%@\x1a\x80\xff"),
    *(
        text.encode()
        for text in ("\u2028", "\ufeff", "\u0301", "\xa0", "İ", "ß", "🙂", "²", "٣", "\x85")
    ),
    *b'null true 1e999 NaN -1 1.5 [] {} "" B- I-x 1-2 1.1'.split(),
    *b"\\ud800 &#0; &a; *a &a <S> </S> <W/>".split(),
    b"9" * 30,
    b"9" * 5000,
    b"[" * 3000,
    b"\n\n",
    b"\n<<<<<<< HEAD\n",
]
TOKEN = re.compile(rb'"[^"\n]*"|[\w.\x80-\xff-]+')
UTTERANCES = [
    Utterance(
        id="1", text="fly to New York", intent="book", slots=[Slot("city", 7, 15, "NYC", "to")]
    ),
    Utterance(id="2", text="play café jazz 🙂", intent="play", slots=[Slot("genre", 5, 14)]),
    Utterance(id="3", text="no", intent="no", slots=[], intent_probs={"no": 0.9}, case_tags=["a"]),
]
DBLP = b"""<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE dblp SYSTEM "dblp.dtd">
<dblp>
<article key="a/1"><title>Caf&eacute; <i>parsing</i> at scale.</title><journal>J</journal></article>
<inproceedings key="b/2"><title>Ranking trees fast</title><booktitle>C</booktitle></inproceedings>
</dblp>
"""


def mutated(random, data):
    for _ in range(random.choice([1, 1, 1, 2, 3, 8])):
        at, other = random.randint(0, len(data)), random.randint(0, len(data))
        tokens, lines = list(TOKEN.finditer(data)), data.split(b"\n")
        roll = random.random()
        if roll < 0.3 and tokens:
            old = random.choice(tokens)
            new = random.choice([random.choice(PIECES), random.choice(tokens)[0], b""])
            data = data[: old.start()] + new + data[old.end() :]
        elif roll < 0.55:
            data = data[:at] + random.choice(PIECES) + data[at + random.randint(0, 1) :]
        elif roll < 0.7:
            lines.insert(random.randrange(len(lines)), random.choice(lines))
            del lines[random.randrange(len(lines))]
            data = b"\n".join(lines)
        elif roll < 0.8:
            data = data[:at] + data[at + random.randint(1, 12) :]
        elif roll < 0.88:
            data = data[:at] + data[other : other + random.randint(1, 80)] + data[at:]
        elif roll < 0.95:
            data = data[:at] + random.randbytes(1) + data[at + 1 :]
        else:
            data = data[:at]
    return data


def mutated_archive(random, data):
    """Changing a zip's bytes seldom gets past its checksums, so mostly change a member."""
    if random.random() < 0.2:
        return mutated(random, data)
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(changed, "w") as new:
        victim = random.choice(old.namelist() + [n for n in old.namelist() if "sheet" in n] * 6)
        for name in old.namelist():
            new.writestr(
                name, mutated(random, old.read(name)) if name == victim else old.read(name)
            )
    return changed.getvalue()


@dataclass
class Target:
    victims: list[Path]
    """Each round mutates one of these, and then makes each attempt."""
    attempts: list[Callable[[], object]]


def _report(gold, test, **options):
    score = goldsuite.score(gold, test, **options)
    for name in ("text", "json", "junit"):
        "".join(renderer_named(name)(score, Style())).encode()


def _written(name, folder):
    """An NLU format that goldsuite writes, as the golden and as the answers."""
    format = format_named(name, "nlu")
    clean, dirty = (folder / f"{stem}{''.join(format.suffixes[:1])}" for stem in ("clean", "dirty"))
    for path in (clean, dirty):
        format.write([jsonl.record(utterance) for utterance in UTTERANCES]).save(path)
    return _both_ways(name, clean, dirty)


def _copied(name, sample, folder):
    """Any other format that can be the golden and the answers."""
    clean, dirty = (folder / f"{stem}{Path(sample).suffix}" for stem in ("clean", "dirty"))
    for path in (clean, dirty):
        shutil.copy(DATA / sample, path)
    return _both_ways(name, clean, dirty)


def _both_ways(name, clean, dirty):
    attempts = [partial(_report, dirty, clean), partial(_report, clean, dirty)]
    attempts.append(partial(_report, dirty, dirty, input_format=name))
    if name in ("agdt", "conllu", "corenlp", "etap", "jsonl", "brackets"):
        format = recognition.parts(clean)[0].format
        attempts.append(lambda: list(format.read_printed(dirty.read_text(errors="replace"))))
    return Target(sorted(dirty.iterdir()) if dirty.is_dir() else [dirty], attempts)


def _paired(task, golden, answers, victims, folder):
    """A format that is only ever the golden, or only the answers."""
    shutil.copytree(DATA / "tasks" / task, folder, dirs_exist_ok=True)
    attempt = partial(_report, folder / golden, folder / answers)
    return Target(sorted(path for path in folder.glob(victims) if path.is_file()), [attempt])


def _rules(folder):
    rules = folder / "rules.toml"
    own = 'extends = "ud"\nignore_features = ["ОД"]\n[penalty]\nhead = 0.5\n'
    rules.write_text(own + (REPOSITORY / "goldsuite/tasks/parse/presets/etap.toml").read_text())
    return Target(
        [rules], [partial(_report, DATA / "etap/gold.tgt", DATA / "etap/old.tgt", rules=rules)]
    )


def _project(folder, pattern, attempt):
    shutil.copytree(DATA / "format1", folder, dirs_exist_ok=True)
    victims = [path for path in sorted(folder.glob(pattern)) if path.is_file()]
    return Target(victims, [partial(attempt, folder)])


def _check(folder):
    check(config.find(folder))


def _dblp(folder):
    (folder / "dblp.xml").write_bytes(DBLP)
    (folder / "dblp.dtd").write_text('<!ENTITY eacute "&#233;">\n')
    suite = '[suites.s]\ntask = "search"\ncorpus = "dblp.xml"\ndraw = 2\n'
    (folder / "goldsuite.toml").write_text(suite)
    return Target([folder / "dblp.xml"] * 3 + [folder / "dblp.dtd"], [partial(_check, folder)])


def _stated_xml(folder):
    shutil.copy(DATA / "wild/perseus.xml", folder / "trees.xml")
    (folder / "goldsuite.toml").write_text(
        '[suites.s]\ntask = "parse"\ngolden = "trees.xml"\n[suites.s.fields]\n'
        'records = "//sentence"\nwords = "word"\nid = "@id"\norder = "number(@id)"\n'
        'form = "@form"\nhead = "@head"\nrelation = "@relation"\nfeatures = "@postag | @lemma"\n'
    )
    victims = [folder / "trees.xml"] * 3 + [folder / "goldsuite.toml"]
    return Target(victims, [partial(_check, folder)])


def _pairs(folder):
    (folder / pairs.FILE_NAME).write_text("# decided\nban book -> hold\nallow -> kindly\n")
    return Target([folder / pairs.FILE_NAME], [partial(pairs.read, folder)])


SAMPLES = {
    "agdt": "wild/perseus.xml",
    "atis": "wild/atis.iob",
    "brackets": "tasks/brackets/golden.ptb",
    "clinc150": "wild/clinc.json",
    "columns": "wild/parseme.cupt",
    "cohorts": "tasks/readings/sentences.cg",
    "conllu": "inputs/empty-node.conllu",
    "corenlp": "wild/corenlp.xml",
    "dialogflow": "wild/order_usersays_en.json",
    "doccano": "wild/doccano-labels.jsonl",
    "etap": "etap/gold.tgt",
    "fasttext": "wild/fasttext.txt",
    "hwu64": "wild/hwu64.csv",
    "label-studio": "wild/label-studio.json",
    "lu": "wild/bakery.lu",
    "luis": "wild/luis-batch.json",
    "mixatis": "wild/mixatis.txt",
    "prodigy": "wild/prodigy.jsonl",
    "proiel": "wild/proiel.xml",
    "rasa-markdown": "wild/rasa-nlu.md",
    "regtest-stage": "tasks/readings/test/owls-disam-gold.txt",
    "sentences": "tasks/grammar/golden.batch",
    "sgd": "inputs/dialogues.json",
    "spacy": "wild/spacy-pairs.json",
    "text": "tasks/text/golden.snap",
    "token-table": "wild/token-rows.csv",
    "top": "wild/topv2.tsv",
}
_LEADERBOARD = ("calls", "goldens/bfcl", "answers/bfcl-results.json")
PAIRS = {
    "bfcl": (*_LEADERBOARD, "goldens/bfcl/**/*"),
    "bfcl-results": (*_LEADERBOARD, "answers/*"),
    "judgements": ("search", "goldens/judgements.csv", "answers/trec.run", "goldens/*.csv"),
    "qrels": ("search", "goldens/qrels.txt", "answers/trec.run", "goldens/*.txt"),
    "qrels-json": ("search", "goldens/qrels-json.json", "answers/trec.run", "goldens/*.json"),
    "ranking": ("search", "goldens/qrels.txt", "answers/ranking.tsv", "answers/*.tsv"),
    "readings": ("readings", "test/tests.json", "answers.snap", "*.snap"),
    "regtest": ("readings", "test/tests.json", "answers.snap", "test/*"),
    "run-json": ("search", "goldens/qrels.txt", "answers/run-json.json", "answers/*.json"),
    "trec": ("search", "goldens/qrels.txt", "answers/trec.run", "answers/*.run"),
    "searches": ("search", "goldens/qrels.txt", "answers/jsonl.jsonl", "answers/*.jsonl"),
}
# A new format starts in the first line, and fails there until it can be written or has a sample.
TARGETS = {
    **{format.name: partial(_written, format.name) for format in every_format()},
    **{name: partial(_copied, name, sample) for name, sample in SAMPLES.items()},
    **{name: partial(_paired, *files) for name, files in PAIRS.items()},
    "calls": partial(_copied, "jsonl", "tasks/calls/golden.jsonl"),
    "rules": _rules,
    "settings": partial(_project, pattern="goldsuite.toml", attempt=_check),
    "corpora": partial(_project, pattern="corpora/*", attempt=_check),
    "versions": partial(
        _project, pattern="reports/v2/**/*", attempt=lambda root: goldsuite.gate("v2", project=root)
    ),
    "dblp": _dblp,
    "xml": _stated_xml,
    "word-pairs": _pairs,
}


def crashes(name, seeds):
    """(seed, traceback) for each round that ends in anything but a result or a clean error."""
    with TemporaryDirectory() as folder:
        target = TARGETS[name](Path(folder))
        target.attempts[0]()  # The sample itself must be good, or no round would get far.
        for seed in seeds:
            random = Random(seed)
            victim = random.choice(target.victims)
            original = victim.read_bytes()
            victim.write_bytes((mutated_archive if name == "xlsx" else mutated)(random, original))
            for attempt in target.attempts:
                try:
                    attempt()
                except (InputError, NoVerdictError):
                    pass
                except Exception:
                    yield seed, traceback.format_exc(limit=-4)
            victim.write_bytes(original)


def _fuzz(name, seconds, first_seed):
    deadline, numbers = time.process_time() + seconds, count(first_seed)
    seeds = iter(lambda: next(numbers) if time.process_time() < deadline else None, None)
    found = {}
    for seed, trace in crashes(name, seeds):
        found.setdefault(
            tuple(re.findall(r'File ".*", line \d+', trace)[-2:]), f"seed {seed}: {trace}"
        )
    rounds = next(numbers) - first_seed
    return f"{name}: {rounds:,} inputs, {len(found)} crashes\n", list(found.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time, for each reader")
    parser.add_argument("--jobs", type=int, help="readers at a time; default: one a core")
    parser.add_argument("--seed", type=int, default=0, help="of the first round")
    given = parser.parse_args()
    failed = False
    with ProcessPoolExecutor(given.jobs) as pool:
        work = partial(_fuzz, seconds=given.seconds, first_seed=given.seed)
        for summary, traces in pool.map(work, given.readers):
            sys.stdout.writelines([summary, *traces])
            sys.stdout.flush()
            failed = failed or bool(traces)
    sys.exit(failed)


if __name__ == "__main__":
    main()
