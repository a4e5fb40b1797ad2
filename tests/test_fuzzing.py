import pytest

from tests.fuzzing import TARGETS, crashes


@pytest.mark.parametrize("reader", TARGETS)
def test_any_bytes_give_a_result_or_a_clean_error(reader):
    assert list(crashes(reader, range(100))) == []


@pytest.mark.parametrize(
    ("reader", "seeds"),
    [("etap", [210]), ("calls", [720, 815]), ("bfcl-results", [219]), ("sgd", [505])],
)
def test_an_unclosed_tag_and_half_a_surrogate_pair_are_no_crash(reader, seeds):
    assert list(crashes(reader, seeds)) == []
