"""A setting that is a regular expression."""

import re
from typing import Annotated

from pydantic import AfterValidator

from goldsuite.files.settings import refusal


def _checked(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise refusal(
            f"'{pattern}' is not a regular expression: {error}",
            "Write it in single quotes, with a backslash before a literal bracket, dot or star.",
        ) from None
    return pattern


Expression = Annotated[str, AfterValidator(_checked)]
