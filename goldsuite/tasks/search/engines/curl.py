"""A request as a shell command that gives the same reply."""

import json
import re
from collections.abc import Mapping
from shlex import quote
from typing import Any

from goldsuite.tasks.search.engines.preset import Request

_VARIABLE = re.compile(r"(\$\{\w+\})")
# A private character stands for the `$` of a body's own variables, to tell them from a query's.
_MARK = "\ue000"
_MARKED_VARIABLE = re.compile(rf"({_MARK}\{{\w+\}})")


def marked(template: dict[str, Any]) -> Any:
    """The user's `body`, such that `command` leaves its variables to the shell."""
    return json.loads(_VARIABLE.sub(lambda found: _MARK + found[0][1:], json.dumps(template)))


def command(
    request: Request, url: str, params: Mapping[str, str], headers: Mapping[str, str]
) -> str:
    """`url`, `params` and `headers` are settings as the manifest has them, with no secret.

    The shell fills in their variables. A query's own text is never expanded.
    """
    own = (
        f"{name}={one}"
        for name, value in request.params.items()
        for one in (value if isinstance(value, list) else [value])
    )
    settled = [_expanding(f"{name}={value}") for name, value in params.items()]
    parts = ["curl", _expanding(url)]
    parts += (f"-H {_expanding(f'{name}: {value}')}" for name, value in headers.items())
    parts += (f"--url-query {pair}" for pair in (*map(quote, own), *settled))
    if request.body is not None:
        body = json.dumps(request.body, ensure_ascii=False, separators=(",", ":"))
        parts.append(f"--json {_expanding(body, _MARKED_VARIABLE)}")
    return " ".join(parts)


def _expanding(template: str, variable: re.Pattern[str] = _VARIABLE) -> str:
    pieces = filter(None, variable.split(template))
    return "".join(f'"${p[1:]}"' if variable.fullmatch(p) else quote(p) for p in pieces)
