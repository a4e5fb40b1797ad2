"""The comments `id: X` and `tags: a, b`, which stand above a record of a plain format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from goldsuite.formats.tags import joined_tags, split_tags
from goldsuite.model.text import one_line

_FIELD = re.compile(r"\s*[#%]\s*(id|tags|alternative_of)\s*[:=](.*)")
_MADE_FROM_TEXT = re.compile(r"[0-9a-f]{10}(~\d+)?")


@dataclass
class RecordComments:
    """What the comments since the last record say about the next one."""

    id: str | None = None
    tags: tuple[str, ...] = ()
    metadata: dict[str, str] | None = None

    @staticmethod
    def holds(comment: str) -> bool:
        """Whether a comment gives an id or tags."""
        return bool(_FIELD.fullmatch(comment))

    def read(self, comment: str) -> None:
        """Take in one line. Any other comment is passed over."""
        if found := _FIELD.fullmatch(comment):
            if found[1] == "id":
                self.id = found[2].strip() or None
            elif found[1] == "alternative_of":
                self.metadata = {found[1]: found[2].strip()}
            else:
                self.tags += split_tags(found[2])


def heading_of(id: str | None, tags: Sequence[str], sign: str) -> str:
    """The comments for a record. An id that its text would give it anyway is left out."""
    lines = []
    if id and not _MADE_FROM_TEXT.fullmatch(id):
        lines.append(f"{sign} id: {one_line(id)}\n")
    if tags:
        lines.append(f"{sign} tags: {one_line(joined_tags(tags))}\n")
    return "".join(lines)
