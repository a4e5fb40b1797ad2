import pytest

from tests.fuzzing import TARGETS, crashes


@pytest.mark.parametrize("reader", TARGETS)
def test_any_bytes_give_a_result_or_a_clean_error(reader):
    assert list(crashes(reader, range(100))) == []
