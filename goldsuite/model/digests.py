"""A short digest, by which `accept` knows that goldens and outputs are as a report showed them."""

from collections.abc import Iterable
from hashlib import sha256

_BYTES = 6


def digest(cases: Iterable[tuple[str, str, str]]) -> str:
    """Of cases, each as its id, its golden and its output.

    It is the exclusive or of each case's own digest, so a page can work it out for any choice.
    """
    combined = 0
    for id, golden, output in cases:
        hashed = sha256(f"{id}\0{golden}\0{output}".encode(errors="replace")).digest()
        combined ^= int.from_bytes(hashed[:_BYTES])
    return combined.to_bytes(_BYTES).hex()
