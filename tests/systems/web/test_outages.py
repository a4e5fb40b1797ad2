"""An outage is never the model's answer."""

from contextlib import closing

import pytest

from goldsuite.model.cases import Case, Status
from goldsuite.systems.web.chat import ChatSettings
from goldsuite.systems.web.pacing import delay_asked
from goldsuite.tasks.calls.systems.chat import CallsChat
from goldsuite.tasks.calls.task import CallsTask
from tests.support.calls import openai
from tests.support.http import Answer, serving

GOOD = openai(content="Hello")
ANSWERED, FAILED, NOT_RUN = Status.ANSWERED, Status.FAILED, Status.NOT_RUN


def error(status, message="trouble", **more):
    return Answer(status, {"error": {"message": message, **more}}, {"retry-after-ms": "0"})


def statuses(tmp_path, respond):
    """Of three cases. `respond` is given the text, and how many requests came before."""

    def answer(asked):
        return respond(asked.body["messages"][0]["content"], len(server.asked) - 1)

    with serving(answer) as server:
        settings = ChatSettings(chat=server.url, model="m", retries=1)
        with closing(CallsChat(settings, CallsTask(), tmp_path)) as system:
            return [outcome.status for outcome in system.answer([Case(t, t) for t in "abc"])]


@pytest.mark.parametrize("status", [200, 408, 409, 429, 500, 501, 520, 529])
def test_a_passing_error_is_retried(tmp_path, status):
    assert statuses(tmp_path, lambda _, n: error(status) if n == 1 else GOOD) == [ANSWERED] * 3


@pytest.mark.parametrize(
    "failure",
    [
        error(200),
        error(500),
        error(502),
        error(529),
        error(400, "Your credit balance is too low to access the Anthropic API."),
        error(402),
        error(429, code="insufficient_quota"),
    ],
)
@pytest.mark.parametrize("answered", [0, 1])
def test_an_error_on_every_request_leaves_cases_not_run(tmp_path, failure, answered):
    found = statuses(tmp_path, lambda _, n: GOOD if n < answered else failure)
    assert found == [ANSWERED] * answered + [NOT_RUN] * (3 - answered)


@pytest.mark.parametrize("failure", [error(500), error(200), error(403, "Your input was flagged")])
def test_an_error_on_one_case_while_others_answer_is_that_cases(tmp_path, failure):
    found = statuses(tmp_path, lambda text, _: failure if text == "a" else GOOD)
    assert found == [FAILED, ANSWERED, ANSWERED]


def test_an_outage_that_outlasts_the_retries_and_then_ends_costs_nothing(tmp_path):
    assert statuses(tmp_path, lambda _, n: error(500) if n in (1, 2) else GOOD) == [ANSWERED] * 3


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"retry-after-ms": "1500", "retry-after": "2"}, "", 1.5),
        ({}, '{"retryDelay": "25s"}', 25),
        ({}, "Please try again in 1m30.5s.", 90.5),
        ({}, "Please try again in 20ms.", 0.02),
        ({}, "Please retry after 7 seconds.", 7),
        ({}, "Please try again in a while.", None),
    ],
)
def test_the_delay_may_be_in_a_header_or_in_the_body(headers, body, seconds):
    assert delay_asked(headers, body, most=600) == seconds
