"""No file of a folder drops out without a word."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

import goldsuite
from goldsuite.formats import recognition
from goldsuite.scoring import outputs
from goldsuite.suites.cases import from_corpus, read_corpus, read_golden
from goldsuite.tasks.nlu.task import NluTask
from tests.support.nlu import lines

GREET = lines({"text": "hi", "intent": "greet"})
QUIT = lines({"text": "I resign", "intent": "quit"})
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 40\n"
SETTINGS = '[suites.bot]\ntask = "nlu"\nmode = "regression"\ngolden = "gold"\n'


def zipped():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("b.jsonl", QUIT)
    return content.getvalue()


def golden(folder):
    return read_golden(recognition.parts(folder / "gold"), NluTask())


def corpus(folder):
    return from_corpus(read_corpus(folder / "gold", NluTask(), None), None, NluTask())


@pytest.fixture(autouse=True)
def one_good_file(folder, monkeypatch):
    folder.write("gold/a.jsonl", GREET)
    monkeypatch.chdir(folder.root)


@pytest.mark.parametrize("read", [golden, corpus])
@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("b.txt", POINTER, "git lfs pull"),
        ("b.jsonl", POINTER, "git lfs pull"),
        ("b", POINTER.replace("\n", "\r\n").encode(), "git lfs pull"),
        ("b.jsonl.gz", gzip.compress(QUIT.encode(), mtime=0), "gzip"),
        ("b.jsonl.bz2", bz2.compress(QUIT.encode()), "bzip2"),
        ("b.jsonl.xz", lzma.compress(QUIT.encode()), "xz"),
        ("b.zip", zipped(), "zip"),
        ("b.tar", tarfile.TarInfo("b.jsonl").tobuf() + QUIT.encode(), "tar"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_pointer_or_an_archive_stops_the_run(folder, read, name, content, says):
    folder.write(f"gold/{name}", content)
    with pytest.raises(goldsuite.InputError) as raised:
        read(folder)
    assert raised.value.path == f"gold/{name}"
    assert says in raised.value.cause + raised.value.cure


@pytest.mark.parametrize("read", [golden, corpus])
def test_a_link_is_followed_or_stops_the_run(folder, read):
    (folder / "gold/more").symlink_to(folder / "elsewhere")
    with pytest.raises(goldsuite.InputError, match="leads nowhere"):
        read(folder)
    folder.write("elsewhere/b.jsonl", QUIT)
    assert read(folder).texts == ["hi", "I resign"]


@pytest.mark.parametrize(
    "name", ["notice_period.txt", "notice.txt", "license/b.jsonl", "#2 quits.jsonl"]
)
def test_cases_are_read_whatever_the_file_is_called(folder, name):
    folder.write(f"gold/{name}", QUIT)
    cases = golden(folder)
    assert sorted(cases.texts) == ["I resign", "hi"]
    assert cases.warnings == []


def test_what_is_skipped_or_empty_is_named(folder):
    names = [".b.jsonl", "README.md", "a.jsonl.bak", "empty.txt", "guide.pdf", "prose.txt"]
    for name, content in zip(names, [QUIT, QUIT, QUIT, "", POINTER, "To do"], strict=True):
        folder.write(f"gold/{name}", content)
    cases = golden(folder)
    assert cases.texts == ["hi"]
    (warning,) = cases.warnings
    assert all(f"gold/{name}" in warning for name in names)
    (warning,) = outputs.read(recognition.parts(folder / "gold"), NluTask()).warnings
    assert all(f"gold/{name}" in warning for name in names)


def test_a_corpus_names_its_hidden_and_empty_files(folder):
    folder.write("gold/.more.txt", "bye\n")
    folder.write("gold/none.txt", "\n")
    assert corpus(folder).skipped == ["gold/.more.txt", "gold/none.txt"]


@pytest.mark.parametrize("read", [golden, corpus])
def test_housekeeping_files_make_no_noise(folder, read):
    for name in (".gitkeep", ".DS_Store", ".git/HEAD", "._a.jsonl"):
        folder.write(f"gold/{name}", "")
    assert read(folder).warnings == []


def test_a_seq_folder_accounts_for_its_other_files(folder):
    folder.write("gold/seq.in", "hi\n")
    folder.write("gold/label", "greet\n")
    assert golden(folder).skipped == ["gold/a.jsonl"]
    folder.write("gold/seq.out.gz", gzip.compress(b"O\n"))
    with pytest.raises(goldsuite.InputError, match="gzip"):
        golden(folder)


def test_the_gate_names_a_few_of_many_skipped_files_and_check_names_all(folder):
    for number in range(10, 40):
        folder.write(f"gold/{number}.note", "seen")
    folder.write("goldsuite.toml", SETTINGS + 'corpus = "texts.txt"\n')
    folder.write("texts.txt", "hi\n")
    folder.run("run", "--from", "gold/a.jsonl")
    said = folder.run("gate", "latest").err
    assert "30 files of the golden skipped or empty: gold/10.note" in said
    assert "gold/39.note" not in said
    assert "gold/39.note" in folder.run("check").err
