import pytest
from scipy import stats

from tests.support.command import Folder
from tests.support.search import CATALOGUE

ENGINES = f"""
    from goldsuite.tasks.search.systems.sqlite import Index
    import os

    sound = Index.of({str(CATALOGUE)!r})

    def lossy(text, *, fields, **rest):
        lost = fields and len(fields["title"]) % 4 < int(os.environ["LOSS"])
        return [] if lost else sound(text, fields=fields, **rest)
"""
SUITE = """
    [systems.{0}]
    python = "engines:{0}"
    [suites.{0}]
    task = "search"
    system = "{0}"
    corpus = '{1}'
    relations = "mp-title"
    draw = 105
    batch = 10
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("compare"))
    folder.write("engines.py", ENGINES)
    folder.write("goldsuite.toml", "".join(SUITE.format(n, CATALOGUE) for n in ("sound", "lossy")))
    for loss in "013":
        folder.run("run", "--as", f"v{loss}", env={"LOSS": loss})
    return folder


def test_versions_are_compared_as_scipy_would(project):
    report = project.run("compare", "v0", "v1", "v3", "--suite", "lossy", "--format", "json").json
    (relation,) = report["relations"]
    samples = {sample["name"]: sample["observations"] for sample in relation["samples"]}
    assert [len(sample) for sample in samples.values()] == [10, 10, 10]
    expected = stats.kruskal(*samples.values())
    assert (relation["h"], relation["p_value"]) == pytest.approx(tuple(expected))
    for pair in relation["pairs"]:
        expected = stats.mannwhitneyu(samples[pair["first"]], samples[pair["second"]])
        assert (pair["u"], pair["p_value"]) == pytest.approx(tuple(expected))
        assert pair["p_value"] <= pair["p_holm"] < 0.05
        assert pair["lower"] == pair["first"]


def test_suites_of_one_version_are_compared(project):
    lines = project.run("compare", "v3").out.splitlines()
    assert lines[2].startswith("Significant: Kruskal-Wallis H = ")
    assert lines[-1].split()[:3] + lines[-1].split()[-1:] == ["sound", "vs", "lossy", "sound"]
    assert "Not significant" in project.run("compare", "v0", "--format", "markdown").out


def test_what_cannot_be_compared_is_refused(project):
    assert "only one" in project.run("compare", "v0", "--suite", "sound", code=2).err
    assert "no report format" in project.run("compare", "v0", "--format", "junit", code=2).err
    settings = project.read("goldsuite.toml")
    for changed, message in (
        (settings.replace("batch = 10", "batch = 200"), "lower `batch`"),
        (settings.replace("batch = 10", "window = 20"), "v0 was recorded with the narrower window"),
        ('[suites.a]\ntask = "nlu"\ngolden = "g"\n', "a is a nlu suite"),
    ):
        project.write("goldsuite.toml", changed)
        refused = project.run("compare", "v0", "v1", code=2)
        project.write("goldsuite.toml", settings)
        assert message in refused.err
