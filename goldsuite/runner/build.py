"""Running a system's `build` command."""

from pathlib import Path
from tempfile import TemporaryFile

from goldsuite.model.errors import NoVerdictError
from goldsuite.model.progress import SILENT, Progress
from goldsuite.model.system import RUN_VARIABLE
from goldsuite.runner import completeness
from goldsuite.suites.config import SystemSpec
from goldsuite.systems.process.checkout import as_started
from goldsuite.systems.process.children import Child, ending
from goldsuite.systems.process.local import secrets_of

_SHOWN_BYTES, _SHOWN_LINES = 1 << 14, 20


def build(spec: SystemSpec, root: Path, progress: Progress = SILENT, run_number: int = 0) -> None:
    """Raises `NoVerdictError`, with the end of what the build printed, if it fails."""
    if not spec.build:
        return
    progress.note(f"Building {spec.name}{f' for run {run_number}' if run_number else ''}.")
    command, env = as_started(spec.build, root, {RUN_VARIABLE: str(run_number)})
    with TemporaryFile() as log:
        try:
            with Child(command, root, env=env, stdout=log, stderr=log) as child:
                status = child.wait()
        except OSError as error:
            raise NoVerdictError(
                f"cannot start {spec.build[0]!r} to build {spec.name}: {error.strerror}",
                "Correct `build`. There is no shell: each argument is an item of the list.",
            ) from None
        if status:
            completeness.check_filled(root)
            log.seek(max(log.seek(0, 2) - _SHOWN_BYTES, 0))
            secrets = secrets_of({"build": list(spec.build)})
            said = secrets.redact(log.read().decode(errors="replace")).splitlines()
            raise NoVerdictError(
                f"the build of {spec.name} {ending(status)}", "\n".join(said[-_SHOWN_LINES:])
            )
