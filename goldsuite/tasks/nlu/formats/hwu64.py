"""HWU64's table, with slots marked inline. Its `question` is only the prompt for the text."""

from goldsuite.tasks.nlu.formats._dialects import Dialect
from goldsuite.tasks.nlu.formats._reader import DialectFormat


class Hwu64(DialectFormat):
    name = "hwu64"
    is_table = True
    mark = "(?i)answer.?annotation"
    standard_keys = (
        "userid",
        "answerid",
        "notes",
        "suggested_entities",
        "answer_normalised",
        "answer",
    )
    dialects = (
        Dialect(
            "answer_annotation != null",
            {"text": "answer_annotation", "slots": "answer_annotation"},
        ),
        Dialect(
            "answer_annotation != null && scenario && intent",
            {
                "intent": "starts_with(intent, join('', [scenario, '_'])) && intent "
                "|| join('_', [scenario, intent])",
                "case_tags": "scenario",
                "skip": "starts_with(status || '', 'IRR') "
                "|| contains(['', 'null'], answer_annotation)",
            },
        ),
    )


PLUGIN = Hwu64()
