"""`--by` and `--list`, which say what a report shows of a result."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from goldsuite.model.errors import InputError

if TYPE_CHECKING:
    from goldsuite.reports.style import Style

By = Annotated[
    list[str] | None,
    Option(
        "--by",
        metavar="NAME",
        help="Break the figures down by a slice: length, tag, a metadata key... Repeatable.",
    ),
]
Rows = Annotated[
    list[str] | None,
    Option(
        "--list",
        metavar="NAME=ROW",
        help="List the cases behind a table's row, such as kind=head. Repeat it to narrow them.",
    ),
]

_COMPARING = ("--gold", "--rules", "--tag", "--where", "--case", "--input-format", "--encoding")


def narrowed(style: "Style", format: str, context: Context) -> "Style":
    """The style that a command's `by` and `rows` ask for."""
    by = tuple(dict.fromkeys(context.params["by"] or ()))
    rows = tuple(context.params["rows"] or ())
    if rows and format in ("html", "junit"):
        cure = "Use text, markdown or json. In the HTML report, a click on a row lists its cases."
        raise InputError(f"--list does not go with the format {format}", cure)
    return replace(style, by=by, rows=rows, flags=tuple(_comparing_flags(context)))


def _comparing_flags(context: Context) -> Iterator[str]:
    """Those that another `diff` needs, to compare the same cases in the same way."""
    for parameter in context.command.params:
        flag = parameter.opts[0]
        given = context.params.get(parameter.name or "")
        if flag in _COMPARING and given:
            for value in given if isinstance(given, list | tuple) else [given]:
                yield from (flag, str(value))
