"""A git commit, as reports name it."""

from msgspec import Struct


class Commit(Struct, frozen=True):
    id: str
    parents: tuple[str, ...]
    date: str
    """When it was authored, in ISO 8601."""
    author: str
    subject: str

    @property
    def short(self) -> str:
        return self.id[:10]
