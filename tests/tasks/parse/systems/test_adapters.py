import subprocess
import sys
from importlib.util import find_spec

import pytest

from goldsuite.model.errors import NoVerdictError
from goldsuite.model.text import squeezed
from goldsuite.tasks.parse.formats import conllu
from tests.support.command import REPOSITORY, environment
from tests.support.faulty import answers, failures, faulty_project
from tests.support.tiny_pipelines import SENTENCES
from tests.support.tools import lacking

SETTINGS = {
    "spacy": 'spacy = "model"',
    "stanza": 'stanza = "en"\noptions = { dir = "model" }',
    "udpipe": 'udpipe = "model"',
}
BLANK = "\t_" * 8
CONTRACTION = (
    "# sent_id = 9\n# text = We can't. No way\n1\tWe\t_\tX\t_\t_\t0\troot\t_\t_\n"
    f"2-3\tcan't{BLANK}\n"
    + "".join(
        f"{n}\t{form}\t_\tX\t_\t_\t1\tdep\t_\t_\n"
        for n, form in enumerate(["ca", "n't", ".", "No way"], 2)
    )
)


def require(library):
    if not find_spec({"udpipe": "ufal"}.get(library, library)):
        lacking(library)


@pytest.mark.parametrize(
    "library", ["udpipe", *(pytest.param(n, marks=pytest.mark.slow) for n in ("spacy", "stanza"))]
)
def test_a_real_pipeline_parses_raw_text_and_the_goldens_tokens(folder, library):
    require(library)
    subprocess.run(
        [sys.executable, "-m", "tests.support.tiny_pipelines", library],
        cwd=folder.root,
        env=environment(PYTHONPATH=str(REPOSITORY), OMP_NUM_THREADS="1"),
        check=True,
    )
    raw = answers(faulty_project(folder, SETTINGS[library], SENTENCES))
    assert not failures(raw)
    for outcome in raw:
        trees = conllu.sentences(outcome.output)
        assert all(tree.is_tree() for tree in trees)
        assert "".join(form for tree in trees for form in tree.forms) == squeezed(outcome.text)

    faulty_project(folder, SETTINGS[library], SENTENCES, 'input = "conllu"')
    folder.write("golden.conllu", folder.read("golden.conllu") + CONTRACTION)
    (tree,) = conllu.sentences(answers(folder)[-1].output)
    assert tree.forms == ["We", "ca", "n't", ".", "No way"]
    assert tree.tokens() == ["We", "can't", ".", "No way"]
    assert tree.is_tree()


def test_a_missing_model_gives_no_verdict(folder):
    require("udpipe")
    with pytest.raises(NoVerdictError, match=r"ufal\.udpipe cannot load model: .* missing"):
        answers(faulty_project(folder, SETTINGS["udpipe"], SENTENCES))


def test_reading_the_settings_imports_no_library():
    check = (
        "import sys; from goldsuite.tasks.parse.systems import spacy, stanza, udpipe\n"
        "assert not {'spacy', 'stanza', 'ufal', 'torch', 'numpy', 'httpx'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", check], check=True)


UDPIPE = """
import sys
from ufal.udpipe import Model, Pipeline
model = Model.load(sys.argv[1])
pipeline = Pipeline(model, sys.argv[2], Pipeline.DEFAULT, Pipeline.DEFAULT, "conllu")
print(pipeline.process(sys.stdin.read()))
"""


def on_ewt(folder, shared, system):
    golden = shared / "data/ud/en_ewt-ud-test.conllu"
    folder.write("own.py", UDPIPE)
    folder.write(
        "goldsuite.toml",
        f'[systems.it]\n{system}\n[suites.ewt]\ntask = "parse"\nsystem = "it"\ngolden = "{golden}"',
    )
    return folder


@pytest.mark.slow
def test_udpipe_gains_4202_points_from_v1_to_v2(folder, shared):
    require("udpipe")
    models = shared / "data/udpipe"
    systems = {
        "v1": f'udpipe = "{models}/en_v1.udpipe"',
        "v2": f'command = ["python", "own.py", "{models}/en_v2.udpipe", "conllu"]',
    }
    for version, system in systems.items():
        on_ewt(folder, shared, f'{system}\ninput = "conllu"').run("run", "--as", version)
    suite = folder.run("diff", "v1", "v2", "--format", "json").suite
    assert (suite["delta"], suite["worse"]) == (-4202, 307)
