"""What decides which model answers a request: all of it but the credentials."""

import json
import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qsl

# Narrower than what is kept secret: `X-Routing-Key` is hidden in reports, and picks a model.
_CREDENTIAL = re.compile(
    r"(?:.*[-_])?(?:authorization|secret|password|sig|signature)"
    r"|.*(?:api|access|auth|secret|security|subscription|hf)[-_]?(?:key|token)"
    r"|(?:x?-+)?(?:key|token|auth)",
    re.IGNORECASE,
)
_PASSWORD = re.compile(r"(://[^/:@]*):[^/]*@")


def fingerprint(
    url: str, headers: Mapping[str, str], body: Mapping[str, Any], start: Sequence[str], run: int
) -> str:
    """Equal for two requests that differ at most in a credential. `start` may name weights."""
    address, _, query = url.partition("?")
    parts = [
        _PASSWORD.sub(r"\1@", address),
        _without_credentials(parse_qsl(query, keep_blank_values=True)),
        _without_credentials(sorted((name.lower(), value) for name, value in headers.items())),
        _without_credentials(list(body.items())),
        _arguments(start),
        run,
    ]
    return sha256(json.dumps(parts).encode()).hexdigest()


def _without_credentials(named: Sequence[tuple[str, Any]]) -> list[tuple[str, Any]]:
    return [(name, None if _CREDENTIAL.fullmatch(name) else value) for name, value in named]


def _arguments(command: Sequence[str]) -> list[str]:
    """A command without the values of `--api-key KEY` and `API_KEY=KEY`."""
    kept = []
    for before, argument in zip(["", *command], command, strict=False):
        name = argument.partition("=")[0]
        if before.startswith("-") and _CREDENTIAL.fullmatch(before) and name[:1] != "-":
            continue
        kept.append(name if " " not in argument and _CREDENTIAL.fullmatch(name) else argument)
    return kept
