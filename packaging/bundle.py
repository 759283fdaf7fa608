"""Builds the application for this Linux or macOS in `dist`, with PyInstaller.

`python3 packaging/launch.py bundle` runs this. The parts for macOS, here and in application.spec, have never been run.
"""

import ast
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import compile_engine
from app_icon import draw_icon

from modeler import __version__

ROOT = compile_engine.ROOT
WORK, DIST = ROOT / "build", ROOT / "dist"
NAME = "process-modeler"
ICON = WORK / ("app.icns" if sys.platform == "darwin" else "app.png")


def module_name(path: Path) -> str:
    parts = (*path.relative_to(ROOT).parent.parts, path.name.partition(".")[0])
    return ".".join(parts).removesuffix(".__init__")


def hidden_imports() -> list[str]:
    """What PyInstaller cannot see: whatever is imported by name, and whatever a compiled module imports."""
    own = [*(ROOT / "modeler").rglob("*.py"), *compile_engine.extensions()]
    names = {"optuna", *map(module_name, own)} - {"modeler.__main__"}
    for path in compile_engine.sources():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                names.add(node.module)
    return sorted(names)


def pack() -> Path:
    """Makes the one file that users are given."""
    name = f"{NAME}-{__version__}-{platform.system()}-{platform.machine()}".lower()
    if sys.platform == "darwin":
        image = DIST / f"{name}.dmg"
        subprocess.run(["hdiutil", "create", "-ov", "-srcfolder", DIST / "Process Modeler.app", image], check=True)
        return image
    return Path(shutil.make_archive(str(DIST / name), "gztar", DIST, NAME))


def main() -> None:
    if sys.platform == "win32":
        sys.exit("The application for Windows is built on Linux, by: python3 packaging/launch.py windows")
    if not compile_engine.is_current() and os.environ.get("MODELER_COMPILE") != "0":
        sys.exit("The engine is not compiled, so the application would be slow. MODELER_COMPILE=0 builds it even so.")
    draw_icon(ICON)
    folders = [f"--workpath={WORK}", f"--distpath={DIST}"]
    recipe = ROOT / "packaging" / "application.spec"
    if status := subprocess.call([sys.executable, "-m", "PyInstaller", "--noconfirm", "--clean", *folders, recipe]):
        sys.exit(status)
    print(f"Built the application in {DIST}, and packed it as {pack().name}")


if __name__ == "__main__":
    main()
