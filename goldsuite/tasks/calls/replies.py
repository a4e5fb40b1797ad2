"""What a reply is held to besides its calls: a matcher for its words, and an object of JSON."""

import re
from contextlib import suppress
from typing import Any

from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError
from goldsuite.systems.web import reply_text
from goldsuite.tasks.calls import matchers, records
from goldsuite.tasks.calls.records import Answer, ExpectedCalls

_LIST_OF_OBJECTS = re.compile(r"[^{]*\[\s*\{")
_BARE_CALL = re.compile(
    r'[\s`\[]*(json)?[\s\[]*\{\s*("type":\s*"function",\s*)?"name":\s*"[^"]+",\s*'
    r'"(arguments|parameters)":'
)


def said(test: Answer) -> str:
    """The words that the user is shown."""
    reply = test.other_keys.get("reply", "")
    if not isinstance(reply, str):
        return jsonfile.dumps(reply)
    return reply_text.without_reasoning(reply).strip()


def holds(gold: ExpectedCalls, test: Answer) -> bool:
    """Whether the golden's matcher, if it has one, allows the reply."""
    if gold.reply is None or (matchers.is_optional(gold.reply) and not said(test)):
        return True
    # A golden that is read as an answer, as `promote` and `history` do, agrees with itself.
    return gold.reply == test.other_keys.get("reply") or matchers.fits(gold.reply, said(test))


def object_of(test: Answer) -> dict[str, Any]:
    """The structured answer. Raises `InputError` if there is none."""
    if test.json is not None:
        return test.json
    words = said(test)
    if _LIST_OF_OBJECTS.match(words):
        raise InputError(f"the reply holds a list, and not a JSON object: {words[:200]!r}")
    return reply_text.object_in(words)


def as_expected(output: str) -> str:
    """An answer as a golden that scores its reply, where that is all that it has to say."""
    test, fields = records.answer(output), records.fields_of(output)
    if test.calls or test.json is not None or not (words := said(test)):
        return output
    fields.pop("reply", None)
    if words.startswith(("{", "```")):
        with suppress(InputError):
            return records.body(fields | {"json": records.as_data(object_of(test))})
    return records.body(fields | {"reply": {"$any": [words]}})


def check_no_call_is_left(gold: ExpectedCalls, test: Answer) -> None:
    """Such a call reaches no tool, and nor is it the model's choice to make none."""
    reply = test.other_keys.get("reply")
    if not isinstance(reply, str) or reply == gold.other_keys.get("reply"):
        return
    mark = reply_text.call_mark(reply)
    if mark or (gold.json is None and _BARE_CALL.match(said(test))):
        how = f"marked {mark}" if mark else "as bare JSON"
        raise InputError(
            f"the server left a call in the reply's text, {how}; turn on its parser of tool calls"
        )
