"""How short `shrink` makes real mistakes, with a sample of its results to be read.

Run `python -m benchmarks.shrinking ewt` or `snips`, with GOLDSUITE_TEST_DATA set.
"""

import os
import random
import shutil
from argparse import ArgumentParser
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from goldsuite.model.progress import SILENT
from goldsuite.runner import live
from goldsuite.scoring.suites import open_suites
from goldsuite.shrinking.answers import asked
from goldsuite.shrinking.shrinker import Shrinker, ShrinkRequest
from goldsuite.suites import config

_CASES = 40
_READ = 20
_TAGGER = """
from functools import cache
from pathlib import Path
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import make_pipeline

def windows(text):
    words = ["^", "^", *text.split(), "$", "$"]
    return [[f"{n}{w}" for n, w in enumerate(words[i : i + 5])] for i in range(len(words) - 4)]

def trained(features, labels):
    steps = CountVectorizer(analyzer=list), SGDClassifier(max_iter=5, tol=None, random_state=0)
    return make_pipeline(*steps).fit(features, labels)

@cache
def models():
    names = "seq.in", "seq.out", "label"
    texts, tags, intents = (Path("train", name).read_text().splitlines() for name in names)
    tagger = trained([w for text in texts for w in windows(text)], " ".join(tags).split())
    return trained([text.split() for text in texts], intents), tagger

def predict(texts):
    classifier, tagger = models()
    intents = classifier.predict([text.split() for text in texts]).tolist()
    tags = iter(tagger.predict([w for text in texts for w in windows(text)]).tolist())
    return [
        {"intent": intent, "tokens": text.split(), "tags": [next(tags) for _ in text.split()]}
        for text, intent in zip(texts, intents)
    ]
"""


def _ewt(data: Path, folder: Path) -> int:
    """Write the project, and give the fewest words that a case must have."""
    system = f'udpipe = "{data}/udpipe/en_v2.udpipe"'
    _settings(folder, system, "parse", data / "ud/en_ewt-ud-test.conllu")
    return 20


def _snips(data: Path, folder: Path) -> int:
    """Hardly any utterance has twenty words."""
    shutil.copytree(data / "snips/train", folder / "train")
    (folder / "tagger.py").write_text(_TAGGER)
    _settings(folder, 'python = "tagger:predict"', "nlu", data / "snips/test")
    return 10


def _settings(folder: Path, system: str, task: str, golden: Path) -> None:
    suite = f'[suites.main]\ntask = "{task}"\nsystem = "it"\ngolden = "{golden}"\n'
    (folder / config.FILE_NAME).write_text(f"[systems.it]\n{system}\n{suite}")


def _measure(folder: Path, fewest_words: int, seed: int, arcs_only: bool) -> None:
    os.chdir(folder)
    (suite,) = open_suites(config.find(), ())
    chance = random.Random(seed)
    long = [case for case in suite.cases if len(case.text.split()) >= fewest_words]
    chance.shuffle(long)
    results = []
    calls = []
    with live.started(suite, None, SILENT) as system:
        for answer in asked(suite, system, long[: 5 * _CASES]):
            arcs = [d for d in answer.faults if d.kind in ("head", "relation")]
            if len(results) < _CASES and (arcs if suite.task.name == "parse" else answer.faults):
                before = system.calls
                request = ShrinkRequest(answer.case, among=arcs if arcs_only else None)
                results += Shrinker(suite, system, None, SILENT).shrink([request])
                calls.append(system.calls - before)
    for result in chance.sample(results, _READ):
        print(f"{result.original.text}\n  {result.answer.case.text}\n  {result.fault}")
        print(result.answer.case.golden)
    before, after = (median(getattr(r, n) for r in results) for n in ("original_words", "words"))
    print(f"{len(results)} cases: a median of {before} words to {after}, in {median(calls)} calls")


def main() -> None:
    """Print the figures that docs/causes.md gives."""
    projects = {"ewt": _ewt, "snips": _snips}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", choices=projects)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--arcs", action="store_true", help="follow only wrong heads and relations")
    given = parser.parse_args()
    data = Path(os.environ["GOLDSUITE_TEST_DATA"]).resolve() / "data"
    with TemporaryDirectory() as folder:
        fewest_words = projects[given.data](data, Path(folder))
        _measure(Path(folder), fewest_words, given.seed, given.arcs)


if __name__ == "__main__":
    main()
