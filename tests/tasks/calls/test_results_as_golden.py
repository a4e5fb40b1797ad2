"""The leaderboard's results are answers, and are refused by name as a golden."""

from tests.support.calls import lines


def test_results_are_no_golden(folder):
    result = {"id": "simple_0", "result": [{"send": '{"to": "Ann"}'}]}
    folder.write("BFCL_v3_simple_result.json", lines(result))
    ran = folder.run("score", *["BFCL_v3_simple_result.json"] * 2, code=2)
    assert "a model's results, which have no questions" in ran.err
