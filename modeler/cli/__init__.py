"""The `modeler` command. Each subcommand is a module with a function `command`, imported only when it is needed."""

import atexit
import gc
import os
import sys
from contextlib import nullcontext
from importlib import import_module
from typing import Annotated

import typer

from modeler import __version__
from modeler.cli.terminal.failures import exit_status_for_failures
from modeler.cli.terminal.no_console import failures_in_a_message_box
from modeler.cli.terminal.printing import print_in_utf_8

COMMANDS = {
    "open": "open",
    "check": "check",
    "export": "export",
    "film": "film",
    "run": "run",
    "import": "importing",
    "validate": "validate",
    "fit": "fit",
    "experiment": "experiment",
    "diff": "diff",
    "register": "register",
    "self-test": "self_test",
}
"""The module of each subcommand, in the order of `--help`."""

_OWN_OPTIONS = ("--help", "--version")
_WITHOUT_QT = ("check", "run", "experiment", "diff")


def _print_version(asked: bool) -> None:
    if asked:
        from modeler.engine.simulation import IS_COMPILED

        print(f"Process Modeler {__version__}, engine {'compiled' if IS_COMPILED else 'interpreted'}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Draw a process, simulate it, and see why things wait. `modeler` or `modeler FILE` opens the window."""


def main() -> None:
    if getattr(sys, "frozen", False):
        from modeler.analysis.execution import child_process

        if sys.argv[1:2] == [child_process.CHILD_OPTION]:
            child_process.main()
            return
    with nullcontext() if sys.stderr else failures_in_a_message_box():
        _run_command()


def _run_command() -> None:
    # Nothing here multiplies large matrices, and starting numpy's threads would take a tenth of a short run.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(20_000)  # Most of what is made at the start lives on, so collecting often finds nothing.
    print_in_utf_8()
    arguments = sys.argv[1:]
    if not arguments or arguments[0] not in (*COMMANDS, *_OWN_OPTIONS):
        arguments = ["open", *arguments]
    if arguments[0] in _WITHOUT_QT:
        atexit.register(gc.freeze)  # Collecting everything on the way out would take a tenth of a short run.
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_options)
    for name in [arguments[0]] if arguments[0] in COMMANDS else COMMANDS:
        app.command(name)(import_module(f"modeler.cli.commands.{COMMANDS[name]}").command)
    with exit_status_for_failures():
        app(arguments, prog_name="modeler")
