"""The script in which a Python system runs. It imports nothing but the standard library.

Each request on stdin and each reply on stdout is a line of JSON. The first request names the
function. Whatever the function prints goes to stderr.
"""

import inspect
import json
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import reduce
from importlib import import_module
from importlib.machinery import SourceFileLoader
from operator import attrgetter
from pathlib import Path
from typing import Any

MARK = b"\x1e"
"""Starts a reply, as a start-up hook may have printed before stdout was taken over."""
_MOST_CAUSES = 20


def is_installed(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts) or path.is_relative_to(
        Path(os.__file__).parent
    )


def _ignore_bytecode(root: Path) -> None:
    """Python trusts a cached file whose source changed within a second and kept its size."""
    cached = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> Any:
        path = Path(loader.path)
        if path.is_relative_to(root) and not is_installed(path):
            return loader.source_to_code(path.read_bytes(), loader.path)
        return cached(loader, name)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def _load(request: Mapping[str, Any]) -> Callable[..., Any]:
    module, _, name = request["function"].partition(":")
    function: Any = reduce(getattr, name.split("."), import_module(module))
    if not callable(function):
        raise TypeError(f"{name} is not a function")
    made: Callable[..., Any] = function(**request["make"]) if request["make"] else function
    return made


def _names(function: Callable[..., Any]) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # One that is compiled may not tell.
        return []


def _keywords(function: Callable[..., Any], request: Mapping[str, Any]) -> dict[str, Any]:
    """Those that the function must take, and of those on offer the ones that it names."""
    offered = request.get("offered", {})
    named = _names(function) if offered else ()
    taken = {name: offered[name] for name in named if name in offered}
    return {**taken, **request.get("keywords", {})}


def _plain(value: Any) -> Any:
    """For JSON: generators, other mappings, and the numbers and arrays of NumPy and PyTorch."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterator):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"the answer holds a {type(value).__name__}, which JSON cannot")


def _described(error: Exception, root: Path) -> str:
    """The error, and the last line of the project's own code that it passed through."""
    places = [
        f" (at {Path(frame.filename).relative_to(root)}:{frame.lineno})"
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).is_relative_to(root)
        and not is_installed(Path(frame.filename))
        and frame.filename != __file__
    ]
    return f"{type(error).__name__}: {error}{places[-1] if places else ''}"


def _causes(error: BaseException) -> list[str]:
    """The error and those that led to it, as `CallFailed.causes` has them."""
    chain = [error]
    for one in chain:
        members = one.exceptions if isinstance(one, BaseExceptionGroup) else ()
        for earlier in (one.__cause__, one.__context__, *members):
            if earlier is not None and earlier not in chain and len(chain) < _MOST_CAUSES:
                chain.append(earlier)
    causes = []
    for one in chain:
        classes = " ".join(kind.__name__ for kind in type(one).__mro__)
        with suppress(Exception):  # Its `__str__` may raise.
            causes.append(f"{classes}{_status(one)}: {str(one)[:4000]}")
    return causes


def _status(error: BaseException) -> str:
    """A space and the HTTP status, if the error has one where the usual clients keep it."""
    for holder in ("", "response.", "meta.", "resp."):
        for name in ("status_code", "status", "http_status", "code"):
            with suppress(Exception):
                status = int(attrgetter(holder + name)(error))
                if 400 <= status < 600:
                    return f" {status}"
    return ""


def _serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    root, function = Path.cwd(), None
    sys.path.insert(0, str(root))
    _ignore_bytecode(root)
    for line in requests:
        request, started = json.loads(line), time.perf_counter()
        try:
            if function is None:
                function = _load(request)
                value = _names(function)
            else:
                value = function(*request["arguments"], **_keywords(function, request))
            reply = f'"value": {json.dumps(value, default=_plain)}'
        except Exception as error:
            reply = f'"error": {json.dumps(_described(error, root))}'
            reply += f', "causes": {json.dumps(_causes(error))}'
        rest = json.dumps({"seconds": time.perf_counter() - started})
        replies.write(b"\n" + MARK + f"{{{reply}, {rest[1:]}\n".encode())
        replies.flush()


if __name__ == "__main__":
    _serve()
