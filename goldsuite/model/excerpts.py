"""Cutting two long texts so that what tells them apart is left."""


def contrasted(one: str, other: str, most: int) -> tuple[str, str]:
    """At most so many characters of each, from a little before their first difference."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    shared = next(differing, min(len(one), len(other)))
    is_seen = one == other or shared < most - most // 3 or max(len(one), len(other)) <= most
    start = 0 if is_seen else shared - most // 3
    return _cut(one, start, most), _cut(other, start, most)


def _cut(text: str, start: int, most: int) -> str:
    return "…" * (start > 0) + text[start : start + most] + "…" * (start + most < len(text))
