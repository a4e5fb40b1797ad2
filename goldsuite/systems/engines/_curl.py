"""A request as a shell command that gives the same reply."""

import json
import re
from collections.abc import Mapping
from shlex import quote

from goldsuite.systems.engines._preset import Request

_VARIABLE = re.compile(r"(\$\{\w+\})")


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
        parts.append(f"--json {quote(body)}")
    return " ".join(parts)


def _expanding(template: str) -> str:
    pieces = filter(None, _VARIABLE.split(template))
    return "".join(f'"{p}"' if _VARIABLE.fullmatch(p) else quote(p) for p in pieces)
