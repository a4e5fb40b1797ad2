import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldsuite.model.errors import InputError
from goldsuite.tasks.search.queries import has_words
from goldsuite.tasks.search.systems.sqlite import Index
from tests.support.search import CATALOGUE, as_lines, configure

INDEX = Index(
    [
        {"id": "b", "title": "Graph Parsing", "venue": "ACL", "year": 2001},
        {"id": "a", "title": "Graph Parsing", "venue": "NAACL", "tags": ["naïve", "old"]},
        {"id": "c", "title": "基于学术搜索引擎的测试", "venue": "Graph Letters"},
    ]
)


def ids(text="", fields=None, filters=None, index=INDEX):
    return [hit["id"] for hit in index(text, fields=fields or {}, filters=filters or {}, limit=9)]


def test_all_words_must_match_and_titles_weigh_most():
    assert ids("graph")[-1] == "c"
    assert ids("graph naive") == ["a"]
    assert ids("搜索引擎") == ["c"]
    assert ids("graph OR nothing") == ids("gra*") == ids("?!") == []


def test_a_field_is_searched_alone():
    assert sorted(ids(fields={"title": "graph"})) == ["a", "b"]
    assert ids("graph", {"lacking": "graph"}) == []


def test_a_filter_takes_the_whole_value():
    assert ids("graph", filters={"venue": "acl"}) == ids(filters={"year": 2001}) == ["b"]
    assert ids(filters={"tags": "old"}) == ["a"]


@given(st.lists(st.sampled_from([*"\"'*:^(){}-+,\\\0 é", "NOT", "AND", "NEAR", "c0", "x"])))
def test_any_title_finds_its_own_record(pieces):
    title = "".join(pieces)
    index = Index([{"id": "1", "title": title}])
    expected = ["1"] * has_words(title)
    assert ids(title or "?", index=index) == ids(fields={"title": title}, index=index) == expected


def test_a_repeated_id_is_refused(folder):
    path = folder.write("records.jsonl", as_lines([{"id": 1}, {"id": "1"}]))
    with pytest.raises(InputError, match=":2: the id '1' is used again"):
        Index.of(path)


def test_a_recorded_request_gives_its_reply_again(folder):
    configure(folder, {"sqlite": str(CATALOGUE)})
    folder.run("run", "--as", "v1")
    source = json.loads(folder.read("reports/v1/papers.jsonl").split("\n")[0])["replies"][0]
    again = eval(source["request"], {"Index": Index})
    assert [hit["id"] for hit in again] == [hit["id"] for hit in source["hits"]] != []
