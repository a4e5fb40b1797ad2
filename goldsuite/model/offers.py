"""What `accept` would do with one case's output, for a report that lets a reader choose."""

from collections.abc import Sequence

from msgspec import Struct


class Offer(Struct, frozen=True):
    """It has a digest and a patch, or else a refusal."""

    digest: str = ""
    lines: Sequence[str] = ()
    """Those of the golden's files that would go, after a `-`, and that would come, after a `+`."""
    notes: Sequence[str] = ()
    refusal: str = ""
