"""Word lists, catalogues and DBLP dumps, and what is drawn from them."""

import gzip
import json
import os
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldsuite.model import limits
from goldsuite.model.errors import InputError
from goldsuite.tasks.search import catalogue, drawing
from goldsuite.tasks.search.task import SearchTask
from tests.support.search import CATALOGUE, KEYWORDS, as_lines, read_records, task

DTD = '<!ENTITY uuml "&#252;">\n<!ENTITY eacute "&#233;">\n'
DUMP = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE dblp SYSTEM "dblp.dtd">
<dblp>
<www key="homepages/1"><title>Home Page</title></www><!-- no publication -->
<article key="j/1"><title>M&uuml;sli <i>Graphs</i> &amp;
 H<sub>2</sub>O.</title><journal>Caf\xe9 J.</journal><year>2001</year></article>
<inproceedings key="c/2"><title>Caf&eacute; Parsing.</title><booktitle>X</booktitle></inproceedings>
</dblp>
"""
RECORDS = [
    {"id": "j/1", "title": "Müsli Graphs & H2O.", "venue": "Café J.", "year": "2001"},
    {"id": "c/2", "title": "Café Parsing.", "venue": "X"},
]


def read(path):
    return [record for _, record in catalogue.records(path, None)]


def texts(path, **options):
    return [record.text for record in task(**options).inputs.corpus(path, None)]


@pytest.fixture
def dump(folder):
    folder.write("dblp.dtd", DTD)
    return lambda text=DUMP: folder.write("dblp.xml", text.encode("latin-1"))


def test_a_dump_is_read_with_its_entities_and_markup_gzipped_or_not(folder, dump):
    packed = folder.write("dblp.xml.gz", gzip.compress(dump().read_bytes()))
    assert read(dump()) == read(packed) == RECORDS
    assert sorted(texts(packed)) == ["café parsing", "müsli graphs"]


def test_a_dump_longer_than_a_block_loses_no_record(dump):
    many = "".join(f'<book key="{n}"><title>T&uuml; {n}</title></book>' for n in range(5000))
    found = read(dump(DUMP.replace("</dblp>", many + "</dblp>")))
    assert found[2:] == [{"id": str(n), "title": f"Tü {n}"} for n in range(5000)]


def test_the_real_excerpt_gives_keywords(shared):
    path = shared / "data/dblp/dblp_excerpt.xml"
    assert len(read(path)) == path.read_bytes().count(b" key=") - path.read_bytes().count(b"<www ")
    assert len(set(texts(path, draw=30))) == 30


def test_a_missing_dtd_is_named(folder, dump):
    (folder / "dblp.dtd").unlink()
    with pytest.raises(InputError, match=r"(?s)dblp.xml:5: .*uuml.*dblp.dtd beside it"):
        read(dump())


@pytest.mark.parametrize(
    "doctype",
    [
        'SYSTEM "dblp.dtd" [<!ENTITY uuml SYSTEM "other.txt">]',
        'SYSTEM "dblp.dtd" [<!ENTITY % more SYSTEM "other.txt"> %more;]',
        'SYSTEM "other.txt"',
    ],
)
def test_no_other_file_is_read(folder, dump, doctype):
    folder.write("other.txt", "PRIVATE")
    with pytest.raises(InputError, match=r"refers to .*other\.txt") as caught:
        read(dump(DUMP.replace('SYSTEM "dblp.dtd"', doctype)))
    assert "PRIVATE" not in str(caught.value)


def test_entities_may_not_expand_without_bound(dump):
    chain = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    doctype = f'[<!ENTITY e0 "ha">{chain}<!ENTITY uuml "&e10;">]'
    with pytest.raises(InputError, match="not valid XML"):
        read(dump(DUMP.replace('SYSTEM "dblp.dtd"', doctype)))


def test_a_record_that_never_ends_is_refused(dump, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 100_000)
    with pytest.raises(InputError, match="no record ends"):
        read(dump(DUMP.replace("<year>", "<note/>" * 50_000 + "<year>")))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (DUMP[:-30].encode("latin-1"), "not valid XML"),
        (DUMP.replace("uuml", "nope").encode("latin-1"), ":5: .*nope"),
        (b"<?xml version='1.0'?><books/>", "no <dblp> element"),
        (gzip.compress(CATALOGUE.read_bytes())[:-20], "archive is damaged"),
        (b'{"id": 1, "title": "A"}\n{"title": "B"}\n', ":2: a record has no `id`"),
        (b'{"id": 1, "title": "A"}\n{"id": 2, "ti', ":2: not valid JSON"),
        (b"id,title\n1,A\n", ":1: the line is not a JSON record"),
    ],
    ids=range(7),
)
def test_a_damaged_catalogue_is_refused_at_its_line(folder, dump, content, message):
    with pytest.raises(InputError, match=message):
        read(folder.write("catalogue", content))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_editors_save_them_read_alike(folder, encoding):
    lines = "\r\n\r\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS)
    for text in (lines, json.dumps(RECORDS, indent=2)):
        assert read(folder.write("catalogue", text.encode(encoding))) == RECORDS
    words = folder.write("words", " cafe\u0301  menus\r\n\r\n#tag\r<b>\n[1] 007".encode(encoding))
    assert texts(words) == ["café menus", "#tag", "<b>", "[1] 007"]


def test_records_under_a_heading_are_not_taken_for_queries(folder):
    with pytest.raises(InputError, match=":1: the line is not a JSON record"):
        texts(folder.write("catalogue", b"// exported today\n" + as_lines(RECORDS)))


def test_a_draw_is_the_same_in_either_unicode_form(folder):
    decomposed = folder.write("nfd", normalize("NFD", CATALOGUE.read_text("utf-8")))
    assert texts(decomposed) == texts(CATALOGUE)


def test_a_folder_of_word_lists_tags_by_file(folder):
    folder.write("words/graphs.txt", "tree\n")
    folder.write("words/.hidden", "no\n")
    assert [(r.text, r.tags) for r in task().inputs.corpus(folder / "words", None)] == [
        ("tree", ("graphs",))
    ]


@pytest.mark.parametrize("path", [CATALOGUE, KEYWORDS])
def test_a_draw_depends_on_the_seed_and_not_on_the_order_of_the_file(folder, path):
    backwards = folder.write("reversed", b"\n".join(path.read_bytes().splitlines()[::-1]))
    drawn = texts(path, draw=20)
    assert len(set(drawn)) == 20
    assert drawn == texts(backwards, draw=20) == texts(path, draw=30)[:20]
    assert drawn != texts(path, draw=20, seed=1)
    with pytest.raises(InputError, match=r"draw = 5000, but the file yields only \d+"):
        texts(path, draw=5000)


def test_keywords_are_runs_of_content_words():
    titles = ["The Art of (Deep) Graph Parsing: 2 Views", "Of", "Ontology", "हिन्दी खोज"]
    assert sorted(drawing.keywords(titles, 2, 99, 0)) == [
        "deep graph",
        "graph parsing",
        "ontology",
        "हिन्दी खोज",
    ]


def test_no_known_item_comes_twice_until_all_have_come():
    records = read_records(CATALOGUE)
    drawn = [item["id"] for item in drawing.items(map(str, range(2 * len(records))), records, 0)]
    assert sorted(drawn[: len(records)]) == sorted(drawn[len(records) :])
    assert len(set(drawn)) == len(records)


def test_a_new_query_moves_few_known_items():
    records, queries = [{"id": str(n)} for n in range(1000)], list(map(str, range(50)))
    before = list(drawing.items(queries, records, 0))
    after = list(drawing.items(["new", *queries], records, 0))[1:]
    assert sum(a != b for a, b in zip(before, after, strict=True)) <= 2


def test_a_large_file_is_read_again_only_when_it_changes(folder, monkeypatch):
    monkeypatch.setattr(drawing, "_WORTH_CACHING", 0)
    path = folder.write("big.jsonl", as_lines([{"id": 1, "title": "alpha"}]))
    suite, times = (
        SearchTask().bind(root=folder.root),
        (path.stat().st_atime_ns, path.stat().st_mtime_ns),
    )
    assert [record.text for record in suite.inputs.corpus(path, None)] == ["alpha"]
    path.write_bytes(as_lines([{"id": 1, "title": "gamma"}]))
    for shift, expected in ((0, "alpha"), (10**9, "gamma")):
        os.utime(path, ns=(times[0], times[1] + shift))
        assert [record.text for record in suite.inputs.corpus(path, None)] == [expected]


@settings(max_examples=150)
@given(
    st.sampled_from([DUMP.encode("latin-1"), as_lines(RECORDS), gzip.compress(as_lines(RECORDS))]),
    st.integers(0, 400),
    st.binary(max_size=8),
)
def test_any_bytes_give_queries_or_a_clean_error(tmp_path_factory, original, place, noise):
    path = tmp_path_factory.getbasetemp() / "noisy"
    (path.parent / "dblp.dtd").write_text(DTD)
    path.write_bytes(original[:place] + noise + original[place + 3 :])
    try:
        assert all(texts(path))
    except InputError as error:
        assert error.path and error.cure
