"""`modeler` and `modeler FILE`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from modeler.cli.terminal.failures import InputError
from modeler.model.problems import suggest


def command(
    file: Annotated[Path | None, typer.Argument(help="A model, or a file to import.", metavar="[FILE]")] = None,
) -> None:
    """Open the window. This is what happens when no command is given."""
    if file and not file.is_file():
        from modeler.cli import COMMANDS

        raise InputError(f'There is no file or command "{file}".{suggest(str(file), COMMANDS)}')
    require_screen()
    from modeler.ui.shell.app import main

    raise typer.Exit(main(file))


def require_screen() -> None:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError("There is no screen to open the window on. `modeler --help` lists commands that need none.")
