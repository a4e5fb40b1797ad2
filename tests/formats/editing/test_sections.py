"""A treebank that is edited in sections comes out as if it had been edited whole."""

import pytest

from goldsuite.formats.editing import sections
from goldsuite.runner.recording import RunOptions
from goldsuite.scoring.suites import open_suites
from goldsuite.suites import config
from goldsuite.workflows.accept import accept
from goldsuite.workflows.run import run

SETTINGS = """
    [suites.main]
    task = "parse"
    mode = "snapshot"
    golden = "golden.conllu"
    corpus = "corpus.txt"
"""


def sentence(number, changed):
    """Of the changed ones, every third gains a word, and so a line."""
    forms = [f"д{number}", "ab"]
    if changed and number % 3 == 0:
        forms = [f"д{number}", "a", "b"]
    relation = "obj" if changed else "dep"
    rows = (f"{n}\t{f}\t_\tX\t_\t_\t{n - 1}\t{relation}\t_\t_\n" for n, f in enumerate(forms, 1))
    return f"# text = д{number} ab\n{''.join(rows)}\n"


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_the_bytes_and_the_diff_are_the_same(folder, monkeypatch, encoding, line_end):
    golden = "".join(sentence(number, False) for number in range(30))
    folder.write("goldsuite.toml", SETTINGS)
    folder.write("golden.conllu", golden.replace("\n", line_end).encode(encoding))
    folder.write("corpus.txt", "".join(f"д{number} ab\n" for number in range(32)))
    output = folder.write("out.conllu", "".join(sentence(n, n % 10 < 4) for n in range(32)))
    project = config.load(folder.root)
    run(open_suites(project, ()), RunOptions(from_file=output))

    def accepted():
        (result,) = accept(project, dry_run=True)
        (change,) = result.patch.files
        return sorted(result.patch.done), change.after, list(change.diff("golden"))

    whole = accepted()
    assert len(whole[0]) == 14
    for size in (1, 200):
        monkeypatch.setattr(sections, "SECTION_BYTES", size)
        assert accepted() == whole
    (part,) = project.one("main").golden_parts(folder / "golden.conllu")
    assert (len(sections.Sections(part)) > 5) == (encoding != "utf-16")
