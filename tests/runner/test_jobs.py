import pytest
from msgspec.structs import replace

from goldsuite.model.errors import NoVerdictError
from tests.support.faulty import failures, faulty_project, logged, outcomes, recorded, texts


def timeless(found):
    return [replace(outcome, seconds=None) for outcome in found]


@pytest.mark.parametrize("kind", ["stream", "python"])
def test_the_recorded_bytes_are_the_same_for_any_number_of_jobs(folder, kind):
    faults = {1: "DROP", 10: "CRASH", 11: "SEGFAULT", 16: "SPLIT", 21: "RAISE", 30: "BAD"}
    faulty_project(folder, kind, texts(30, faults))
    folder.run("run", "--as", "one")
    folder.run("run", "--as", "three", "--jobs", "3")
    assert recorded(folder, "one") == recorded(folder, "three")


@pytest.mark.parametrize("kind", ["stream", "all", "python"])
def test_each_worker_starts_the_system_once(folder, kind):
    assert not failures(outcomes(faulty_project(folder, kind, texts(50)), jobs=3))
    assert len(logged(folder, "starts")) == 3


@pytest.mark.parametrize("merging", [{6}, {3, 4, 6, 7, 8, 9}, set(range(1, 13))])
def test_merges_over_the_borders_of_batches_are_kept(folder, merging):
    faulty_project(folder, "stream", texts(12, dict.fromkeys(merging, "MERGE")))
    whole = timeless(outcomes(folder))
    assert {int(outcome.id) - 1 for outcome in whole if outcome.joined} == merging - {12}
    assert timeless(outcomes(folder, jobs=2)) == whole
    assert timeless(outcomes(folder, jobs=4)) == whole


@pytest.mark.parametrize("kind", ["stream", "python"])
def test_a_system_that_fails_on_everything_is_given_up_on(folder, kind):
    faulty_project(folder, kind, texts(500, dict.fromkeys(range(501), "CRASH")))
    with pytest.raises(NoVerdictError, match=r"(?s)answered no case.*cannot parse"):
        outcomes(folder)
    assert len(logged(folder, "starts")) <= 14


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_that_fails_on_the_first_cases_is_not(folder, jobs):
    faulty_project(folder, "stream", texts(20, dict.fromkeys(range(16), "CRASH")))
    assert list(failures(outcomes(folder, jobs=jobs))) == list(range(1, 16))


def test_repeats_mark_unstable_cases_and_reports_show_them(folder):
    faulty_project(folder, "python", texts(4, {2: "RANDOM", 3: "RAISE"}))
    suite = folder.run("run", "--repeat", "3", "--format", "json").suite
    assert [case["id"] for case in suite["cases"] if case.get("unstable")] == ["2"]
    assert len(logged(folder, "starts")) == 3
