"""Label Studio's exports: the full JSON, and JSON-MIN."""

from goldsuite.files.source import Source
from goldsuite.tasks.nlu.formats import _entries
from goldsuite.tasks.nlu.formats._dialects import Dialect, find
from goldsuite.tasks.nlu.formats._reader import DialectFormat

_DONE = "(not_null(annotations, completions)[?!was_cancelled])"
_RESULT = f"{_DONE}[0].result"
# A choice that has a span is about that slot, and is no intent.
_CHOICES = f"{_RESULT}[?type == 'choices' && value.start == null]"
_VALUES = "sort(map(&to_string(value), result))"
_SPAN = "{label: join('#', labels), start: start, end: end}"


class LabelStudio(DialectFormat):
    name = "label-studio"
    mark = r'"(?:from_name|completed_by|annotation_id)"|"labels"\s*:\s*\[\s*"'
    standard_keys = (
        *("annotation_id", "annotator", "lead_time", "created_at", "updated_at", "updated_by"),
        *("project", "inner_id", "file_upload", "meta", "drafts", "predictions"),
        *("total_annotations", "cancelled_annotations", "total_predictions"),
    )
    dialects = (
        Dialect(
            f"{_DONE}[0].result != null",
            {"text": "data", "skip": f"!{_DONE}"},
            {
                f"map(&to_string({_VALUES}), {_DONE}) | min(@) != max(@)": (
                    "the task has annotations that differ, and either could be the right one"
                ),
                f"{_CHOICES} | [1]": (
                    "the task has several sets of choices, and either could be the intent"
                ),
            },
        ),
        Dialect(
            f"{_RESULT}[?type == 'labels']",
            {"slots": f"{_RESULT}[?type == 'labels'].value.{_SPAN}"},
        ),
        Dialect(_CHOICES, {"intent": f"{_CHOICES}.value.choices[]"}),
        Dialect("label[0].labels", {"slots": f"(label || `[]`)[].{_SPAN}"}),
    )

    def check_answers(self, source: Source) -> None:
        for entry in _entries.of_json(source, None):
            if find("predictions[0]", entry.value):
                raise source.error(
                    "the answers have `predictions`, and it is their `annotations` that would be "
                    "read as the model's",
                    "Keep only the model's, under the name `annotations`.",
                    entry.line,
                )


PLUGIN = LabelStudio()
