"""Logged requests with their replies, transcripts and training data, as native records."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any

from goldsuite.formats import alternatives, jsonfile
from goldsuite.model.errors import InputError
from goldsuite.model.text import TextIds
from goldsuite.systems.web import completions, messages, reply_text
from goldsuite.systems.web.completions import Completion
from goldsuite.systems.web.messages import at
from goldsuite.tasks.calls import offers, records, tools
from goldsuite.tasks.calls.conversations import only_saying
from goldsuite.tasks.calls.formats.transcripts import LoggedConversation, Turn

LIKE_A_REFERENCE = re.compile(r"(?i).*(expect|gold|answer|call|truth).*")

_REQUEST_KEYS = ("request", "body", "params", "modelInput")
_REPLY_KEYS = ("response", "reply", "result", "body", "message", "modelOutput")
_LIST_KEYS = ("messages", "input", "contents", "conversations", "conversation")
_IDS_OF_REPLIES = ("chatcmpl-", "msg_", "resp_", "run-", "lc_run-")
_SYSTEM = (
    "system|instructions|systemInstruction.parts|systemInstruction"
    "|config.systemInstruction.parts|config.systemInstruction"
)
_TOOLS = "tools|functions|toolConfig.tools|config.tools"
_ANSWER_FORMAT = (
    "response_format.type|text.format.type|output_config.format.type"
    "|generationConfig.responseMimeType|config.responseMimeType"
)


class Purpose(Enum):
    """What a file is read for."""

    GOLDEN = auto()
    ANSWERS = auto()
    INPUTS = auto()


@dataclass(frozen=True)
class Exchange:
    """One case of a logged line."""

    asked: dict[str, Any]
    """Its id, its conversation and its tools. All else, such as a key, is left behind."""
    answer: Callable[[], dict[str, Any]]
    """Gives its other fields. Raises `InputError` if the log holds no whole answer."""
    place: int | None = None
    """For one of several turns, that of its message in the line's list."""


def is_logged(line: dict[str, Any]) -> bool:
    """Whether a line is, or holds, a request, a reply or a transcript."""
    if _request(line) is not line or _reply(line) is not None or _is_xlam(line):
        return True
    key = _list_key(line)
    if key == "messages" and _states_a_golden(line):
        last = line[key][-1] if isinstance(line[key], list) and line[key] else None
        return messages.role_of(last) == "assistant"
    return key == "messages" or (key is not None and "text" not in line and _has_messages(line))


def path_to_messages(line: dict[str, Any]) -> list[str]:
    """The keys that lead to the line's list of messages. Empty if it has none."""
    if key := _list_key(line):
        return [key]
    for key in _REQUEST_KEYS:
        if isinstance(line.get(key), dict) and (rest := path_to_messages(line[key])):
            return [key, *rest]
    return []


def exchanges(line: dict[str, Any], reading: Purpose, earlier: dict[str, Any]) -> list[Exchange]:
    """A request is one case, and a transcript one for each turn of the assistant.

    `earlier` has the conversation up to each response so far, which a request may go on from.
    """
    request = _request(line)
    reply = _reply(line)
    transcript = _transcript(request, earlier)
    if _is_xlam(line):
        reply = {"role": "assistant", "tool_calls": messages.calls_in(line["answers"])}
    if at(reply, "object") == "response" and isinstance(reply.get("output"), list):
        with suppress(InputError):  # The reply's own case says what is wrong with it.
            continued = LoggedConversation(transcript.messages, reply["output"])
            earlier[str(reply.get("id"))] = continued.messages
    asked = _asked(line, request, transcript.messages)
    wants_json = reading is Purpose.GOLDEN and "json" in str(at(request, _ANSWER_FORMAT))
    stated = {key: line[key] for key in records.EXPECTATIONS if line.get(key) is not None}
    if "reply" in stated and _reply(stated["reply"]) is not None:
        del stated["reply"]
    if reply is None and _is_transcript(line, transcript, reading):
        return _of_turns(asked, transcript, stated, wants_json)
    if reply is None and line.get("messages") == transcript.messages:
        return [Exchange(line, dict)]  # A native record that has no golden yet.
    if reply is None:  # With a mistyped key, it must not pass for a golden of words alone.
        others = {key: line[key] for key in line if LIKE_A_REFERENCE.fullmatch(key)}
        return [Exchange(asked, lambda: others | stated)]
    if transcript.is_answered:  # The request began the reply, or the log repeats it.
        asked["messages"] = transcript.messages[: transcript.turns[-1].start]
    # An error with no calls beside it must not pass for an answer that rightly has none.
    if line.get("error") and not stated.get("calls"):
        stated.pop("calls", None)
    recorded = partial(_of_reply, reply, reading)
    return [Exchange(asked, partial(_corrected, recorded, stated, wants_json))]


def of_completion(completion: Completion) -> dict[str, Any]:
    """A reply's calls, and its words if it has any."""
    if completion.problem:
        raise InputError(completion.problem, "Ask the model again, or take the line out.")
    calls = [records.written(call) for call in completion.calls]
    return {"calls": calls} | ({"reply": completion.text} if completion.text.strip() else {})


def _of_reply(reply: Any, reading: Purpose) -> dict[str, Any]:
    """A call that the server left in the text never reached the tool, but a golden means it."""
    completion = completions.read(reply)
    if reading is Purpose.ANSWERS or completion.problem:
        return of_completion(completion)
    tagged, text = reply_text.tagged_calls(completion.text)
    return of_completion(Completion(text, completion.calls + tagged))


def _of_turn(turn: Turn) -> dict[str, Any]:
    return of_completion(Completion(turn.text, turn.calls, turn.refusal))


