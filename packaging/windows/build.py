"""Builds, on Linux, the wheel, the portable folder and the installer for 64-bit Windows, in `dist`.

`python3 packaging/launch.py windows` runs this. The application is conda-forge's Python for Windows with the wheel and
its libraries in it. It has the version of the Python that runs this, for which mypyc writes C and bytecode is made.
"""

import compileall
import io
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from importlib.resources import files
from pathlib import Path
from py_compile import PycInvalidationMode

from modeler import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK, DIST = ROOT / "build" / "windows", ROOT / "dist"
NAME = f"process-modeler-{__version__}-windows"
PORTABLE, INSTALLER = DIST / NAME / "Process Modeler", DIST / f"{NAME}-setup.exe"
VERSION, DIGITS = sysconfig.get_python_version(), sysconfig.get_config_var("py_version_nodot")

_TOOLS = {"micromamba": "which fetches Python for Windows", "makensis": "from the nsis package"}
_UNUSED = [
    *("t[ck]*.dll", "DLLs/_tkinter.pyd", "DLLs/_test*", "Lib/tkinter", "Lib/idlelib", "Lib/turtledemo", "Lib/test"),
    *("Lib/ensurepip", "Lib/lib2to3", "Lib/site-packages/bin", "Lib/site-packages/*/**/tests", "**/*.pyi", "**/*.lib"),
]
_UNUSED_IN_QT = [
    *("*.exe", "qml", "translations", "metatypes", "include", "typesystems", "glue", "resources", "opengl32sw.dll"),
    *("Qt*Quick*", "Qt*Designer*", "Qt6Labs*", "Qt6Qml?*.dll", "plugins/qml*", "plugins/designer"),
]


def run(*command: str | Path, **variables: str) -> None:
    if status := subprocess.call(command, cwd=ROOT, env=os.environ | variables):
        sys.exit(f"This failed with status {status}: {' '.join(map(str, command))}")


def fetch_python() -> Path:
    python = WORK / f"python{DIGITS}"
    if not (python / "python.exe").exists():
        place = ["--root-prefix", WORK / "mamba", "--prefix", python, "--platform", "win-64"]
        source = ["--override-channels", "--channel", "conda-forge", f"python={VERSION}"]
        run("micromamba", "create", "--yes", "--quiet", *place, *source, CONDA_OVERRIDE_WIN="10")
    return python


def build_wheel(python: Path) -> Path:
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", DIST, MODELER_WINDOWS_PYTHON=str(python))
    return DIST / f"process_modeler-{__version__}-cp{DIGITS}-cp{DIGITS}-win_amd64.whl"


def install_for_windows(folder: Path, *requirements: str) -> None:
    """Installs wheels for Windows in a folder. Unlike pip, uv judges their conditions for that system too."""
    system = ["--python", sys.executable, "--python-platform", "x86_64-pc-windows-msvc", "--only-binary", ":all:"]
    options = ["--quiet", "--link-mode", "copy", "--constraint", Path("packaging", "constraints.txt")]
    run(sys.executable, "-m", "uv", "pip", "install", *system, *options, "--target", folder, *requirements)


def make_runtime(runtime: Path, python: Path, wheel: Path) -> None:
    for folder in ("DLLs", "Lib"):
        shutil.copytree(python / folder, runtime / folder, ignore=shutil.ignore_patterns("site-packages", "*.pyc"))
    for pattern in ("Library/bin/*.dll", "*.dll", "python*.exe", "LICENSE*"):
        for file in python.glob(pattern):
            shutil.copy(file, runtime)
    install_for_windows(runtime / "Lib" / "site-packages", f"{wheel}[optimise]")
    for pattern in [*_UNUSED, *(f"Lib/site-packages/PySide6/{name}" for name in _UNUSED_IN_QT)]:
        for path in list(runtime.glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    for record in runtime.glob("Lib/site-packages/*.dist-info/direct_url.json"):  # It names this machine's folders.
        record.unlink()
    # With this file Python heeds no variable, registry key or library of another Python.
    (runtime / f"python{DIGITS}._pth").write_text(".\nDLLs\nLib\nLib\\site-packages\n", encoding="ascii")
    (runtime / "standalone").touch()
    # Unchecked, since unpacking changes the files' times. Without bytecode each start from a share would be slow.
    unchecked = PycInvalidationMode.UNCHECKED_HASH
    compileall.compile_dir(runtime / "Lib", quiet=2, workers=0, invalidation_mode=unchecked, stripdir=str(runtime))


def write_command(path: Path) -> None:
    """Writes modeler.exe as pip would: distlib's launcher, the line that names Python, and a zipped script."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", "from modeler.cli import main\nmain()\n")
    launcher = files("distlib").joinpath("t64.exe").read_bytes()
    path.write_bytes(launcher + b"#!<launcher_dir>\\runtime\\python.exe\n" + script.getvalue())


def make_with_nsis(recipe: str, output: Path) -> None:
    names = {"OUTPUT": output, "FOLDER": PORTABLE, "ICON": WORK / "app.ico", "VERSION": __version__}
    run(
        "makensis",
        "-V2",
        "-WX",
        *(f"-D{name}={value}" for name, value in names.items()),
        HERE / recipe,
        LC_ALL="C.UTF-8",
    )


def main() -> None:
    if sys.platform != "linux":
        sys.exit("This builds for Windows, but runs on Linux.")
    if missing := [f"{tool}, {purpose}" for tool, purpose in _TOOLS.items() if not shutil.which(tool)]:
        sys.exit(f"Install {'; and '.join(missing)}.")
    print("Building the wheel", flush=True)
    wheel = build_wheel(python := fetch_python())
    print("Building the portable folder", flush=True)
    shutil.rmtree(PORTABLE, ignore_errors=True)
    make_runtime(PORTABLE / "runtime", python, wheel)
    shutil.copy(ROOT / "LICENSE", PORTABLE / "LICENSE.txt")
    run(sys.executable, ROOT / "packaging" / "app_icon.py", WORK / "app.ico")
    write_command(PORTABLE / "modeler.exe")
    make_with_nsis("starter.nsi", PORTABLE / "Process Modeler.exe")
    archive = shutil.make_archive(str(DIST / NAME), "zip", PORTABLE.parent, PORTABLE.name)
    print("Building the installer", flush=True)
    make_with_nsis("installer.nsi", INSTALLER)
    print(f"Built in {DIST}:", wheel.name, Path(archive).name, INSTALLER.name, sep="\n  ")


if __name__ == "__main__":
    main()
