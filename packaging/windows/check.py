"""Builds the application for Windows, installs it under wine and checks it there.

`python3 packaging/launch.py wine [STEP ...]` runs this, on Debian 12 and as root. Without a step it takes them all.
"""

import json
import math
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import build
from build import HERE, ROOT, WORK

WINE = WORK / "wine"
INSTALLED = WINE / "prefix" / "drive_c" / "Process Modèler"
PYTHON, STARTER = INSTALLED / "runtime" / "python.exe", INSTALLED / "Process Modeler.exe"
FOLDER = "C:\\" + INSTALLED.name
SCRATCH = WORK / "check"
TESTS = [
    "tests/test_atomic_write.py",
    "tests/model/storage/test_files.py",
    "tests/ui/files",
    "tests/analysis/execution/test_workers.py",
    "tests/cli/test_no_console.py",
    "tests/packaging/test_launch.py",
]
_TOLERANCE = 1e-9
"""The systems' mathematical libraries may round a logarithm or a power differently."""
_HOURS = "2h"
"""After this a program is taken to hang, as it does when it shows a message box."""


def wine(*command: str | Path, **variables: str) -> str:
    """Runs a Windows program on a virtual screen, and shows and returns its output. Exits if it fails."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    whole = ["xvfb-run", "-a", "timeout", _HOURS, HERE / "wine", WINE, *command]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("QT_")} | variables
    output = ""
    with subprocess.Popen(whole, cwd=SCRATCH, env=environment, encoding="utf-8", errors="replace", **pipes) as process:
        for line in process.stdout or ():
            print(line, end="", flush=True)
            output += line
    require(not process.returncode, f"{Path(command[0]).name} ended with status {process.returncode}.")
    return output


def require(condition: bool, failure: str) -> None:
    if not condition:
        sys.exit(f"The check failed: {failure}")


def install() -> None:
    # Through a batch file, since the installer wants its folder without the quotes that wine would add.
    SCRATCH.mkdir(parents=True, exist_ok=True)
    shutil.copy(build.INSTALLER, SCRATCH / "setup.exe")
    (SCRATCH / "install.bat").write_text("@setup.exe /S /D=%FOLDER%\n", encoding="ascii")
    wine("cmd", "/c", "install.bat", FOLDER=FOLDER)
    # Unlike Windows, wine does not show the user's own classes under HKEY_CLASSES_ROOT.
    root = r"winreg.OpenKey(winreg.HKEY_CURRENT_USER, r'Software\Classes')"
    opener = r"winreg.QueryValue(root, winreg.QueryValue(root, '.pflow') + r'\shell\open\command')"
    command = wine(PYTHON, "-X", "utf8", "-c", f"import winreg; root = {root}; print({opener})")
    require(f"{FOLDER}\\{STARTER.name}" in command, "the .pflow file type does not lead to the program.")


def self_test() -> None:
    require("engine compiled" in wine(INSTALLED / "modeler.exe", "--version"), "the engine is not compiled.")
    output = wine(INSTALLED / "modeler.exe", "self-test")
    require("opens (windows)" in output and "The self-test passed." in output, "the self-test did not pass.")
    wine(STARTER, "--version")


def differences(ours: Any, theirs: Any, place: str) -> Iterator[tuple[str, Any, Any]]:
    """Each place where two values that were read from JSON differ, with what they have there."""
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        for key in ours:
            yield from differences(ours[key], theirs[key], f"{place}.{key}")
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(*pair, f"{place}[{index}]")
    elif ours != theirs:
        yield place, ours, theirs


def examples() -> None:
    script = shutil.copy(HERE / "example_results.py", SCRATCH)
    build.run(sys.executable, script, SCRATCH / "linux.json")
    wine(PYTHON, Path(script).name, "windows.json")
    linux, windows = (json.loads((SCRATCH / f"{name}.json").read_bytes()) for name in ("linux", "windows"))
    require(bool(linux) and linux.keys() == windows.keys(), "the application has other examples.")
    for name in linux:
        found = list(differences(linux[name], windows[name], name))
        for place, ours, theirs in found:
            are_numbers = isinstance(ours, float) and isinstance(theirs, float)
            is_close = are_numbers and math.isclose(ours, theirs, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
            require(is_close, f"{place} is {ours} on Linux, and {theirs} under wine.")
        print(f"{name}: {f'{len(found)} figures differ by rounding' if found else 'identical'}")


def tests() -> None:
    """Runs them in a copy of the checkout without `modeler`, so that they import the installed one."""
    for name in ("tests", "packaging", "resources", "docs"):
        shutil.rmtree(SCRATCH / name, ignore_errors=True)
        shutil.copytree(ROOT / name, SCRATCH / name)
    shutil.copy(ROOT / "pyproject.toml", SCRATCH)
    build.install_for_windows(SCRATCH / "tools", "hypothesis", "jsonschema", "psutil", "pytest", "pytest-qt")
    program = "import os, sys; sys.path.append(os.path.abspath('tools')); import pytest; sys.exit(pytest.main())"
    wine(PYTHON, "-c", program, "-v", "-rs", "--tb=short", "-p", "no:cacheprovider", *TESTS)


def uninstall() -> None:
    (own := INSTALLED / "Mine.pflow").touch()
    shutil.copy(INSTALLED / "Uninstall.exe", SCRATCH)
    (SCRATCH / "uninstall.bat").write_text("@Uninstall.exe /S _?=%FOLDER%\n", encoding="ascii")
    wine("cmd", "/c", "uninstall.bat", FOLDER=FOLDER)
    require(list(INSTALLED.glob("*")) == [own], "uninstalling must remove the program, and leave the user's files.")


STEPS = {
    "build": build.main,
    "install": install,
    "self-test": self_test,
    "examples": examples,
    "tests": tests,
    "uninstall": uninstall,
}


def main(steps: list[str]) -> None:
    if not set(steps) <= set(STEPS):
        sys.exit(f"The steps are: {' '.join(STEPS)}")
    build.run(HERE / "set_up_wine.sh", WINE)
    for step in steps or STEPS:
        print(f"== {step}", flush=True)
        STEPS[step]()
    print("The checks under wine passed.")


if __name__ == "__main__":
    main(sys.argv[1:])
