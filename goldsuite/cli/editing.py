"""Handing a text to the user's editor."""

import os
import shlex
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from goldsuite.files.source import Source
from goldsuite.model.errors import InputError


def edited(text: str, suffix: str) -> str | None:
    """The text as the user's editor leaves it; None if it fails or leaves nothing."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    with TemporaryDirectory(prefix="goldsuite-") as folder:
        path = Path(folder, f"case{suffix}")
        path.write_bytes(text.encode())
        try:
            status = subprocess.call([*shlex.split(editor), str(path)])
        except (OSError, ValueError) as error:
            raise InputError(f"cannot start the editor {editor}: {error}", "Set $EDITOR.") from None
        result = "" if status else Source(path, "utf-8").text()
    return result if result.strip() else None
