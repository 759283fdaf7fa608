"""Finds the system libraries that Qt lacks on Linux, and installs them or says how."""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path

_QT_FILES = ("plugins/platforms/libqxcb.so", "lib/libQt6Widgets.so.6", "lib/libQt6PrintSupport.so.6")
_DEBIAN_NAMES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0", "libz.so.1": "zlib1g"}
_FONTS = {"apt-get": "fonts-dejavu-core", "dnf": "dejavu-sans-fonts", "zypper": "dejavu-fonts"}
_FONT_FOLDER = Path("/usr/share/fonts")

Say = Callable[[str], None]


def missing_libraries(environment: Path) -> list[str]:
    """Qt itself blames libxcb-cursor for any that is missing, but `ldd` tells the truth."""
    files = [path for name in _QT_FILES for path in environment.glob(f"lib/python*/site-packages/PySide6/Qt/{name}")]
    listing = subprocess.run(["ldd", *files], capture_output=True, text=True).stdout if shutil.which("ldd") else ""
    return sorted(set(re.findall(r"(\S+) => not found", listing)))


def package_of(library: str, manager: str) -> str:
    if manager != "apt-get":
        return f"{library}()(64bit)"
    name, _, version = library.lower().partition(".so.")
    return _DEBIAN_NAMES.get(library) or f"{name}{'-' * name[-1].isdigit()}{version}"


def _manager() -> str | None:
    return next(filter(shutil.which, _FONTS), None)


def install(packages: list[str], say: Say, may_try: bool = True) -> bool:
    """Only as root, or where sudo asks for no password. Otherwise it prints the command."""
    manager = _manager()
    if manager is None:
        return False
    commands = [[manager, "update"]] * (manager == "apt-get") + [[manager, "install", "-y", *packages]]
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if may_try and (not sudo or (shutil.which("sudo") and _quietly([*sudo, "true"]).returncode == 0)):
        say(f"Installing system packages: {' '.join(packages)} ...")
        # The update may fail for one source of many, so only the installation counts.
        *_, last = (_quietly([*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *each]) for each in commands)
        if last.returncode == 0:
            return True
        say("\n".join(last.stdout.splitlines()[-5:]))
    say("Some system packages are missing. Install them with:")
    say("  " + " && ".join(shlex.join([*sudo[:1], *command]) for command in commands))
    return False


def _quietly(command: list[str], folder: str | None = None) -> subprocess.CompletedProcess[str]:
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, cwd=folder, errors="replace", check=False, **pipes)


def provide_venv(say: Say) -> bool:
    """Debian and Ubuntu leave it out of Python, and have a package of it for each version."""
    return _manager() == "apt-get" and install([f"python{sysconfig.get_python_version()}-venv"], say)


def fetch_headers(folder: Path) -> bool:
    """Unpacks Python's C headers there. Debian and Ubuntu have them in a package, which any user may download."""
    if _manager() != "apt-get":
        return False
    with tempfile.TemporaryDirectory() as scratch:
        _quietly(["apt-get", "download", f"libpython{sysconfig.get_python_version()}-dev"], scratch)
        package = next(Path(scratch).glob("*.deb"), None)
        return package is not None and _quietly(["dpkg-deb", "-x", str(package), str(folder)]).returncode == 0


def provide(environment: Path, say: Say, may_try: bool = True) -> bool:
    """Returns whether the window now has all that it needs."""
    libraries, manager = missing_libraries(environment), _manager()
    if manager:
        has_fonts = any(_FONT_FOLDER.rglob("*.[ot]t[fc]"))
        packages = sorted({package_of(library, manager) for library in libraries}) + [_FONTS[manager]] * (not has_fonts)
        if not packages or not install(packages, say, may_try):
            return not packages
        libraries = missing_libraries(environment)
    if libraries:
        say(f"The window needs these system libraries: {' '.join(libraries)}")
    return not libraries
