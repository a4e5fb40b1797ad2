"""A transcript is a case for each turn of the assistant."""

import json

import pytest

import goldsuite
from goldsuite.suites import config
from goldsuite.workflows.review import SuiteReview
from tests.support.calls import call, lines, project, record

FIND = call("find", order=7)
REFUND = call("refund", euros=30)
WRONG = call("refund", euros=3000)


def said(role, content=None, **more):
    return {"role": role, "content": content, **more}


def transcript(id="a", find=FIND, refund=REFUND):
    messages = [said("assistant", "Welcome!"), said("user", f"Refund {id}")]
    for one in (find, refund):
        messages += [said("assistant", tool_calls=[{"function": one}]), said("tool", "ok")]
    return {"id": id, "messages": [*messages, said("assistant", "Done.")]}


def typed(*pairs):
    return [{"type": type, "content": content, **more} for type, content, more in pairs]


ASKED = said("user", "Refund")
DONE = said("assistant", "Done.")
DIALECTS = {
    "Anthropic": {
        "messages": [
            ASKED,
            said("assistant", [{"type": "tool_use", "id": "1", "name": "f", "input": {"x": 1}}]),
            said("user", [{"type": "tool_result", "tool_use_id": "1", "content": "ok"}]),
            DONE,
        ]
    },
    "Responses": {
        "input": [
            ASKED,
            {"type": "reasoning", "summary": []},
            said("assistant", [{"type": "output_text", "text": "Wait."}]),
            {"type": "function_call", "call_id": "1", "name": "f", "arguments": '{"x": 1}'},
            {"type": "function_call_output", "call_id": "1", "output": "ok"},
            DONE,
        ]
    },
    "Gemini": {
        "contents": [
            {"role": "user", "parts": [{"text": "Refund"}]},
            {"role": "model", "parts": [{"functionCall": {"name": "f", "args": {"x": 1}}}]},
            {"role": "user", "parts": [{"functionResponse": {"name": "f", "response": "ok"}}]},
            {"role": "model", "parts": [{"text": "Hm", "thought": True}, {"text": "Done."}]},
        ]
    },
    "Bedrock": {
        "messages": [
            said("user", [{"text": "Refund"}]),
            said("assistant", [{"toolUse": {"toolUseId": "1", "name": "f", "input": {"x": 1}}}]),
            said("user", [{"toolResult": {"toolUseId": "1", "content": [{"text": "ok"}]}}]),
            said("assistant", [{"text": "Done."}]),
        ]
    },
    "LangChain": {
        "messages": typed(
            ("human", "Refund", {}),
            ("ai", "", {"tool_calls": [{"id": "1", "name": "f", "args": {"x": 1}}]}),
            ("tool", "ok", {"tool_call_id": "1"}),
            ("ai", "Done.", {}),
        )
    },
    "ShareGPT with tags": {
        "conversations": [
            {"from": "human", "value": "Refund"},
            {"from": "gpt", "value": f"<tool_call>{json.dumps(call('f', x=1))}</tool_call>"},
            {"from": "observation", "value": "ok"},
            {"from": "gpt", "value": "Done."},
        ]
    },
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_turn_has_the_turns_and_results_before_it(folder, dialect):
    folder.write("log.jsonl", lines(DIALECTS[dialect]))
    folder.run("convert", "log.jsonl", "gold.jsonl")
    first, second = map(json.loads, folder.read("gold.jsonl").splitlines())
    assert (first["text"], first["calls"]) == ("Refund", [call("f", x=1)])
    assert (second["calls"], second["reply"]) == ([], "Done.")
    assert first["conversation"] == second["conversation"]
    asked, called, result = second["messages"]
    (made,) = called["tool_calls"]
    assert (asked, made["function"]) == (ASKED, {"name": "f", "arguments": '{"x": 1}'})
    assert result == said("tool", "ok", tool_call_id=made["id"])


def scored(folder, gold, test):
    files = folder.write("gold.jsonl", lines(*gold)), folder.write("new.jsonl", lines(*test))
    return goldsuite.score(*files).suites[0]


def test_conversations_counts_those_whose_turns_are_all_right(folder):
    gold = [transcript("a"), transcript("b"), transcript("c")]
    together = [transcript("a", WRONG, WRONG), *gold[1:]]
    apart = [transcript("a", find=WRONG), transcript("b", refund=WRONG), gold[2]]
    for test, right in ((gold, 3), (together, 2), (apart, 1), (gold[1:], 2)):
        metric = scored(folder, gold, test[::-1]).metrics["Conversations"]
        assert (metric.correct, metric.gold) == (right, 3)


def test_transcripts_with_no_ids_pair_turn_by_turn_in_any_order(folder):
    gold = [transcript("a") | {"id": None}, transcript("b") | {"id": None}]
    score = scored(folder, gold, [transcript("b", find=WRONG) | {"id": None}, gold[0]])
    assert [case.penalty for case in score.cases] == [0, 0, 0, 2, 0, 0]


def test_a_report_says_at_which_turn_it_went_wrong_and_shows_the_conversation(folder):
    scored(folder, [transcript()], [transcript(refund=WRONG)])
    report = folder.run("score", "gold.jsonl", "new.jsonl", "--by", "turn").out
    assert "a#2" in report
    assert 'assistant: find({"order": 7})' in report
    (suite,) = folder.run("score", "gold.jsonl", "new.jsonl", "--format", "json").json["suites"]
    assert suite["metrics"]["Conversations"]["correct"] == 0


def test_a_transcript_that_ends_unanswered_is_a_golden_of_its_turns_but_one_input(folder):
    cut = {"messages": transcript()["messages"][:-1]}
    assert len(scored(folder, [cut], [cut]).cases) == 2
    project(folder, "", 'mode = "snapshot"\ncorpus = "gold.jsonl"')
    assert "1 case" in folder.run("check").out


def test_a_malformed_transcript_gets_file_line_and_cure(folder):
    broken = {"messages": [ASKED, said("assistant", "<tool_call>{oops</tool_call>")]}
    project(folder, [transcript(), broken])
    error = folder.run("check", code=2).err
    assert "g.jsonl:2" in error
    assert "message 2: the call '{oops' is not valid JSON" in error


def answers(*calls):
    return [{"id": f"a#{n}", "calls": [one] if one else []} for n, one in enumerate(calls, 1)]


def test_accept_corrects_turns_and_leaves_what_later_turns_are_given(folder):
    project(folder, [transcript()], 'mode = "regression"')
    record(folder, *answers(call("find", order=8), WRONG, None))
    folder.run("gate", "v1", code=1)
    folder.run("accept", "--case", "a#1", "--case", "a#2", "--version", "v1")
    expected = transcript()
    expected["messages"][2]["calls"] = [call("find", order=8)]
    expected["messages"][4]["calls"] = [WRONG]
    assert folder.read("g.jsonl") == lines(expected)
    folder.run("gate", "v1")


def test_a_review_widens_a_turn(folder):
    project(folder, [transcript()])
    record(folder, *answers(FIND, WRONG, None))
    SuiteReview(config.find(folder.root), None, "v1").accept([0], widens=True)
    widened = json.loads(folder.read("g.jsonl"))["messages"][4]
    assert widened["calls"] == [call("refund", euros={"$any": [30, 3000]})]


def test_a_matcher_beside_a_turn_is_scored_and_never_shown_to_the_model(folder):
    messages = [ASKED, DONE | {"reply": {"$contains": "30"}}, said("user", "Thanks"), DONE]
    score = scored(folder, [{"messages": messages}], [{"messages": [ASKED, DONE, *messages[2:]]}])
    assert score.kinds == {"reply": 1}
    assert "$contains" not in score.evidence.case(score.cases[1]).context


def test_other_calls_at_a_turn_need_a_converted_golden(folder):
    project(folder, [transcript()])
    record(folder, *answers(FIND, FIND, None))
    with pytest.raises(goldsuite.GoldsuiteError, match="convert"):
        SuiteReview(config.find(folder.root), None, "v1").accept([0], widens=True)
    assert folder.read("g.jsonl") == lines(transcript())
