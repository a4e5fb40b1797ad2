"""Walking a folder of cases so that no file drops out without a word."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from goldsuite.files.source import Source

# What git and file managers leave in any folder, and which never holds a case.
_HOUSEKEEPING = re.compile(
    r"\.(git|gitkeep|keep|gitignore|gitattributes|goldsuite|DS_Store|_.*)|Thumbs\.db|desktop\.ini"
)
_LOCK_OR_BACKUP = re.compile(r"~\$.*|#.*#|.*(~|\.bak|\.orig)")
# A lower-case `notice.txt` may be a file of cases, so its content decides.
_ABOUT_THE_FOLDER = re.compile(
    r"(LICEN[SC]E|NOTICE|CHANGELOG|(?i:readme))(\.txt)?"
    r"|(?i:(readme|licen[sc]e|notice|changelog).*\.(md|rst))"
)
_MEDIA = re.compile(r"(?i).*\.(pdf|docx?|odt|pptx?|png|jpe?g|gif|svg|wav|mp3|flac|ogg|mp4)")


def is_hidden(path: Path) -> bool:
    """Whether its name begins with a dot."""
    return path.name.startswith(".")


def is_not_data(path: Path) -> bool:
    """Whether its name alone shows that it holds no cases of a golden."""
    if is_hidden(path) or _LOCK_OR_BACKUP.fullmatch(path.name):
        return True
    is_document = _ABOUT_THE_FOLDER.fullmatch(path.name) or _MEDIA.fullmatch(path.name)
    return bool(is_document) and not path.is_dir()


def children(folder: Path, passes_over: Callable[[Path], bool], skipped: list[Path]) -> list[Path]:
    """What a folder holds, in order of name. What is passed over is added to `skipped`."""
    try:
        listed = sorted(folder.iterdir())
    except OSError as error:
        raise Source(folder).error(f"cannot read: {error.strerror}", "Check its rights.") from None
    kept = []
    for child in listed:
        if _HOUSEKEEPING.fullmatch(child.name):
            continue
        if passes_over(child):
            skipped.append(child)
        elif not child.exists():
            cure = "Restore what it points to, or remove the link."
            raise Source(child).error("the link leads nowhere", cure)
        elif child.is_symlink() and folder.resolve().is_relative_to(child.resolve()):
            skipped.append(child)
        else:
            kept.append(child)
    return kept


def visible_files(path: Path, skipped: list[Path]) -> Iterator[Path]:
    """A file, or each file under a folder. Hidden ones are added to `skipped`."""
    if not path.is_dir():
        yield path
        return
    for child in children(path, is_hidden, skipped):
        yield from visible_files(child, skipped)
