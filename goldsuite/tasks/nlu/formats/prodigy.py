"""Prodigy's tasks, of which those that an annotator rejected or ignored are no cases."""

from goldsuite.tasks.nlu.formats._dialects import Dialect
from goldsuite.tasks.nlu.formats._reader import DialectFormat

_UNWANTED = "answer == 'reject' || answer == 'ignore'"
_SPANS = f"(spans || `[]`)[?!({_UNWANTED})]"


class Prodigy(DialectFormat):
    name = "prodigy"
    mark = (
        r'"_(?:input|task)_hash"|"answer"\s*:\s*"(?:accept|reject|ignore)"|"tokens"\s*:\s*\[\s*\{'
        r'|"token_start"'
    )
    standard_keys = (
        *("_input_hash", "_task_hash", "_view_id", "_session_id", "_annotator_id", "_timestamp"),
        *("_is_binary", "answer", "tokens", "options", "config", "meta", "score"),
    )
    dialects = (
        Dialect("type(tokens[0]) == 'object'", {"tokens": ""}),
        # Prodigy may leave `spans` out where there are none.
        Dialect("type(tokens[0]) == 'object' && spans", {"slots": _SPANS}),
        Dialect("starts_with(_view_id, 'ner') && spans == null", {"slots": _SPANS}),
        Dialect(f"spans[?{_UNWANTED}]", {"slots": _SPANS}),
        Dialect(_UNWANTED, {"skip": _UNWANTED}),
        Dialect("accept", {"intent": "accept"}),
    )


PLUGIN = Prodigy()
