"""The `goldsuite` program: its commands, and the exit code for each way that one can end."""

import gc
import os
import pkgutil
import signal
import sys
import traceback
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from goldsuite.cli import commands, misuse, terminal
from goldsuite.cli.command import Command
from goldsuite.cli.exits import Exit, GateFailed
from goldsuite.model.errors import ExpressionTimeout, InputError, NoVerdictError

_KEPT_FREE = 30 << 20
_BLAS_THREADS = "OPENBLAS_NUM_THREADS"


class _Group(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # Typer would exit 1, which is the gate's alone.
            raise NoVerdictError("a pipe was closed before the work was complete") from None


class _Command(TyperCommand):
    def invoke(self, ctx: Any) -> Any:
        _load_numpy()
        return super().invoke(ctx)


def _load_numpy() -> None:
    """Without its threads, which would each spin for a while. Systems keep their own."""
    if _BLAS_THREADS not in os.environ:
        os.environ[_BLAS_THREADS] = "1"
        import_module("numpy")
        del os.environ[_BLAS_THREADS]


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        terminal.say(f"goldsuite {version('goldsuite')}")
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Regression and evaluation suites for parsers, NLU, tool calls and search."""


def _examples(lines: tuple[str, ...]) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  goldsuite {line}" for line in lines)


def build(wanted: str = "") -> typer.Typer:
    """The program. If `wanted` names a command it has no other, which saves time at the start."""
    app = typer.Typer(
        name="goldsuite",
        cls=_Group,
        callback=_top,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        epilog=_examples(("init demo --demo", "run --as v2", "diff v1 v2", "gate")),
    )
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    found: dict[str, Command] = {
        name: import_module(f"{commands.__name__}.{name}").COMMAND
        for name in ([wanted] if wanted in names else names)
    }
    for name in sorted(found, key=lambda name: found[name].order):
        function, epilog = found[name].function, _examples(found[name].examples)
        summary = (function.__doc__ or "").partition("\n")[0]
        app.command(name, cls=_Command, epilog=epilog, short_help=summary)(function)
    return app


def _status() -> int:
    try:
        build(*sys.argv[1:2])(prog_name="goldsuite")
    except GateFailed:
        return Exit.REGRESSION
    except SystemExit as stop:
        if stop.code == Exit.BAD_INPUT:
            misuse.note_attempt(sys.argv[1:])
        return int(stop.code or 0) if stop.code in (None, 0, 2, 130) else Exit.NO_VERDICT
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except (InputError, ExpressionTimeout) as error:
        terminal.complain(str(error))
        return Exit.BAD_INPUT
    except NoVerdictError as error:
        terminal.complain(str(error))
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            terminal.complain(f"{error.filename}: {error.strerror}\nCheck the path and its rights.")
            return Exit.BAD_INPUT
        if os.environ.get("GOLDSUITE_DEBUG"):
            traceback.print_exc()
        terminal.complain(
            f"internal error: {type(error).__name__}: {error}\n"
            "Please report it, with the traceback that GOLDSUITE_DEBUG=1 prints."
        )
    return Exit.NO_VERDICT


def main() -> None:
    # Being told to stop cleans up as Ctrl-C does: systems are ended and worktrees removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Scoring makes millions of objects and no cycles, so collecting often is pure cost.
    gc.set_threshold(500_000)
    # glibc keeps freed memory up to the largest block that it has seen freed. Without this one,
    # the arrays of each batch would be given back to the kernel and faulted in again.
    bytes(_KEPT_FREE)
    terminal.prepare()
    status = _status()
    if status == Exit.INTERRUPTED:
        terminal.tell("Interrupted.")
    terminal.finish()
    gc.freeze()  # Or Python would search every object for cycles on its way out.
    sys.exit(int(status))
