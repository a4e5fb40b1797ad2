"""The settings of a suite of calls."""

from typing import Annotated

from pydantic import Field

from goldsuite.files.settings import Settings


class CallsOptions(Settings):
    """The keys of a suite's table that belong to the task."""

    tools: Annotated[str, Field(min_length=1)] | None = None
    """The name of a file."""
    answer_schema: Annotated[str | None, Field(min_length=1, alias="schema")] = None
    """The name of a file. Pydantic has a `schema` of its own."""
    ordered: bool = False
