"""`each`: one table of settings that makes a suite of every file that a pattern finds."""

from collections.abc import Container, Mapping
from glob import glob
from pathlib import Path, PurePosixPath
from typing import Any

from goldsuite.model.errors import InputError
from goldsuite.model.names import is_name
from goldsuite.model.text import composed

PLACEHOLDER = "{name}"


def members(root: Path, pattern: str) -> dict[str, str]:
    """Each file that the pattern finds, by its stem. Hidden files are not among them."""
    found: dict[str, str] = {}
    for path in sorted(glob(pattern.replace("\\", "/"), root_dir=root, recursive=True)):  # noqa: PTH207
        stem = stem_of(path)
        if not is_name(stem):
            cure = "Rename it, with only letters, digits and _ . + -, or narrow the pattern."
            raise InputError(f"the name of {path} cannot name a suite", cure)
        if stem in found:
            cause = f"{found[stem]} and {path} would both be the suite {stem}"
            raise InputError(cause, "Rename one, or give each a table of its own.")
        found[stem] = path
    if not found:
        cure = "Correct the pattern, which starts from the folder of goldsuite.toml."
        raise InputError(f"no file matches {pattern!r}", cure)
    return found


def stem_of(path: str) -> str:
    """What `{name}` stands for."""
    return composed(PurePosixPath(path).stem)


def suite_name(group: str, stem: str, taken: Container[str]) -> str:
    """The stem, with the group's name in front where the stem alone would be ambiguous."""
    return f"{group}.{stem}" if stem in taken else stem


def filled(settings: Any, stem: str) -> Any:
    """The settings with the stem in place of each `{name}`. With no stem, they stay as they are."""
    if isinstance(settings, Mapping):
        return {key: filled(value, stem) for key, value in settings.items()}
    if isinstance(settings, list):
        return [filled(value, stem) for value in settings]
    return settings.replace(PLACEHOLDER, stem) if stem and isinstance(settings, str) else settings
