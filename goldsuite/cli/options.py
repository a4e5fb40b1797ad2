"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option


def _formats() -> list[str]:
    from goldsuite import plugins

    return plugins.names("reports")


def version_names() -> list[str]:
    """For shell completion, which must stay silent outside a project."""
    from goldsuite.model.errors import InputError
    from goldsuite.store.versions import Store
    from goldsuite.suites.config import find

    try:
        return [*Store(find().root).names(), "latest"]
    except InputError:
        return []


def suite_names() -> list[str]:
    from goldsuite.model.errors import InputError
    from goldsuite.suites.config import find

    try:
        return find().names()
    except InputError:
        return []


Format = Annotated[
    str | None,
    Option(
        "--format",
        metavar="FORMAT",
        autocompletion=_formats,
        help="text, json, markdown, html, junit or csv. Default: by --output's suffix, or text.",
    ),
]
HistoryFormat = Annotated[
    str | None, Option("--format", metavar="FORMAT", help="text, json, markdown or html.")
]
DocumentFormat = Annotated[
    str | None, Option("--format", metavar="FORMAT", help="text, json or markdown.")
]
Output = Annotated[
    Path | None, Option("--output", metavar="FILE", help="Write the report here, not to stdout.")
]
Everything = Annotated[bool, Option("--all", help="Do not cut long lists.")]
Ignored = Annotated[
    bool, Option("--ignored", help="Also list cases whose divergences are all ignored.")
]
Suites = Annotated[
    list[str] | None,
    Option(
        "--suite", metavar="SUITE", autocompletion=suite_names, help="Only this suite. Repeatable."
    ),
]
Tags = Annotated[
    list[str] | None, Option("--tag", metavar="TAG", help="Only cases with this tag. Repeatable.")
]
Where = Annotated[
    list[str] | None,
    Option(
        "--where",
        metavar="REQUEST",
        help="Only trees whose golden matches, as in 'pattern { V -[obj]-> O }'. Repeatable.",
    ),
]
CaseNames = Annotated[
    list[str] | None,
    Option("--case", metavar="ID", help="Only this case, by its id or its text. Repeatable."),
]
Jobs = Annotated[
    int, Option("--jobs", "-j", metavar="N", min=1, help="Run N copies of a system at once.")
]
Rules = Annotated[
    str | None, Option("--rules", metavar="RULES", help="A TOML file, or the preset etap or ud.")
]
InputFormat = Annotated[
    str | None,
    Option("--input-format", metavar="FORMAT", help="The files' format. Default: from content."),
]
Encoding = Annotated[
    str | None, Option("--encoding", metavar="NAME", help="The files' encoding. Default: UTF-8.")
]
