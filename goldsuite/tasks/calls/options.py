"""The settings of a suite of calls."""

from typing import Annotated

from pydantic import Field

from goldsuite.files.settings import Settings


class CallsOptions(Settings):
    """The keys of a suite's table that belong to the task."""

    tools: Annotated[str, Field(min_length=1)] | None = None
    """The name of a file."""
    ordered: bool = False
