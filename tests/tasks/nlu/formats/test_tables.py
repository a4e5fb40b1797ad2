"""CSV, TSV and xlsx, as spreadsheets and scripts save them."""

import datetime
import zipfile

import pytest
from openpyxl import Workbook, load_workbook

from goldsuite.model import limits
from goldsuite.model.errors import InputError
from goldsuite.suites.cases import read_corpus
from goldsuite.tasks.nlu.task import NluTask
from goldsuite.workflows.convert import convert
from tests.support.nlu import lines, read, records

ROWS = [("hi, you", "greet", None), ("no", "007", None)]


@pytest.mark.parametrize(
    "content",
    [
        'text,intent\n"hi, you",greet\nno,007\n',
        "sep=;\nUtterance;Label\nhi, you;greet\nno;007\n",
        "Text\n\nExported today, by me\n\n\tQuery\tCategory\t\n\thi, you\tgreet\n\t\t\n\tno\t007\n",
        'Expected Intent (required), "User Says"\ngreet , "hi, you" \n007, no\n',
        "category|intent_name|sentence|note\nchat|greet|hi, you\nchat|007|no|fine\n",
        'text,label,label_text\n"hi, you",1,greet\ntext,label,label_text\nno,2,007,,\n',
        "Фраза;Интент\nhi, you;greet\nno;007\n",
    ],
)
def test_separators_titles_and_header_spellings(folder, content):
    assert read(folder.write("a.txt", content)) == ROWS


def test_a_quoted_cell_may_hold_line_breaks(folder):
    path = folder.write("a.csv", 'text,intent\n"a,\n\n""b""",x\nc,y\n')
    assert [(r.line, r.text) for r in records(path)] == [(2, 'a,\n\n"b"'), (5, "c")]


def test_tsv_with_no_quoting_loses_no_row(folder):
    texts = ['"hi', 'a 5"', '"so" what', '"never closed']
    path = folder.write("a.tsv", "text\tintent\n" + "".join(f"{text}\tx\n" for text in texts))
    assert [text for text, *_ in read(path)] == texts


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("slots", '[{"label": "city", "start": 3, "end": 7}]'),
        ("Entities", "3:7:city"),
        ("slots", "O B-city"),
        ("tags", "['O', 'B-city']"),
    ],
)
def test_slots_in_a_cell(folder, column, cell):
    path = folder.write("a.tsv", f"text\tintent\t{column}\nto Riga\tgo\t{cell}\nhm\t(none)\t\n")
    assert read(path) == [("to Riga", "go", [("city", "Riga")]), ("hm", "", [])]


def test_offsets_count_a_texts_leading_space(folder):
    path = folder.write("a.csv", "intent,text,slots\ngo, to Riga,4:8:city\n")
    assert read(path) == [(" to Riga", "go", [("city", "Riga")])]


def test_ids_and_tags_of_cases(folder):
    (record,) = records(folder.write("a.csv", 'Test ID,text,intent,Tags\nT-1,hi,x,"smoke, new"\n'))
    assert (record.id, record.tags) == ("T-1", ("smoke", "new"))


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("Title\ntext,intent,label\na,b,c\n", ":2: the columns 'intent' and 'label' are ambiguous"),
        ("text,query,intent\na,b,c\n", ":1: the columns 'text' and 'query' are ambiguous"),
        ("text,intent,predicted\na,b,c\n", "ambiguous"),
        ("text,intnet\na,b\n", ":1: unknown column 'intnet'"),
        ("hello,greet\nbye,leave\n", ":1: the format is not recognised"),
        ("text,intent\nhi, you,greet\n", ":2: the row has 3 cells"),
        ('text,intent\n"hi, you\nno,x\n', ":2: a quote in the row is not closed"),
        ("text,intent\na,b\nc,\n", ":3: the row has no intent"),
        ("text,intent\n,b\n", ":2: the row has no text"),
        ("text,intent,slots\nto Riga,go,city=Riga\n", ":2: the slots 'city=Riga' do not say where"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_line(folder, content, says):
    with pytest.raises(InputError, match=says):
        read(folder.write("a.csv", content))


def workbook(folder, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "a.xlsx")
    return folder / "a.xlsx"


def test_every_sheet_with_a_header_is_read_and_tags_its_cases(folder):
    path = workbook(
        folder,
        about=[["Text"], ["These are our tests."]],
        smoke=[["Release 4"], [], [None, "Text", "Intent"], [None, 42, 1.0, "note"], []],
        more=[["label", "utterance"], [True, "yes"], [1.5, "a_x000D_\nb"]],
    )
    assert read(path) == [("42", "1", None), ("yes", "true", None), ("a\r\nb", "1.5", None)]
    assert [(r.line, r.tags) for r in records(path)][:2] == [(4, ("smoke",)), (2, ("more",))]


def test_a_text_that_excel_made_a_date_is_refused(folder):
    path = workbook(folder, a=[], b=[["text", "intent"], [datetime.date(2026, 3, 4), "inform"]])
    with pytest.raises(InputError, match=r"a.xlsx:2: .*2026-03-04.*sheet 'b'"):
        read(path)


def test_a_zip_bomb_is_refused_unopened(folder):
    path = workbook(folder, a=[["text", "intent"]])
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings2.xml", "w") as member,
    ):
        for _ in range(limits.ARCHIVE_BYTES // limits.MEGABYTE + 1):
            member.write(bytes(limits.MEGABYTE))
    with pytest.raises(InputError, match="unpacks to over the limit"):
        read(path)


def test_an_old_workbook_is_told_how_to_be_saved(folder):
    with pytest.raises(InputError, match=r"as an \.xlsx"):
        read(folder.write("a.xls", b"\xd0\xcf\x11\xe0" + bytes(100)))


def test_no_written_cell_is_a_formula(folder):
    texts = ["=1+1", "+a", "-b", "@c", "'=d", "#N/A"]
    source = folder.write("a.jsonl", lines(*({"text": t, "intent": "=x"} for t in texts)))
    for name in ("b.csv", "b.xlsx"):
        convert(source, folder / name)
        assert read(folder / name) == read(source)
    assert folder.read("b.csv").split()[1:6] == [f"'{text},'=x" for text in texts[:5]]
    cells = load_workbook(folder / "b.xlsx").active.iter_rows()
    assert {cell.data_type for row in cells for cell in row} == {"s"}


def test_a_table_of_texts_alone_is_a_corpus(folder):
    path = folder.write("a.csv", 'id,Utterance\n1,"hi, you"\n')
    assert [(r.id, r.text) for _, r in read_corpus(path, NluTask(), None)] == [("1", "hi, you")]