def _corrected(
    recorded: Callable[[], dict[str, Any]], stated: dict[str, Any], wants_json: bool
) -> dict[str, Any]:
    """A `calls` that stands beside what was recorded is its correction, and holds instead."""
    if "calls" in stated:
        return stated
    fields = recorded()
    if "json" in stated:
        fields.pop("reply", None)
    elif wants_json and not fields["calls"]:
        fields["json"] = records.as_data(reply_text.object_in(fields.pop("reply", "")))
    return fields | stated


def _of_turns(
    asked: dict[str, Any], transcript: LoggedConversation, stated: dict[str, Any], wants_json: bool
) -> list[Exchange]:
    """The line's own keys are about its last turn. A greeting before any question is no case."""
    roles = [message["role"] for message in transcript.messages]
    first = min((roles.index(role) for role in ("user", "tool") if role in roles), default=0)
    turns = [turn for turn in transcript.turns if turn.start > first] or transcript.turns
    name = asked.get("id")
    conversation = name
    if name is None:
        conversation = TextIds.hashed(jsonfile.dumps(transcript.messages[: turns[-1].start]))
    found = []
    for number, turn in enumerate(turns, 1):
        own = turn.stated
        if turn is turns[-1] and "calls" not in own:
            own = stated | own
        answer = partial(_corrected, partial(_of_turn, turn), own, wants_json)
        fields = asked | {"messages": transcript.messages[: turn.start]}
        if len(turns) == 1 and not turn.stated:
            return [Exchange(fields, answer)]
        if len(turns) > 1:
            fields.pop("text", None)
            naming = fields.keys() & {"id", alternatives.KEY}
            fields |= {key: f"{fields[key]}#{number}" for key in naming}
            fields.setdefault("conversation", str(conversation))
        found.append(Exchange(fields, answer, turn.place))
    return found


def _is_transcript(line: dict[str, Any], transcript: LoggedConversation, reading: Purpose) -> bool:
    """One that ends unanswered might be a request, or a record that lacks its `calls`."""
    if transcript.is_answered:
        return True
    if reading is Purpose.INPUTS or any(map(LIKE_A_REFERENCE.fullmatch, line)):
        return False
    return not _states_a_golden(line) and any(turn.calls for turn in transcript.turns)


def _asked(line: dict[str, Any], request: dict[str, Any], said: list[Any]) -> dict[str, Any]:
    id = at(line, "custom_id|recordId|id")
    fields = {"id": None if isinstance(id, list) or str(id).startswith(_IDS_OF_REPLIES) else id}
    text = line.get("text")
    fields["text"] = None if isinstance(text, dict) else text  # The Responses API's is a setting.
    fields |= {key: line.get(key) for key in ("case_tags", alternatives.KEY)}
    if request is line and isinstance(line.get("metadata"), dict) and said:
        fields["metadata"] = line["metadata"]
    if isinstance(line.get("conversation"), str | int):
        fields["conversation"] = line["conversation"]
    fields["messages"] = said or None
    if said and (listed := at(request, _TOOLS)) is not None:
        fields["tools"] = listed
        with suppress(InputError):  # They matter only in a golden, which is checked later.
            plain = list(map(offers.of_data_set, tools.listed_in(listed)))
            fields["tools"] = [tool.offered for tool in tools.read(plain)]
    if said:
        fields["tool_choice"] = offers.tool_choice(request)
    return {key: value for key, value in fields.items() if value is not None}


def _states_a_golden(line: dict[str, Any]) -> bool:
    return not line.keys().isdisjoint(records.EXPECTATIONS)


def _is_xlam(line: dict[str, Any]) -> bool:
    return isinstance(line.get("query"), str) and line.keys() >= {"answers", "tools"}


def _list_key(value: dict[str, Any]) -> str | None:
    """A native record's `conversation` is a name, and no list."""
    keys = (key for key in _LIST_KEYS if value.get(key) is not None)
    return next((k for k in keys if k != "conversation" or isinstance(value[k], list)), None)


def _has_messages(line: dict[str, Any]) -> bool:
    listed = line[str(_list_key(line))]
    return "model" in line or (isinstance(listed, list) and any(map(messages.role_of, listed)))


def _request(line: dict[str, Any]) -> dict[str, Any]:
    for key in path_to_messages(line)[:-1]:
        line = line[key]
    return line


def _reply(value: Any) -> Any:
    """The reply or the error that a line is, or holds at any depth; else None."""
    if not isinstance(value, dict):
        return None
    if completions.is_reply(value) or value.get("error"):
        return value
    if "tool_calls" in value:
        return value | {"role": "assistant"}
    return next(filter(None, (_reply(value.get(key)) for key in _REPLY_KEYS)), None)


def _transcript(request: dict[str, Any], earlier: dict[str, Any]) -> LoggedConversation:
    key = _list_key(request)
    if key is None:
        return LoggedConversation([], only_saying(request["query"]) if _is_xlam(request) else [])
    given = request[key]
    if isinstance(given, str):  # A data set may hold the list as a string of JSON.
        is_spelled = key not in ("input", "contents") and given.lstrip().startswith("[")
        given = jsonfile.loads(given) if is_spelled else only_saying(given)
    if not isinstance(given, list):
        raise InputError(f"`{key}` is not a list of messages", "Log it as it was sent.")
    opening = earlier.get(str(request.get("previous_response_id")), [])
    if system := messages.words(at(request, _SYSTEM)):
        others = [message for message in opening if message["role"] != "system"]
        opening = [{"role": "system", "content": system}, *others]
    return LoggedConversation(opening, given)
