"""`modeler register`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path

from modeler.assets import RESOURCES
from modeler.atomic_write import write_atomically
from modeler.cli.terminal.failures import InputError


def command(remove: Annotated[bool, typer.Option("--remove", help="Undo it.")] = False) -> None:
    """Put Process Modeler in your Linux desktop's menu, and open .pflow files with it."""
    if sys.platform != "linux":
        raise InputError("This is for Linux. Elsewhere, installing the standalone application does the same.")
    data = user_data_path()
    files = {
        data / "applications/process-modeler.desktop": _desktop_entry(),
        data / "mime/packages/process-modeler.xml": _resource("desktop/process-modeler.xml"),
        data / "icons/hicolor/scalable/apps/process-modeler.svg": _resource("icons/app.svg"),
    }
    for path, text in files.items():
        if remove:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, text.encode())
    for tool, folder in (("update-mime-database", data / "mime"), ("update-desktop-database", data / "applications")):
        if shutil.which(tool) and folder.is_dir():
            subprocess.run([tool, folder], env=_system_environment(), check=False)
        elif not remove:
            print(f"warning: {tool} is not installed, so a double click may not open .pflow files.", file=sys.stderr)
    print(f"Process Modeler is {'no longer' if remove else 'now'} in the applications menu.")


def _resource(name: str) -> str:
    return (RESOURCES / name).read_text(encoding="utf-8")


def _desktop_entry() -> str:
    program = " ".join(map(_quoted, _this_program()))
    return _resource("desktop/process-modeler.desktop").replace("Exec=modeler", f"Exec={program}")


def _this_program() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable]
    checkout = RESOURCES.parent
    if Path(sys.prefix) == checkout / ".venv":  # Only the launcher notices that the engine's source has changed.
        return [sys.executable, str(checkout / "packaging" / "launch.py")]
    return [sys.executable, "-P", "-m", "modeler"]


def _quoted(argument: str) -> str:
    """Quotes an argument for a desktop entry, which is unescaped twice: as a value, and then as a command line."""
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("\\", "\\\\").replace("%", "%%") + '"'


def _system_environment() -> dict[str, str]:
    """The environment for the system's programs, which must not load the standalone application's libraries."""
    usual = {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")} if getattr(sys, "frozen", False) else {}
    return os.environ | usual
