"""The first records of a JSON file, by which a format knows it."""

from itertools import islice
from typing import Any

from goldsuite.files.source import Source
from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError

_ENOUGH = 5


def first_records(source: Source) -> list[dict[str, Any]]:
    """A few, so that a damaged one hides nothing. None if the file is not JSON."""
    return source.studied(_first_records)


def _first_records(source: Source) -> list[dict[str, Any]]:
    if not jsonfile.opens(source):
        return []
    try:
        values = [value for _, value in islice(jsonfile.items(source), _ENOUGH)]
    except InputError:
        return []
    return [value for value in values if isinstance(value, dict)]
