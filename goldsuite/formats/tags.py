"""A case's tags as files list them."""

from collections.abc import Sequence


def split_tags(tags: str) -> tuple[str, ...]:
    """Tags as files list them: separated by commas or semicolons, or else by white space."""
    listed = tags.replace(";", ",")
    return tuple(
        dict.fromkeys(filter(None, map(str.strip, listed.split("," if "," in listed else None))))
    )


def joined_tags(tags: Sequence[str]) -> str:
    """Tags as `split_tags` reads them: a lone one with a space needs a comma."""
    return ", ".join(tags) + ("," if len(tags) == 1 and " " in tags[0] else "")
