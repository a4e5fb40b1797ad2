"""`accept` keeps a CoNLL-U reference valid, while a snapshot takes whatever was said."""

import pytest

from goldsuite.model.errors import InputError
from tests.support.goldens import Bench, rows


def tree(heads="0 1 1", deps="1:obj"):
    first, second, third = heads.split()
    return rows(f"""
        # sent_id = 7
        1 Owls owl NOUN _ _ {first} root 0:root
        2 hunt hunt VERB _ _ {second} dep 1:dep
        3 mice mouse NOUN _ _ {third} obj {deps}
    """)


INVALID = {
    "'mice' is its own head": tree("0 1 3"),
    "it has 2 roots": tree("0 1 0"),
    "its heads form a cycle": tree("0 3 2"),
    "the DEPS of 'mice' are not sorted": tree("0 1 2", "2:obj|2:iobj"),
    "'mice' is its own head in DEPS": tree("0 1 2", "3:obj"),
}


@pytest.mark.parametrize("mode", ["evaluation", "regression"])
@pytest.mark.parametrize("fault", INVALID)
def test_an_invalid_sentence_is_refused_by_name(folder, fault, mode):
    bench = Bench(folder, "g.conllu", tree(), INVALID[fault], mode)
    with pytest.raises(InputError, match=f"case 7: it would not be valid CoNLL-U: {fault}"):
        bench.accept(0)
    assert bench.text == tree()


@pytest.mark.parametrize("fault", INVALID)
def test_a_snapshot_takes_it(folder, fault):
    bench = Bench(folder, "g.conllu", tree(), INVALID[fault], "snapshot")
    bench.accept()
    assert bench.penalties() == [0]
    assert bench.text.endswith(INVALID[fault].removeprefix("# sent_id = 7\n"))


@pytest.mark.parametrize("deps", ["1:obj|2:obj", "2:obj|1:obj", "1:obj|2:obj|2:obj"])
def test_a_valid_sentence_is_accepted_with_its_deps_in_the_order_of_their_heads(folder, deps):
    bench = Bench(folder, "g.conllu", tree(), tree("0 1 2", deps))
    bench.accept(0)
    assert bench.text == tree("0 1 2", "1:obj|2:obj")


def test_a_fault_that_the_golden_had_does_not_block_another_change(folder):
    bench = Bench(folder, "g.conllu", tree("0 1 0"), tree("0 3 0"))
    bench.accept(0)
    assert bench.text == tree("0 3 0")
