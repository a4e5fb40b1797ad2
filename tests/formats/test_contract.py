"""What every format promises. A new one is picked up by itself.

Its sample is the golden of its task's project in `data/tasks`, converted. One that cannot be
written has a file there instead, which agrees with that golden: `goldens/FORMAT`, or
`answers/FORMAT` if it holds only answers. Such a file may have any suffix, or be a folder.
"""

import random
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import goldsuite
from goldsuite.files.source import Source
from goldsuite.formats import recognition
from goldsuite.formats.format import Unwritable
from goldsuite.formats.lookup import every_format
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.model.task import compared
from goldsuite.model.text import squeezed
from goldsuite.tasks.lookup import task_named
from goldsuite.tasks.nlu.formats import jsonl
from goldsuite.tasks.nlu.utterance import Slot, Utterance
from goldsuite.workflows.convert import convert
from tests.support.command import DATA
from tests.support.nlu import gist, lines, read, slot, utterances
from tests.support.trees import treebank

SAMPLES = {
    "parse": treebank("Owls hunt mice", "Ёж <спит> & видит", "Owls hunt mice"),
    "nlu": lines(
        {"text": "🙂 to Malmö , please", "intent": "book", "slots": [slot("city", 5, 10)]},
        {"text": '=1+1 "or" [so]: #2 ; a|b', "intent": "no", "slots": [slot("1", 0, 4)]},
        {"text": "- text", "intent": "1.10", "slots": []},
        {"text": "- text", "intent": "1.10", "slots": []},
    ),
}
# Only a suite's task tells `readings` from `text`, whose reader and writer it shares.
WRITABLE = [format for format in every_format() if format.writable and format.name != "readings"]
NLU = [format for format in WRITABLE if format.task == "nlu"]
every_format = pytest.mark.parametrize("format", WRITABLE, ids=lambda f: f"{f.task}-{f.name}")
every_nlu_format = pytest.mark.parametrize("format", NLU, ids=lambda format: format.name)


def ready_made(format, kind):
    found = (DATA / "tasks" / format.task / kind).glob("*")
    return next((path for path in found if path.stem == format.name), None)


@pytest.fixture
def sample(folder, format):
    """The sample in the format, under a name that tells nothing."""
    if format.task in SAMPLES:
        original = folder.write("original", SAMPLES[format.task])
    else:
        (golden,) = (DATA / "tasks" / format.task).glob("golden.*")
        original = folder.write("original", golden.read_bytes())
    if given := ready_made(format, "goldens") or ready_made(format, "answers"):
        (shutil.copytree if given.is_dir() else shutil.copy)(given, folder / "sample")
    else:
        convert(original, folder / "sample", format.name)
    return folder / "sample"


def files_of(path):
    return sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]


@every_format
def test_content_alone_shows_the_format(format, sample):
    task = format.task if ready_made(format, "answers") else None
    assert [part.format for part in recognition.parts(sample, task=task)] == [format]


@every_format
def test_it_serves_as_golden_and_as_answers(folder, format, sample):
    original = folder / "original"
    cases = sum(1 for part in recognition.parts(original) for _ in part.format.read(part.source))
    pairs = [] if ready_made(format, "goldens") else [(original, sample)]
    pairs += [] if ready_made(format, "answers") else [(sample, original)]
    for gold, test in pairs:
        (suite,) = goldsuite.score(gold, test).suites
        assert (suite.penalty, len(suite.cases)) == (0, cases)
        assert cases >= 2


@every_nlu_format
def test_text_stays_text(folder, sample):
    assert read(sample) == read(folder / "original")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: text.rstrip("\n").encode(),
        lambda text: f"\n\n{text}\n \n".encode(),
    ],
    ids=["notepad", "utf-16", "no last line end", "blank lines"],
)
@pytest.mark.parametrize("format", [f for f in NLU if f.name != "xlsx"], ids=lambda f: f.name)
def test_how_a_file_is_saved_does_not_matter(sample, save):
    expected = read(sample)
    for path in files_of(sample):
        path.write_bytes(save(path.read_text(encoding="utf-8")))
    assert read(sample) == expected


def damaged(content, chance):
    data = bytearray(content)
    for _ in range(chance.randint(1, 3)):
        at, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        words = [b"null", b"[]", b"{}", b"1e999", b"\\ud800", b"\t", b"\n", b'"', b": ", b"*a", b""]
        piece = chance.choice([chance.randbytes(1), data[other : other + 20], *words])
        data[at : at + chance.choice([0, 1, 5, 30])] = piece
    return bytes(data)


@every_format
def test_damage_gives_a_result_or_an_input_error(format, sample):
    chance, task, refused = random.Random(1), task_named(format.task)(), 0
    originals = {path: path.read_bytes() for path in files_of(sample)}
    for _ in range(100):
        for path, content in originals.items():
            path.write_bytes(damaged(content, chance))
        try:
            recognition.recognise(source := Source(sample))
            for record in format.read(source):
                if record.error:
                    raise record.error
                compared(task, [Case("1", record.text, golden=record.body)], None)[0]
        except InputError as error:
            assert error.cure
            refused += 1
    assert refused


AWKWARD = st.lists(
    st.sampled_from(
        [*"ab é🙂\t\n\r\u2028\x0b\"'\\[](){}:#,;|=-", "O", "_x000D_", "(x)", "e\u0301"]
    ),
    min_size=1,
    max_size=6,
).map("".join)


@every_nlu_format
@settings(max_examples=40)
@given(before=AWKWARD, words=AWKWARD, intent=AWKWARD)
def test_a_writer_keeps_a_case_or_refuses_it(tmp_path_factory, format, before, words, intent):
    text, path = f"{before} x{words}x", tmp_path_factory.getbasetemp() / f"awkward-{format.name}"
    slots = [Slot("name", len(before) + 1, len(text), role="to")]
    original = Utterance(text=text, intent=f"i{intent}i", slots=slots)
    try:
        written = format.write([jsonl.record(original)])
    except Unwritable:
        assert format.name != "jsonl"
        return
    written.save(path)
    (back,) = utterances(path, format=format.name)
    assert (back.intent, squeezed(gist(back)[2][0][1])) == (original.intent, squeezed(f"x{words}x"))
    assert (back.text == text) != ("the text's exact white space" in written.losses)
    assert (back.spans()[0].role == "to") != ("slot roles" in written.losses)
