"""A short digest of outputs, by which `accept` knows that they are the ones a report showed."""

from collections.abc import Iterable
from hashlib import sha256

_BYTES = 6


def digest(outputs: Iterable[tuple[str, str]]) -> str:
    """Of pairs of a case's id and its output.

    It is the exclusive or of each pair's own digest, so a page can work it out for any choice.
    """
    combined = 0
    for id, output in outputs:
        hashed = sha256(f"{id}\0{output}".encode(errors="replace")).digest()
        combined ^= int.from_bytes(hashed[:_BYTES])
    return combined.to_bytes(_BYTES).hex()
